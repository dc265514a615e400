import { entryOf, groupBy, median, memoize } from '../../model/collections.ts'
import type { Thresholds } from '../../model/config.ts'
import type { Evidence, Execution, RunEvidence } from '../../model/execution.ts'
import { traitsOf } from '../../read/tools/index.ts'

export interface Pace {
  /** How many times as long the same tests took: the median of their ratios. */
  ratio: number
  tests: number
  against: 'the base' | 'another attempt'
  /** The ratio to the base where there is one, since all attempts may be slow together. It is never shown. */
  health: number
  reference: Durations
}

export interface SlowStart {
  ms: number
  usualMs: number
}

type Durations = Map<string, number>

/** Shorter tests measure the clock more than the host. */
const SHORTEST_MS = 20
const FEWEST_TESTS = 5
const LEAST_WORK_MS = 10_000
const SLOW_START_MS = 120_000

/** What counts as slow, for triage and history alike. */
export const isSlowPace = (ratio: number, { slowPace }: Thresholds): boolean => ratio >= slowPace

export const isHealthyPace = (pace: Pace | undefined, { healthyPace }: Thresholds): boolean =>
  pace !== undefined && pace.health < healthyPace

/** Shows the time of each pass. An entry runs other cases in each shard, so its key includes the job. */
function forEachPass({ job, sessions, testAttempts }: Execution, note: (key: string, ms: number) => void): void {
  const holders = new Set(sessions.map(session => session.entry))
  for (const { key, status, durationMs, session } of testAttempts) {
    if (status !== 'passed' || durationMs === undefined) continue
    if (!traitsOf(session).runsPrograms) note(key, durationMs)
    else if (!holders.has(key)) note(`${key}\n${job}`, durationMs)
  }
}

/** The time of each test's last pass. */
const durationsOf = memoize((execution: Execution): Durations => {
  const durations: Durations = new Map()
  forEachPass(execution, (key, ms) => durations.set(key, ms))
  return durations
})

function compare(durations: Durations, reference: Durations): { ratio: number; tests: number } | undefined {
  const ratios: number[] = []
  let [totalMs, referenceMs, isEnough] = [0, 0, false]
  durations.forEach((ms, key) => {
    const usual = reference.get(key)
    if (usual === undefined || Math.max(ms, usual) < SHORTEST_MS) return
    ratios.push(Math.max(1, ms) / Math.max(1, usual))
    totalMs += ms
    referenceMs += usual
    // One entry is enough, since it holds many tests.
    isEnough ||= ratios.length >= FEWEST_TESTS || key.includes('\n')
  })
  if (!isEnough || Math.max(totalMs, referenceMs) < LEAST_WORK_MS) return undefined
  // Many quick tests may slow down while the work as a whole does not.
  const ratio = Math.min(median(ratios), (1.5 * totalMs) / Math.max(1, referenceMs))
  // Rounded once, here, so that it is the same figure wherever it is shown.
  return { ratio: Number(ratio.toFixed(2)), tests: ratios.length }
}

function usualDurations(executions: Execution[]): Durations {
  const tests = new Map<string, { times: number[]; lastIn: Execution }>()
  // Most executions of the base are needed only here, so they get no table of their own.
  for (const execution of executions)
    forEachPass(execution, (key, ms) => {
      const test = tests.get(key)
      if (!test) return void tests.set(key, { times: [ms], lastIn: execution })
      if (test.lastIn === execution) test.times.pop()
      test.times.push(ms)
      test.lastIn = execution
    })
  const usual: Durations = new Map()
  // The lower middle, so that one slow host in two does not set the standard.
  tests.forEach(({ times }, key) => usual.set(key, new Float64Array(times).sort()[(times.length - 1) >> 1] ?? 0))
  return usual
}

// Paces are asked for several times while logs are being read, so results are kept for as long as their inputs are.
const comparisonsOf = memoize((durations: Durations) =>
  memoize((reference: Durations) => compare(durations, reference))
)
const usualByFirst = memoize<Execution, Map<string, Durations>>(() => new Map())

function keptUsualDurations(executions: Execution[]): Durations {
  const timed = executions.filter(({ testAttempts }) => testAttempts.length > 0)
  const key = timed.map(({ id, job, testAttempts }) => `${id} ${job} ${testAttempts.length}`).join('\n')
  return timed[0] ? entryOf(usualByFirst(timed[0]), key, () => usualDurations(timed)) : new Map<string, number>()
}

const startupOf = ({ sessions }: Execution): number | undefined =>
  sessions.reduce<number | undefined>(
    (most, { startupMs }) => (startupMs === undefined ? most : Math.max(most ?? 0, startupMs)),
    undefined
  )

/** Compares the same tests across the attempts of a job and with the base's lane; never bare job lengths. */
export class Paces {
  private readonly attempts: Map<string, Execution[]>
  private readonly baseLanes: Map<string, Execution[]>
  private readonly usualIn = memoize(keptUsualDurations)

  constructor({ executions, base, baselineRuns }: Pick<Evidence, 'executions' | 'base' | 'baselineRuns'>) {
    this.attempts = groupBy(executions, execution => execution.job)
    this.baseLanes = groupBy(
      base.slice(0, baselineRuns).flatMap(run => run.executions),
      execution => execution.lane
    )
  }

  readonly of = memoize((execution: Execution): Pace | undefined => {
    const measure = (reference: Durations, against: Pace['against']): Omit<Pace, 'health'>[] => {
      const found = reference.size > 0 && comparisonsOf(durationsOf(execution))(reference)
      return found ? [{ ...found, against, reference }] : []
    }
    if (execution.testAttempts.length === 0) return undefined
    const onBase = measure(this.onBase(execution), 'the base')
    const inRun = this.others(execution).flatMap(other => measure(durationsOf(other), 'another attempt'))
    const [slowest] = [...onBase, ...inRun].sort((a, b) => b.ratio - a.ratio)
    return slowest && { ...slowest, health: onBase[0]?.ratio ?? slowest.ratio }
  })

  /** How long the test program took to print its first line, if that was minutes more than usual. */
  slowStart(execution: Execution, factor: number): SlowStart | undefined {
    const ms = startupOf(execution) ?? 0
    if (ms < SLOW_START_MS) return undefined
    const usualMs = this.usualStart(execution)
    return ms >= usualMs * factor && ms - usualMs >= SLOW_START_MS ? { ms, usualMs } : undefined
  }

  /** Whether it started as promptly as any that it can be compared with. */
  startedPromptly(execution: Execution): boolean {
    return (startupOf(execution) ?? Infinity) < SLOW_START_MS
  }

  /** How long a test takes when it passes, on the base or in another attempt. */
  usualTime(execution: Execution, key: string): number | undefined {
    const references = [this.onBase(execution), ...this.others(execution).map(durationsOf)]
    return references
      .map(durations => durations.get(key) ?? durations.get(`${key}\n${execution.job}`))
      .find(ms => ms !== undefined)
  }

  /** The tests that gained the most time, and how many the reference does not have. */
  growth(execution: Execution): { grown: { test: string; ms: number; usualMs: number }[]; added: number } {
    const reference = this.of(execution)?.reference ?? this.onBase(execution)
    const rows = [...durationsOf(execution)].map(([key, ms]) => ({
      test: key.split('\n')[0] ?? key,
      ms,
      usualMs: reference.get(key) ?? NaN
    }))
    const grown = rows.filter(({ ms, usualMs }) => ms >= usualMs * 1.5 && ms - usualMs >= 1000)
    grown.sort((a, b) => b.ms - b.usualMs - (a.ms - a.usualMs))
    return {
      grown: grown.slice(0, 5),
      added: reference.size > 0 ? rows.filter(row => Number.isNaN(row.usualMs)).length : 0
    }
  }

  private usualStart(execution: Execution): number {
    const times = (executions: Execution[]): number[] => executions.flatMap(execution => startupOf(execution) ?? [])
    const onBase = times(this.baseLanes.get(execution.lane) ?? [])
    return onBase.length > 0 ? median(onBase) : Math.min(...times(this.others(execution)))
  }

  private others(execution: Execution): Execution[] {
    return this.attempts.get(execution.job)?.filter(other => other !== execution) ?? []
  }

  private onBase({ lane }: Execution): Durations {
    const executions = this.baseLanes.get(lane)
    return executions ? this.usualIn(executions) : new Map<string, number>()
  }
}

/** Each execution's pace against what is usual for its lane over all the runs. */
export const pacesOver = memoize(
  (runs: RunEvidence[]) => new Paces({ executions: [], base: runs, baselineRuns: runs.length })
)
