import { count } from '../text/phrases.ts'
import type { Program } from '../read/tools/launch.ts'
import { leadsFirst, type Mark } from '../read/marks/mark.ts'
import { interruptionsOf } from './interruptions.ts'
import { writeMissingReport } from './missing-report.ts'
import { namePrograms } from './name-programs.ts'
import { poisoningsOf, type Poisoning } from './poisoned.ts'
import { reportOf } from './poisoned-report.ts'
import { inScratch } from './programs.ts'
import { restOfScript } from './rest-of-script.ts'
import { describeStacks } from './stacks/fold.ts'
import type { Supervisor } from './supervisor.ts'
import { watch, type Watched } from './watch.ts'
import { workerInterruptionsOf } from './workers/hangs.ts'
import { markWrappers } from './wrappers.ts'
import type { Interruption, Suite } from './suite.ts'

/** With no test getting through between them, this many point to the machine. Each hang costs a whole stall. */
const MOST_IN_A_ROW = { hangs: 3, crashes: 20 }

/** A command with the runs that finished its interrupted programs. */
export interface Round {
  first: Watched
  all: Watched[]
  exitCode: number
}

interface Marked extends Interruption {
  id: number
}

function markInterruption(interruption: Interruption, supervisor: Supervisor): Marked {
  const { tool, session, stop, test, position, rest, leavesSomeOut } = interruption
  const { started = [], unnamedFailures = [], unnamedPasses } = position ?? {}
  const id = stop?.id ?? supervisor.nextId()
  const passed = unnamedPasses?.length
  const finished = passed === undefined ? undefined : started.length - 1
  const frames = describeStacks({
    host: (stop && !stop.worker && tool.launcher.readStacks?.(stop.lastWords, test)) || [],
    gpu: []
  })
  supervisor.log.mark(
    {
      kind: 'interrupted',
      id,
      tool: tool.name,
      entry: session.entry,
      test,
      left: leavesSomeOut ? undefined : rest?.tests.length,
      finished,
      passed
    },
    { stack: frames.length > 0 ? leadsFirst([`${tool.name}, as it was stopped:`, ...frames]) : [] }
  )
  for (const failed of unnamedFailures) supervisor.log.mark({ kind: 'failed', test: failed })
  if (leavesSomeOut)
    supervisor.log.aside(`Any subtests or namesakes that follow ${test} are left unrun, as they cannot be selected.`)
  return { ...interruption, id }
}

interface PartResult {
  watched: Watched
  interruptions: Marked[]
}

export interface PartOptions {
  /** The mark that opens the part, with a sentence for people. Absent for the first run of the command. */
  opening?: { mark: Mark; note: string }
  /** The tests that the program was given, if they are known. */
  known?: Suite
  limitMs?: number
  failsOn?: RegExp[]
}

export interface RoundOptions extends PartOptions {
  /** Whether a run shows all that is needed, so that nothing more is resumed. */
  suffices?: (watched: Watched) => boolean
}

/** Runs one program between its marks, and says in the log what was cut short. */
export async function runPart(
  program: Program,
  supervisor: Supervisor,
  { opening, known, limitMs, failsOn }: PartOptions
): Promise<PartResult> {
  const { log, cancel } = supervisor
  if (opening) log.mark(opening.mark, { note: opening.note })
  let exitCode = 1
  try {
    const watched = {
      ...(await watch(program, supervisor, { isFirst: !opening && log.passesThrough, limitMs, failsOn })),
      known
    }
    exitCode = watched.exitCode
    const found = cancel.aborted ? [] : await supervisor.attempt(() => interruptionsOf(watched, cancel, known))
    const ofWorkers =
      (cancel.aborted ? [] : await supervisor.attempt(() => workerInterruptionsOf(watched, supervisor))) ?? []
    const others = (found ?? []).filter(({ session }) => !ofWorkers.some(other => other.session === session))
    const interruptions = [...others, ...ofWorkers].map(interruption => markInterruption(interruption, supervisor))
    for (const marked of interruptions) await supervisor.attempt(() => writeMissingReport(marked, marked.id))
    if (!opening && log.passesThrough && !cancel.aborted)
      await supervisor.attempt(() => namePrograms(watched, supervisor))
    if (!known && !cancel.aborted) await supervisor.attempt(() => markWrappers(watched, interruptions, supervisor))
    const last = interruptions.at(-1)
    const rest = last && !known && exitCode !== 0 && (await supervisor.attempt(() => restOfScript(last, watched)))
    if (rest === 'none') log.mark({ kind: 'last', command: program.argv.join(' ') })
    if (rest === 'some')
      log.mark({ kind: 'unfinished' }, { note: 'The script ended there, so its later commands did not run.' })
    return { watched, interruptions }
  } finally {
    if (opening && !cancel.aborted) log.mark({ kind: 'ended', code: exitCode })
  }
}

function whyGiveUp(
  { position, stop, cleanedUpBy }: Marked,
  inARow: number,
  supervisor: Supervisor
): string | undefined {
  if (supervisor.stuck) return 'a process cannot be killed'
  if (cleanedUpBy !== undefined) return `${cleanedUpBy} has cleaned up their fixture`
  if (position?.started.length === 0) return 'the program did not get to its first test'
  if (inARow < (stop ? MOST_IN_A_ROW.hangs : MOST_IN_A_ROW.crashes)) return undefined
  return `${inARow} tests in a row have ${stop ? 'hung' : 'crashed'}`
}

/** Runs some tests of a program in a new process, with reports of their own. */
function runSubset(
  suite: Suite,
  seed: number | undefined,
  id: number,
  supervisor: Supervisor,
  options: PartOptions
): Promise<PartResult> {
  return inScratch(async (scratch, prepare) => {
    const reportSuffix = suite.isUnreported ? undefined : `resumed-${id}`
    const subset = { tests: suite.tests, others: suite.others, seed, scratch, reportSuffix }
    return runPart(await prepare(suite.tool.launcher.select(suite.program, subset)), supervisor, {
      ...options,
      known: { ...suite, reportSuffix }
    })
  })
}

function runRest({ id, test }: Marked, rest: Suite, first: Marked, supervisor: Supervisor): Promise<PartResult> {
  const note = `Running the ${count(rest.tests.length, 'test')} that ${test === undefined ? 'had not started' : `${test} kept from running`}.`
  const opening = { mark: { kind: 'resuming', id, entry: first.session.entry } as const, note }
  return runSubset(rest, first.session.seed, id, supervisor, {
    opening,
    limitMs: first.limitMs,
    failsOn: first.failsOn
  })
}

function tellLeft({ rest, tool, session }: Marked, why: string, { log }: Supervisor): void {
  const left = rest?.tests.length ?? (tool.traits.announcesCount ? session.unrun : 0)
  log.aside(`${left > 0 ? count(left, 'test was', 'tests were') : 'Any later tests were'} left unrun, as ${why}.`)
}

/**
 * A program that has run tests before, and now does not get to its first, fails in the set-up of that test's group.
 * Returns the interruption without that group, if other tests are left.
 */
function withoutBrokenGroup(current: Marked, { log }: Supervisor): Marked | undefined {
  const { tool, session, position, rest } = current
  const { groupOf } = tool.launcher
  // In a shuffled run, the listing does not tell which group came first.
  if (!groupOf || !rest || position?.started.length !== 0 || session.seed !== undefined) return undefined
  const broken = groupOf(rest.tests[0] ?? '')
  const tests = rest.tests.filter(test => groupOf(test) !== broken)
  if (tests.length === 0) return undefined
  const left = count(rest.tests.length - tests.length, 'test was', 'tests were')
  log.aside(`${left} left unrun, as the set-up of ${broken} did not finish.`)
  return { ...current, position: undefined, rest: { ...rest, tests } }
}

/** Runs the tests that an interruption left, and again after each further one. */
async function resume(
  first: Marked,
  supervisor: Supervisor,
  into: Watched[],
  { suffices }: RoundOptions
): Promise<void> {
  let inARow = { hangs: 0, crashes: 0 }
  let current: Marked | undefined = first
  while (
    current &&
    current.rest?.tests.length !== 0 &&
    !supervisor.cancel.aborted &&
    !into.some(run => suffices?.(run))
  ) {
    if (!current.rest)
      return tellLeft(current, 'it is not known how the program was started or how far it got', supervisor)
    if ((current.position?.started.length ?? 0) > 1) inARow = { hangs: 0, crashes: 0 }
    const why = whyGiveUp(current, ++inARow[current.stop ? 'hangs' : 'crashes'], supervisor)
    if (why) return tellLeft(current, why, supervisor)
    const part: PartResult = await runRest(current, current.rest, first, supervisor)
    into.push(part.watched)
    const [next] = part.interruptions
    current = next && (withoutBrokenGroup(next, supervisor) ?? next)
  }
}

/** Gives the tests behind a GPU error that sticks a new process, and again after each further such error. */
async function runPoisoned(
  { culprit, behind }: Poisoning,
  supervisor: Supervisor,
  into: Watched[],
  inARow = 1
): Promise<void> {
  const { log, cancel } = supervisor
  const { name: test, session } = culprit
  const poisoned = `${test} met a GPU error that sticks to its process`
  if (!supervisor.mayStartTests) return
  if (!behind || inARow > MOST_IN_A_ROW.crashes)
    return log.aside(
      `${poisoned}, so the failures after it may be false. They are not run again, as ${behind ? `${MOST_IN_A_ROW.crashes} new processes have met one too` : 'their program or fixture is not at hand'}.`
    )
  const id = supervisor.nextId()
  const note = `${poisoned}. Running the ${count(behind.tests.length, 'test')} that did not pass after it in a new one.`
  const mark = { kind: 'poisoned', id, tool: session.harness, entry: session.entry, test } as const
  const putInReport = await reportOf(behind)
  const suite = putInReport ? { ...behind, reportPath: undefined, isUnreported: true } : behind
  const { watched, interruptions } = await runSubset(suite, session.seed, id, supervisor, { opening: { mark, note } })
  const parts = [watched]
  for (const interruption of interruptions) await resume(interruption, supervisor, parts, {})
  const from = into.push(...parts) - parts.length
  for (const part of parts)
    for (const next of await poisoningsOf(part, cancel)) await runPoisoned(next, supervisor, into, inARow + 1)
  await putInReport?.(into.slice(from).flatMap(({ watcher }) => watcher.output.testAttempts))
}

/** Runs a command, and then the tests that its hangs, crashes and GPU errors kept from a result of their own. */
export async function runRound(program: Program, supervisor: Supervisor, options: RoundOptions = {}): Promise<Round> {
  const { watched, interruptions } = await runPart(program, supervisor, options)
  const all = [watched]
  for (const interruption of interruptions.filter(({ wasRetried }) => !wasRetried))
    await supervisor.attempt(() => resume(interruption, supervisor, all, options))
  for (const part of supervisor.log.passesThrough ? [...all] : [])
    await supervisor.attempt(async () => {
      for (const poisoning of await poisoningsOf(part, supervisor.cancel)) await runPoisoned(poisoning, supervisor, all)
    })
  // A command may hide its own failures, as with a pipe, but it has had no say in those of the resumed tests.
  const exitCode = all.find(part => part.exitCode !== 0)?.exitCode ?? 0
  return { first: watched, all, exitCode }
}
