import { kindOf, programName } from '../../judge/work/command-kinds.ts'
import { followScript, type Fate } from '../../judge/work/follow-script.ts'
import { startsNamedTool } from '../../judge/work/test-commands.ts'
import type { FailureSign } from '../../model/logged-step.ts'
import { quote } from '../../text/phrases.ts'
import { redact, redactArguments } from '../../text/redact.ts'
import { launchedBy, programOf } from '../../read/shell/launchers.ts'
import { argvOf, commandsOf, isUnreadable, partsOf, type Command, type Script } from '../../read/shell/script.ts'
import type { Program } from '../../read/tools/launch.ts'
import { isLibrary } from '../../read/tools/known-programs.ts'
import { FAILED_TARGET } from '../../read/tools/wrapper-echoes.ts'
import { CRASH_WORDS, ENDED_BY_COMMAND_LINE, INTERPRETER, PACKAGE_MANAGER } from '../../read/tools/retry-signs.ts'
import { commandAsTool } from '../find-program.ts'
import { isWithin, type Member } from '../processes/tree.ts'
import { recognise, toolOfProcess } from '../programs.ts'
import { readScriptOf, SHELL, UNKNOWN_WORD } from '../read-script.ts'
import type { Watched } from '../watch.ts'

/**
 * Whether a script around the tests may have failed a check of its own, which the tests' exit code would hide. Such a
 * check need not print anything, so the script itself must rule that out.
 */

const quoted = (argv: string[]): string => quote(redactArguments(argv).join(' '))

const nameOf = ([program = '']: string[]): string => programOf(program)

/** An interpreter puts its own name before a script's. */
const withoutInterpreter = (argv: string[]): string[] =>
  SHELL.test(nameOf(argv)) || INTERPRETER.test(nameOf(argv)) ? argv.slice(1) : argv

const isNamedTool = (argv: string[]): boolean => [argv, withoutInterpreter(argv)].some(startsNamedTool)

/** Whether the command is a test tool, or turned into one. Its entries are tests, even if they are scripts. */
const isToolItself = async (run: Watched): Promise<boolean> =>
  isNamedTool(run.tree.root?.argv ?? run.program.argv) || (await commandAsTool(run)) !== undefined

/** The processes of test tools, without those that a test tool started. */
async function testToolsAmong(members: Member[]): Promise<Member[]> {
  const tools: Member[] = []
  for (const member of members) if (isNamedTool(member.argv) || (await toolOfProcess(member))) tools.push(member)
  return tools.filter(({ parent }) => !tools.some(other => isWithin(parent, other)))
}

/** The default target of a build may run them. */
const mayRunTests = (command: Command): boolean => (kindOf(command) ?? 'build') === 'build'

/** Whether a command of a script is a test tool, or has the words of a process that ran tests. */
async function runsTests(command: Command, shell: Program, holders: Member[]): Promise<boolean> {
  const [argv = []] = launchedBy(argvOf(command))
  const known = argv.map(programOf).filter(word => !UNKNOWN_WORD.test(word))
  const wasSeen = ({ argv }: Member): boolean => known.every(word => argv.map(programOf).includes(word))
  if (startsNamedTool(argvOf(command)) || (known.length > 0 && holders.some(wasSeen))) return true
  return (await recognise({ ...shell, argv })) !== undefined
}

/** Without a `wait`, the result of a command in the background is lost. That of a trap may count. */
const unawaitedIn = (script: Script): Command[] =>
  commandsOf(script).some(command => programName(command) === 'wait')
    ? []
    : partsOf(script)
        .flatMap(part => (part.kind === 'background' ? commandsOf(part) : []))
        .filter(({ isInTrap }) => !isInTrap)

/** A command that is reached only through the tests' failure adds none. A linter that fails says so. */
function mayAddFailure({ command, state, harmless, effect, isAfterFailure, handlesFailure }: Fate): boolean {
  if (harmless || state === 'skipped' || (handlesFailure && state === 'ran') || kindOf(command) === 'linter')
    return false
  return effect === 'recorded' || (effect === 'ends' && isAfterFailure)
}

async function doubtInShell(shell: Program, holders: Member[]): Promise<string | undefined> {
  const read = await readScriptOf(shell)
  if (!read) return undefined
  const { script, options } = read
  if (isUnreadable(script) || commandsOf(script).length === 0)
    return `${quoted(shell.argv)} cannot be read, and may have failed a check of its own`
  const unawaited = unawaitedIn(script)
  const work = commandsOf(script).filter(command => mayRunTests(command) && !unawaited.includes(command))
  const tests: Command[] = []
  for (const command of work) if (await runsTests(command, shell, holders)) tests.push(command)
  if (work.length === 0) return undefined
  // Where no command is known to run the tests, each is taken for them in turn.
  let isPassedOn = false
  for (const failed of tests.length > 0 ? tests : work) {
    const { fates, passesFailureOn } = followScript(script, options, new Set([failed]))
    const other = fates.find(fate => mayAddFailure(fate) && ![failed, ...tests, ...unawaited].includes(fate.command))
    if (other) return `${quoted(argvOf(other.command))} may have failed too, and shares the tests' exit code`
    isPassedOn ||= passesFailureOn
  }
  return isPassedOn ? undefined : `${quoted(shell.argv)} does not pass on the result of its tests`
}

/** A script in another language cannot be followed, so it must say that the tests' command ended it. */
function doubtInDriver(driver: Member, holders: Member[], { watcher }: Watched): string | undefined {
  const { argv } = driver
  if (!INTERPRETER.test(nameOf(argv)) || PACKAGE_MANAGER.test(nameOf(argv.slice(1)))) return undefined
  const endedBy = watcher.output.tail.since().flatMap(line => ENDED_BY_COMMAND_LINE.exec(line)?.[1] ?? [])
  const words = endedBy.flatMap(command => command.split(/[\s'"[\],]+/)).map(programOf)
  const isNamed = (holder: Member): boolean =>
    isWithin(holder.parent, driver) && words.includes(nameOf(withoutInterpreter(holder.argv)))
  return holders.some(isNamed) ? undefined : `${quoted(argv)} may have failed a check of its own`
}

/** Why the failed tests are not known to be all that failed in a run of the command, going by its scripts. */
export async function whyWrapperMayHaveFailed(run: Watched): Promise<string | undefined> {
  if (await isToolItself(run)) return undefined
  const { history } = run.tree
  const tools = await testToolsAmong(history)
  // A test program that ends within milliseconds may not be seen, and then any process may have started it.
  const isUnseen = tools.length === 0 && run.watcher.output.sessions.some(({ harness }) => isLibrary(harness))
  const holders = history.filter(member => tools.some(tool => isWithin(tool, member)))
  const wrappers = (isUnseen ? history : holders).filter(member => !tools.includes(member))
  for (const shell of [run.program, ...wrappers.flatMap(({ origin }) => origin?.program ?? [])]) {
    const doubt = await doubtInShell(shell, holders)
    if (doubt) return doubt
  }
  return wrappers.map(wrapper => doubtInDriver(wrapper, holders, run)).find(Boolean)
}

const signsIn = ({ watcher }: Watched): FailureSign[] => watcher.output.signs.end(true).signs

/** A sign of failure beside the tests' own, which a retry that passed does not print. */
export async function furtherFailureIn(failed: Watched, passed: Watched): Promise<string | undefined> {
  if (await isToolItself(failed)) return undefined
  const [signs, harmless] = [signsIn(failed), new Set(signsIn(passed).map(({ hash }) => hash))]
  const hasCrash = failed.watcher.output.testAttempts.some(({ failure }) => failure?.kind === 'crash')
  const tellsOfTest = ({ echo, text }: FailureSign): boolean => echo ?? (hasCrash && CRASH_WORDS.test(text))
  // make reports the tests' failure once, so of two failed targets either may be another check.
  const [, secondTarget] = signs.filter(({ text }) => FAILED_TARGET.test(text))
  const sign = signs.find(sign => !harmless.has(sign.hash) && !tellsOfTest(sign)) ?? secondTarget
  const [, secondOnAnyLine] = failed.watcher.clues?.failedTargets ?? []
  const line = sign?.text ?? (secondOnAnyLine && redact(secondOnAnyLine))
  return line && `${quote(line)} may tell of a failure besides the tests`
}
