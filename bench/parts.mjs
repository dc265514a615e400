// Small parts that the benchmarks' simulated inputs are made of.
export const STAMP = '2026-11-20T10:00:00.1234567Z '

export const range = count => Array.from({ length: count }, (_, index) => index)

/** A number spelled in letters, since failures that differ only in digits count as one cause. */
export const word = n => n.toString(26).replace(/\d/g, digit => 'qrstuvwxyz'[digit])

/** The options of a simulated suite in which these tests fail, each with its own message. */
export const failWith = (names, messageOf) => ({
  fail: Object.fromEntries(names.map((name, n) => [name, messageOf(n)]))
})
