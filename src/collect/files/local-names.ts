/** What the names of files say of them, in a folder or in an archive. Their content decides how they are read. */

const COMPRESSED = String.raw`(?:\.(?:gz|xz|zst|bz2|lz4))?$`
const REPORT = new RegExp(String.raw`\.(?:xml|trx|json)${COMPRESSED}`, 'i')
const ARCHIVE = new RegExp(String.raw`\.(?:zip|tar|tgz|7z|rar)${COMPRESSED}`, 'i')
const LOG = new RegExp(
  String.raw`\.(?:log|txt|out|output|err|stdout|stderr|tap|jsonl|ndjson)(?:\.\d+)?${COMPRESSED}`,
  'i'
)
/** A compressed file with no other extension. Only its content tells what it is. */
const BARE_GZIP = /(?:^|\/)[^./]+\.gz$/i
/** Logs with no extension, such as Jenkins' `consoleText` and `log`. */
const BARE_LOG = new RegExp(
  String.raw`(?:^|/)(?:[^./]{0,100}[-_])?(?:logs?|console(?:Text|Full)?|output|stdout|stderr|results?|report)(?:[-_.]?\d+)?${COMPRESSED}`,
  'i'
)
/** Folders that hold other people's files or a tool's own, and the copies of attributes that macOS adds. */
export const IGNORED_FOLDERS = ['.git', 'node_modules', 'site-packages', 'CMakeFiles', '__MACOSX']

const isIgnored = (path: string): boolean =>
  path.split('/').some(part => IGNORED_FOLDERS.includes(part) || part.startsWith('._'))

export const isNamedAsReport = (path: string): boolean => REPORT.test(path)

export const mayHoldReports = (path: string): boolean =>
  (REPORT.test(path) || ARCHIVE.test(path) || BARE_GZIP.test(path)) && !isIgnored(path)

export const mayHoldResults = (path: string): boolean =>
  mayHoldReports(path) || ((LOG.test(path) || BARE_LOG.test(path)) && !isIgnored(path))

const SAVED_FILE = /(?<=^|\/)(?:logs\/\d+\.log|artifacts\/\d+\.zip)$/

/** Whether `--save` gives a log or an artifact this path inside its folder. */
export const isSavedFile = (path: string): boolean => SAVED_FILE.exec(path)?.index === 0

/** Whether these are the paths of what `--save` wrote: a `run.json` beside logs or artifacts that are named by their ids. */
export function holdsSavedRun(paths: string[]): boolean {
  const all = new Set(paths)
  return paths.some(path => SAVED_FILE.test(path) && all.has(path.replace(SAVED_FILE, 'run.json')))
}

/** GitHub's archive of a run's logs has `0_<job>.txt` for each job, and `<job>/3_<step>.txt` for each step. */
const JOB_LOG = /^(.*\/)?-?\d+_([^/]+)\.txt$/
const STEP_LOG = /^(.+)\/(?:-?\d+_[^/]*|system)\.txt$/

/** The job that a log is named for in a run's log archive. */
export const archivedJobOf = (path: string): string | undefined => JOB_LOG.exec(path)?.[2]

/** Leaves out the step logs of a run's log archive, whose lines are all in their job's log too. */
export function withoutStepCopies<File>(files: File[], pathOf: (file: File) => string): File[] {
  const jobFolders = new Set(files.flatMap(file => JOB_LOG.exec(pathOf(file))?.slice(1).join('') ?? []))
  return files.filter(file => !jobFolders.has(STEP_LOG.exec(pathOf(file))?.[1] ?? ''))
}
