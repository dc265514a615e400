import type { Config } from '../model/config.ts'
import { refusePast } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import type { Ending, LogReading, StepOutput } from '../model/reading.ts'
import { FactReader } from './facts.ts'
import type { Stamp } from '../output/lines.ts'
import { KeptResults } from '../output/output.ts'
import { StepReader } from './step-reader.ts'

export type LogOptions = Pick<Config, 'signatures' | 'hostPatterns' | 'namedPasses'>

/** The errors with which the runner ends a step. The group captures the exit code. */
const RUNNER_ENDINGS: readonly [RegExp, Ending][] = [
  [
    /^(?:Process completed with exit code|Bash exited with code|Error: failed to run script step: .*exit code) '?(-?\d+)/,
    'failed'
  ],
  [/^The action (?:'.*' )?has timed out/, 'timeout'],
  [/^The runner has received a shutdown signal/, 'runner-lost'],
  [/^The operation was canceled\.$/, 'cancelled']
]

const JENKINS_ENDINGS: readonly [RegExp, Ending][] = [
  [/^(?:Build timed out \(after|Cancelling nested steps due to timeout)/, 'timeout'],
  [/^ERROR: script returned exit code (\d+)|^Build step '.*' marked build as failure/, 'failed'],
  [/^Aborted by \S/, 'cancelled'],
  [/^Finished: SUCCESS$/, 'ok'],
  [/^Finished: (?:FAILURE|UNSTABLE)$/, 'failed'],
  [/^Finished: ABORTED$/, 'cancelled']
]
const OUTSIDE_STEPS =
  /^(?:Post job cleanup\.$|Cleaning up orphan processes$|Build (?:timed|step)|Cancelling nested|ERROR: script|Aborted by|Finished: )/

/** Cuts a job's log into the output of its steps. */
export class LogReader {
  private readonly sections: StepOutput[] = []
  private readonly kept: KeptResults
  private readonly facts: FactReader
  private step: StepReader
  private shape: LogReading['shape'] = 'plain'
  /** The title of a `Run …` group. The next line shows whether it opens a step or is a group that a script printed. */
  private heading: string | undefined
  private inHeader = false
  /** The timestamp of the latest error, until other output follows it. */
  private errorAt: Stamp | undefined
  private stamp: Stamp = ''

  constructor(private readonly options: LogOptions) {
    this.kept = new KeptResults(options.namedPasses)
    this.facts = new FactReader(options.hostPatterns)
    this.step = this.open('', '')
  }

  read(text: string, stamp: Stamp): void {
    if (this.heading !== undefined) this.readHeading(this.heading, text)
    this.stamp = stamp
    // The header repeats the step's script, which is no output.
    if (this.inHeader) this.inHeader = text !== '##[endgroup]'
    else if (text[0] === '#' && text.startsWith('##[')) this.readCommand(text, stamp)
    else {
      if (this.errorAt !== undefined && text !== '' && stamp !== this.errorAt) this.errorAt = undefined
      // These start with a capital from A to P, which spares most lines the pattern.
      if (text.charCodeAt(0) >= 65 && text.charCodeAt(0) <= 80 && OUTSIDE_STEPS.test(text) && this.readFrame(text))
        return
      if (!this.step.read(text, stamp)) this.facts.read(text)
    }
  }

  end(): LogReading {
    this.close(this.shape === 'whole' ? undefined : 'open')
    return { ...this.facts.end(), sections: this.sections, shape: this.shape }
  }

  private open(title: string, stamp: Stamp): StepReader {
    return new StepReader(title, stamp, this.kept, this.options.signatures)
  }

  /** Ends the step. If the runner gave no ending, it failed when its last line was an error, as when an action throws. */
  private close(ending?: Ending, line?: string, exitCode?: number): void {
    const actual = this.errorAt !== undefined && (!ending || ending === 'open') ? 'failed' : (ending ?? 'ok')
    if (!this.step.isEmpty || line) this.sections.push(this.step.close(actual, this.stamp, line, exitCode))
    refusePast(LIMITS.stepsPerLog, this.sections.length, 'steps')
    this.step = this.open('', this.stamp)
    this.errorAt = undefined
  }

  private readHeading(title: string, text: string): void {
    if (text.trim() === '') return
    this.heading = undefined
    if (text.trim() !== title.trim() && !/^(?:with:|env:|shell: |##\[endgroup\])/.test(text)) return
    this.close()
    this.step = this.open(title, this.stamp)
    this.inHeader = true
    this.shape = 'cut'
  }

  private readCommand(text: string, stamp: Stamp): void {
    if (text.startsWith('##[group]Run ')) return void (this.heading = text.slice('##[group]Run '.length))
    if (!text.startsWith('##[error]')) return void this.step.read(text, stamp)
    // Problem matchers mark ordinary lines of a tool as errors too.
    const message = text.slice('##[error]'.length)
    if (this.endBy(RUNNER_ENDINGS, message)) return
    this.step.read(message, stamp)
    this.step.hadError = true
    this.errorAt = stamp
  }

  private readFrame(text: string): boolean {
    if (/^(?:Post job|Cleaning up)/.test(text)) {
      this.close()
      if (text.startsWith('Cleaning')) this.shape = 'whole'
      return true
    }
    if (this.shape === 'cut') return false
    if (text.startsWith('Finished: ')) this.shape = 'whole'
    // Jenkins gives its verdict again in each of several closing lines.
    const hasEnded = this.sections.some(({ ending }) => ending !== 'ok')
    return hasEnded || this.endBy(JENKINS_ENDINGS, text)
  }

  private endBy(endings: readonly [RegExp, Ending][], line: string): boolean {
    for (const [pattern, ending] of endings) {
      const match = pattern.exec(line)
      if (!match) continue
      this.close(ending, line, match[1] ? Number(match[1]) : undefined)
      return true
    }
    return false
  }
}
