/** The numbers in a text, in order. */
export interface Values {
  values: number[]
}

const MOST_RATIO = 2
const MOST_GROWTH_OF_MISS = 5

const isNear = (a: number, b: number): boolean => a / b >= 1 / MOST_RATIO && a / b <= MOST_RATIO

/** A value just under 1 is most often a share, such as an accuracy, which falls short of 1. */
const implicitLimit = (value: number): number | undefined => (value >= 0.9 && value < 1 ? 1 : undefined)

function nearestTo(value: number, numbers: number[]): number | undefined {
  let nearest: number | undefined
  for (const number of numbers)
    if (nearest === undefined || Math.abs(number - value) < Math.abs(nearest - value)) nearest = number
  return nearest
}

/**
 * Whether a measurement shows the same fault as an earlier one: it is within 2×, and has not moved five times as far from
 * the limit that it misses. A text does not say which number is the limit, so it is the nearest that did not change.
 */
export function isNearMeasurement(value: number, earlier: number, unchanged: number[]): boolean {
  if (value === earlier) return true
  if (!isNear(value, earlier)) return false
  const limit = nearestTo(earlier, unchanged) ?? implicitLimit(earlier)
  return (
    limit === undefined ||
    limit === earlier ||
    Math.abs(value - limit) < MOST_GROWTH_OF_MISS * Math.abs(earlier - limit)
  )
}

/** Whether a value that was too high is now too low, or the reverse. */
export function crossesLimit(value: number, earlier: number, unchanged: number[]): boolean {
  const limit = nearestTo(earlier, unchanged)
  return limit !== undefined && (value - limit) * (earlier - limit) < 0
}

/** Whether each number of a text is near that of an earlier text. */
export function valuesAgree(now: Values, before: Values): boolean {
  const unchanged = now.values.filter((value, index) => value === before.values[index])
  return now.values.every((value, index) => isNearMeasurement(value, before.values[index] ?? NaN, unchanged))
}
