import type { LocalLog } from '../executions/local-execution.ts'
import { readReport } from '../../read/reports/read-report.ts'
import { UnreadResults } from '../../read/reports/unread.ts'
import type { LogOptions } from '../../read/logs/log-reader.ts'
import { Unreadable, UserError } from '../../text/errors.ts'
import { LIMITS, mebibytes } from '../../model/limits.ts'
import type { ReportReading } from '../../model/reading.ts'
import { holdsSavedRun, mayHoldReports, mayHoldResults, withoutStepCopies } from './local-names.ts'
import { streamContent, type Chunks, type Content } from './file-content.ts'
import { kindOf } from './file-kind.ts'
import type { Gaps } from '../gaps.ts'

export interface Reports {
  reports: ReportReading[]
  /** Something that may have held results could not be read. */
  lostReports: boolean
}

export interface FileToRead {
  /** The same for this file in each attempt. It scopes the file's tests. */
  name: string
  /** What a gap calls it. */
  label: string
  /** The file's own name, without the endings of the compressions that were already undone. */
  fileName: string
  /** False for a file that was merely found in a folder or an archive. */
  named: boolean
  /** How many archives and compressions enclose it. */
  depth: number
}

export interface ReadOptions {
  /** If absent, only reports are read. That suits an artifact, since its job has a log of its own. */
  logs?: LogOptions
  /** Whether the passes of reports need only be counted. */
  countsPasses?: boolean
}

/** Enough for a compressed log in a compressed tar file in a zip. */
const MOST_DEPTH = 4

/** Reads the reports and logs in one file or artifact, through any compression and archives. */
export class FileReader {
  readonly logs: LocalLog[] = []
  private unpackedBytes = 0

  constructor(
    private readonly found: Reports,
    private readonly gaps: Gaps,
    private readonly options: ReadOptions = {}
  ) {}

  /** Runs some reading. If it fails, that is a gap, and results may have been lost. */
  async orGap(label: string, work: () => Promise<void>): Promise<void> {
    if (!(await this.gaps.around(label, () => work().then(() => true)))) this.found.lostReports = true
  }

  async read(file: FileToRead, content: Content): Promise<void> {
    const kind = kindOf(content.head, file.fileName)
    if (kind === 'report') return this.readReport(file, await content.whole(LIMITS.xmlBytes))
    if (kind === 'log') return this.readLog(file, content)
    if (file.depth >= MOST_DEPTH) throw new Unreadable(`it is packed more than ${MOST_DEPTH} levels deep`)
    if (kind !== 'gzip') return this.readArchive(file, kind, await content.whole(LIMITS.artifactBytes))
    const { gunzip } = await import('./file-unpack.ts')
    const inner = {
      ...file,
      fileName: file.fileName.replace(/\.gz$/i, '').replace(/\.tgz$/i, '.tar'),
      depth: file.depth + 1
    }
    return this.read(inner, await streamContent(this.counted(gunzip(content.chunks(LIMITS.logBytes)))))
  }

  private readReport({ name, label, fileName, named }: FileToRead, bytes: Buffer): void {
    try {
      const report = readReport(bytes, name, {
        fileName,
        countsPasses: this.options.countsPasses
      })
      if (report) this.found.reports.push(report)
      if (report?.cut) this.gaps.add(label, 'it is cut short, so only its complete cases were read')
    } catch (error) {
      // In an artifact, such a file is usually another copy of results that were read, and the job's log is read too.
      const isHarmless = error instanceof UnreadResults && !error.mayHoldFailures && !this.options.logs && !named
      if (!isHarmless) throw error
    }
  }

  private async readLog(file: FileToRead, content: Content): Promise<void> {
    const { name, label, fileName, named } = file
    if (this.options.logs) {
      const { readJobLogs } = await import('../../read/logs/read-log.ts')
      for (const { job, log } of await readJobLogs(content.chunks(LIMITS.logBytes), this.options.logs))
        this.logs.push({ path: job ? `${job} in ${label}` : label, name, named, job, log })
    } else if (named) throw new Unreadable('it is neither an archive nor a test report')
    // JSON lines are no report, but may show failures.
    else if (/\.json$/i.test(fileName)) this.readReport(file, await content.whole(LIMITS.xmlBytes))
  }

  private async readArchive(archive: FileToRead, kind: 'zip' | 'tar', bytes: Buffer): Promise<void> {
    const { listPacked } = await import('./file-unpack.ts')
    const files = await listPacked(kind, bytes, this.options.logs ? mayHoldResults : mayHoldReports)
    if (this.options.logs && holdsSavedRun(files.map(({ path }) => path))) {
      // Read as loose files, the attempts and the base runs in it would all pass for one attempt.
      const why = 'holds a saved run. Unpack it first, and give its folder'
      throw archive.named ? new UserError(`${archive.label} ${why}.`) : new Unreadable(`it ${why}`)
    }
    const paths = new Set<string>()
    for (const [index, packed] of withoutStepCopies(files, ({ path }) => path).entries()) {
      // An archive may hold one path twice, and the tests of one file must not pass for retries of the other's.
      const path = paths.has(packed.path) ? `${index}/${packed.path}` : packed.path
      paths.add(path)
      const label = `${path} in ${archive.label}`
      const file = { name: `${archive.name}/${path}`, label, fileName: path, named: false, depth: archive.depth + 1 }
      await this.orGap(label, async () => this.read(file, await streamContent(this.counted(await packed.open()))))
    }
  }

  /** One limit covers everything that is unpacked, so that nested archives cannot multiply it. */
  private async *counted(chunks: Chunks): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      if ((this.unpackedBytes += chunk.length) > LIMITS.unpackedBytes)
        throw new Unreadable(`it unpacks to more than the limit of ${mebibytes(LIMITS.unpackedBytes)}`)
      yield chunk
    }
  }
}
