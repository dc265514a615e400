import { DEFAULT_CONFIG } from '../../model/config.ts'
import { UserError } from '../../text/errors.ts'
import type { Execution, Gap } from '../../model/execution.ts'
import { LIMITS } from '../../model/limits.ts'
import { clip } from '../../text/phrases.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { newSession } from '../../read/console/session.ts'
import { toolNamed } from '../../read/tools/index.ts'
import type { Program } from '../../read/tools/launch.ts'
import { programsBehind } from '../find-program.ts'
import { listTests } from '../programs.ts'
import { runRound } from '../resume.ts'
import type { Supervisor } from '../supervisor.ts'
import { Transcript } from '../transcript.ts'
import type { Watched } from '../watch.ts'
import { listedAs } from '../suite.ts'

/** Stands for a failure of the command that no test accounts for, such as a crash at exit. */
const THE_COMMAND = '(the command itself)'
/** A shell's exit codes for a program that it cannot start. */
const NOT_STARTED = [126, 127]
const TRIES_TO_LIST = 20

function commandAttempt({ causes, green, testAttempts }: Execution): TestAttempt {
  const session = { ...newSession('command', { origin: 'log', source: '' }), finished: true, passed: green }
  const isUnexplained = !green && !testAttempts.some(({ failure }) => failure)
  const failure =
    causes[0]?.failure ?? (isUnexplained ? { kind: 'failure' as const, message: '', excerpt: '' } : undefined)
  const status = failure ? 'failed' : 'passed'
  return { key: THE_COMMAND, name: THE_COMMAND, status, durationMs: undefined, failure, session, counted: true }
}

/** One of the commands that `stress` runs. */
export class Side {
  /** By the position of a quiet session in the output: the tests of its program. */
  private readonly listings = new Map<number, string[]>()
  private rounds = 0

  constructor(
    private readonly script: string,
    private readonly program: Program,
    private readonly supervisor: Supervisor,
    /** A change may remove the tests, which is a result. For any other side it is a mistake in the command. */
    private readonly mayRunNothing: boolean
  ) {}

  async runRound(): Promise<{ execution: Execution; gaps: Gap[] }> {
    const transcript = new Transcript('', { ...DEFAULT_CONFIG, namedPasses: LIMITS.countedPasses })
    this.supervisor.log.transcript = transcript
    const { first, exitCode } = await runRound(this.program, this.supervisor)
    if (this.rounds++ === 0) this.refuseIfNotStarted(first)
    const { execution, gaps } = transcript.end(exitCode)
    let { testAttempts } = execution
    for (const [index, session] of execution.sessions.entries())
      if (session.finished && !session.namesPasses)
        testAttempts = namePasses(testAttempts, session, await this.listingOf(index, first))
    return { execution: { ...execution, testAttempts: [...testAttempts, commandAttempt(execution)] }, gaps }
  }

  private refuseIfNotStarted({ exitCode, watcher: { output } }: Watched): void {
    const lastLine = output.tail.since().findLast(line => line !== '') ?? ''
    const isSyntaxError =
      exitCode === 2 && output.tail.since().some(line => /sh: .*(?:syntax error|unexpected EOF)/i.test(line))
    if (output.sessions.length === 0 && (NOT_STARTED.includes(exitCode) || isSyntaxError))
      throw new UserError(`This command did not start: ${clip(this.script, 200)}\n${clip(lastLine, 200)}`)
    const ranNothing =
      output.sessions.length > 0 &&
      output.sessions.every(({ finished, unnamedPasses }) => finished && unnamedPasses === 0) &&
      output.testAttempts.every(({ status }) => status === 'skipped')
    if (ranNothing && !this.mayRunNothing) throw new UserError(`This command ran no test: ${clip(this.script, 200)}`)
  }

  private async listingOf(index: number, watched: Watched): Promise<string[]> {
    const { cancel } = this.supervisor
    const session = watched.watcher.output.sessions[index]
    // A program that ends at once may not be seen in every round.
    if (session && !this.listings.has(index) && this.rounds <= TRIES_TO_LIST) {
      const [program] = await programsBehind(session, watched, cancel)
      if (program) this.listings.set(index, await listTests(program, undefined, cancel))
    }
    return this.listings.get(index) ?? []
  }
}

/** A quiet tool only counts its passes. If they and its failures add up to its listing, the others have passed. */
function namePasses(attempts: TestAttempt[], session: TestSession, listed: string[]): TestAttempt[] {
  const named = new Map(
    attempts.filter(attempt => attempt.session === session).map(attempt => [listedAs(attempt.name, listed), attempt])
  )
  if (listed.length === 0 || named.has(undefined) || named.size + session.unnamedPasses !== listed.length)
    return attempts
  const { keyOf = (name: string): string => name } = toolNamed(session.harness)?.launcher ?? {}
  Object.assign(session, { namesPasses: true, unnamedPasses: 0 })
  const pass = { status: 'passed', durationMs: undefined, failure: undefined, session, counted: true } as const
  return [
    ...attempts.filter(attempt => attempt.session !== session),
    ...listed.map(name => named.get(name) ?? { ...pass, key: keyOf(name), name })
  ]
}
