import { existsSync, statSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { glob, isDynamicPattern } from 'tinyglobby'
import { byText } from '../../model/collections.ts'
import { causeOf, UserError } from '../../text/errors.ts'
import { holdsSavedRun, IGNORED_FOLDERS, isSavedFile, mayHoldResults, withoutStepCopies } from './local-names.ts'

export interface LocalFile {
  /** Where to read it. */
  path: string
  /** Its path inside the folder that was given, which is the same in each attempt's folder. */
  name: string
  /** False for a file that was merely found in a folder or by a pattern. */
  named: boolean
}

/** The path that stands for standard input. */
export const STANDARD_INPUT = '-'

const GLOB_OPTIONS = { dot: true, caseSensitiveMatch: false, ignore: IGNORED_FOLDERS.map(folder => `**/${folder}/**`) }

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ENOTDIR') throw new UserError(`There is no file or folder ${path}.`)
    throw new UserError(`${path} cannot be read: ${causeOf(error)}.`)
  }
}

export const unfinishedSave = (folder: string): UserError =>
  new UserError(`${folder} is a run that --save did not finish. Save the run again, to a new folder.`)

/** Read as loose files, the attempts and the base runs of a saved run would all pass for one attempt. */
function refuseSavedRun(folder: string, names: string[]): void {
  if (holdsSavedRun(names))
    throw new UserError(`${folder} holds a saved run. Give that run's own folder, with no other file and no --base.`)
  if (names.every(isSavedFile) && ['logs', 'artifacts'].every(part => existsSync(join(folder, part))))
    throw unfinishedSave(folder)
}

/** The files of a folder that may hold results, or the one file. */
export async function filesAt(path: string): Promise<LocalFile[]> {
  const file = { path, name: '', named: true }
  if (path === STANDARD_INPUT) return [file]
  if (!isFolder(path)) return [file]
  const names = (await glob('**', { ...GLOB_OPTIONS, cwd: path })).filter(mayHoldResults).sort(byText)
  if (names.length === 0) throw new UserError(`${path} holds no log or report (such as *.log, *.txt, *.xml or *.zip).`)
  refuseSavedRun(path, names)
  return withoutStepCopies(names, name => name).map(name => ({ path: join(path, name), name, named: false }))
}

/** The files of the `paths` input. */
export async function filesMatching(patterns: string[], cwd: string): Promise<LocalFile[]> {
  const slashed = patterns.map(pattern => (process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern))
  const paths = await glob(slashed, { ...GLOB_OPTIONS, cwd, absolute: true })
  if (paths.length === 0)
    throw new UserError(
      `No file matches \`paths\` (${patterns.join(', ')}) in ${cwd}. Check that the tests wrote their reports.`
    )
  const literal = new Set(slashed.filter(pattern => !isDynamicPattern(pattern)).map(pattern => resolve(cwd, pattern)))
  return withoutStepCopies(paths.sort(byText), path => path).map(path => ({
    path,
    name: relative(cwd, path),
    named: literal.has(resolve(path))
  }))
}
