import { stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { causeOf, UserError } from '../text/errors.ts'
import { replaceFile } from '../collect/files/replace-file.ts'

export const LOG_OR_REPORT = /\.(?:log|xml|txt|out|zip|gz)$/i

/** Refuses a path that cannot become a file, or that holds evidence. Call it before long work, so that the work is not lost. */
export async function checkOutputFile(
  flag: string,
  path: string | undefined,
  exampleName: string,
  inputs: string[] = []
): Promise<void> {
  if (path === undefined) return
  if (path.trim() === '') throw new UserError(`${flag} needs a file name.`)
  const found = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw new UserError(`${path} cannot be written: ${causeOf(error)}.`)
  })
  if (found?.isDirectory() || /[\\/]$/.test(path))
    throw new UserError(`${flag} needs a file name, and ${path} is a folder. Try ${join(path, exampleName)}.`)
  // In `--html first.log second.log` the user has left out the page's name.
  if (found?.isFile() && (LOG_OR_REPORT.test(path) || inputs.some(input => resolve(input) === resolve(path))))
    throw new UserError(`${flag} would overwrite ${path}. Give it a name such as ${exampleName}.`)
}

/** Writes a file, and the folders above it. */
export function save(path: string, content: string): void {
  try {
    replaceFile(path, [content])
  } catch (error) {
    throw new UserError(`${path} cannot be written: ${causeOf(error)}.`)
  }
}
