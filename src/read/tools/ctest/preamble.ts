import { LIMITS } from '../../../model/limits.ts'
import { redact } from '../../../text/redact.ts'
import type { Invocation } from '../../../model/tests.ts'
import { detach } from '../../console/lines.ts'

const FIELD =
  /^(Test command|Working Directory|Environment variables?(?: modifications)?|Test timeout computed to be):(?: (.*))?$/
/** What ctest prints for an entry with no timeout. */
const NO_LIMIT_SECONDS = 10_000_000
const MAX_VARIABLES = 100

const isClipped = (text: string): boolean => text.length > LIMITS.lineChars - 200

/** What `ctest -V` prints of an entry before the entry's own output. */
export class EntryPreamble {
  readonly invocation: Invocation = {}
  limitMs: number | undefined
  private inVariables = false
  private ended = false

  /** Returns true if the line is part of the preamble. */
  read(line: string): boolean {
    if (this.ended) return false
    const [, field, value = ''] = FIELD.exec(line) ?? []
    if (!field && this.inVariables && line.startsWith(' ')) return this.addVariable(line.trim())
    this.inVariables = field?.startsWith('Environment') ?? false
    this.ended = !field || field.startsWith('Test timeout')
    if (field === 'Test command' && !isClipped(line)) this.invocation.command = detach(redact(value))
    if (field === 'Working Directory') this.invocation.folder = detach(redact(value))
    // Old versions print the lack of a timeout as 9.99988e+06.
    if (field && this.ended && Number(value) > 0 && Number(value) < NO_LIMIT_SECONDS * 0.99)
      this.limitMs = Number(value) * 1000
    return field !== undefined
  }

  private addVariable(variable: string): true {
    const variables = (this.invocation.variables ??= [])
    if (variables.length < MAX_VARIABLES && !isClipped(variable)) variables.push(detach(redact(variable)))
    return true
  }
}
