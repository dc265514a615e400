import { refusePast } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { redact } from '../model/secrets.ts'
import type { Batch, Failure, FailureKind, Harness, Stall, Status, TestResults, Try } from '../model/tests.ts'
import { detach, msBetween, type Stamp } from './lines.ts'
import { Tail } from './tail.ts'

/** How a step or a ctest entry ended. */
export interface End {
  /** What it means for a test in flight; undefined if it ended well. */
  kind: FailureKind | undefined
  stamp: Stamp
  elapsedMs: number | undefined
  reason?: string
}

export interface Reader {
  /** Returns true if the line is this tool's, so that no other reader need see it. */
  read(text: string, stamp: Stamp): boolean
  close(end: End): void
}

export interface Tool {
  /** Matches, from its start, a line that shows the tool at work. */
  opens: RegExp
  open(output: Output): Reader
}

export interface Toolbox {
  tools: readonly Tool[]
  opensAny: RegExp
}

export const toolbox = (tools: readonly Tool[]): Toolbox => ({
  tools,
  opensAny: new RegExp(`^(?:${tools.map(({ opens }) => opens.source).join('|')})`)
})

export type Place = Pick<Batch, 'origin' | 'source' | 'entry'>

/** Tells most names apart for far less than hashing them would cost. */
const sketch = (name: string): number =>
  (name.length << 21) ^
  (name.charCodeAt(name.length - 1) << 14) ^
  (name.charCodeAt(name.length - 2) << 7) ^
  name.charCodeAt(name.length >> 1)

/** What one log has kept so far, which bounds its memory. */
export class Kept {
  passes = 0
  failures = 0
  batches = 0
  private readonly failedNames = new Set<string>()
  private readonly failedSketches = new Set<number>()

  constructor(readonly namedPasses: number = LIMITS.namedPasses) {}

  noteFailure(name: string): void {
    this.failedNames.add(name)
    this.failedSketches.add(sketch(name))
  }

  hasFailed(name: string): boolean {
    return this.failedSketches.has(sketch(name)) && this.failedNames.has(name)
  }
}

export function newBatch(harness: Harness, { origin, source, entry }: Place): Batch {
  const scope = entry === undefined ? source : `${source}\n${entry}`
  const counts = { skipped: 0, unrun: 0, unnamedPasses: 0 }
  return { harness, origin, source, scope, entry, finished: false, passed: false, namesPasses: true, ...counts }
}

/** The output of one step or one ctest entry. It hands each line to the readers of the tools that it has seen. */
export class Output implements TestResults {
  tries: Try[] = []
  readonly batches: Batch[] = []
  readonly tail = new Tail()
  /** Whether a test is printing, whose compiler errors are its own. */
  inTest = false
  private readonly readers: Reader[] = []
  private readonly opened: Tool[] = []

  constructor(
    readonly place: Place,
    readonly kept: Kept,
    private readonly box: Toolbox
  ) {}

  read(text: string, stamp: Stamp): boolean {
    this.tail.add(text, stamp)
    for (const reader of this.readers) if (reader.read(text, stamp)) return true
    if (!this.box.opensAny.test(text)) return false
    const tool = this.box.tools.find(each => each.opens.test(text) && !this.opened.includes(each))
    if (!tool) return false
    const reader = tool.open(this)
    this.opened.push(tool)
    this.readers.unshift(reader)
    return reader.read(text, stamp)
  }

  close(end: End): void {
    for (const reader of this.readers) reader.close(end)
  }

  begin(harness: Harness): Batch {
    refusePast(LIMITS.batchesPerLog, ++this.kept.batches, 'starts of a test program')
    const batch = newBatch(harness, this.place)
    this.batches.push(batch)
    return batch
  }

  record(
    batch: Batch,
    name: string,
    status: Status,
    durationMs?: number,
    failure?: Failure,
    keyOf?: (name: string) => string
  ): Try | undefined {
    const { kept } = this
    this.inTest = false
    if (status === 'skipped') batch.skipped++
    if (status === 'failed') {
      refusePast(LIMITS.failuresPerLog, ++kept.failures, 'failures')
    } else if (++kept.passes > kept.namedPasses && !kept.hasFailed(name)) {
      batch.namesPasses = false
      if (status === 'passed') batch.unnamedPasses++
      return undefined
    }
    const ownName = detach(name)
    const ownKey = keyOf ? keyOf(ownName) : ownName
    if (status === 'failed') kept.noteFailure(ownName)
    const shown = status === 'failed' ? redact(ownName) : ownName
    const one: Try = { key: ownKey, name: shown, status, durationMs, failure, batch, counted: true }
    this.tries.push(one)
    return one
  }

  /** How long nothing had advanced by `end`. Without timestamps, that is the time that no finished test accounts for. */
  stall(end: End, progressAt = this.tail.lastProgress() ?? ''): Stall | undefined {
    const { elapsedMs } = end
    if (elapsedMs === undefined) return undefined
    const busyMs = this.tries.reduce((sum, one) => sum + (one.counted ? (one.durationMs ?? 0) : 0), 0)
    const unaccountedMs = Math.max(0, elapsedMs - busyMs)
    const idleMs = msBetween(progressAt, end.stamp) ?? unaccountedMs
    // Output that a pipe has buffered all arrives at the end; ctest's own clock still shows the wait.
    const buffered = this.place.entry !== undefined && idleMs < 1000 && unaccountedMs * 2 >= elapsedMs
    return { idleMs: buffered ? unaccountedMs : idleMs, elapsedMs }
  }
}
