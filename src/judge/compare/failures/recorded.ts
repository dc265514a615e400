import { memoize } from '../../../model/collections.ts'
import type { RecordedFailure } from '../../../model/config.ts'
import type { Failure, Location } from '../../../model/tests.ts'
import { wholeHashOf } from './hash.ts'

/** A failure in the form that a known issue keeps, and back. Like a digest, it keeps no credential. */

/** Only a file's name and its folder are compared. */
const placeText = ({ file, line }: Location): string =>
  `${file
    .split(/[\\/]+/)
    .slice(-2)
    .join('/')}:${line}`

function placeFrom(text: string): Location {
  const colon = text.lastIndexOf(':')
  return { file: text.slice(0, colon), line: Number(text.slice(colon + 1)) }
}

export function recordOf(failure: Failure): RecordedFailure {
  const { kind, message, context, location, trail = [], frame, repeats } = failure
  return {
    // What a test printed until its time ran out is not compared.
    message: kind === 'timeout' ? '' : message,
    context: context || undefined,
    kind: kind === 'failure' ? undefined : kind,
    at: location && placeText(location),
    trail: trail.length > 0 ? trail.map(place => `${place.isCaller ? 'from' : 'at'} ${placeText(place)}`) : undefined,
    frame,
    repeats: repeats || undefined,
    hash: (failure.whole ?? failure.credentials) ? wholeHashOf(failure) : failure.hash
  }
}

const failureFrom = ({ kind = 'failure', at, trail, ...rest }: RecordedFailure): Failure => ({
  ...rest,
  kind,
  excerpt: '',
  location: at === undefined ? undefined : placeFrom(at),
  trail: trail?.map(place => ({ ...placeFrom(place.replace(/^\w+ /, '')), isCaller: place.startsWith('from') }))
})

/** Two equal failures are what shows a triage that their values are steady. */
export const failuresFrom = memoize((records: RecordedFailure[]): Failure[] =>
  records.flatMap(record => (record.steady ? [record, record] : record)).map(failureFrom)
)
