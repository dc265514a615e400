import type { Changes, Commit, CommitRange } from '../model/commits.ts'
import { clip } from '../text/phrases.ts'
import { redact } from '../text/redact.ts'
import type { Repository } from './repository.ts'

/** The commits between two others, and which of them touch a path. */

const PAGE = 100
/** A longer range is not listed: it would cost too many requests, and a ranking of so many says little. */
const MOST_COMMITS = 1000
/** GitHub lists this many files of a comparison, and does not say that there are more. */
const MOST_FILES = 300
const MOST_SUBMODULES = 6
const TITLE_CHARS = 200
const SUBMODULE_MOVE = /^-Subproject commit [\da-f]+\n\+Subproject commit ([\da-f]+)$/m
const REMOTE = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/
const RELATIVE_REMOTE = /^\.\.\/(?:\.\.\/([\w.-]+)\/)?([\w.-]+?)(?:\.git)?\/?$/

interface CommitJson {
  sha: string
  html_url: string
  commit: { message: string; committer: { date?: string } | null }
}

interface ComparisonJson {
  html_url?: string
  total_commits: number
  commits: CommitJson[]
  files?: { filename: string; patch?: string }[]
}

const toCommit = ({ sha, html_url: url, commit }: CommitJson): Commit => ({
  sha,
  url,
  title: clip(redact(commit.message.split(/\r?\n/)[0] ?? ''), TITLE_CHARS),
  date: commit.committer?.date ?? ''
})

/** The `owner/name` of a submodule's remote, if that is on the server of `parentUrl`. */
export function repositoryOfRemote(remote: string, parent: string, parentUrl: string): string | undefined {
  const [, owner = parent.split('/')[0], sibling] = RELATIVE_REMOTE.exec(remote) ?? []
  if (sibling) return `${owner}/${sibling}`
  const [, host, name] = REMOTE.exec(remote) ?? []
  return URL.canParse(parentUrl) && host?.toLowerCase() === new URL(parentUrl).hostname ? name : undefined
}

export async function changesIn(repository: Repository, { good, bad }: CommitRange): Promise<Changes> {
  const page = (number: number): Promise<ComparisonJson> =>
    repository.get<ComparisonJson>(`/compare/${good}...${bad}`, { per_page: PAGE, page: number }, 'evidence')
  const first = await page(1)
  const { total_commits: commitCount, files = [], html_url: url = '' } = first
  const isListed = commitCount <= MOST_COMMITS
  const morePages = isListed ? Math.max(0, Math.ceil(commitCount / PAGE) - 1) : 0
  const rest = await Promise.all(Array.from({ length: morePages }, (_, index) => page(index + 2)))

  const moves = files.flatMap(({ filename: path, patch = '' }) => {
    const to = SUBMODULE_MOVE.exec(patch)?.[1]
    return to ? [{ path, to }] : []
  })
  // The good commit gives the remote, so a pull request cannot point the token at another repository. It also gives the
  // old commit, since the patch starts at the merge base.
  const submodules = moves.slice(0, MOST_SUBMODULES).map(async ({ path, to }) => {
    const before = await repository.submodule(path, good, 'evidence')
    const name = before && repositoryOfRemote(before.remote, repository.name, url)
    return { path, range: name ? { repository: name, good: before.sha, bad: to } : undefined }
  })
  return {
    commits: isListed ? [first, ...rest].flatMap(({ commits }) => commits.map(toCommit)) : [],
    commitCount,
    files: files.map(({ filename }) => filename).filter(file => !moves.some(({ path }) => path === file)),
    filesCut: files.length >= MOST_FILES || moves.length > MOST_SUBMODULES,
    submodules: await Promise.all(submodules)
  }
}

/** The commits up to `head`, and from the time `since` on, that change a file or folder. */
export async function commitsTouching(
  repository: Repository,
  head: string,
  path: string,
  since: string
): Promise<string[]> {
  return (await repository.list<CommitJson>('/commits', { sha: head, path, since }, 'evidence')).map(({ sha }) => sha)
}
