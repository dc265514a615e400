import { TextDecoder } from '@exodus/bytes/encoding.js'
import { getEncoding } from 'encoding-sniffer/sniffer'

export type Decoder = InstanceType<typeof TextDecoder>

/** A BOM or an XML declaration ends within this many bytes. Further on, the sniffer could obey HTML in a test's output. */
const SNIFFED_BYTES = 256

/** A decoder for the encoding that a file's first bytes name, or else for UTF-8. */
export const decoderFor = (head: Uint8Array): Decoder =>
  new TextDecoder(getEncoding(head, { defaultEncoding: 'utf-8', maxBytes: SNIFFED_BYTES }))

export const decodeText = (bytes: Uint8Array): string => decoderFor(bytes).decode(bytes)
