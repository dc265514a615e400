import { groupBy, memoize } from '../../model/collections.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import type { Harness, TestSession } from '../../model/tests.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { launchedBy } from '../../read/shell/launchers.ts'
import { argvOf, commandsOf, partsOf, type Command, type Script } from '../../read/shell/script.ts'
import { TOOLS, toolNamed } from '../../read/tools/index.ts'
import { isLibrary, runsOnlyTestsOf } from '../../read/tools/known-programs.ts'
import { kindOf } from './command-kinds.ts'

/**
 * A log does not say which command of a script started a test program. Where several could have, the earliest is
 * taken, since it leaves the most undone.
 */

/** What one command of a test tool ran: one program, or many packages or files. */
export interface TestRun {
  harness: Harness
  sessions: TestSession[]
  failed: boolean
}

export interface StartedRun extends TestRun {
  command: Command
  /** Whether the command is a script or a driver, which may have had more to do after these tests. */
  isWrapper: boolean
  /** If the command is only assumed: the tool's own command, further on, which may have run these tests in its place. */
  orFrom?: Command
}

/** What the same step showed when it was green. */
export interface GreenProof {
  ranNoMoreTests: boolean
  didNothingMore: boolean
}

/** The package or file that a session ran, for a tool that runs many with one command. Empty for other tools. */
const partOf = ({ scope, source }: TestSession): string => scope.slice(source.length + 1).replace(/^run \d+$/, '')

const bySource = memoize((sessions: TestSession[]) => groupBy(sessions, ({ source }) => source))

/** The runs of test tools that a step's script started, in order. */
export function testRunsOf({ title }: LoggedStep, sessions: TestSession[]): TestRun[] {
  const runs: TestRun[] = []
  for (const session of bySource(sessions).get(title) ?? []) {
    const { origin, entry, restarted, harness, scope } = session
    if (origin !== 'log' || entry !== undefined || restarted) continue
    const previous = runs.at(-1)
    const isFurtherPart =
      previous?.harness === harness && previous.sessions.at(-1)?.scope !== scope && partOf(session) !== ''
    const run = isFurtherPart ? previous : { harness, sessions: [], failed: false }
    if (!isFurtherPart) runs.push(run)
    run.sessions.push(session)
    run.failed ||= !session.passed
  }
  return runs
}

/** A report in a common format does not name its tool, so any tool's command may have written it. */
function isToolItself(command: Command, harness: Harness): boolean {
  const harnesses = toolNamed(harness) || isLibrary(harness) ? [harness] : TOOLS.map(({ name }) => name)
  return launchedBy(argvOf(command)).some(
    argv => harnesses.some(name => runsOnlyTestsOf(name, argv)) || PROFILES.some(profile => profile.runsOnlyTests(argv))
  )
}

export const startsNamedTool = (words: string[]): boolean =>
  TOOLS.some(({ name }) => !isLibrary(name) && launchedBy(words).some(argv => runsOnlyTestsOf(name, argv)))

export const isNamedTool = (command: Command): boolean => startsNamedTool(argvOf(command))

/** Whether a command names the packages or files that it runs, and all of them ran before the first that failed. */
function ranOnlyEarlierParts(command: Command, { sessions }: TestRun): boolean {
  const failedAt = sessions.findIndex(({ passed }) => !passed)
  // A variable counts as a path that no session has.
  const paths = argvOf(command).filter((word, index) => index > 0 && !word.startsWith('-') && /[./$*]/.test(word))
  return (
    paths.length > 0 &&
    paths.every(path => {
      const folder = path.replace(/^\.\/|\/?\.\.\.$|\/$/g, '')
      const lastRun = sessions.findLastIndex(session => `/${partOf(session)}/`.includes(`/${folder}/`))
      return folder !== '' && lastRun >= 0 && lastRun < failedAt
    })
  )
}

function commandOfRun(run: TestRun, candidates: Command[], green: GreenProof | undefined): Command | undefined {
  const isDirect = (command: Command): boolean => isToolItself(command, run.harness)
  const possible = candidates.filter(command =>
    isDirect(command) ? !ranOnlyEarlierParts(command, run) : !isNamedTool(command)
  )
  // If an earlier script had run these tests, the tool's own command would have run further tests in the green step. A
  // program that the project builds may not be a test program at all, so it is trusted only if the green step printed
  // nothing more.
  const trustsTool = isLibrary(run.harness) ? green?.didNothingMore : green?.ranNoMoreTests
  return (trustsTool ? possible.find(isDirect) : undefined) ?? possible[0]
}

/** Pairs each run with the command that started it. A run that no command can have started is left out. */
export function commandsOfRuns(runs: TestRun[], script: Script, green: GreenProof | undefined): StartedRun[] {
  const inLoops = new Set(partsOf(script).flatMap(part => (part.kind === 'loop' ? commandsOf(part) : [])))
  let candidates = commandsOf(script).filter(command => kindOf(command) === undefined && !command.isInTrap)
  const started: StartedRun[] = []
  for (const run of runs) {
    const previous = started.at(-1)
    const command = commandOfRun(run, candidates, green) ?? previous?.command
    if (!command) continue
    // A program of the project's that prints the results of two programs is a script.
    const isRepeat = command === previous?.command && !inLoops.has(command) && !run.sessions[0]?.repeated
    const isScript = (isRepeat && isLibrary(run.harness)) || run.sessions.some(({ inWrapper }) => inWrapper)
    const isWrapper = !isToolItself(command, run.harness) || isScript
    const orFrom = candidates
      .slice(candidates.indexOf(command) + 1)
      .find(later => isWrapper && isToolItself(later, run.harness))
    started.push({ ...run, command, isWrapper, orFrom })
    const mayRunMore = isWrapper || inLoops.has(command)
    if (candidates.includes(command)) candidates = candidates.slice(candidates.indexOf(command) + (mayRunMore ? 0 : 1))
  }
  return started
}
