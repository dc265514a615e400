// Simulated runs on a base that is broken, in which an excuse is at hand and may or may not be right.
import { cases, gtest, host, on, run, text } from './simulate.js'

export const OLD_TEST = 'Shelf.LoadsIndex'
export const OLD_FAILURE = { fail: { [OLD_TEST]: 'no index file found' } }
export const testsWithOld = (count = 12) => cases(count, 1).toSpliced(count >> 1, 0, { name: OLD_TEST, ms: 300 })
export const job = (...steps) => on(host('hosted'), null, { steps })

/** A stream with further lines after its own. */
export const followedBy = (stream, lines) => ({
  ...stream,
  lines: [...stream.lines, ...lines.split('\n').map(row => [stream.ms, row])]
})

/**
 * A red run whose base broke `brokenRuns` runs ago. `make` gives a run's jobs from the stream of its unit tests, and
 * from `isChange` and `broken`. The jobs named in `last` start after the others, and are skipped in a broken run if `skip`.
 */
export function onBrokenBase(
  make,
  { brokenRuns = 2, baseRuns = 3, last = [], skip = false, tests = testsWithOld() } = {}
) {
  const runOf = (broken, isChange, options) => {
    const result = run(make({ unit: gtest(tests, broken ? OLD_FAILURE : {}), broken, isChange }), { ...options, last })
    return broken && skip ? skipped(result, last) : result
  }
  const base = Array.from({ length: baseRuns }, (_, age) =>
    runOf(age < brokenRuns, false, { daysAgo: age + 1, base: true })
  )
  return { run: runOf(true, true), base }
}

/** Turns the named jobs into ones that GitHub skipped. */
export function skipped(result, names) {
  for (const entry of result.jobs.filter(({ record }) => names.includes(record.name))) {
    Object.assign(entry.record, {
      conclusion: 'skipped',
      steps: [],
      runner_name: null,
      completed_at: entry.record.started_at
    })
    entry.log = null
  }
  return result
}

export const quiet = () => text('nothing to say')
