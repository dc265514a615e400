import type { Failure } from '../model/tests.ts'
import { describe, tellingLines } from './describe.ts'
import { detach, type Stamp } from './lines.ts'
import type { End, Output } from './output.ts'

/** A test that has started and has no result yet. */
export interface InFlight {
  name: string
  stamp: Stamp
  /** The position in the output's tail after its start. */
  from: number
}

/** The failure of the test that was in flight when its program or step ended. */
export function interrupted(output: Output, test: InFlight, end: End, own = output.tail.since(test.from)): Failure {
  const kind = end.kind === 'timeout' || end.kind === 'cut-off' ? end.kind : 'crash'
  const shown = output.tail.since(test.from - 1).slice(-12)
  if (kind === 'crash') return describe(kind, tellingLines(own), { reason: end.reason, shown })
  const stall = output.stall(end, output.tail.lastProgress(test.from) ?? test.stamp)
  return { ...describe(kind, [], { reason: end.reason, shown }), stall }
}

/** Gathers the lines of one failure, up to a bound. */
export function gather(lines: string[], text: string): void {
  if (lines.length < 400) lines.push(detach(text))
}
