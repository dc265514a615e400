import { stat } from 'node:fs/promises'
import { join, relative, resolve } from 'node:path'
import { glob, isDynamicPattern } from 'tinyglobby'
import { byText } from '../model/collections.ts'
import { UserError } from '../model/errors.ts'

export interface LocalFile {
  /** Where to read it. */
  path: string
  /** The same in each attempt's folder. */
  name: string
  /** False for a file that was merely found in a folder. */
  named: boolean
}

const IN_FOLDERS = ['**/*.{xml,log,txt,out,zip}', '**/consoleText', '**/log']
const OPTIONS = {
  dot: true,
  caseSensitiveMatch: false,
  ignore: ['**/.git/**', '**/node_modules/**', '**/CMakeFiles/**']
}

/** The logs and reports in a folder, or the one file. */
export async function filesAt(path: string): Promise<LocalFile[]> {
  const found = await stat(path).catch(() => undefined)
  if (!found) throw new UserError(`There is no file or folder ${path}.`)
  if (!found.isDirectory()) return [{ path, name: '', named: true }]
  const names = await glob(IN_FOLDERS, { ...OPTIONS, cwd: path })
  if (names.length === 0) throw new UserError(`${path} holds no log or report (*.xml, *.log, *.txt, *.out or *.zip).`)
  return names.sort(byText).map(name => ({ path: join(path, name), name, named: false }))
}

/** The files of the `paths` input. */
export async function filesMatching(patterns: string[], cwd: string): Promise<LocalFile[]> {
  const slashed = patterns.map(pattern => (process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern))
  const paths = await glob(slashed, { ...OPTIONS, cwd, absolute: true })
  if (paths.length === 0)
    throw new UserError(
      `No file matches \`paths\` (${patterns.join(', ')}) in ${cwd}. Check that the tests wrote their reports.`
    )
  const literal = new Set(slashed.filter(pattern => !isDynamicPattern(pattern)).map(pattern => resolve(cwd, pattern)))
  return paths.sort(byText).map(path => ({ path, name: relative(cwd, path), named: literal.has(resolve(path)) }))
}
