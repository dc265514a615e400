import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { parsePatch, type StructuredPatchHunk } from 'diff'
import { UserError } from '../../../text/errors.ts'
import { runHelper } from '../../processes/helper.ts'
import type { Edits } from './touched-tests.ts'

const LIMIT_MS = 10 * 60_000
/** In a container, the checkout often belongs to another user. Its tests are about to run anyway. */
const GIT = ['git', '--no-optional-locks', '--literal-pathspecs', '-c', 'safe.directory=*']
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-relative', '--find-renames']

/** A file that was added or edited. */
export interface ChangedFile {
  /** Absolute. */
  path: string
  /** From the root of the checkout, with forward slashes. */
  name: string
  read(): Promise<{ source: string; edits: Edits }>
}

function editsIn(hunks: StructuredPatchHunk[]): Edits {
  const edits: Edits = { added: [], removed: [] }
  for (const { newStart, lines } of hunks) {
    let line = newStart
    for (const text of lines)
      if (text.startsWith('+')) edits.added.push(line++)
      else if (text.startsWith('-')) edits.removed.push({ before: line, text: text.slice(1) })
      else if (text.startsWith(' ')) line++
  }
  return edits
}

/** The files that differ from where this branch left `revision`, with those that are not committed yet. */
export async function changedFiles(revision: string, cancel: AbortSignal): Promise<ChangedFile[]> {
  let root = process.cwd()
  async function git(words: string[], failure?: string): Promise<string> {
    const program = { argv: [...GIT, ...words], cwd: root, env: process.env }
    const { ending, exitCode, stdout, stderr } = await runHelper(program, LIMIT_MS, cancel)
    if (ending === 'missing') throw new UserError('--changed needs git, which is not on the PATH.')
    if (exitCode !== 0) throw new UserError(failure ?? `git ${words[0]} failed: ${stderr.trim() || 'it was stopped'}`)
    return stdout.replace(/\n$/, '')
  }
  root = resolve(await git(['rev-parse', '--show-toplevel'], '--changed works only in a git checkout.'))
  const base = await git(
    ['merge-base', '--end-of-options', revision, 'HEAD'],
    `git finds no commit that ${revision} and HEAD share. Check the name. A shallow checkout may need a higher fetch-depth.`
  )

  /** `paths` are the file's old and new ones, and none for an untracked file. */
  const fileOf = (name: string, paths: string[]): ChangedFile => ({
    name,
    path: join(root, name),
    async read() {
      const source = await readFile(join(root, name), 'utf8')
      if (paths.length === 0)
        return { source, edits: { added: source.split('\n').map((_, at) => at + 1), removed: [] } }
      const patch = await git([...DIFF, '--text', '--ignore-space-at-eol', base, '--', ...paths])
      const start = patch.search(/^@@ /m)
      return {
        source,
        edits: editsIn(start < 0 ? [] : parsePatch(`${patch.slice(start)}\n`).flatMap(({ hunks }) => hunks))
      }
    }
  })
  const statuses = await git([...DIFF, '--name-status', '-z', '--diff-filter=AMR', '--ignore-submodules', base, '--'])
  const tracked = [...statuses.matchAll(/(?:R\d*\0([^\0]*)|[AM])\0([^\0]*)\0/g)].map(([, old, name = '']) =>
    fileOf(name, old === undefined ? [name] : [old, name])
  )
  const untracked = (await git(['ls-files', '--others', '--exclude-standard', '-z'])).split('\0').filter(Boolean)
  return [...tracked, ...untracked.map(name => fileOf(name, []))]
}
