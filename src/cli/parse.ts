import { existsSync, statSync } from 'node:fs'
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { messageOf, UserError } from '../text/errors.ts'
import { argumentsOf, refuseFlags, type Arguments } from './arguments.ts'
import { COMMANDS, TRIAGE, type CommandSpec } from './catalog.ts'
import { LOG_OR_REPORT } from './files.ts'
import { FLAG_NAMES, FLAGS, type Flag, type FlagName, type Flags } from './flags.ts'

export interface Invocation {
  command: CommandSpec
  args: Arguments
}

const FOOTER = `The token for GitHub comes from GH_TOKEN or GITHUB_TOKEN. NO_COLOR turns colour off.
Exit codes: 0 done, 1 the outcome reached --fail-on, 2 a usage or I/O error.
Each command has its own help: flake-triage <command> --help`

function optionOf(name: FlagName): Option {
  const { value, repeats, github, help }: Flag = FLAGS[name]
  const option = new Option(value ? `--${name} <${value}>` : `--${name}`, help)
  if (github) option.helpGroup('Options for GitHub:')
  if (!value) return option
  return option.argParser<string | string[]>((text, earlier = []) => {
    if (FLAG_NAMES.some(flag => text === `--${flag}`)) throw new InvalidArgumentError(`Give --${name} a value first.`)
    return repeats ? [earlier, text].flat() : text
  })
}

function describe(command: Command, { summary, details, operands, examples }: CommandSpec): Command {
  const sentence = command.parent ? `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.` : summary
  return command
    .summary(summary)
    .description(`${sentence}\n${details}`)
    .usage(`[options] ${operands}`)
    .addHelpText('after', `\nExamples:\n${examples.map(example => `  flake-triage ${example}`).join('\n')}`)
}

/** A parser that throws its errors, so that they are printed like any other. */
const quietParser = (): Command =>
  new Command('flake-triage')
    .exitOverride()
    .configureOutput({ writeErr: () => undefined })
    .allowExcessArguments()

function buildProgram(choose: (command: CommandSpec, operands: string[]) => void): Command {
  const program = describe(quietParser(), TRIAGE)
    .version(manifest.version, '--version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .helpCommand('help [command]', "print a command's help")
    .configureHelp({
      subcommandTerm: command => `${command.name()} ${command.usage().replace('[options]', '').trim()}`
    })
    .addHelpText('after', `\n${FOOTER}`)
    .action((_, { args }: Command) => choose(TRIAGE, args))
  // The program itself reads every flag, so a flag may stand before the command's name. Commands list theirs for help.
  for (const name of FLAG_NAMES) program.addOption(optionOf(name).hideHelp(!TRIAGE.flags.includes(name)))
  for (const spec of COMMANDS) {
    const command = describe(program.command(spec.name), spec).action((_, { args }: Command) => choose(spec, args))
    for (const name of spec.flags) command.addOption(optionOf(name))
  }
  return program
}

function givenFlags(program: Command): Flags {
  const given = program.options.filter(option => program.getOptionValueSource(option.attributeName()) === 'cli')
  return Object.fromEntries(
    given.map(option => [option.name(), option.negate || (program.getOptionValue(option.attributeName()) as unknown)])
  )
}

/** Rewrites commander's `error: unknown option '--jsn'\n(Did you mean --json?)` as sentences. */
function sentencesOf(message: string, hint: string): string {
  const [fault = '', suggestion] = message.replace(/^error: /, '').split(/\n\((?=Did you mean)|\)$/)
  const sentence = `${fault.charAt(0).toUpperCase()}${fault.slice(1).replace(/\.$/, '')}.`
  return `${sentence} ${suggestion || hint}`
}

/** A bare word is a file to triage. If there is no such file, it may be a misspelt command. */
function refuseMisspeltCommand(word: string): void {
  if (!/^[a-z]+$/i.test(word) || existsSync(word)) return
  const commandsOnly = quietParser()
  for (const { name } of COMMANDS) commandsOnly.command(name)
  try {
    commandsOnly.parse([word], { from: 'user' })
  } catch (error) {
    const suggestion = /Did you mean.*\?/.exec(messageOf(error))?.[0]
    if (suggestion) throw new UserError(`There is no command, file or folder ${word}. ${suggestion}`)
  }
}

const looksLikeResults = (path: string): boolean =>
  existsSync(path) && (LOG_OR_REPORT.test(path) || statSync(path).isDirectory())

/** `flake-triage run --json` triages a folder named run, because nothing else in the line belongs to that command. */
const namesResults = ({ name, mayBeFolder }: CommandSpec, operands: string[], flags: Flags, argv: string[]): boolean =>
  mayBeFolder === true &&
  existsSync(name) &&
  !argv.includes('--') &&
  operands.every(looksLikeResults) &&
  FLAG_NAMES.every(flag => flags[flag] === undefined || TRIAGE.flags.includes(flag))

const DASHES_HINT = 'Put -- before the test command, so that its options stay with it.'

function checkOperands({ wrapsCommand }: CommandSpec, operands: string[], flags: Flags, argv: string[]): void {
  // Otherwise an option of the test command, such as --config, would be taken for one of ours.
  if (wrapsCommand && !operands.every((word, index) => word === argv.at(index - operands.length)))
    throw new UserError(DASHES_HINT)
  if (!wrapsCommand && [...operands, ...(flags.base ?? [])].filter(path => path === '-').length > 1)
    throw new UserError('Standard input can be read only once, so give - once.')
}

/** Returns the command to run, or undefined if the help or the version was asked for and has been printed. */
export function parseCommandLine(argv: string[]): Invocation | undefined {
  let [command, operands] = [TRIAGE, [] as string[]]
  const program = buildProgram((...chosen) => ([command, operands] = chosen))
  try {
    program.parse(argv, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    if (error.exitCode === 0) return undefined
    const needsDashes = COMMANDS.find(({ name }) => name === program.args[0])?.wrapsCommand && !argv.includes('--')
    const hint = needsDashes ? DASHES_HINT : 'See flake-triage --help.'
    throw new UserError(
      error.code === 'commander.help'
        ? 'There is no such command. See flake-triage --help.'
        : sentencesOf(error.message, hint)
    )
  }
  if (command === TRIAGE) refuseMisspeltCommand(operands[0] ?? '')
  const flags = givenFlags(program)
  if (namesResults(command, operands, flags, argv)) [command, operands] = [TRIAGE, [command.name, ...operands]]
  checkOperands(command, operands, flags, argv)
  const otherFlags = FLAG_NAMES.filter(name => !command.flags.includes(name))
  refuseFlags(flags, otherFlags, command.name)
  return { command, args: argumentsOf(operands, flags) }
}
