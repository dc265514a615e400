// Simulated histories of a branch, and repeated local runs.
import { runCli } from './cli.js'
import { REPO, withGithub } from './github.js'
import { run } from './simulate.js'

/** Runs of the default branch from `jobsOf(index)`, where 0 is the oldest. */
export function branch(count, jobsOf) {
  const base = Array.from({ length: count }, (_, index) => run(jobsOf(index), { daysAgo: count - index, base: true }))
  // The stand-in needs a pull request's run too, which no history may count.
  return { run: run(jobsOf(0)), base: base.reverse() }
}

export const historyOf = (world, args = [], options = {}) =>
  withGithub(world, async github => {
    const result = await runCli(['history', REPO, '--json', ...args], { github, ...options })
    if (result.code !== 0) throw new Error(result.stderr)
    return result.json
  })

const MARKS = { p: '       OK ', f: '  FAILED  ', s: '  SKIPPED ' }

/** What one start of a GoogleTest program prints, from pairs of a name and `p`, `f` or `s`. */
export function gtestLog(results, { brief = false } = {}) {
  const lines = results.flatMap(([name, mark]) =>
    brief && mark === 'p'
      ? []
      : [
          `[ RUN      ] ${name}`,
          ...(mark === 'f' ? ['race.cpp:12: Failure', 'Value of: done'] : []),
          `[${MARKS[mark]}] ${name} (3 ms)`
        ]
  )
  return [
    `[==========] Running ${results.length} tests from 1 test suite.`,
    ...lines,
    `[==========] ${results.length} tests from 1 test suite ran. (9 ms total)`,
    `[  PASSED  ] ${results.filter(([, mark]) => mark === 'p').length} tests.`,
    ''
  ].join('\n')
}

/** A log of `--gtest_repeat`. `markOf(iteration, index)` gives the result of each name. */
export const repeatedLog = (times, names, markOf = () => 'p', options) =>
  Array.from(
    { length: times },
    (_, n) =>
      `\nRepeating all tests (iteration ${n + 1}) . . .\n\n${gtestLog(
        names.map((name, index) => [name, markOf(n, index)]),
        options
      )}`
  ).join('')

/** What lit prints when `Kiln :: heat.ll` ends with the status, and another test passes. */
export const litLog = status =>
  [
    '-- Testing: 2 tests, 2 workers --',
    `${status}: Kiln :: heat.ll (1 of 2)`,
    'PASS: Kiln :: cool.ll (2 of 2)',
    '',
    'Testing Time: 0.10s',
    ...(status === 'PASS'
      ? ['  Passed: 2']
      : ['  Passed: 1', `  ${status === 'FAIL' ? 'Failed' : 'Expectedly Failed'}: 1`]),
    ''
  ].join('\n')

export const rowsIn = stdout => stdout.split('\n').filter(Boolean).map(JSON.parse)
