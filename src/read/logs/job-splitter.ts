import { refusePast } from '../../text/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { LogReading } from '../../model/reading.ts'
import { redact } from '../../text/redact.ts'
import { detach, withoutColour } from '../console/lines.ts'
import { KeptResults } from '../console/output.ts'
import type { Shortcut } from '../console/shortcut.ts'
import { LogReader, type LogOptions } from './log-reader.ts'
import { stampLength, type Stamp } from '../console/stamps.ts'

export interface JobLog {
  /** The job's name, if the file gives it. */
  job: string | undefined
  log: LogReading
}

/** `gh run view --log` prints the job and the step before each line. A shell may have garbled the BOM after them. */
const COLUMNS = /^([^\t]{1,500})\t([^\t]{1,500})\t[^\d\t]{0,3}(?=\d{4}-\d\d-\d\dT)/
/** The columns must show within this many lines of a file's start. */
const FIRST_LINES = 50

/** Hands each line of a file to the reader of its job. Only what `gh run view` prints can hold more than one job. */
export class JobSplitter {
  private readonly kept: KeptResults
  private readonly readers = new Map<string | undefined, LogReader>()
  private reader: LogReader
  private job: string | undefined
  private step = ''
  private lines = 0
  private stamp: Stamp = ''

  constructor(private readonly options: LogOptions) {
    this.kept = new KeptResults(options.namedPasses, options.sharedNames, options.packsPasses)
    this.reader = new LogReader(options, this.kept)
    this.readers.set(undefined, this.reader)
  }

  read(line: string, stamp: Stamp): void {
    const mayHaveColumns = this.job !== undefined || (this.lines++ < FIRST_LINES && stamp === '')
    const columns = mayHaveColumns ? COLUMNS.exec(line) : null
    if (columns) this.enter(columns[1] ?? '', columns[2] ?? '')
    if (this.job === undefined) return this.reader.read(line, stamp)
    // The further lines of a message have the columns and no timestamp.
    const known = `${this.job}\t${this.step}`
    const rest = line.slice(columns?.[0].length ?? (line.startsWith(known) ? known.length + 1 : 0))
    const length = stampLength(rest)
    if (length > 0) this.stamp = rest
    this.reader.read(withoutColour(rest.slice(length).replace(/\^\[(?=[[\](])/g, '\u001b')).trimEnd(), this.stamp)
  }

  shortcut(): Shortcut | undefined {
    return this.job === undefined && this.lines > FIRST_LINES ? this.reader.shortcut() : undefined
  }

  end(): JobLog[] {
    const jobs = [...this.readers].map(([job, reader]) => ({ job: job && redact(job), log: reader.end() }))
    // What stands before the first job, such as the command itself, is dropped unless it holds a result.
    const saysNothing = ({ job, log }: JobLog): boolean =>
      job === undefined && log.sections.every(({ ending, sessions }) => ending === 'open' && sessions.length === 0)
    return jobs.length > 1 ? jobs.filter(job => !saysNothing(job)) : jobs
  }

  private enter(job: string, step: string): void {
    if (job === this.job && step === this.step) return
    ;[this.job, this.step] = [detach(job), detach(step)]
    this.reader = this.readers.get(job) ?? new LogReader(this.options, this.kept)
    this.readers.set(this.job, this.reader)
    refusePast(LIMITS.stepsPerLog, this.readers.size, 'jobs')
    this.reader.enterListedStep(step)
  }
}
