import { readFile, stat } from 'node:fs/promises'
import { causeOf, tooLarge, UserError } from '../text/errors.ts'
import { replaceFile } from '../collect/files/replace-file.ts'

/** A text file that is written back as it was saved: with its encoding, byte order mark and line ends. */
export interface EditedFile {
  exists: boolean
  /** Its lines end in LF or CRLF. */
  text: string
  /** Replaces the file in one step, so that a fault leaves the old one whole. */
  write(text: string): void
}

const MOST_BYTES = 4 * 2 ** 20

const unlessMissing = (error: NodeJS.ErrnoException): undefined => {
  if (error.code !== 'ENOENT') throw error
}

/** Undefined if there is no such file. */
async function readBytes(path: string): Promise<Buffer | undefined> {
  try {
    const found = await stat(path).catch(unlessMissing)
    if (found && !found.isFile()) throw new Error(found.isDirectory() ? 'it is a folder' : 'it is not an ordinary file')
    if (found && found.size > MOST_BYTES) throw tooLarge(MOST_BYTES)
    return found && (await readFile(path))
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${causeOf(error)}.`)
  }
}

export async function openForEdit(path: string): Promise<EditedFile> {
  const found = await readBytes(path)
  const bytes = found ?? Buffer.alloc(0)
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8'
  const saved = bytes.toString(encoding)
  if (!Buffer.from(saved, encoding).equals(bytes) || saved.includes('\0'))
    throw new UserError(`${path} is not UTF-8 text, so an edit could damage it. Save it as UTF-8 first.`)
  const endsInCr = saved.includes('\r') && !saved.includes('\n')
  const mark = saved.startsWith('\ufeff') ? '\ufeff' : ''
  const unmarked = saved.slice(mark.length)
  return {
    exists: found !== undefined,
    text: endsInCr ? unmarked.replaceAll('\r', '\n') : unmarked,
    write(text) {
      try {
        replaceFile(path, [Buffer.from(mark + (endsInCr ? text.replaceAll('\n', '\r') : text), encoding)])
      } catch (error) {
        throw new UserError(`${path} cannot be written: ${causeOf(error)}. It is unchanged.`)
      }
    }
  }
}
