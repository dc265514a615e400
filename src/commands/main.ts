import manifest from '../../package.json' with { type: 'json' }
import { messageOf, UserError } from '../model/errors.ts'
import { redact } from '../model/secrets.ts'
import { readArguments, type Arguments } from './arguments.ts'
import { print, tell } from './console.ts'
import { HELP } from './help.ts'
import { triageCommand } from './triage.ts'

/** Takes the arguments after its name, and returns the exit code. */
type Command = (args: Arguments) => Promise<number>

const COMMANDS = new Map<string, () => Promise<Command>>([
  ['history', async () => (await import('./history.ts')).historyCommand],
  ['compare', async () => (await import('./compare.ts')).compareCommand],
  ['export', async () => (await import('./export.ts')).exportCommand]
])

export async function run(argv: string[]): Promise<number> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? process.exitCode : 2)
  )
  try {
    const args = readArguments(argv)
    const [name, ...operands] = args.operands
    if (args.flags.help || args.flags.version) return (print(args.flags.help ? HELP : `${manifest.version}\n`), 0)
    if (name === undefined)
      throw new UserError('Give a URL, a saved run, or logs and reports. See flake-triage --help.')
    const command = await COMMANDS.get(name)?.()
    return await (command ? command({ ...args, operands }) : triageCommand(args))
  } catch (error) {
    tell(`flake-triage: ${redact(messageOf(error))}`)
    return 2
  }
}
