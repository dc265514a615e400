import { groupBy, memoize } from '../model/collections.ts'
import { NO_GPU } from '../model/no-gpu.ts'
import type { Batch, Failure, Try } from '../model/tests.ts'

export const plainFailure = (message: string): Failure => ({ kind: 'failure', message, excerpt: '' })

/** Whether some test's last try in its scope failed. */
export const hasStandingFailure = memoize((tries: Try[]): boolean => {
  const at = tries.findLastIndex(one => one.failure)
  const last = tries[at]
  if (!last) return false
  const clears = (pass: Try, { key, batch }: Try): boolean =>
    pass.key === key && pass.status === 'passed' && pass.batch.scope === batch.scope && !pass.batch.repeated
  // The last failure nearly always settles it, which spares grouping every try.
  if (!tries.slice(at).some(pass => clears(pass, last))) return true
  return [...groupBy(tries, one => one.key).values()].some(own =>
    [...groupBy(own, one => one.batch.scope).values()].some(same => {
      const index = same.findLastIndex(one => one.failure)
      const one = same[index]
      return one && !same.slice(index).some(pass => clears(pass, one))
    })
  )
})

/** A quiet ctest names only the entry, while its report names the cases: the entry then stands back. */
export function preferCases(fromLog: Try[], fromReports: Try[]): Try[] {
  const entries = new Map(
    fromLog.filter(one => one.failure && one.batch.harness === 'ctest').map(one => [one.key, one])
  )
  if (entries.size === 0) return fromLog.length === 0 ? fromReports : fromLog.concat(fromReports)
  const explained = new Set<Try>()
  const reported = fromReports.map(one => {
    const entry = one.failure && entries.get(one.batch.entry ?? '')
    const kind = entry?.failure?.kind
    const stopped = one.failure?.kind === 'crash' || one.failure?.kind === 'timeout'
    if (!entry || !one.failure || !kind || (kind !== 'failure' && !stopped)) return one
    explained.add(entry)
    // The console knows whether it was a timeout; an old ctest's report does not.
    return stopped && kind !== 'failure'
      ? { ...one, failure: { stall: entry.failure?.stall, ...one.failure, kind } }
      : one
  })
  return fromLog
    .map(one => (explained.has(one) ? { ...one, failure: undefined, counted: false } : one))
    .concat(reported)
}

/** The failures for want of a GPU, if they are most of the tests that ran. */
export function failuresForWantOfGpu(tries: Try[], batches: Batch[]): Set<Try> {
  const struck = tries.filter(
    ({ failure }) => failure && (NO_GPU.test(failure.excerpt) || NO_GPU.test(failure.message))
  )
  if (struck.length === 0) return new Set()
  const ran = new Set(tries.filter(one => one.failure ?? (one.counted && one.status === 'passed')).map(one => one.key))
  const unnamed = batches.reduce((sum, batch) => sum + batch.unnamedPasses, 0)
  return new Set(new Set(struck.map(one => one.key)).size * 2 > ran.size + unnamed ? struck : [])
}
