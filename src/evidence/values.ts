/** The numbers in a failure's text, in order. */
export interface Values {
  values: number[]
  /** For each value, whether it is a count. The others are measured. */
  isCount?: boolean[]
}

const MOST_RATIO = 2
const MOST_GROWTH_OF_MISS = 5

const isNear = (a: number, b: number): boolean => a / b >= 1 / MOST_RATIO && a / b <= MOST_RATIO

/** A value just under 1 is most often a share, such as an accuracy, which falls short of 1. */
const implicitLimit = (value: number): number | undefined => (value >= 0.9 && value < 1 ? 1 : undefined)

/** The text does not say which number is a value's limit, so it is taken to be the unchanged number nearest to it. */
function nearestUnchanged(now: number[], before: number[], value: number): number | undefined {
  let nearest: number | undefined
  now.forEach((number, index) => {
    if (number === before[index] && (nearest === undefined || Math.abs(number - value) < Math.abs(nearest - value)))
      nearest = number
  })
  return nearest
}

/**
 * Whether the numbers of a failure show the same fault as before. Counts must be equal. A measured value must be
 * within 2×, and must not have moved five times as far from the limit that it misses.
 */
export function valuesAgree(now: Values, before: Values): boolean {
  return now.values.every((value, index) => {
    const earlier = before.values[index] ?? NaN
    if (value === earlier) return true
    if ((now.isCount?.[index] && before.isCount?.[index]) || !isNear(value, earlier)) return false
    const limit = nearestUnchanged(now.values, before.values, earlier) ?? implicitLimit(earlier)
    return (
      limit === undefined ||
      limit === earlier ||
      Math.abs(value - limit) < MOST_GROWTH_OF_MISS * Math.abs(earlier - limit)
    )
  })
}
