import { buffer } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import { fromBufferPromise, type Entry } from 'yauzl'
import { refusePast, tooLarge, Unreadable } from '../../text/errors.ts'
import { LIMITS, mebibytes } from '../../model/limits.ts'
import { sumOf } from '../../model/collections.ts'

export interface ArchivedFile {
  path: string
  /** Unpacks the file piece by piece. */
  open(): Promise<AsyncIterable<Buffer> | Iterable<Buffer>>
  /** Unpacks the whole file, unless it is larger than the limit given. */
  read(): Promise<Buffer>
}

/** yauzl leaves the checksum to its caller. Without it, a damaged file could be read as a whole one. */
async function* checked(chunks: AsyncIterable<Buffer>, entry: Entry): AsyncIterable<Buffer> {
  let checksum = 0
  for await (const chunk of chunks) {
    checksum = crc32(chunk, checksum)
    yield chunk
  }
  if (checksum !== entry.crc32) throw new Unreadable('it is damaged: its checksum does not match')
}

/**
 * Lists the files of a zip whose names match. They are unpacked in memory, never to disk, and yauzl stops one that
 * grows past the size that it declares.
 */
export async function listArchive(
  zip: Buffer,
  wanted: { test(path: string): boolean },
  mostBytes: number
): Promise<ArchivedFile[]> {
  const archive = await fromBufferPromise(zip, { decodeStrings: false })
  refusePast(LIMITS.archiveEntries, archive.entryCount, 'files')
  const pathOf = (entry: Entry): string => String(entry.fileName).replaceAll('\\', '/')
  const entries: Entry[] = []
  for await (const entry of archive.eachEntry()) if (wanted.test(pathOf(entry))) entries.push(entry)
  if (sumOf(entries, entry => entry.uncompressedSize) > LIMITS.unpackedBytes)
    throw new Unreadable(`it unpacks to more than the limit of ${mebibytes(LIMITS.unpackedBytes)}`)
  return entries.map(entry => ({
    path: pathOf(entry),
    open: async () => checked(await archive.openReadStreamPromise(entry), entry),
    async read() {
      if (entry.uncompressedSize > mostBytes) throw tooLarge(mostBytes)
      return buffer(checked(await archive.openReadStreamPromise(entry), entry))
    }
  }))
}
