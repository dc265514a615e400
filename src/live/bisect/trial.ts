import { DEFAULT_CONFIG } from '../../model/config.ts'
import { LIMITS } from '../../model/limits.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { TOOLS } from '../../read/tools/index.ts'
import type { Program } from '../../read/tools/launch.ts'
import { UserError } from '../../text/errors.ts'
import { clip, duration } from '../../text/phrases.ts'
import { lastLinesOf, resetBefore, runPreparation } from '../reset.ts'
import { runRound } from '../resume.ts'
import type { Supervisor } from '../supervisor.ts'
import { Transcript } from '../transcript.ts'
import { watch, type Watched } from '../watch.ts'
import { symptomOf } from './sought-failure.ts'
import { attemptsOf, resultOf, type FailedTest } from './test-result.ts'

/** As for `git bisect run`. */
const SKIP_CODE = 125
/** A shell's exit codes for a program that it cannot start. */
const NOT_STARTED = [126, 127]
/** Another test's flake may end a run before the test that is followed. */
const TRIES_TO_REACH = 4

/** A commit cannot be tested. */
export interface Skip {
  kind: 'skip'
  why: string
  output: string[]
  /** On the bad commit, this shows a mistake in the user's commands. */
  isMistake?: boolean
}

/** What else the run of a followed test shows. */
interface Surroundings {
  hidesTest?: boolean
  otherFailures?: FailedTest[]
}

export type Outcome =
  | Skip
  | ({ kind: 'failure'; message: string; symptoms: string[] } & Surroundings)
  | ({ kind: 'pass'; lacksTest?: boolean } & Surroundings)

export interface Commands {
  argv: string[]
  build?: string
  reset?: string
  test?: string
}

const skip = (why: string, watched: Watched, isMistake?: boolean): Skip => ({
  kind: 'skip',
  why,
  output: lastLinesOf(watched),
  isMistake
})

const messageOf = ({ name, failure }: TestAttempt): string =>
  clip(failure?.message || `${name}: ${failure?.kind ?? 'failure'}`, 200)

const failureOf = (message: string, symptoms = [message]): Outcome & { kind: 'failure' } => ({
  kind: 'failure',
  message,
  symptoms: symptoms.map(symptomOf)
})

/** A pass that a tool repeats from its cache would count as a further run, and make a flaky commit look sound. */
const uncached = (program: Program): Program => ({
  ...program,
  env: TOOLS.reduce((env, { stressing }) => ({ ...env, ...stressing?.uncachedVariables?.(env) }), program.env)
})

/** Builds and runs the commit that is checked out, and says what came of it. */
export class Trial {
  constructor(
    private readonly program: Program,
    private readonly commands: Commands,
    private readonly supervisor: Supervisor
  ) {}

  async build(): Promise<Skip | undefined> {
    const { build } = this.commands
    if (build === undefined) return undefined
    const watched = await runPreparation(build, this.program, this.supervisor)
    if (NOT_STARTED.includes(watched.exitCode)) return skip('the build did not start', watched, true)
    return watched.exitCode === 0 ? undefined : skip(`the build ended with exit code ${watched.exitCode}`, watched)
  }

  /** A run that makes no progress for `stallMs` is a hang. A build or a reset may be silent for any time. */
  async run(stallMs: number, test: string | undefined, triesLeft = TRIES_TO_REACH): Promise<Outcome> {
    const { program, supervisor, commands } = this
    await resetBefore(program, commands.reset, supervisor)
    supervisor.cancel.throwIfAborted()
    let outcome: Outcome | { kind: 'not-reached'; watched: Watched }
    try {
      supervisor.limits.stallMs = stallMs
      outcome = test === undefined ? await this.runWhole(stallMs) : await this.follow(test)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      return { kind: 'skip', why: 'the command did not start', output: [error.message], isMistake: true }
    } finally {
      supervisor.limits.stallMs = undefined
    }
    if (outcome.kind !== 'not-reached') return outcome
    if (triesLeft > 1 && supervisor.mayStartTests) return this.run(stallMs, test, triesLeft - 1)
    return skip(`the command gave no result of ${test}`, outcome.watched)
  }

  private skipOf(watched: Watched): Skip | undefined {
    const { exitCode, watcher } = watched
    if (exitCode === SKIP_CODE) return skip(`the command ended with exit code ${SKIP_CODE}`, watched)
    const didNotStart = NOT_STARTED.includes(exitCode) && watcher.output.sessions.length === 0
    return didNotStart ? skip('the command did not start', watched, true) : undefined
  }

  private async runWhole(stallMs: number): Promise<Outcome> {
    const watched = await watch(uncached(this.program), this.supervisor)
    if (watched.exitCode === 0) return { kind: 'pass' }
    if (watched.stops.length > 0) return failureOf(`No progress for ${duration(stallMs)}`, ['a hang'])
    const failed = watched.watcher.output.testAttempts.filter(({ failure }) => failure)
    const message = failed[0]?.name ?? lastLinesOf(watched).at(-1) ?? `Exit code ${watched.exitCode}`
    const symptoms = failed.map(attempt => `${attempt.name} ${messageOf(attempt)}`)
    return this.skipOf(watched) ?? failureOf(message, failed.length > 0 ? symptoms : undefined)
  }

  /** Goes on after another test's crash or hang, until this test has a result. */
  private async follow(test: string): Promise<Outcome | { kind: 'not-reached'; watched: Watched }> {
    const transcript = new Transcript('', { ...DEFAULT_CONFIG, namedPasses: LIMITS.countedPasses })
    this.supervisor.log.transcript = transcript
    const suffices = ({ watcher }: Watched): boolean => watcher.output.testAttempts.some(({ name }) => name === test)
    const { first: watched, exitCode } = await runRound(uncached(this.program), this.supervisor, { suffices })
    const skipped = this.skipOf(watched)
    if (skipped) return skipped
    const { execution, gaps } = transcript.end(exitCode)
    const result = resultOf(test, execution, exitCode)
    const ofTest = new Set(attemptsOf(test, execution.testAttempts))
    const otherFailures = execution.testAttempts
      .filter(attempt => attempt.failure?.message && !ofTest.has(attempt))
      .map(attempt => ({ name: attempt.name, message: messageOf(attempt) }))
    if (result.kind === 'failed') return { ...failureOf(messageOf(result.attempt)), otherFailures }
    if (result.kind === 'skipped') return skip(`${test} was skipped`, watched)
    if (result.kind === 'not-reached' || gaps.length > 0) return { kind: 'not-reached', watched }
    return { kind: 'pass', lacksTest: result.kind === 'absent', hidesTest: ofTest.size === 0, otherFailures }
  }
}
