import type { Failure } from '../../model/tests.ts'
import { describe, describeOutput, errorLinesOf } from './describe.ts'
import { ASSERTION_PLACE } from './locations.ts'
import type { OutputEnd, Output } from './output.ts'
import type { Stamp } from './stamps.ts'

export { gather } from './gather.ts'

const GPU_FAULT = /HW Exception by GPU|Memory access fault by GPU|HSA_STATUS_ERROR|\b(?:hip|cuda)Error[A-Z]/

/** What a test printed before it hung differs from run to run. Only a fault of the GPU belongs in its message. */
export const gpuFaultsIn = (lines: string[]): string[] => lines.filter(line => GPU_FAULT.test(line)).slice(0, 3)

/** A test that has started and has no result yet. */
export interface InFlight {
  name: string
  stamp: Stamp
  /** The position in the output's tail after its start. */
  from: number
}

/** The failure of the test that was in flight when its program or step ended. */
export function interrupted(
  output: Output,
  test: InFlight,
  end: OutputEnd,
  printed = output.tail.since(test.from)
): Failure {
  const kind = end.kind === 'timeout' || end.kind === 'cut-off' ? end.kind : 'crash'
  const shown = output.tail.since(test.from - 1).slice(-12)
  // A test's first failed assertion is the cause of a crash that follows it.
  if (kind === 'crash' && ASSERTION_PLACE.test(printed[0] ?? ''))
    return describe(kind, errorLinesOf(printed), { reason: end.reason, shown: printed })
  if (kind === 'crash') return describeOutput(kind, printed, { reason: end.reason, shown })
  const stall = output.stall(end, output.tail.lastProgress(test.from) ?? test.stamp)
  return { ...describe(kind, gpuFaultsIn(printed), { reason: end.reason, shown }), stall }
}
