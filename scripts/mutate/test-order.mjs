// Most tests pass through most rules, so the order in which they meet a mutant decides how long a run takes.

/** What a test costs besides its own time, in milliseconds. */
const OVERHEAD = 3

/**
 * Gives the tests that can kill the mutant, the likeliest killer for its cost first. Tests of one file that take the same
 * path through the mutated file tend to agree, so each path gets its turn before any gets a second. Tests that have
 * killed in this file move up, and so do their neighbours.
 */
export function orderTests(tests, { id, isStatic, idsInFile, killers }) {
  const turns = new Map()
  const weigh = test => {
    const path = idsInFile.map(other => Math.min(test.hits[other] ?? 0, 2)).join('')
    const key = `${test.file} ${path}`
    turns.set(key, (turns.get(key) ?? 0) + 1)
    const kills = killers.filter(killer => killer.file === test.file)
    const promise = (/[12]/.test(path) ? 1 : 0.02) * Math.sqrt(1 + kills.length) * (kills.includes(test) ? 4 : 1)
    return (turns.get(key) * Math.sqrt(test.ms + OVERHEAD)) / promise
  }
  return tests
    .filter(test => isStatic || test.hits[id])
    .sort((first, second) => first.ms - second.ms)
    .map(test => ({ test, weight: weigh(test) }))
    .sort((first, second) => first.weight - second.weight)
    .map(({ test }) => test)
}
