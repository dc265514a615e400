import { sumOf, unique } from '../../model/collections.ts'
import type { Changes, Commit, FailureNames, SuspectCommit } from '../../model/commits.ts'
import { count, list, quote } from '../../text/phrases.ts'
import { normalise } from '../../text/source-paths.ts'

/** Ranks the commits of a range by the files, the test and the project that a failure names. */

/** One reason to suspect a commit. */
interface Reason {
  weight: number
  /** Follows "It". */
  phrase: string
}

/** A file or folder that the failure points at. */
export interface TellingPath extends Reason {
  path: string
}

/** The commits of one repository's range, and for each telling path those that change it. */
export interface Candidates {
  repository: string
  commits: Commit[]
  touched: (TellingPath & { shas: string[] })[]
}

const WEIGHTS = { failingFile: 8, namesakeFile: 4, testInTitle: 3, project: 2, projectInTitle: 1 }
const MOST_SUSPECTS = 5
const MOST_FILES_OF_A_KIND = 2
/** A project's folder lies at most this deep, as in `projects/solver`. */
const PROJECT_DEPTH = 3
/** A word in more than this share of the titles tells none of them from the others. */
const COMMON_SHARE = 0.3
const PLAIN_WORDS = new Set(
  `the and for with from not all new add fix test tests spec unit suite smoke quick full standard shard job build check
  src lib include main index init util utils common linux windows macos ubuntu cpu gpu works default`.split(/\s+/)
)

/** The words of a name, both as they are written and split where their case changes, as in `LstmForward`. */
function wordsOf(text: string): string[] {
  const split = text.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
  const words = `${text} ${split}`.toLowerCase().match(/[a-z][a-z\d]{2,}/g) ?? []
  return unique(words).filter(word => !PLAIN_WORDS.has(word))
}

const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, '')

const testWordsOf = ({ test, files }: FailureNames): string[] =>
  wordsOf(
    [test?.replace(/\S*[/\\](?=[^/\\]+\.\w+::)/, '') ?? '', ...files.slice(0, 1).map(normalise).map(stemOf)].join(' ')
  )

/** The folders that hold a file, the outermost first. */
const foldersOf = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)).filter(Boolean)

/** A build machine's path, as a path in the repository that it checked out into a folder named `root`. */
function pathInRepository(buildPath: string, { files }: Changes, root: string): string | undefined {
  const path = `/${normalise(buildPath)}`
  const changed = files.filter(file => path.endsWith(`/${file}`)).sort((a, b) => b.length - a.length)[0]
  if (changed) return changed
  // The folder's name may have a prefix, as in `external-libraries`.
  const rootAt = path.lastIndexOf(`${root}/`)
  if (/[-/]/.test(path[rootAt - 1] ?? '')) return path.slice(rootAt + root.length + 1)
  return /^(?:[/\\]|\w:)/.test(buildPath) ? undefined : path.slice(1)
}

/** The paths whose commits are worth a request. `root` is the name of the repository's folder in a checkout. */
export function tellingPaths(names: FailureNames, changes: Changes, root: string): TellingPath[] {
  const mayHaveChanged = (path: string): boolean =>
    changes.filesCut || changes.files.some(file => `${file}/`.startsWith(`${path}/`))
  const named = unique(names.files.flatMap(file => pathInRepository(file, changes, root) ?? []))

  const projectWords = new Set(wordsOf(names.owners.join(' ')))
  const project = [...named, ...changes.files]
    .flatMap(file => foldersOf(file).slice(0, PROJECT_DEPTH))
    .find(folder => projectWords.has(folder.replace(/.*\//, '').toLowerCase()) && mayHaveChanged(folder))
  const folder = project ?? foldersOf(named[0] ?? '').findLast(mayHaveChanged)

  const testWords = new Set(testWordsOf(names))
  const sharedWords = (file: string): number => wordsOf(stemOf(file)).filter(word => testWords.has(word)).length
  const namesakes = changes.files
    .filter(file => !named.includes(file) && sharedWords(file) > 0 && (!project || file.startsWith(`${project}/`)))
    .sort((a, b) => sharedWords(b) - sharedWords(a))

  const telling = (paths: string[], weight: number, why: string): TellingPath[] =>
    paths.slice(0, MOST_FILES_OF_A_KIND).map(path => ({ path, weight, phrase: `changes ${quote(path)}, ${why}` }))
  return [
    ...telling(named.filter(mayHaveChanged), WEIGHTS.failingFile, 'which the failure names'),
    ...telling(namesakes, WEIGHTS.namesakeFile, 'which is named like the test'),
    ...telling(folder ? [folder] : [], WEIGHTS.project, project ? "the job's project" : 'which holds the failing file')
  ]
}

/** Gives the reasons that the title of each commit holds. */
function titleReader(names: FailureNames, commits: Commit[]): (commit: Commit) => Reason[] {
  const titles = new Map(commits.map(commit => [commit, new Set(wordsOf(commit.title))]))
  const isRare = (word: string): boolean =>
    [...titles.values()].filter(words => words.has(word)).length <= Math.max(2, commits.length * COMMON_SHARE)
  const projectWords = wordsOf(names.owners.join(' ')).filter(isRare)
  const testWords = testWordsOf(names).filter(word => isRare(word) && !projectWords.includes(word))
  return commit => {
    const reasonFrom = (words: string[], weight: number): Reason[] => {
      const shared = words.filter(word => titles.get(commit)?.has(word))
      return shared.length > 0 ? [{ weight, phrase: `has ${list(shared.map(quote), 3)} in its title` }] : []
    }
    return [...reasonFrom(testWords, WEIGHTS.testInTitle), ...reasonFrom(projectWords, WEIGHTS.projectInTitle)]
  }
}

/** The likeliest commits first. In a long range, a commit that nothing points at is left out. */
export function rankCommits(names: FailureNames, ranges: Candidates[]): SuspectCommit[] {
  const total = sumOf(ranges, ({ commits }) => commits.length)
  const onlyFew = total === 1 ? 'It is the only commit.' : `It is one of only ${count(total, 'commit')}.`
  const ranked = ranges.flatMap(({ repository, commits, touched }) => {
    const reasonsInTitle = titleReader(names, commits)
    return commits.toReversed().map(commit => {
      const reasons = [...touched.filter(({ shas }) => shas.includes(commit.sha)), ...reasonsInTitle(commit)]
      const phrases = reasons.sort((a, b) => b.weight - a.weight).map(({ phrase }) => phrase)
      const why = reasons.length > 0 ? `It ${phrases.slice(0, 2).join(', and ')}.` : onlyFew
      const { sha, title, url } = commit
      return { suspect: { repository, sha, title, url, why }, weight: sumOf(reasons, ({ weight }) => weight) }
    })
  })
  return ranked
    .filter(({ weight }) => weight > 0 || total <= MOST_SUSPECTS)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_SUSPECTS)
    .map(({ suspect }) => suspect)
}
