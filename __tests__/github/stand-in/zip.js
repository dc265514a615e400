// Writes zip files for the tests.
import { deflateRawSync } from 'node:zlib'

const CRC = Array.from({ length: 256 }, (_, n) => {
  for (let k = 0; k < 8; k++) n = n & 1 ? 0xedb88320 ^ (n >>> 1) : n >>> 1
  return n
})
const crc32 = bytes => ~bytes.reduce((crc, byte) => CRC[(crc ^ byte) & 255] ^ (crc >>> 8), -1) >>> 0
const pack = (...fields) =>
  Buffer.concat(
    fields.map(([size, value]) => {
      const out = Buffer.alloc(size)
      out.writeUIntLE(value, 0, size)
      return out
    })
  )

/** A streamed zip, as upload-artifact writes it: sizes follow the data. */
export function zip(files) {
  const parts = [],
    directory = []
  let offset = 0
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path),
      raw = Buffer.from(content),
      data = deflateRawSync(raw)
    const sizes = [
        [4, crc32(raw)],
        [4, data.length],
        [4, raw.length]
      ],
      head = [
        [2, 20],
        [2, 0x808],
        [2, 8],
        [2, 0],
        [2, 0x21]
      ]
    const entry = Buffer.concat([
      pack([4, 0x04034b50], ...head, [4, 0], [4, 0], [4, 0], [2, name.length], [2, 0]),
      name,
      data,
      pack([4, 0x08074b50], ...sizes)
    ])
    directory.push(
      Buffer.concat([
        pack(
          [4, 0x02014b50],
          [2, 20],
          ...head,
          ...sizes,
          [2, name.length],
          [2, 0],
          [2, 0],
          [2, 0],
          [2, 0],
          [4, 0],
          [4, offset]
        ),
        name
      ])
    )
    parts.push(entry)
    offset += entry.length
  }
  const central = Buffer.concat(directory)
  return Buffer.concat([
    ...parts,
    central,
    pack(
      [4, 0x06054b50],
      [4, 0],
      [2, directory.length],
      [2, directory.length],
      [4, central.length],
      [4, offset],
      [2, 0]
    )
  ])
}
