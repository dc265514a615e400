import { existsSync } from 'node:fs'
import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { shortSha } from '../../text/phrases.ts'
import { Git, SUBMODULE_MODE } from './git.ts'
import type { Pin } from './revisions.ts'

/** The clock that stamps files may lag this much. */
const CLOCK_LAG_MS = 20

/** The search's own checkout. Untracked files, such as a build's output, stay from one commit to the next. */
export class WorkTree {
  /** The paths of the submodules that were left empty, as the user has not initialised them. */
  readonly emptySubmodules = new Set<string>()
  private checkedOutAt = 0

  constructor(
    private readonly source: Git,
    readonly folder: string,
    private readonly cancel: AbortSignal
  ) {}

  /** Returns what is missing, if the revision cannot be checked out. */
  async checkOut(pins: Pin[]): Promise<string | undefined> {
    // Python's cache takes a file of the same size, written in the same second, for the same file.
    await sleep(Math.max(0, Math.ceil(this.checkedOutAt / 1000) * 1000 + CLOCK_LAG_MS - Date.now()))
    const missing = await this.checkOutIn(this.source, '', pins)
    this.checkedOutAt = Date.now()
    return missing
  }

  /**
   * Makes a repository that borrows the objects and reads the settings of the user's. One from `git worktree add` would
   * write to those settings too, and a build's `git submodule update` would then break the user's submodules.
   */
  private async borrow(source: Git, folder: string): Promise<Git> {
    const gitDir = join(folder, '.git')
    const git = new Git(folder, this.cancel, gitDir)
    const theirs = resolve(source.folder, await source.run('rev-parse', '--git-common-dir'))
    const alternates = join(gitDir, 'objects/info/alternates')
    const isNew = !existsSync(alternates)
    if (isNew) {
      await rm(folder, { recursive: true, force: true })
      await mkdir(folder, { recursive: true })
      await git.run('init', '--template=', `--object-format=${await source.run('rev-parse', '--show-object-format')}`)
      await writeFile(alternates, `${join(theirs, 'objects')}\n`)
      await git.run('config', 'lfs.storage', join(theirs, 'lfs'))
      await git.run('config', 'include.path', join(theirs, 'config'))
    }
    if (existsSync(join(theirs, 'shallow'))) await copyFile(join(theirs, 'shallow'), join(gitDir, 'shallow'))
    // A build may take its version from the tags.
    if (isNew) await git.ask('fetch', '--no-recurse-submodules', theirs, 'refs/tags/*:refs/tags/*')
    return git
  }

  private async checkOutIn(source: Git, path: string, [pin, ...innerPins]: Pin[]): Promise<string | undefined> {
    const sha = pin?.sha ?? ''
    if (!(await source.obtain(sha))) return `the commit ${shortSha(sha)} of ${path} cannot be fetched`
    const git = await this.borrow(source, join(this.folder, path))

    const submodules = await git.submodulesAt(sha)
    const previous = await git.commitOf('HEAD')
    for (const old of previous ? (await git.submodulesAt(previous)).keys() : [])
      if (!submodules.has(old)) await rm(join(git.folder, old), { recursive: true, force: true })
    await git.run('checkout', '--quiet', '--force', '--detach', '--no-recurse-submodules', sha)

    for (const [subpath, recorded] of submodules) {
      const pinned = innerPins[0]?.path === subpath ? innerPins[0] : undefined
      // A build that runs `git submodule update` goes by the index.
      if (pinned) await git.run('update-index', '--cacheinfo', SUBMODULE_MODE, pinned.sha, subpath)
      const inner = await source.submodule(subpath, sha)
      if (!inner) this.emptySubmodules.add(join(path, subpath))
      const pins = pinned ? innerPins : [{ path: subpath, sha: recorded }]
      const missing = inner && (await this.checkOutIn(inner, join(path, subpath), pins))
      if (missing) return missing
    }
    return undefined
  }
}
