import { fstatSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { LineSplitter } from '../read/console/lines.ts'
import { MARK_PREFIX, type Mark } from '../read/marks/mark.ts'
import { markLine, noteLine, stackLines } from './marks.ts'
import type { Stamp } from '../read/console/stamps.ts'

const NEWLINE = 0x0a
/** How long a mark waits for the line that is being printed to end. */
const LINE_WAIT_MS = 200

export interface LineSink {
  read(text: string, stamp: Stamp): void
}

/** Whether standard output and standard error go to the same place, as after `2>&1` or on a terminal. */
function sharesOutputs(): boolean {
  const [out, err] = [fstatSync(1), fstatSync(2)]
  return out.ino !== 0 && out.ino === err.ino && out.dev === err.dev
}

/** Cuts one stream into lines. A line past the limit is dropped, and reading goes on. */
class Lines {
  private readonly decoder = new TextDecoder()
  private splitter: LineSplitter

  constructor(private readonly sink: LineSink) {
    this.splitter = new LineSplitter(sink)
  }

  push(chunk: Buffer): void {
    try {
      this.splitter.push(this.decoder.decode(chunk, { stream: true }))
    } catch {
      this.splitter = new LineSplitter(this.sink)
    }
  }

  flush(): void {
    this.splitter.end()
  }
}

/** Where the output of the commands and the marks go: to the console, and line by line to a transcript. */
export class Log {
  /** Whether the command printed a line that looks like a mark. */
  imitated = false
  transcript: LineSink | undefined
  readonly merged: boolean
  private readonly midLine = [false, false]
  private streams: Lines[] = []

  /** Unless it `passesThrough`, the console gets only notes and stacks, on standard error. */
  constructor(readonly passesThrough: boolean) {
    this.merged = !passesThrough || sharesOutputs()
  }

  /** Whether the reader of our output is behind, so that the command is being held back. */
  get isBlocked(): boolean {
    return this.passesThrough && (process.stdout.writableNeedDrain || process.stderr.writableNeedDrain)
  }

  /** What it takes to get to the start of a line. A job's log joins both streams, so a line open on either counts. */
  get lineBreak(): string {
    return this.midLine.includes(true) ? '\n' : ''
  }

  /** Follows a command's outputs. `onChunk` is told whether the chunk stops within a line. */
  follow(outputs: Readable[], reader: LineSink, onChunk: (endsMidLine: boolean) => void): void {
    let stamp: Stamp = ''
    const read = (text: string): void => {
      const imitates = text.startsWith(MARK_PREFIX)
      this.imitated ||= imitates
      reader.read(text, stamp)
      this.transcript?.read(imitates ? `> ${text}` : text, stamp)
    }
    this.streams = outputs.map((output, index) => {
      const lines = new Lines({ read })
      if (this.passesThrough) output.pipe(index === 0 ? process.stdout : process.stderr, { end: false })
      output.on('data', (chunk: Buffer) => {
        const endsMidLine = chunk.at(-1) !== NEWLINE
        stamp = new Date().toISOString()
        this.midLine[index] = endsMidLine && this.passesThrough
        lines.push(chunk)
        onChunk(endsMidLine)
      })
      return lines
    })
  }

  /** Reads the lines that have no end yet. A tool may name a test and print the newline only with its result. */
  flush(): void {
    for (const stream of this.streams) stream.flush()
  }

  /** Gives the command a moment to end its line, so that a mark does not cut it in two. */
  async lineEnd(): Promise<void> {
    for (let waitedMs = 0; waitedMs < LINE_WAIT_MS && this.midLine.includes(true); waitedMs += 10) await sleep(10)
  }

  /** Writes to standard output, where the order of marks and test results is kept. */
  mark(mark: Mark, { note, stack = [] }: { note?: string; stack?: string[] } = {}): void {
    const forPeople = [...(note ? [noteLine(note)] : []), ...stackLines(stack)]
    const lines = forPeople.toSpliced(note ? 1 : 0, 0, markLine(mark))
    if (this.passesThrough) this.write(0, lines)
    else if (stack.length > 0) this.write(1, forPeople)
    this.record(lines)
  }

  /** Writes to standard error, which leaves the standard output of a command that is only looked at as it is. */
  aside(note: string | undefined, mark?: Mark, stack: string[] = []): void {
    const lines = [...(note ? [noteLine(note)] : []), ...(mark ? [markLine(mark)] : []), ...stackLines(stack)]
    this.write(this.passesThrough && this.merged ? 0 : 1, lines)
    this.record(lines)
  }

  private write(index: number, lines: string[]): void {
    const stream = index === 0 ? process.stdout : process.stderr
    stream.write(`${this.lineBreak}${lines.join('\n')}\n`)
    this.midLine[index] = false
  }

  private record(lines: string[]): void {
    this.flush()
    for (const line of lines) this.transcript?.read(line, new Date().toISOString())
  }
}
