import { looksLikeJsonLines, looksLikeReport } from '../../read/reports/read-report.ts'
import { decodeText } from '../../text/decoding.ts'
import { Unreadable } from '../../text/errors.ts'
import { withoutColour } from '../../read/console/lines.ts'

export type FileKind = 'gzip' | 'zip' | 'tar' | 'report' | 'log'

/** Compressions that are not unpacked, by the first bytes of a file in hex. */
const OTHER_COMPRESSIONS: readonly [name: string, start: RegExp][] = [
  ['xz', /^fd377a585a00/],
  ['zstd', /^28b52ffd/],
  ['bzip2', /^425a683\d(?:3141|1772)/],
  ['lz4', /^04224d18/],
  ['7-Zip', /^377abcaf271c/],
  ['RAR', /^526172211a07/]
]
const TAR_MARK_OFFSET = 257
const COMPRESSED_NAME = /\.(?:gz|xz|zst|bz2|lz4)$/i

/** Every compression has a control character among its first bytes. */
function isText(head: Buffer): boolean {
  const start = withoutColour(decodeText(head)).slice(0, 16)
  return start !== '' && !/[^\P{Cc}\s]|\ufffd/u.test(start)
}

/**
 * Tells what a file is from its first bytes. Its name counts only where they cannot: a file named as a report or an archive is
 * meant to be one, even if it is empty or damaged.
 */
export function kindOf(head: Buffer, name: string): FileKind {
  const start = head.toString('hex', 0, 6)
  if (start.startsWith('1f8b')) return 'gzip'
  if (/^504b0[357]/.test(start)) return 'zip'
  if (/^ustar(?:\0| {2}\0)/.test(head.toString('latin1', TAR_MARK_OFFSET, TAR_MARK_OFFSET + 8))) return 'tar'
  const [compression] = OTHER_COMPRESSIONS.find(([, pattern]) => pattern.test(start)) ?? []
  if (compression) throw new Unreadable(`it is compressed with ${compression}; unpack it first, or use gzip`)
  const damaged = (): Unreadable => new Unreadable(head.length === 0 ? 'it is empty' : 'it is cut short or damaged')
  if (/\.(?:tgz|7z|rar)$/i.test(name)) throw damaged()
  if (/\.tar$/i.test(name)) return 'tar'
  if (COMPRESSED_NAME.test(name)) {
    // A browser may unpack a download and keep its name.
    if (!isText(head)) throw damaged()
    return kindOf(head, name.replace(COMPRESSED_NAME, ''))
  }
  if (/\.(?:xml|trx)$/i.test(name)) return 'report'
  if (/\.zip$/i.test(name)) return 'zip'
  if (/\.json$/i.test(name)) return looksLikeJsonLines(head) ? 'log' : 'report'
  return looksLikeReport(head) ? 'report' : 'log'
}
