import { anyOf } from '../../text/any-of.ts'
import { detach } from '../console/lines.ts'
import { findLocation } from '../console/locations.ts'
import type { Stamp } from '../console/stamps.ts'

const MAX_KEPT = 200
/** The runner's errors that fail a `run:` step before or after its script, which then gives no exit code. */
const RUNNER_ERROR = anyOf([
  anyOf({ before: /^/ }, [
    [/An error occurred trying to start/, "An error occurred trying to start process 'bash'"],
    [/Unable to process|Invalid (?:format|value)/, "Unable to process file command 'output' successfully."],
    [/Executing the custom container/, 'Executing the custom container implementation failed.'],
    [/The template is not valid/, 'The template is not valid.'],
    [/System\.\w/, 'System.IO.IOException: Broken pipe'],
    [/Docker \w+ failed/, 'Docker exec failed with exit code 1']
  ]),
  [/: command not found$/, 'pwsh: command not found'],
  [/No space left/, 'No space left on device']
])

/**
 * The lines of a step that the runner shows as errors. A failing action prints one and nothing else, but so do problem
 * matchers and `::error::` in steps that pass.
 */
export class MarkedErrors {
  readonly lines = new Set<string>()
  /** The latest error, until other output follows it. Its further lines have the same timestamp. */
  private last: { message: string; stamp: Stamp } | undefined
  /** Whether some error pointed at no source line, and so came from no problem matcher. */
  private hasErrorWithoutLocation = false

  get isLastOutput(): boolean {
    return this.last !== undefined
  }

  add(message: string, stamp: Stamp): void {
    if (this.lines.size < MAX_KEPT) this.lines.add(detach(message))
    this.last = { message, stamp }
    this.hasErrorWithoutLocation ||= this.lines.size < MAX_KEPT && !isDiagnostic(message)
  }

  noteOutput(text: string, stamp: Stamp): void {
    if (this.last && text !== '' && stamp !== this.last.stamp) this.last = undefined
  }

  /** Whether the errors show that a step with no exit code has failed. `jobWentOn` is true if another step followed. */
  failStep(isScript: boolean, jobWentOn: boolean): boolean {
    // An action that fails gives no exit code, so only a later step shows that its errors were not fatal.
    if (!isScript) return this.last !== undefined || this.hasErrorWithoutLocation || (!jobWentOn && this.lines.size > 0)
    // A script that fails ends with its exit code.
    const message = this.last?.message
    return message !== undefined && (RUNNER_ERROR.test(message) || !(jobWentOn || isDiagnostic(message)))
  }
}

const isDiagnostic = (message: string): boolean => /^\s+\d+:\d+ /.test(message) || findLocation([message]) !== undefined
