import { createHash } from 'node:crypto'
import { lstatSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { UserError } from '../../text/errors.ts'
import type { Revision } from './revisions.ts'
import type { Costs } from './search/next-commit.ts'
import type { Evidence } from './search/belief.ts'
import type { FailedTest } from './test-result.ts'

/** It is part of a saved search's name, so a release with another format starts anew. */
const FORMAT = 2
const FOLDER_PREFIX = 'flake-triage-bisect-'

export interface Candidate extends Revision, Evidence {
  whySkipped?: string
  /** The ways in which its runs have failed. */
  symptoms?: string[]
  /** What its latest failure said. */
  failure?: string
  /** The name that the followed test has here, if it is renamed later. */
  formerName?: string
  /** Whether its latest run gave no result under the followed test's name. */
  hidesTest?: boolean
  otherFailures?: FailedTest[]
}

/** All that a search has learnt. */
export interface SearchState {
  /** Oldest first, from the good commit to the bad one. */
  candidates: Candidate[]
  /** The position of the one that was built last. */
  built?: number
  builds: number
  /** How long the latest few of each took. */
  timesMs: Record<keyof Costs, number[]>
  longestPassMs?: number
  /** Set once another failure is found to lead straight into the sought one, so that the two may be one fault. */
  countsEveryFailure?: boolean
  /** Absent during a checkout, since one that is cut short leaves files of two commits. */
  isTreeWhole?: boolean
}

interface Saved {
  state: SearchState
  folder: string
  /** The process that is at work on it. */
  pid?: number
}

function isRunning(pid: number | undefined): boolean {
  try {
    return pid !== undefined && pid !== process.pid && process.kill(pid, 0)
  } catch {
    return false
  }
}

/** After a restart, a temporary folder may be gone, or someone else's. */
function isOwnFolder(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false })
  return basename(folder).startsWith(FOLDER_PREFIX) && !!stats?.isDirectory() && stats.uid === (process.getuid?.() ?? 0)
}

function read(path: string): Saved | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Saved
  } catch {
    throw new UserError(`The saved search ${path} cannot be read. Delete it to start anew.`)
  }
}

/** A search's state, in a file in the git folder, and the temporary folder that holds its work tree. */
export class SavedSearch {
  readonly path: string
  readonly state: SearchState
  readonly folder: string

  /** Opens the search that has the same `identity`, or else begins one. */
  constructor(gitDir: string, identity: unknown, fresh: SearchState) {
    const hash = createHash('sha256').update(JSON.stringify([FORMAT, identity]))
    this.path = join(gitDir, `${FOLDER_PREFIX}${hash.digest('hex').slice(0, 12)}.json`)
    const saved = read(this.path)
    if (isRunning(saved?.pid))
      throw new UserError(`Process ${saved?.pid} is at work on the same search. If it is not, delete ${this.path}.`)
    this.state = saved?.state ?? fresh
    const kept = saved && isOwnFolder(saved.folder) ? saved.folder : undefined
    if (kept && !this.state.isTreeWhole) rmSync(kept, { recursive: true, force: true })
    this.folder = kept && this.state.isTreeWhole ? kept : mkdtempSync(join(tmpdir(), FOLDER_PREFIX))
    this.save()
  }

  save(): void {
    this.write(process.pid)
  }

  /** Leaves it for a later start. */
  putAside(): void {
    this.write(undefined)
  }

  discard(): void {
    rmSync(this.path, { force: true })
    rmSync(this.folder, { recursive: true, force: true })
  }

  private write(pid: number | undefined): void {
    const saved: Saved = { state: this.state, folder: this.folder, pid }
    writeFileSync(`${this.path}.new`, JSON.stringify(saved))
    renameSync(`${this.path}.new`, this.path)
  }
}
