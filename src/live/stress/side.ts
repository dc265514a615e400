import { DEFAULT_CONFIG } from '../../model/config.ts'
import type { Execution, Gap } from '../../model/execution.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Conditions } from '../../model/stress.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { newSession } from '../../read/console/session.ts'
import type { Launch } from '../../read/tools/launch.ts'
import { UserError } from '../../text/errors.ts'
import { clip } from '../../text/phrases.ts'
import { programsBehind } from '../find-program.ts'
import { Log } from '../log.ts'
import { inScratch, listTests } from '../programs.ts'
import { resetBefore } from '../reset.ts'
import { runRound } from '../resume.ts'
import { programFrom } from '../shell.ts'
import { Supervisor } from '../supervisor.ts'
import { Transcript } from '../transcript.ts'
import { showsTests, verboseAdvice } from '../verbose-advice.ts'
import type { Watched } from '../watch.ts'
import { Dealer, type Part } from './deal.ts'
import { onOneCore, underLoad } from './processors.ts'
import { dropRecountedPasses, mixedSessions, namePasses } from './quiet-passes.ts'
import type { Subject } from './subject.ts'

/** Stands for a failure of the command that no test accounts for, such as a crash at exit. */
export const THE_COMMAND = '(the command itself)'
/** A shell's exit codes for a program that it cannot start. */
const NOT_STARTED = [126, 127]
const TRIES_TO_LIST = 20
const MIXED = 'The command runs test programs side by side, and their lines mix. --shards reads each on its own.'
const UNDIVIDED =
  'Several shards ran the same tests. Give stress the test tool itself, or let the script pick its tests by FLAKE_TRIAGE_SHARD and FLAKE_TRIAGE_SHARDS.'

/** What one program of a round did. */
interface PartResult {
  launch: Launch
  watched: Watched
  execution: Execution
  gaps: Gap[]
}

export interface RoundResult {
  /** All of its programs as one. */
  execution: Execution
  gaps: Gap[]
  launches: Launch[]
  /** The options that would make the command name its passes, as a sentence. Empty if it names them. */
  advice: string
}

export interface SideOptions {
  supervisor: Supervisor
  reset?: string
  /** A change may remove the tests, which is a result. For any other side it is a mistake in the command. */
  mayRunNothing?: boolean
}

function commandAttempt(executions: Execution[]): TestAttempt {
  const failure =
    executions.flatMap(({ causes }) => causes)[0]?.failure ??
    (executions.some(({ green, testAttempts }) => !green && !testAttempts.some(attempt => attempt.failure))
      ? { kind: 'failure' as const, message: '', excerpt: '' }
      : undefined)
  const session = { ...newSession('command', { origin: 'log', source: '' }), finished: true, passed: !failure }
  const status = failure ? 'failed' : 'passed'
  return { key: THE_COMMAND, name: THE_COMMAND, status, durationMs: undefined, failure, session, counted: true }
}

const merged = (first: Execution, all: Execution[]): Execution => ({
  ...first,
  green: all.every(({ green }) => green),
  incomplete: all.some(({ incomplete }) => incomplete),
  causes: all.flatMap(({ causes }) => causes),
  sessions: all.flatMap(({ sessions }) => sessions),
  testAttempts: [...all.flatMap(({ testAttempts }) => testAttempts), commandAttempt(all)]
})

function runTheSameTests([first, second]: PartResult[]): boolean {
  const keysOf = (part?: PartResult): string[] => part?.execution.testAttempts.map(({ key }) => key).sort() ?? []
  const [keys, others] = [keysOf(first), keysOf(second)]
  return second !== undefined && keys.length > 0 && keys.join('\n') === others.join('\n')
}

/** One of the commands that `stress` runs. Its subjects run one after another, and the shards of each at once. */
export class Side {
  private readonly dealers: Dealer[]
  /** The tests of a quiet session's program, by the session's place in the round. */
  private readonly listings = new Map<string, { tests?: string[]; tries: number }>()
  private readonly told = new Set<string>()
  private rounds = 0

  constructor(
    private readonly script: string,
    subjects: Subject[],
    private readonly options: SideOptions
  ) {
    this.dealers = subjects.map(subject => new Dealer(subject, options.supervisor.cancel))
  }

  /** Makes the listings that these conditions need, so that they do not count as the time of a round. */
  async prepare({ shards = 1 }: Conditions, seed: number | undefined): Promise<Part[][]> {
    return Promise.all(this.dealers.map(dealer => dealer.partsOf(shards, seed)))
  }

  /** Undefined if it was cancelled, which says nothing of the tests. */
  async runRound(conditions: Conditions, seed: number | undefined): Promise<RoundResult | undefined> {
    const { supervisor, reset } = this.options
    const results: PartResult[] = []
    for (const [subject, parts] of (await this.prepare(conditions, seed)).entries()) {
      await resetBefore(programFrom([]), reset, supervisor)
      if (!supervisor.mayStartTests) return undefined
      const runAll = (): Promise<(PartResult | undefined)[]> =>
        Promise.all(parts.map((part, at) => this.runPart(part, conditions, `${subject} ${at}/${parts.length}`)))
      const shards = (await (conditions.load ? underLoad(runAll) : runAll())).filter(part => part !== undefined)
      if (runTheSameTests(shards) && !parts[0]?.known) this.tellOnce(UNDIVIDED)
      results.push(...shards)
    }
    const [first] = results
    if (!first || supervisor.cancel.aborted) return undefined
    if (this.rounds++ === 0) this.refuseIfNotStarted(results.map(({ watched }) => watched))
    const { watcher, tree } = first.watched
    const executions = results.map(({ execution }) => execution)
    return {
      execution: merged(first.execution, executions),
      gaps: results.flatMap(({ gaps }) => gaps),
      launches: results.map(({ launch }) => launch),
      advice: showsTests(watcher.output) ? '' : verboseAdvice(watcher.output, tree)
    }
  }

  private tellOnce(note: string): void {
    if (!this.told.has(note)) this.options.supervisor.log.aside(note)
    this.told.add(note)
  }

  /** Each part has a supervisor and a log of its own, so that its output is read, and its hangs are handled, apart. */
  private runPart(part: Part, { oneCore }: Conditions, place: string): Promise<PartResult | undefined> {
    const outer = this.options.supervisor
    return inScratch(async (scratch, prepare) => {
      const prepared = await prepare(part.launchIn(scratch))
      const launch = oneCore ? onOneCore(prepared) : prepared
      const supervisor = new Supervisor(new Log(false), outer.limits)
      const transcript = new Transcript('', { ...DEFAULT_CONFIG, namedPasses: LIMITS.countedPasses })
      supervisor.log.transcript = transcript
      if (!outer.mayStartTests) return undefined
      const { first, exitCode } = await supervisor.guard(() => runRound(launch, supervisor, { known: part.known }))
      outer.stuck ||= supervisor.stuck
      const { execution, gaps } = transcript.end(exitCode)
      const testAttempts = await this.withPasses(execution, { ...first, program: prepared }, place)
      return { launch, watched: first, execution: { ...execution, testAttempts }, gaps }
    })
  }

  private async withPasses(execution: Execution, watched: Watched, place: string): Promise<TestAttempt[]> {
    let { testAttempts } = execution
    const mixed = await mixedSessions(execution, watched)
    if (mixed.length > 0) this.tellOnce(MIXED)
    dropRecountedPasses(mixed, testAttempts)
    for (const [index, session] of execution.sessions.entries())
      if (session.finished && !session.namesPasses && !mixed.includes(session))
        testAttempts = namePasses(testAttempts, session, await this.listingOf(index, watched, place))
    return testAttempts
  }

  private refuseIfNotStarted(all: Watched[]): void {
    for (const { exitCode, watcher } of all) {
      const lines = watcher.output.tail.since()
      const isSyntaxError = exitCode === 2 && lines.some(line => /sh: .*(?:syntax error|unexpected EOF)/i.test(line))
      const lastLine = lines.findLast(line => line !== '') ?? ''
      if (watcher.output.sessions.length === 0 && (NOT_STARTED.includes(exitCode) || isSyntaxError))
        throw new UserError(`This command did not start: ${clip(this.script, 200)}\n${clip(lastLine, 200)}`)
    }
    const ranNothing = all.every(
      ({ watcher: { output } }) =>
        output.sessions.length > 0 &&
        output.sessions.every(({ finished, unnamedPasses }) => finished && unnamedPasses === 0) &&
        output.testAttempts.every(({ status }) => status === 'skipped')
    )
    if (ranNothing && !this.options.mayRunNothing)
      throw new UserError(`This command ran no test: ${clip(this.script, 200)}`)
  }

  private async listingOf(index: number, watched: Watched, place: string): Promise<string[]> {
    const { cancel } = this.options.supervisor
    if (watched.known && index === 0) return watched.known.tests
    const session = watched.watcher.output.sessions[index]
    const listing = this.listings.get(`${place} ${index}`) ?? { tries: 0 }
    this.listings.set(`${place} ${index}`, listing)
    // A program that ends at once may not be seen in every round.
    if (session && !listing.tests && listing.tries++ < TRIES_TO_LIST) {
      const [program] = await programsBehind(session, watched, cancel)
      if (program) listing.tests = await listTests(program, undefined, cancel)
    }
    return listing.tests ?? []
  }
}
