import { basename } from 'node:path'
import { unique } from '../../../model/collections.ts'
import type { Program } from '../launch.ts'
import type { LastWordsReader, WorkerHang } from '../workers.ts'

/** Captures the test, and then the suffix of a closure in it. */
export const TEST_FRAME = /^[^\s(]+\.((?:Test(?!Main\b)|Example|Fuzz)[^\s.]*)(\.\S+)? at .*_test\.go:\d+$/
const RUNS_TEST = /^testing\.(?:[tf]Runner|runExample) /
const WAITS_FOR_ITS_TURN = /^testing\.\(\*T\)\.Parallel /
const WAITS_FOR_SUBTEST = /^testing\.\(\*T\)\.Run /
const GO_ITSELF = /^(?:runtime|testing|main\.main)\b/
const MOST_GOROUTINES = 100_000

/** The goroutines that one test program printed on SIGQUIT. */
class Dump {
  readonly goroutines: string[][] = []
  private called = ''

  read(line: string): void {
    const place = /^\t(.+:\d+)(?: |$)/.exec(line)?.[1]
    if (/^goroutine \d+ .*\]:$/.test(line) && this.goroutines.length < MOST_GOROUTINES) this.goroutines.push([])
    else if (place && this.called) this.goroutines.at(-1)?.push(`${this.called} at ${place}`)
    // The arguments are left out, as they may hold secrets.
    this.called = /^(\S+)\([^()]*\)$/.exec(line)?.[1] ?? ''
  }

  isIn(folder: string): boolean {
    const ofTest = (frame: string): boolean => frame.replace(/[^/]*_test\.go:\d+$/, '').endsWith(` at ${folder}/`)
    return this.goroutines.some(frames => frames.some(ofTest))
  }

  hang(path: string | undefined): WorkerHang {
    const has =
      (pattern: RegExp) =>
      (frames: string[]): boolean =>
        frames.some(frame => pattern.test(frame))
    const awake = this.goroutines.filter(frames => !has(WAITS_FOR_ITS_TURN)(frames))
    const running = awake.filter(has(RUNS_TEST)).flatMap(frames => {
      const [, test, closure] = TEST_FRAME.exec(frames.findLast(frame => TEST_FRAME.test(frame)) ?? '') ?? []
      return test ? { test, inSubtest: closure !== undefined || has(WAITS_FOR_SUBTEST)(frames) } : []
    })
    // A subtest is where its parent waits, so it comes first.
    const waitsForSubtest = (frames: string[]): number => Number(has(WAITS_FOR_SUBTEST)(frames))
    return {
      tests: unique(running.map(({ test }) => (path ? `${path}.${test}` : test))),
      threads: awake
        .sort((a, b) => waitsForSubtest(a) - waitsForSubtest(b))
        .map(frames => frames.filter(frame => !GO_ITSELF.test(frame)))
        .filter(frames => frames.length > 0),
      standIn: path,
      inSubtest: running.some(({ inSubtest }) => inSubtest)
    }
  }
}

/** The text of a line, and under `-json` the package that printed it. */
function unwrap(line: string): { text: string; stream: string } {
  if (!line.startsWith('{"')) return { text: line, stream: '' }
  try {
    const { Output: text = '', Package: stream = '' } = JSON.parse(line) as Record<string, unknown>
    return { text: String(text).trimEnd(), stream: String(stream) }
  } catch {
    return { text: line, stream: '' }
  }
}

/** `go test` prints each package's output in its turn, so the dump of this worker may come after those of others. */
export function readGoroutines({ argv: [program = ''], cwd }: Program): LastWordsReader {
  const open = new Map<string, Dump>()
  const paths = new Map<Dump, string | undefined>()
  return {
    read(line) {
      const { text, stream } = unwrap(line)
      if (text.endsWith('SIGQUIT: quit')) open.set(stream, new Dump())
      const dump = open.get(stream)
      if (!dump) return
      const path = /^FAIL\t(\S+)/.exec(text)?.[1]
      paths.set(dump, path)
      if (path) open.delete(stream)
      else dump.read(text)
    },
    hang() {
      const dumps = [...paths]
      const [dump, path] =
        dumps.find(([dump]) => dump.isIn(cwd)) ??
        dumps.find(([, path = '']) => basename(program).startsWith(`${basename(path)}.test`)) ??
        (dumps.length === 1 ? dumps[0] : undefined) ??
        []
      return dump?.hang(path) ?? { tests: [], threads: [] }
    }
  }
}
