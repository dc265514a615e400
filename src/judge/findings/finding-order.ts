import { groupBy } from '../../model/collections.ts'
import { severity, VERDICTS, type Outcome } from '../../model/report.ts'
import { givesNoReason } from '../../read/headline/headline.ts'
import type { Judged } from '../problems/problem.ts'
import type { SharedCause } from './shared-causes.ts'

const ORDER = Object.keys(VERDICTS)

export const outcomeOf = ({ ruling, stillFailing, mayFail }: Judged): Outcome =>
  stillFailing && !mayFail ? VERDICTS[ruling.verdict] : 'passed'

const leadOf = ({ subjects: [{ lead }] }: SharedCause): Judged => lead

/** The names of the tests that have a failed test inside them, as `Cart` has `Cart/empty`. */
const parentsIn = (causes: SharedCause[]): Set<string> =>
  new Set(causes.map(cause => leadOf(cause).problem.test?.replace(/\/[^/]*$|^[^/]*$/, '') ?? ''))

/** A build error ends its job, whatever failed before it. A job that just stops, a failed parent and a failure with no reason say least. */
function placeOf({ problem: { cause, test, last } }: Judged, parents: Set<string>): number {
  if (cause === 'build') return 0
  if (cause === 'cancelled' || cause === 'unread' || (test && parents.has(test))) return 2
  return givesNoReason(last.failure) ? 2 : 1
}

function rankOf(cause: SharedCause, parents: Set<string>): number {
  const lead = leadOf(cause)
  return (ORDER.indexOf(lead.ruling.verdict) - severity(outcomeOf(lead)) * ORDER.length) * 3 + placeOf(lead, parents)
}

/** The largest come first, except that a log's first failure leads, since that is the one an engineer would quote. */
function firstThenLargest(inLogOrder: SharedCause[]): SharedCause[] {
  const bySize = inLogOrder.toSorted((a, b) => b.subjects.length - a.subjects.length)
  const job = bySize[0] && leadOf(bySize[0]).problem.job
  const first = inLogOrder.find(cause => leadOf(cause).problem.job === job)
  const isLogged = first && leadOf(first).problem.last.of?.session.origin === 'log'
  return isLogged ? [first, ...bySize.filter(cause => cause !== first)] : bySize
}

/** Orders causes by their effect on the run, and then by verdict. They come in the order of their first failures. */
export function worstFirst(causes: SharedCause[]): SharedCause[] {
  const parents = parentsIn(causes)
  return [...groupBy(causes, cause => rankOf(cause, parents))]
    .sort(([a], [b]) => a - b)
    .flatMap(([, equals]) => firstThenLargest(equals))
}
