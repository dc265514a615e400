import { groupBy, memoize } from '../../../model/collections.ts'
import type { Evidence } from '../../../model/execution.ts'
import { quote } from '../../../text/phrases.ts'
import type { Failure, Location } from '../../../model/tests.ts'
import { lanesOf, type Occurrence } from '../base.ts'
import { fingerprintOf, partsOf } from './fingerprint.ts'
import type { FailedAttempt, Observer } from '../../facts/observe.ts'
import type { Sample } from './noise.ts'
import { differenceInPlace, type LineNow } from './place.ts'
import { differenceInText, type TextEvidence } from './text.ts'

/** With more failures than this under one name, they are indexed and not searched one by one. */
const FEW = 8

/** What a comparison draws on beside the two failures. */
export interface Background {
  observer: Observer
  evidence: Pick<Evidence, 'base' | 'baselineRuns' | 'movedLines'>
}

/** The key of a line of the base in `Evidence.movedLines`. */
export const movedLineKey = (executionId: number, { file, line }: Location): string => `${executionId}\n${file}:${line}`

const differs = (what: string, here = 'unknown', before = 'unknown'): string =>
  `Its ${what} is ${quote(here)} here, and ${quote(before)} on the base.`

function isInOtherFile(failure: Failure, earlier: Failure): boolean {
  const [[file, folder], [earlierFile, earlierFolder]] = [partsOf(failure).reverse(), partsOf(earlier).reverse()]
  if (file !== earlierFile) return true
  // The name of a checkout or a build folder may hold a number.
  return Boolean(folder && earlierFolder && folder !== earlierFolder && !/\d/.test(folder + earlierFolder))
}

const isSameCheck = (a: Failure, b: Failure): boolean =>
  a.kind === b.kind && a.location?.file === b.location?.file && a.location?.line === b.location?.line

function differenceOf(failure: Failure, earlier: Failure, text: TextEvidence, lineNow: LineNow): string | undefined {
  if (fingerprintOf(failure).blank) return 'It printed nothing that could be compared with the base.'
  const inText = differenceInText(failure, earlier, text)
  if (inText) return inText
  if (failure.kind !== earlier.kind) return differs('kind', failure.kind, earlier.kind)
  if (failure.frame !== earlier.frame) return differs('top frame', failure.frame, earlier.frame)
  if (failure.kind === 'timeout') return undefined
  if (isInOtherFile(failure, earlier)) return differs('file', failure.location?.file, earlier.location?.file)
  return differenceInPlace(failure, earlier, lineNow)
}

/** Whether a failure is the same as an earlier one, where neither further base runs nor the source have a say. */
export const isSameFailure = (failure: Failure, earlier: Failure): boolean =>
  differenceOf(failure, earlier, { samples: () => [], sameOrigin: true }, () => undefined) === undefined

/** Whether a failure is the same as one of a test's earlier failures, which also show what varies in it. */
export function isSameAsAny(failure: Failure, earlier: Failure[]): boolean {
  const samples = earlier.map((sample, runId): Sample => ({ failure: sample, runId, startedAt: 0 }))
  return earlier.some(known => {
    const twins = (): Sample[] => samples.filter(sample => isSameCheck(sample.failure, known))
    return differenceOf(failure, known, { samples: twins, sameOrigin: true }, () => undefined) === undefined
  })
}

const byOrigin = memoize((attempts: FailedAttempt[]) => groupBy(attempts, ({ session }) => session.origin))
const positionsIn = memoize((attempts: FailedAttempt[]) => new Map(attempts.map((attempt, at) => [attempt, at])))

/** The base's failures of the same test, one for each execution. Namesakes and the rows of a table are kept apart. */
function samplesOf({ execution, of }: Occurrence, { observer, evidence }: Background): Sample[] {
  if (!of) return []
  const siblingsIn = (other: Occurrence['execution']): FailedAttempt[] =>
    byOrigin(observer.failuresInAllSources(other, of.key)).get(of.session.origin) ?? []
  const siblings = siblingsIn(execution)
  const position = positionsIn(siblings).get(of) ?? -1
  return evidence.base.slice(0, evidence.baselineRuns).flatMap(base =>
    (lanesOf(base).get(execution.lane) ?? []).flatMap(other => {
      const found = siblingsIn(other)
      const attempt = found.length === siblings.length ? found[position] : undefined
      const isTwin = attempt?.failure.kind === of.failure.kind && attempt.session.entry === of.session.entry
      return isTwin ? [{ failure: attempt.failure, runId: base.run.id, startedAt: other.startedAt }] : []
    })
  )
}

/** One failure of the base may be compared with hundreds of a family. */
const keptSamplesOf = memoize((background: Background) =>
  memoize((onBase: Occurrence) => samplesOf(onBase, background))
)

/** The failure as the execution's other source has it, if each source has just one. */
function inOtherSource({ execution, of }: Occurrence, observer: Observer): Occurrence | undefined {
  if (!of) return undefined
  const all = observer.failuresInAllSources(execution, of.key)
  const other = all.length === 2 ? all.find(({ session }) => session.origin !== of.session.origin) : undefined
  return other && { execution, failure: other.failure, of: other }
}

/**
 * Why a failure is not the same as one of the base, as a sentence. Undefined if it is the same. A log and a report may
 * word one failure differently, so like is compared with like.
 */
export function differenceFromBase(now: Occurrence, before: Occurrence, background: Background): string | undefined {
  const { observer, evidence } = background
  const compare = (here: Occurrence, onBase: Occurrence): string | undefined =>
    differenceOf(
      here.failure,
      onBase.failure,
      {
        samples: () => keptSamplesOf(background)(onBase),
        sameOrigin: here.of?.session.origin === onBase.of?.session.origin
      },
      place => evidence.movedLines?.get(movedLineKey(onBase.execution.id, place))
    )
  const difference = compare(now, before)
  const [otherNow, otherBefore] = [inOtherSource(now, observer), inOtherSource(before, observer)]
  if (now.of?.session.origin === before.of?.session.origin) {
    // The other source may say more, as a report does beside a log's summary.
    const saysMore = otherNow && otherBefore && otherNow.failure.message.length > now.failure.message.length
    return difference ?? (saysMore ? compare(otherNow, otherBefore) : undefined)
  }
  if (otherNow) return compare(otherNow, before)
  return otherBefore ? compare(now, otherBefore) : difference
}

export const isSameOccurrence = (now: Occurrence, before: Occurrence, background: Background): boolean =>
  differenceFromBase(now, before, background) === undefined

const wordingOf = (failure: Failure): string =>
  [fingerprintOf(failure).text, failure.message, failure.context, failure.repeats].join('\n')

function* startingAt<T>(position: number, items: T[] = []): Iterable<T> {
  for (let step = 0; step < items.length; step++) yield items[(position + step) % items.length] as T
}

const indexOf = memoize((earlier: Occurrence[]) => ({
  byWording: groupBy(earlier, ({ failure }) => wordingOf(failure)),
  byScope: groupBy(earlier, ({ of }) => of?.session.scope),
  byText: groupBy(earlier, ({ failure }) => fingerprintOf(failure).text)
}))

/**
 * Gives the earlier failures that may be the same as the failure at a position, the likeliest first: those in the same
 * words, and then those from the same position on. A scanner or a repeated test may report thousands under one name.
 */
export function candidatesAmong(earlier: Occurrence[]): (now: Occurrence, position: number) => Iterable<Occurrence> {
  if (earlier.length <= FEW) return () => earlier
  const { byWording, byScope, byText } = indexOf(earlier)
  return function* ({ of, failure }, position) {
    yield* startingAt(position, byWording.get(wordingOf(failure)))
    yield* startingAt(position, byScope.get(of?.session.scope))
    yield* startingAt(position, byText.get(fingerprintOf(failure).text))
  }
}
