import type { Ending, StepOutput } from '../../model/reading.ts'
import { redact } from '../../text/redact.ts'
import { detach } from '../console/lines.ts'
import { Output } from '../console/output.ts'
import { unpacked } from '../console/unpack.ts'
import { amendStep } from './amend.ts'
import { dropPasses } from './retries.ts'
import { MARK_PREFIX, readMark, readStackLine, type Mark } from './mark.ts'
import type { Part, Report } from './parts.ts'
import type { Stamp } from '../console/stamps.ts'

const MOST_MARKS = 20_000
const MOST_STACK_LINES = 400
const MOST_STACK_CHARS = 2 ** 23

/** Reads a step's output together with the marks that `flake-triage run` wrote into it. */
export class MarkedOutput {
  /** The command's own output, and then each program that `run` started after it. */
  private readonly parts: [Part, ...Part[]]
  private current: Part
  private latest: Report | undefined
  private marks = 0
  private stackChars = 0
  private imitated = false
  private failedWith: number | undefined

  constructor(private readonly first: Output) {
    this.current = { output: first, reports: [] }
    this.parts = [this.current]
  }

  /** Returns true if the line is a mark or a test tool took it. */
  read(text: string, stamp: Stamp): boolean {
    if (text[1] !== 'f' || !text.startsWith(MARK_PREFIX)) return this.current.output.read(text, stamp)
    const frame = readStackLine(text)
    const mark = readMark(text)
    if (frame !== undefined) this.addFrame(frame)
    else if (mark && ++this.marks <= MOST_MARKS) this.obey(mark, stamp)
    return true
  }

  /** Ends the programs that `run` started, and adds their other output to the step's. */
  close(ending: Ending): void {
    // A part that is still open was cut off with its step.
    const kind = ending === 'timeout' ? 'timeout' : /^(?:cancelled|runner-lost)$/.test(ending) ? 'cut-off' : 'crash'
    const { output } = this.current
    if (output !== this.first) output.close({ kind, stamp: output.tail.stamp(0), elapsedMs: undefined })
    for (const part of this.parts.slice(1)) if (part.exitCode !== 0) this.first.includeOtherOutput(part.output)
    // What the marks tell is matched with the tests by name.
    if (this.marks > 0) for (const { output } of this.parts) output.testAttempts = unpacked(output.testAttempts)
  }

  /** Adds what the marks tell to the step. */
  amend(step: StepOutput): StepOutput {
    if (this.marks === 0) return step
    const parts = this.imitated ? this.parts.map(part => ({ ...part, reports: [] })) : this.parts
    // In a log with no runner's lines, only the mark says that the step failed although its last tests passed.
    const failed =
      step.ending === 'open' && this.failedWith ? { ending: 'failed' as const, exitCode: this.failedWith } : {}
    return amendStep({ ...step, ...failed }, parts)
  }

  private addFrame(frame: string): void {
    const stack = this.latest?.stack
    if (stack && stack.length < MOST_STACK_LINES && (this.stackChars += frame.length) < MOST_STACK_CHARS)
      stack.push(detach(redact(frame)))
  }

  private obey(mark: Mark, stamp: Stamp): void {
    const { kind } = mark
    if (kind === 'imitated') this.imitated = true
    else if (kind === 'stands') this.failedWith = mark.code
    else if (kind === 'differed') this.dropLastRetry()
    else if (kind === 'ended') this.endPart(mark.code ?? 1, stamp)
    else if (kind === 'resuming' || kind === 'poisoned' || kind === 'alone' || kind === 'again') {
      this.endPart(1, stamp)
      const { place, kept, formats } = this.first
      const output = new Output({ ...place, entry: mark.entry }, kept, formats)
      this.parts.push((this.current = { opening: mark, output, reports: [] }))
    } else {
      // A resumed program runs outside its entry, and still belongs to it.
      this.latest = { entry: this.current.opening?.entry, ...mark, stack: [] }
      this.current.reports.push(this.latest)
    }
  }

  /** The last retry, with the parts that resumed it, keeps only its failures. */
  private dropLastRetry(): void {
    const start = this.parts.findLastIndex(({ opening }) => opening?.kind === 'again')
    if (start > 0) for (const { output } of this.parts.slice(start)) dropPasses(output)
  }

  private endPart(exitCode: number, stamp: Stamp): void {
    const part = this.current
    if (part.output === this.first) return
    part.exitCode = exitCode
    const kind = exitCode === 0 ? undefined : 'crash'
    part.output.close({ kind, stamp, elapsedMs: undefined, reason: `exit code ${exitCode}` })
    this.current = this.parts[0]
  }
}
