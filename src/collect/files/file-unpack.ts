import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { parseTar } from 'nanotar'
import { listArchive, type ArchivedFile } from '../../read/reports/archive.ts'
import { refusePast, Unreadable } from '../../text/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Chunks } from './file-content.ts'

export type PackedFile = Pick<ArchivedFile, 'path' | 'open'>

const TAR_BLOCK_BYTES = 512

/** A chunk may be reused once the next is asked for, and a stream reads ahead. */
async function* copies(chunks: Chunks): AsyncIterable<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk)
}

/** An error on either side reaches whoever reads the result, so the callback has nothing to do. */
export const gunzip = (chunks: Chunks): Chunks => pipeline(copies(chunks), createGunzip(), () => undefined)

function listTar(tar: Buffer): PackedFile[] {
  if (tar.length === 0) throw new Unreadable('it is empty')
  if (tar.length % TAR_BLOCK_BYTES !== 0 || tar.subarray(-2 * TAR_BLOCK_BYTES).some(byte => byte !== 0))
    throw new Unreadable('it is cut short')
  // The parser reads the whole of the underlying memory, which a Buffer may share with others.
  const files = parseTar(new Uint8Array(tar)).filter(({ type }) => type === 'file')
  refusePast(LIMITS.archiveEntries, files.length, 'files')
  return files.map(({ name, data }) => ({
    path: name.replace(/^\.\//, ''),
    open: () => Promise.resolve([Buffer.from(data ?? [])])
  }))
}

/** The files of an archive whose paths are wanted. */
export async function listPacked(
  kind: 'zip' | 'tar',
  bytes: Buffer,
  isWanted: (path: string) => boolean
): Promise<PackedFile[]> {
  return kind === 'zip'
    ? listArchive(bytes, { test: isWanted }, LIMITS.unpackedBytes)
    : listTar(bytes).filter(({ path }) => isWanted(path))
}
