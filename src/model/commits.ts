/** The commits of a repository after a good one, up to and including a bad one. */
export interface CommitRange {
  /** `owner/name`. */
  repository: string
  good: string
  bad: string
}

export interface Commit {
  sha: string
  /** The first line of its message. */
  title: string
  url: string
  /** When it was committed, in ISO 8601. */
  date: string
}

/** What GitHub says has changed in a range. */
export interface Changes {
  /** Oldest first. Empty if the range is too long to list. */
  commits: Commit[]
  commitCount: number
  /** The changed files, without the submodules. */
  files: string[]
  /** Whether GitHub's limit has cut the list of files short. */
  filesCut: boolean
  /** A submodule has no `range` if its repository is on another server. */
  submodules: { path: string; range?: CommitRange }[]
}

export const NO_CHANGES: Changes = { commits: [], commitCount: 0, files: [], filesCut: false, submodules: [] }

/** A commit that may have caused a failure. */
export interface SuspectCommit {
  repository: string
  sha: string
  title: string
  url: string
  /** Why it is suspected. Text from outside stands between backticks. */
  why: string
}

/** What a failure names, by which commits are ranked. */
export interface FailureNames {
  test: string | null
  /** The job's name, and the test program's if it is known. They often name the project. */
  owners: string[]
  /** As the build machine spelt them. */
  files: string[]
}
