import { NO_GPU } from '../model/no-gpu.ts'
import type { Failure, Try } from '../model/tests.ts'

export const plainFailure = (message: string): Failure => ({ kind: 'failure', message, excerpt: '' })

/** Whether some test's last try in its scope failed. */
export function hasStandingFailure(tries: Try[]): boolean {
  const standing = new Set<string>()
  for (const { key, batch, failure, status } of tries) {
    if (failure) standing.add(`${key}\n${batch.scope}`)
    else if (standing.size > 0 && status === 'passed' && !batch.repeated) standing.delete(`${key}\n${batch.scope}`)
  }
  return standing.size > 0
}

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

/** The failures for want of a GPU, if they are at least half of the tests that ran. */
export function failuresForWantOfGpu(tries: Try[]): Set<Try> {
  const struck = tries.filter(
    ({ failure }) => failure && (NO_GPU.test(failure.excerpt) || NO_GPU.test(failure.message))
  )
  if (struck.length === 0) return new Set()
  const ran = new Set(tries.filter(one => one.failure ?? (one.counted && one.status === 'passed')).map(one => one.key))
  const unnamed = [...new Set(tries.map(one => one.batch))].reduce((sum, batch) => sum + batch.unnamedPasses, 0)
  return new Set(new Set(struck.map(one => one.key)).size * 2 >= ran.size + unnamed ? struck : [])
}
