import type { Invocation, TestSession } from '../../model/tests.ts'
import type { Commands, LoggedCommand, Selection, TestCommand } from '../../read/tools/commands.ts'
import { ENTRY_RUNNER, toolNamed } from '../../read/tools/index.ts'
import type { Tool } from '../../read/tools/tool.ts'
import { fromCheckoutRoot } from './checkout-paths.ts'
import { testSettings, variablesOf, withoutSecrets } from './environment.ts'
import { findInScript, unwrap } from './step-script.ts'

/** A test that failed, with what the log shows of the program that ran it. */
export interface FailedTest {
  test: string
  /** Tests that probably pollute it, the nearest first. */
  suspects: string[]
  /** For a hang, the `--stall` to suggest. */
  stallMinutes?: number
  /** Whether it is an entry of a test driver that holds many cases. */
  isSuite?: boolean
  session: Partial<Pick<TestSession, 'harness' | 'entry' | 'driver' | 'seed' | 'filter' | 'invocation'>>
}

const driverOf = ({ driver }: FailedTest['session']): Tool | undefined =>
  driver === undefined ? ENTRY_RUNNER : toolNamed(driver)

/** The command that started the test's tool: the one that the test driver printed, or else a line of the step's script. */
function startOf(commands: Commands, session: FailedTest['session']): LoggedCommand | undefined {
  const { entry, invocation = {} } = session
  const isStartedBy = (words: string[]): boolean => commands.isStartedBy?.(words) ?? false
  const { script, stepVariables } = invocation
  if (entry === undefined) return script ? findInScript(script, variablesOf(stepVariables), isStartedBy) : undefined
  const ofDriver = driverOf(session)?.commands
  const printed = ofDriver?.entryProgram?.(invocation)
  const program = printed && unwrap(printed)
  if (!program || !isStartedBy(program.words)) return undefined
  const driver = ofDriver && startOf(ofDriver, { invocation })
  return { ...program, variables: { ...driver?.variables, ...program.variables } }
}

/** Adds the folder and the variables that the job ran the tool with. */
function inJobSetting(command: TestCommand, started?: LoggedCommand, invocation?: Invocation): TestCommand {
  const ofStep = testSettings(variablesOf(invocation?.stepVariables))
  return fromCheckoutRoot({
    ...command,
    folder: command.folder ?? started?.folder,
    variables: withoutSecrets({ ...ofStep, ...started?.variables, ...command.variables })
  })
}

function selectionOf({ test, suspects, session }: FailedTest, commands: Commands): Selection {
  return { test, suspects, seed: session.seed, invocation: session.invocation, started: startOf(commands, session) }
}

/** Runs the whole entry of the test driver that holds the test. */
export function entryCommand({ session }: FailedTest): TestCommand | undefined {
  const { entry, invocation } = session
  if (entry === undefined) return undefined
  return testCommand({ test: entry, suspects: [], session: { harness: driverOf(session)?.name, invocation } })
}

/** For a program that only its test driver knows how to start. */
function throughDriver(failed: FailedTest, commands: Commands, selection: Selection): TestCommand | undefined {
  const { test, session } = failed
  const driver = entryCommand(failed)
  // Test discovery makes an entry of each test, and names it after the test.
  if (!driver || session.filter === test || session.entry?.endsWith(test)) return driver
  // A filter in the entry's arguments would win over one in a variable. Other drivers may not pass variables on.
  const narrowed =
    session.filter === undefined && session.driver === undefined ? commands.selectByVariables?.(selection) : undefined
  return narrowed && { ...driver, ...narrowed, variables: { ...driver.variables, ...narrowed.variables } }
}

/** Runs just the test, after its suspects. Undefined if there is no sure way to. */
export function testCommand(failed: FailedTest): TestCommand | undefined {
  const commands = toolNamed(failed.session.harness)?.commands
  if (!commands) return undefined
  const selection = selectionOf(failed, commands)
  if (failed.session.entry !== undefined && !selection.started) return throughDriver(failed, commands, selection)
  const command = commands.select(selection)
  return command && inJobSetting(command, selection.started, selection.invocation)
}

/** Runs all the tests of the failure's program, in the same order. */
export function replayCommand(failed: FailedTest): TestCommand | undefined {
  const commands = toolNamed(failed.session.harness)?.commands
  if (!commands?.replay) return undefined
  const { started, ...selection } = selectionOf(failed, commands)
  return started && inJobSetting(commands.replay({ ...selection, started }), started, selection.invocation)
}
