import { isDeepStrictEqual } from 'node:util'
import { unique } from '../../../../model/collections.ts'
import type { Logs } from '../../../../model/quarantine-list.ts'
import type { YamlFile } from '../../profile.ts'
import { DRIVER, loggedJobOf, NO_CASE, type LoggedEntry, type LoggedJob } from './logged-jobs.ts'
import { fitsAny, suitesUnder, SYSTEMS, type Categories, type Suite } from './selection.ts'

/** The project that an entry belongs to, such as miopen, by the name of its job or of its program. */
const projectOf = ({ execution: { job } }: LoggedJob, { name = '' }: LoggedEntry): string | undefined =>
  (/\bTest ([\w-]+) \(shard/.exec(job) ?? /^((?:roc|hip|mi)[a-z\d]+)[-_]/i.exec(name))?.[1]?.toLowerCase()

/** Each project has its own file. The file's path tells whose it is; failing that, a word of its path or text does. */
function projectsOfFile({ fullPath, text }: YamlFile, projects: string[]): string[] {
  const folder = /.*[\\/]projects[\\/]([\w-]+)[\\/]/.exec(fullPath)?.[1]?.toLowerCase()
  if (folder && /^(?:roc|hip|mi)/.test(folder) && folder !== 'rocm-libraries') return [folder]
  if (projects.length < 2) return projects
  const namedIn = (source: string): string[] => {
    const words = source.toLowerCase().split(/[^a-z\d]+/)
    return projects.filter(project => words.includes(project))
  }
  return [namedIn(fullPath), namedIn(text)].find(named => named.length === 1) ?? []
}

const asSet = (patterns: string[] = []): Set<string> => new Set(patterns)

/** Tells which entries of the logs a file made. A ctest folder may hold those of several files, and a run many folders. */
export class FileAndLogs {
  readonly jobs: LoggedJob[]
  private readonly projects: string[]

  /** `isWanted` picks the entries whose projects the file may be of. */
  constructor(
    source: YamlFile,
    private readonly file: Categories,
    private readonly logs: Logs,
    isWanted: (entry: LoggedEntry) => boolean
  ) {
    this.jobs = logs.executions.map(loggedJobOf)
    const projects = this.jobs.flatMap(job =>
      job.entries.filter(isWanted).flatMap(entry => projectOf(job, entry) ?? [])
    )
    this.projects = projectsOfFile(source, unique(projects))
  }

  /** A log may not name its system. If its label exists on one system only, it ran there. */
  systemsOf(job: LoggedJob, { label }: LoggedEntry): string[] {
    const withLabel = SYSTEMS.filter(os => suitesUnder(this.file, label, os).length > 0)
    return job.os ? [job.os] : withLabel.length > 0 ? withLabel : SYSTEMS
  }

  /** What the file makes under the name of an entry. */
  private suiteOf(job: LoggedJob, entry: LoggedEntry): Suite | undefined {
    return this.systemsOf(job, entry)
      .flatMap(os => suitesUnder(this.file, entry.label, os))
      .sort((a, b) => b.category.length - a.category.length)
      .find(({ category }) => entry.stem?.endsWith(`_${category}`))
  }

  programOf(job: LoggedJob, entry: LoggedEntry): string | undefined {
    const suite = this.suiteOf(job, entry)
    return suite && entry.stem?.slice(0, -suite.category.length)
  }

  /** Whether the entry leaves out just what the file says. It need not, if the file was edited after the run. */
  isUpToDate(job: LoggedJob, entry: LoggedEntry): boolean {
    const suite = this.suiteOf(job, entry)
    return Boolean(suite && entry.filter) && isDeepStrictEqual(asSet(suite?.excluded), asSet(entry.filter?.excluded))
  }

  /** Why an entry's tests are not the file's to exclude, if they are not. */
  objectionTo(job: LoggedJob, entry: LoggedEntry): string | undefined {
    const { name, stem, filter, tests } = entry
    const project = projectOf(job, entry)
    if (project && !this.projects.includes(project)) return `it belongs in the test_categories.yaml of ${project}`
    if (name === undefined) return undefined
    if (stem === undefined) return NO_CASE
    if (entry.hasDriver) return DRIVER
    const suite = this.suiteOf(job, entry)
    if (!suite) return `the file makes no entry such as ${name}, in which it ran`
    const isOther =
      (filter && !isDeepStrictEqual(asSet(filter.wanted), asSet(suite.wanted))) ||
      tests.some(test => test.includes('.') && !fitsAny(suite.wanted, test)) ||
      (filter && !this.isUpToDate(job, entry) && job.entries.some(other => this.isRival(job, entry, other)))
    return isOther ? `${name} did not run the file's patterns, so it is from another file or version` : undefined
  }

  private isRival(job: LoggedJob, entry: LoggedEntry, other: LoggedEntry): boolean {
    return this.programOf(job, other) !== this.programOf(job, entry) && this.isUpToDate(job, other)
  }

  /** Every test that the logs show in the file's entries. */
  names(): string[] {
    const jobs = [...this.jobs, ...this.logs.base.map(loggedJobOf)]
    return unique(jobs.flatMap(job => job.entries.flatMap(entry => (this.objectionTo(job, entry) ? [] : entry.tests))))
  }

  families(): string[] {
    return unique(this.jobs.flatMap(({ gpu }) => gpu ?? []))
  }
}
