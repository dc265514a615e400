import { unique } from '../../../model/collections.ts'
import type { Failure } from '../../../model/tests.ts'
import { crossesLimit, isNearMeasurement } from './values.ts'
import { isNumber } from './words.ts'

/** Says whether a value may differ from the base's, going by what the base's own failures print in its place. */

/** One of the base's failures of a test. */
export interface Sample {
  failure: Failure
  /** The base run that it is from. */
  runId: number
  startedAt: number
}

/** What one sample prints in a position: one word, or one for each round of a loop. */
export interface Printed {
  words: string[]
  sample: Sample
}

/** A position in which the failure and the base's differ. */
export interface Difference {
  now: string[]
  before: string[]
  /** In the order of the base's runs. */
  onBase: Printed[]
  /**
   * A `code` is a status or a signal, and a `measurement` a fraction, a duration or a number beside a limit. An `exact`
   * fraction or duration is a measurement only if it varies on the base.
   */
  kind: 'code' | 'measurement' | 'exact' | 'other'
  /** The numbers of the failure that did not change, among which is a measurement's limit. */
  unchanged: number[]
}

/** A number that varies may not grow past this many times the greatest on the base: 3 or 5 wrong values are not 5,000. */
const MOST_GROWTH = 10
/** The versions of a UUID that are made from chance or from the time. */
const FRESH_UUID = /^[\da-f]{8}-[\da-f]{4}-[1467][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i

/** One log that is given twice is one execution. */
export const countExecutions = (samples: Sample[]): number =>
  unique(samples.map(sample => sample.startedAt || sample)).length

/** Whether the base's value changes by itself. One change in a row of equal values is the work of a commit. */
export function varies(onBase: Printed[]): boolean {
  const changes = onBase.flatMap(({ words, sample }, at) => {
    const previous = onBase[at - 1]
    return previous && String(previous.words) !== String(words) ? [previous.sample.runId === sample.runId] : []
  })
  return changes.includes(true) || (changes.length > 0 && changes.length >= Math.min(2, onBase.length - 1))
}

/** The values of a loop are compared by the first two, the least and the greatest. */
function summaryOf(words: string[]): number[] {
  const values = words.map(Number)
  const [first = NaN, second = first] = values
  return [first, second, values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))]
}

function isNear(now: string[], before: string[], unchanged: number[]): boolean {
  const earlier = summaryOf(before)
  return summaryOf(now).every((value, at) => isNearMeasurement(value, earlier[at] ?? NaN, unchanged))
}

/** Whether a word is of the kind that varies on the base, such as a key of eight letters. `None` is no key. */
function isLike(word: string, seen: string[]): boolean {
  if (word.startsWith('hashed_')) return false
  if (seen.every(isNumber)) {
    const greatest = seen.reduce((most, number) => Math.max(most, Math.abs(Number(number))), 1)
    return isNumber(word) && Math.abs(Number(word)) <= greatest * MOST_GROWTH
  }
  if (seen.every(other => other.length === word.length)) return true
  if (seen.every(other => /\d/.test(other))) return /\d/.test(word)
  return seen.length > 2 && !/^(?:none|null|nil|undefined|nan|true|false)$|error|exception/i.test(word)
}

export function isNoise({ now, before, onBase, kind, unchanged }: Difference): boolean {
  if (kind === 'code') return false
  if (varies(onBase)) {
    const seen = unique(onBase.flatMap(({ words }) => words))
    if (kind !== 'other') return onBase.some(({ words }) => isNear(now, words, unchanged))
    return now.every(word => isLike(word, seen))
  }
  const equal = onBase.filter(({ words }) => String(words) === String(before))
  if (kind === 'measurement')
    return (
      equal.length < 2 && isNear(now, before, unchanged) && !crossesLimit(Number(now[0]), Number(before[0]), unchanged)
    )
  // Such a UUID is a fixed one only if two executions print it.
  return (
    countExecutions(equal.map(({ sample }) => sample)) < 2 && now.concat(before).every(word => FRESH_UUID.test(word))
  )
}
