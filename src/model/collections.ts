/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

/** A copy with no spare capacity. An array that grew by pushing has room for 16 more, which adds up over many. */
export const compact = <T>(items: T[]): T[] => items.slice()

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)]

/** Orders text the same way in every locale. */
export const byText = (a: string, b: string): number => Number(a > b) - Number(a < b)

/** NaN for no values. */
export function median(values: readonly number[]): number {
  const sorted = new Float64Array(values).sort()
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2
}

/** Computes once per object. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>()
  return key => {
    let value = known.get(key)
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)))
    return value as V
  }
}

/** The value of a key, which is made on first use. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key)
  if (value === undefined) map.set(key, (value = make()))
  return value
}

export const sumOf = <T>(items: readonly T[], valueOf: (item: T) => number): number =>
  items.reduce((total, item) => total + valueOf(item), 0)
