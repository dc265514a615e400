import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs'
import { tooLarge } from '../../text/errors.ts'

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>

/** The bytes of a file, a pipe or a packed file. After a look at `head`, they can be read once in either way. */
export interface Content {
  /** The first bytes, which tell what kind of file it is. */
  head: Buffer
  /** A chunk may be overwritten once the next is asked for. */
  chunks(mostBytes: number): Chunks
  whole(mostBytes: number): Buffer | Promise<Buffer>
}

const HEAD_BYTES = 4096
/** As text, a chunk may take twice as many bytes. It must stay well below the size of V8's large objects. */
const CHUNK_BYTES = 32 * 1024

/** Content of a known size, which is refused at once if it is too large. */
function sized(size: number, head: Buffer, chunks: () => Chunks, whole: () => Buffer): Content {
  const ifWithin =
    <T>(read: () => T) =>
    (mostBytes: number): T => {
      if (size > mostBytes) throw tooLarge(mostBytes)
      return read()
    }
  return { head: head.subarray(0, HEAD_BYTES), chunks: ifWithin(chunks), whole: ifWithin(whole) }
}

export function bufferContent(bytes: Buffer): Content {
  const whole = (): Buffer => bytes
  return sized(bytes.length, bytes, () => [bytes], whole)
}

export async function streamContent(stream: Chunks): Promise<Content> {
  const rest = (async function* () {
    yield* stream
  })()
  let start = Buffer.alloc(0)
  while (start.length < HEAD_BYTES) {
    const next = await rest.next()
    if (next.done) break
    start = Buffer.concat([start, next.value])
  }
  async function* chunks(mostBytes: number): AsyncIterable<Buffer> {
    let size = start.length
    yield start
    for await (const chunk of rest) {
      if ((size += chunk.length) > mostBytes) throw tooLarge(mostBytes)
      yield chunk
    }
  }
  async function whole(mostBytes: number): Promise<Buffer> {
    const all: Buffer[] = []
    for await (const chunk of chunks(mostBytes)) all.push(Buffer.from(chunk))
    return Buffer.concat(all)
  }
  return { head: start.subarray(0, HEAD_BYTES), chunks, whole }
}

/** Waiting for each chunk in the event loop would cost more than reading it, so this reads synchronously. */
function* chunksOf(descriptor: number): Iterable<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
  for (let size; (size = readSync(descriptor, buffer)) > 0;) yield buffer.subarray(0, size)
}

/** Opens a file, or a named pipe, for as long as `use` takes. */
export async function withFileContent(path: string, use: (content: Content) => Promise<void>): Promise<void> {
  const descriptor = openSync(path, 'r')
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) return await use(await streamContent(chunksOf(descriptor)))
    const buffer = Buffer.alloc(HEAD_BYTES)
    const head = buffer.subarray(0, readSync(descriptor, buffer, { position: 0 }))
    const whole = (): Buffer => readFileSync(descriptor)
    await use(sized(stats.size, head, () => chunksOf(descriptor), whole))
  } finally {
    closeSync(descriptor)
  }
}
