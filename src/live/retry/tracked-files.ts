import { createHash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { unique } from '../../model/collections.ts'
import type { Program } from '../../read/tools/launch.ts'
import { runHelper } from '../processes/helper.ts'

const LIMIT_MS = 60_000
/** In a container, the checkout often belongs to another user. Its tests are about to run anyway. */
const GIT = ['git', '--no-optional-locks', '-c', 'safe.directory=*']
/** The first gives the commit and the index, and the second what differs from the index. */
const QUESTIONS = [
  ['status', '--porcelain=v2', '--branch', '--no-ahead-behind', '--untracked-files=no'],
  ['diff', '--binary', '--no-ext-diff', '--no-textconv', '--submodule=diff']
]

function checkoutOf(folder: string): string[] {
  if (existsSync(join(folder, '.git'))) return [folder]
  return dirname(folder) === folder ? [] : checkoutOf(dirname(folder))
}

/** A hash of the tracked files in the command's checkout and the job's. Undefined if git cannot tell. */
export async function trackedState({ cwd, env }: Program, cancel: AbortSignal): Promise<string | undefined> {
  const checkouts = unique([cwd, env.GITHUB_WORKSPACE || cwd].flatMap(checkoutOf))
  const answers = await Promise.all(
    checkouts.flatMap(checkout =>
      QUESTIONS.map(words => runHelper({ argv: [...GIT, ...words], cwd: checkout, env }, LIMIT_MS, cancel))
    )
  )
  if (answers.some(({ exitCode }) => exitCode !== 0)) return undefined
  return answers.reduce((hash, { stdout }) => hash.update(stdout), createHash('sha256')).digest('hex')
}

/** The path, or else the nearest folder above it that exists. */
const nearestTo = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestTo(dirname(path))

/**
 * A file or folder in the checkout that has been made since a time, and that a failure's message names. Tests make many
 * files that git does not track, but one that a failure was about may well decide the retry.
 */
export function newFileNamedIn(message: string, { cwd }: Program, sinceMs: number): string | undefined {
  const [checkout] = checkoutOf(cwd)
  if (checkout === undefined) return undefined
  return message
    .split(/[\s'"`(),:;=<>[\]]+/)
    .map(word => word.replace(/\.$/, ''))
    .filter(word => /\w[./\\]\w/.test(word))
    .find(word => {
      const path = nearestTo(resolve(cwd, word))
      return path.startsWith(checkout + sep) && statSync(path).birthtimeMs >= sinceMs
    })
}
