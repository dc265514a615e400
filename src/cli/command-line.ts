import { causeOf, messageOf } from '../text/errors.ts'
import { redact } from '../text/redact.ts'
import { tell } from './console.ts'
import { parseCommandLine } from './parse.ts'

function exitOnOutputFault(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may close the pipe early, which is no error.
  if (error.code === 'EPIPE') process.exit()
  tell(`flake-triage: The output cannot be written: ${causeOf(error)}.`)
  process.exit(2)
}

/** An error's message, with a fault of the file system put in plain words. */
function sentenceOf(error: unknown): string {
  const { syscall, path } = error as NodeJS.ErrnoException
  return syscall && path ? `${path} cannot be read or written: ${causeOf(error)}.` : messageOf(error)
}

/** Runs the command line and returns its exit code. */
export async function run(argv: string[]): Promise<number> {
  process.stdout.on('error', exitOnOutputFault)
  // There is nowhere left to report a fault of standard error.
  process.stderr.on('error', () => undefined)
  try {
    const invocation = parseCommandLine(argv)
    if (!invocation) return 0
    const execute = await invocation.command.load()
    return await execute(invocation.args)
  } catch (error) {
    tell(`flake-triage: ${redact(sentenceOf(error))}`)
    return 2
  }
}
