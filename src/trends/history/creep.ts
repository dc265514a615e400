import { byText, entryOf, median } from '../../model/collections.ts'
import type { RunEvidence } from '../../model/execution.ts'
import type { Creep } from '../../model/history.ts'
import { redact } from '../../text/redact.ts'
import { copyOf, inWorkflow, type FailureIndex } from './failure-index.ts'

/** A test is listed once it takes this share of its time limit, or the lower share if it is getting slower. */
const NEAR = 0.8
const NEAR_IF_GROWING = 0.5
const GROWTH = 1.2
/** Each end of the history is a median of up to this many runs, so that one slow host makes no trend. */
const END_RUNS = 5

/** The times of one test in one job. */
interface Timed {
  test: string
  job: string
  limitMs: number
  /** By run; 0 where it was not seen to pass. */
  durationsMs: Float32Array
  executions: number
  timeouts: number
}

/** The test, if it is near its limit or on its way there. */
function creepOf({ test, durationsMs, ...rest }: Timed): Creep[] {
  const runs = [...durationsMs.keys()].filter(run => durationsMs[run])
  const size = Math.max(1, Math.min(END_RUNS, runs.length >> 1))
  const [earlier, recent] = [runs.slice(0, size), runs.slice(-size)]
  const timeOf = (some: number[]): number => Math.round(median(some.map(run => durationsMs[run] ?? 0)))
  const [earlierMs, recentMs] = [timeOf(earlier), timeOf(recent)]
  const growing = size >= 3 && recentMs >= earlierMs * GROWTH
  const share = recentMs / rest.limitMs
  // A time above the limit, beyond a digest's rounding, means that the limit has been raised since.
  if (!(share >= (growing ? NEAR_IF_GROWING : NEAR) && share <= 1.05)) return []
  const msPerRun = (recentMs - earlierMs) / (median(recent) - median(earlier))
  return [
    {
      test: redact(test),
      ...rest,
      earlierMs,
      recentMs,
      ...(growing && { runsLeft: Math.max(1, Math.round((rest.limitMs - recentMs) / msPerRun)) }),
      durationsMs: Array.from(durationsMs, ms => Math.round(ms) || null)
    }
  ]
}

/** Records the times of the tests whose limit is known. Add the newest run first, since its limits are the current ones. */
export class CreepRecords {
  private readonly jobs = new Map<string, Map<string, Timed>>()

  constructor(
    private readonly runs: number,
    private readonly failureIndex: FailureIndex
  ) {}

  add(index: number, { run, executions }: RunEvidence): void {
    for (const { job, testAttempts } of executions) {
      const tests = entryOf(this.jobs, inWorkflow(run, job), () => new Map<string, Timed>())
      const shown = this.failureIndex.limitsIn(run, job)
      const counted = new Set<Timed>()
      for (const { key, name, status, durationMs, limitMs: stated } of testAttempts) {
        const limitMs = stated ?? (shown?.size ? shown.get(key) : undefined)
        if (!limitMs) continue
        let timed = tests.get(key)
        if (!timed) {
          const durationsMs = new Float32Array(this.runs)
          timed = { test: copyOf(name), job, limitMs, durationsMs, executions: 0, timeouts: 0 }
          tests.set(copyOf(key), timed)
        }
        if (status !== 'passed' || !durationMs || counted.has(timed)) continue
        counted.add(timed)
        timed.executions++
        // Of several attempts, the quickest is the one least slowed by its host.
        timed.durationsMs[index] = Math.min(timed.durationsMs[index] || Infinity, durationMs)
      }
      const timedOut = testAttempts.filter(({ failure }) => failure?.kind === 'timeout')
      for (const key of new Set(timedOut.map(attempt => attempt.session.entry ?? attempt.key))) {
        const timed = tests.get(key)
        if (timed) timed.timeouts++
      }
    }
  }

  result(): Creep[] {
    return [...this.jobs.values()]
      .flatMap(tests => [...tests.values()].flatMap(creepOf))
      .sort((a, b) => b.recentMs / b.limitMs - a.recentMs / a.limitMs || byText(a.test + a.job, b.test + b.job))
  }
}
