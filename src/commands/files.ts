import { mkdir, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { messageOf, UserError } from '../model/errors.ts'

/** Causes that the system's own text does not make clear. */
const CAUSES: Record<string, string> = {
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EEXIST: 'a part of its path is a file, not a folder'
}

/** Why a file could not be read or written, in words such as "permission denied". */
export function causeOf(error: unknown): string {
  const { code = '', errno = 0 } = error as NodeJS.ErrnoException
  return CAUSES[code] ?? getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)
}

/** Refuses a path that cannot become a file. Call it before long work, so that the work is not lost. */
export async function checkOutputFile(flag: string, path: string | undefined, exampleName: string): Promise<void> {
  if (path === undefined) return
  if (path.trim() === '') throw new UserError(`${flag} needs a file name.`)
  const found = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw new UserError(`${path} cannot be written: ${causeOf(error)}.`)
  })
  if (found?.isDirectory() || /[\\/]$/.test(path))
    throw new UserError(`${flag} needs a file name, and ${path} is a folder. Try ${join(path, exampleName)}.`)
}

/** Writes a file, and the folders above it. */
export async function save(path: string, content: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, content)
  } catch (error) {
    throw new UserError(`${path} cannot be written: ${causeOf(error)}.`)
  }
}
