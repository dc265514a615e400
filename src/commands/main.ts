import { messageOf } from '../model/errors.ts'
import { redact } from '../model/secrets.ts'
import { tell } from './console.ts'
import { parseCommandLine } from './parse.ts'

/** Runs the command line and returns its exit code. */
export async function run(argv: string[]): Promise<number> {
  // A reader such as `head` may close the pipe early, which is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? process.exitCode : 2)
  )
  try {
    const invocation = parseCommandLine(argv)
    if (!invocation) return 0
    const execute = await invocation.command.load()
    return await execute(invocation.args)
  } catch (error) {
    tell(`flake-triage: ${redact(messageOf(error))}`)
    return 2
  }
}
