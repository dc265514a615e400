import { posix } from 'node:path'
import type { BisectedCommit } from '../../model/bisection.ts'
import { UserError } from '../../text/errors.ts'
import { shortSha } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { SUBMODULE_MODE, type Git } from './git.ts'

const FULL_HASH = /^(?:[\da-f]{40}|[\da-f]{64})$/

/** A commit of the outermost repository, or of the submodule at `path` within the previous one. */
export interface Pin {
  path: string
  sha: string
}

/** A state of the sources that can be checked out. */
export interface Revision {
  /** The commit that is to blame if the failure starts here. */
  commit: BisectedCommit
  /** The outermost repository's commit, and then each submodule that is set to another commit than that gives it. */
  pins: Pin[]
}

/** Oldest first. */
async function firstParents(git: Git, good: string, bad: string): Promise<BisectedCommit[]> {
  const text = await git.run('log', '--first-parent', '--reverse', '--format=%H %s', `${good}..${bad}`, '--')
  return [...text.matchAll(/^(\w+) (.*)$/gm)].map(([, sha = '', title = '']) => ({ sha, title: redact(title) }))
}

export async function resolveRevision(git: Git, flag: string, revision: string): Promise<string> {
  if (FULL_HASH.test(revision)) await git.obtain(revision)
  const sha = await git.commitOf(revision)
  if (sha) return sha
  throw new UserError(`${flag} ${revision} is no commit of this repository. Check its spelling, or fetch it.`)
}

/** The good commit and each first parent from there to the bad one. A good commit off that line gives way to its fork. */
export async function revisionsBetween(git: Git, good: string, bad: string): Promise<Revision[]> {
  const commits = await firstParents(git, good, bad)
  if (!commits[0]) throw new UserError(`--good must be older than --bad, but ${shortSha(good)} holds ${shortSha(bad)}.`)
  const start = await git.commitOf(`${commits[0].sha}^`)
  if (!start)
    throw new UserError('--good and --bad have no history in common. In a shallow clone, run git fetch --unshallow.')
  return [{ sha: start, title: '(the good commit)' }, ...commits].map(commit => ({
    commit,
    pins: [{ path: '', sha: commit.sha }]
  }))
}

/** The submodule's move, if that is all that a commit does. */
async function onlyMoveOf(git: Git, sha: string): Promise<{ path: string; from: string; to: string } | undefined> {
  const changes = await git.run('diff-tree', '-r', '-z', '--ignore-submodules=none', `${sha}^`, sha)
  const [change = '', path = '', ...others] = changes.split('\0').filter(Boolean)
  const [oldMode, newMode, from = '', to = ''] = change.slice(1).split(' ')
  return others.length === 0 && oldMode === SUBMODULE_MODE && newMode === SUBMODULE_MODE
    ? { path, from, to }
    : undefined
}

/**
 * The revisions that stand for a culprit that only moves a submodule, or a note on why there are none. The first has
 * the submodule as it was, so that a build that ignores the submodule's files gets none of its commits blamed. The
 * last has the same sources as the culprit.
 */
export async function revisionsInside(root: Git, { commit, pins }: Revision): Promise<Revision[] | string | undefined> {
  let [git, sha]: [Git | undefined, string] = [root, '']
  for (const pin of pins) [git, sha] = [pin.path ? await git?.submodule(pin.path, sha) : root, pin.sha]
  if (sha !== commit.sha)
    return `It fails with the submodule moved back too, so the build does not seem to use the submodule's files.`
  const move = git && (await onlyMoveOf(git, sha))
  if (!move) return undefined
  const { path, from, to } = move
  const submodule = { path: posix.join(...pins.map(pin => pin.path), path), movedBy: pins[0]?.sha ?? sha }
  const cannotEnter = (why: string): string =>
    `It only moves ${submodule.path} from ${shortSha(from)} to ${shortSha(to)}, ${why}`
  const inner = await git?.submodule(path, sha)
  if (!inner) return cannotEnter('which is not initialised. To search inside it, run git submodule update --init.')
  if ((await inner.ask('merge-base', '--is-ancestor', from, to)) === undefined)
    return cannotEnter('and this clone has no history from one to the other.')
  const commits = await firstParents(inner, from, to)
  const start = (await inner.commitOf(`${commits[0]?.sha}^`)) ?? from
  return [
    { commit, pins: [...pins, { path, sha: start }] },
    ...commits.map(each => ({ commit: { ...each, submodule }, pins: [...pins, { path, sha: each.sha }] }))
  ]
}
