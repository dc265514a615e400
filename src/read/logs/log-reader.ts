import type { Config } from '../../model/config.ts'
import { refusePast } from '../../text/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Ending, LogReading, StepOutput } from '../../model/reading.ts'
import { redact } from '../../text/redact.ts'
import { detach } from '../console/lines.ts'
import { KeptResults } from '../console/output.ts'
import type { SharedNames } from '../console/shared-names.ts'
import type { Shortcut, SkippedLines } from '../console/shortcut.ts'
import { allowsNoTests } from '../tools/empty-runs.ts'
import { failsAfterTests } from './after-summary.ts'
import { variantsOfStep } from './build-variant.ts'
import { ANY_OTHER_ENDING, findEnding, FOLD_MARKS, MARK_OF_SERVICE, OTHER_ENDINGS, RUNNER_ENDINGS } from './endings.ts'
import { FactReader } from './facts.ts'
import { JobServices } from './services.ts'
import { Stages } from './stages.ts'
import { StepHeader } from './step-header.ts'
import { StepReader } from './step-reader.ts'
import type { Stamp } from '../console/stamps.ts'

export interface LogOptions extends Pick<Config, 'signatures' | 'harnesses' | 'hostPatterns' | 'namedPasses'> {
  /** Saves memory where many logs are held at once. */
  sharedNames?: SharedNames
  /** Whether to pack the passes that follow each other. The caller must then count or unpack them. */
  packsPasses?: boolean
}

const STEP_HEADING = '##[group]Run '
/** Azure prints these around each task. */
const TASK_START = '##[section]Starting: '
const TASK_END = '##[section]Finishing: '
/** Travis prints this before each command. */
const COMMAND_START = 'travis_time:start:'
const ERROR_MARK = '##[error]'
const POST_STEP = 'Post job cleanup.'
const JOB_END = 'Cleaning up orphan processes'
const MOST_SKIPPED_PARTS = 50
/** How many of a step's last lines are searched for an option that allows an empty run. Such a run prints little. */
const EMPTY_RUN_LINES = 30

/** Cuts a job's log into the output of its steps. */
export class LogReader {
  private readonly sections: StepOutput[] = []
  private readonly facts: FactReader
  private readonly services = new JobServices()
  private readonly stages = new Stages()
  private step: StepReader
  private shape: LogReading['shape'] = 'plain'
  /** The title of a `Run …` group. The next line shows whether it opens a step or is a group that a script printed. */
  private heading: string | undefined
  /** The header that is being read. */
  private header: StepHeader | undefined
  /** For each open step of a composite action, how many steps had ended before it. */
  private readonly actionStarts: number[] = []
  /** The name of the step of a composite action that started last. */
  private actionName = ''
  /** Whether the log is a list of some steps, as `gh run view` prints it. */
  private listsSteps = false
  private sawJobStart = false
  /** Whether the log is that of a service which always says how a job ended. */
  private expectsEnding = false
  private stamp: Stamp = ''

  constructor(
    private readonly options: LogOptions,
    private readonly kept = new KeptResults(options.namedPasses)
  ) {
    this.facts = new FactReader(options.hostPatterns)
    this.step = this.open(new StepHeader(''))
  }

  read(text: string, stamp: Stamp): void {
    if (this.heading !== undefined) this.readHeading(this.heading, text)
    this.stamp = stamp
    if (this.header) this.readHeader(this.header, text)
    else if (text[0] === '#' && text.startsWith('##[')) this.readCommand(text, stamp)
    else if (!this.readFrame(text) && !this.step.read(text, stamp)) {
      this.facts.read(text)
      this.services.read(text)
    }
  }

  shortcut(): Shortcut | undefined {
    const shortcut = this.header || this.heading !== undefined ? undefined : this.step.shortcut()
    const skipped = (lines: SkippedLines): void => {
      shortcut?.skipped?.(lines)
      this.stamp = lines.lastStamp
    }
    return shortcut && { ...shortcut, skipped }
  }

  /** For logs that name the step beside each line, when that name changes. */
  enterListedStep(name: string): void {
    this.listsSteps = true
    this.sawJobStart ||= name === 'Set up job'
    this.header = undefined
    if (!this.step.isEmpty) this.closeByErrors(true)
  }

  end(): LogReading {
    // A list of the failed steps has no end of the job, so it is whole if its last step has ended.
    const lastStepEnded = this.step.isEmpty || this.step.errors.isLastOutput
    if (this.listsSteps && !this.sawJobStart && lastStepEnded) {
      this.closeByErrors(false)
      if (this.hasFailedSince(0)) this.shape = 'whole'
    }
    if (this.shape === 'whole') this.closeByErrors(false)
    else {
      if (this.expectsEnding && !this.hasFailedSince(0)) this.shape = 'cut'
      this.close(this.step.errors.isLastOutput ? 'failed' : 'open')
    }
    return { ...this.facts.end(), sections: this.sections, shape: this.shape }
  }

  private open(header: StepHeader, hiddenError?: string): StepReader {
    const step = new StepReader(header, this.stamp, this.kept, this.options, this.services)
    step.hiddenError = hiddenError
    Object.assign(step.output.place, this.stages.place)
    return step
  }

  private close(ending: Ending, line?: string, exitCode?: number): void {
    if (!this.step.isEmpty || line) this.sections.push(this.finishStep(ending, line, exitCode))
    refusePast(LIMITS.stepsPerLog, this.sections.length, 'steps')
    this.step = this.open(new StepHeader(''), this.step.hiddenError)
  }

  private finishStep(ending: Ending, line?: string, exitCode?: number): StepOutput {
    const section = this.step.close(ending, this.stamp, line, exitCode)
    const { header, output } = this.step
    const { command } = header
    const lastLines = output.tail.since(output.tail.count - EMPTY_RUN_LINES)
    section.variants = variantsOfStep(command)
    section.allowsNoTests = allowsNoTests(command) || allowsNoTests(lastLines.join('\n'))
    if (ending === 'open' && section.sessions.length > 0) section.failsAfterTests = failsAfterTests(output, section)
    this.stages.separateBranches(section.sessions)
    return section
  }

  /** Ends a step for which the runner gave no ending. */
  private closeByErrors(jobWentOn: boolean): void {
    const { errors, header } = this.step
    this.close(errors.failStep(header.shell !== undefined, jobWentOn) ? 'failed' : 'ok')
  }

  private hasFailedSince(index: number): boolean {
    return this.sections.slice(index).some(({ ending }) => ending !== 'ok')
  }

  private readHeading(title: string, text: string): void {
    if (text.trim() === '') return
    this.heading = undefined
    if (text.trim() !== title.trim() && !/^(?:with:|env:|shell: |##\[endgroup\])/.test(text)) return
    this.closeByErrors(true)
    this.header = new StepHeader(title)
    this.step = this.open(this.header, this.step.hiddenError)
    this.shape = 'cut'
  }

  private readHeader(header: StepHeader, text: string): void {
    this.services.readScript(text)
    if (text !== '##[endgroup]') return header.add(text)
    const { title } = header
    header.end()
    if (header.title !== title) this.step = this.open(header, this.step.hiddenError)
    this.header = undefined
  }

  private readCommand(text: string, stamp: Stamp): void {
    if (text.startsWith(STEP_HEADING)) this.heading = text.slice(STEP_HEADING.length)
    else if (text.startsWith('##[start-action ')) this.startAction(text)
    else if (text.startsWith('##[end-action ')) this.endAction(text)
    else if (text.startsWith(ERROR_MARK)) this.readError(text.slice(ERROR_MARK.length), stamp)
    else if (text.startsWith(TASK_START)) {
      this.expectsEnding = true
      this.closeByErrors(true)
    } else {
      if (text.startsWith(TASK_END)) this.expectsEnding = false
      this.services.read(text)
      this.step.readMark(text, stamp)
    }
  }

  private readError(message: string, stamp: Stamp): void {
    const found = findEnding(RUNNER_ENDINGS, message)
    if (found) this.close(found.ending, message, found.exitCode)
    else this.step.readError(message, stamp)
  }

  private startAction(mark: string): void {
    this.actionName = mark.slice(mark.indexOf('=') + 1, mark.lastIndexOf(';id=')).slice(0, 200)
    if (!this.step.isEmpty) this.closeByErrors(true)
    this.actionStarts.push(this.sections.length)
    refusePast(LIMITS.stepsPerLog, this.actionStarts.length, 'steps')
  }

  /** The mark after a step of a composite action says how it ended. `conclusion` heeds `continue-on-error`. */
  private endAction(mark: string): void {
    const [, outcome, conclusion] = /;outcome=(\w+);conclusion=(\w+)/.exec(mark) ?? []
    const first = this.actionStarts.pop() ?? this.sections.length
    if (outcome === 'skipped') this.noteSkippedPart()
    else if (outcome === 'success') this.close('ok')
    else if (outcome === 'failure' || outcome === 'cancelled') {
      const isAlreadyRecorded = this.step.isEmpty && this.hasFailedSince(first)
      if (!isAlreadyRecorded)
        this.close(outcome === 'failure' ? 'failed' : outcome, this.step.isEmpty ? 'A step failed.' : '')
      if (conclusion === 'success') for (const section of this.sections.slice(first)) section.ending = 'ok'
    }
  }

  /** GitHub's record of the job lacks the steps of a composite action, so only the log shows those that were skipped. */
  private noteSkippedPart(): void {
    const output = this.sections.findLast(({ ending }) => ending !== 'ok')?.otherOutput
    if (output && (output.skippedParts ??= []).length < MOST_SKIPPED_PARTS)
      output.skippedParts.push(detach(redact(this.actionName)))
  }

  /** Returns true for a line that a CI service printed around the steps. */
  private readFrame(text: string): boolean {
    if (text === POST_STEP || text === JOB_END) {
      this.closeByErrors(false)
      if (text === JOB_END) this.shape = 'whole'
      return true
    }
    if (this.shape === 'cut') return false
    if (MARK_OF_SERVICE.test(text)) this.readMarkOfService(text)
    const found = ANY_OTHER_ENDING.test(text) ? findEnding(OTHER_ENDINGS, text) : undefined
    if (!found) return FOLD_MARKS.test(text)
    if (found.endsJob) this.shape = 'whole'
    // A service gives its verdict again in each of several closing lines.
    const repeats = this.hasFailedSince(0) && (found.exitCode === undefined || found.endsJob || this.step.isEmpty)
    if (!repeats) this.close(found.ending, text, found.exitCode)
    return true
  }

  private readMarkOfService(text: string): void {
    this.expectsEnding = true
    if (text.startsWith(COMMAND_START)) this.step.noteCommand()
    this.stages.read(text)
    Object.assign(this.step.output.place, this.stages.place)
  }
}
