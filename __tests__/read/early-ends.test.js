// Programs that end early, or fail outside their tests. scripts/record-consoles.sh makes the scenes from the real tools.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { KeptResults, Output } from '../../src/read/console/output.ts'
import { IN_STEPS } from '../../src/read/tools/consoles.ts'
import { triageText, verdicts } from '../support/triage.js'
import { outcomeOnBase } from './on-base.js'
import { failedNames, FIXTURES, jobLog, recording, scene, stepOf } from './scenes.js'

const of = (name, script) => scene(`endings/${name}`, script)
const printed = name => recording(`endings/${name}`).output
const outcomeOf = async log => (await triageText(log)).outcome

describe('a green job', () => {
  test.each(['gtest', 'doctest', 'boost', 'cargo', 'ctest', 'meson'])(
    'blocks if a test exits with 0 under %s',
    async tool => {
      expect(recording(`endings/${tool}-exit`).exitCode).toBe(0)
      expect(await outcomeOf(of(`${tool}-exit`))).toBe('blocking')
    }
  )

  test.each(['gtest', 'catch2', 'doctest', 'boost'])('blocks if %s exits with 0 after a failure', async tool => {
    expect(await outcomeOnBase(of(`${tool}-old`), of(`${tool}-old-exit`))).toBe('blocking')
  })

  test.each(['gtest-pass', 'meson-pass', 'ginkgo-pass', 'doctest-version', 'ctest-fixture-again'])(
    'passes in %s',
    async name => {
      expect(await outcomeOf(of(name))).toBe('passed')
    }
  )

  test('passes if it ran the unfinished program again to its end', async () => {
    expect(await outcomeOf(jobLog(printed('gtest-exit') + printed('gtest-pass'), 0))).toBe('passed')
  })

  test('blocks if what finished after the unfinished program is another program', async () => {
    const other = printed('gtest-pass').replaceAll('Cart', 'Label')
    expect(await outcomeOf(jobLog(printed('gtest-exit') + other, 0))).toBe('blocking')
  })

  test("names the failed case of an entry that left with ctest's skip code", async () => {
    expect(verdicts(await triageText(of('ctest-skipcode')))).toEqual(['unconfirmed Cart.Sums'])
  })
})

test.each([
  ['gtest-down', './gtest', 'excused'],
  ['gtest-suite', './gtest', 'blocking'],
  ['gtest-global', './gtest', 'blocking'],
  ['catch2-old', './catch2 -x 3', 'excused'],
  ['catch2-limit', './catch2 -x 2', 'blocking'],
  ['catch2-crash', './catch2', 'blocking'],
  ['boost-require', './boost', 'excused'],
  ['boost-dependency', './boost', 'blocking'],
  ['ctest-old', 'ctest -V', 'excused'],
  ['ctest-fixture', 'ctest', 'blocking'],
  ['cargo-lib', 'cargo test --lib', 'excused'],
  ['cargo-lib', 'cargo test --lib --bins', 'blocking'],
  ['cargo-lib', 'cargo test', 'blocking'],
  ['cargo-old-late', 'cargo test --no-fail-fast', 'excused'],
  ['cargo-old-own', 'cargo test --no-fail-fast', 'blocking'],
  ['ginkgo-keep-going', 'ginkgo -r -keepGoing', 'excused'],
  ['ginkgo-label-last', 'ginkgo -r', 'blocking']
])('%s under `%s`, as on the base, is %s by what it left unrun', async (name, script, outcome) => {
  expect(await outcomeOnBase(of(name, script), of(name, script))).toBe(outcome)
})

test.each([
  ['cargo-old-late', ['sums', 'till tests/till.rs']],
  ['cargo-old-own', ['own tests/own.rs', 'sums']],
  ['boost-down', ['shop', 'sums']],
  ['ctest-resources', ['sale']],
  ['lit-word', ['SHOP :: b.test']]
])('%s fails %j', async (name, names) => {
  expect(failedNames(await stepOf(of(name)))).toEqual(names)
})

const GINKGO_FAILURE = `[17] label - 3/3 specs •
------------------------------
• [FAILED] [0.001 seconds]
label [It] trims
/app/label/label_test.go:12

  [FAILED] too long
------------------------------

Summarizing 1 Failure:
  [FAIL] label [It] trims
`
const GINKGO_PASS = '[17] cart - 2/2 specs •• SUCCESS! 1.2ms PASS\n'
const ginkgoEnd = (counts, suites) => `FAIL! ${counts}\n\nGinkgo ran ${suites} suites in 2.1s\n\nTest Suite Failed`
const ALL_RAN = '-- 2 Passed | 1 Failed | 0 Pending | 0 Skipped'
const MIGRAPHX = '[   RUN    ] adds\n[ COMPLETE ] adds (1ms)\n'
const CATCH2_SEED = 'Randomness seeded to: 17\n'
const CATCH2_PASS = `${CATCH2_SEED}All tests passed (2 assertions in 2 test cases)\n`

// These are written anew, after the tools' source.
test.each([
  [
    'Ginkgo 2 fails in its last suite',
    GINKGO_PASS + GINKGO_FAILURE + ginkgoEnd(ALL_RAN, 2),
    [{ passed: true, unnamedPasses: 2 }, { passed: false }],
    false
  ],
  ['Ginkgo 2 leaves out a suite', GINKGO_FAILURE + ginkgoEnd(ALL_RAN, 2), [{ finished: true }], true],
  [
    'Ginkgo 2 skips the rest of an ordered container',
    GINKGO_FAILURE + ginkgoEnd('-- 1 Passed | 1 Failed | 0 Pending | 1 Skipped', 1),
    [{ finished: true }],
    true
  ],
  [
    'Ginkgo 2 runs out of time',
    GINKGO_FAILURE + ginkgoEnd(`- Suite Timeout Elapsed ${ALL_RAN}`, 1),
    [{ finished: true }],
    true
  ],
  ['Catch2 3 exits before its first failure', CATCH2_SEED, [{ finished: false }], false],
  [
    'Catch2 3 exits, and another program passes',
    CATCH2_SEED + CATCH2_PASS,
    [{ finished: false }, { passed: true }],
    false
  ],
  ['MIGraphX prints no count', MIGRAPHX, [{ finished: false }], false],
  ['MIGraphX counts more tests than it printed', `${MIGRAPHX}[==========] 2 tests ran`, [{ unrun: 1 }], false],
  [
    'MIGraphX exits in a test, and another program passes',
    `[   RUN    ] leaves\n${MIGRAPHX}[==========] 1 tests ran`,
    [{ passed: false }],
    true
  ],
  [
    'lit counts a result of its own',
    '-- Testing: 1 tests, 1 workers --\nTesting Time: 0.1s\n  Executable Missing: 1',
    [{ unnamedFailures: 1 }],
    false
  ],
  [
    'Meson counts a failure with a new word',
    '1/2 sums OK 0.1s\n2/2 rounds BROKE 0.1s\nOk: 1\nBroke: 1',
    [{ passed: false, unnamedFailures: 1 }],
    false
  ],
  [
    'doctest fails outside its cases',
    '[doctest] test cases: 1 | 1 passed | 0 failed | 0 skipped\n[doctest] Status: FAILURE!',
    [{ passed: false }],
    false
  ],
  [
    'Boost.Test counts a check that it did not print',
    'Running 2 test cases...\na.cpp(1): error: in "sums": no\n*** 2 failures are detected in the test module "shop"',
    [{ unnamedFailures: 1 }],
    false
  ],
  [
    'nextest is stopped before its summary',
    '    Starting 3 tests across 1 binary\n        PASS [   0.01s] shop sums',
    [{ unrun: 2 }],
    false
  ]
])('%s', async (_, output, expected, stoppedEarly) => {
  const { sessions } = await stepOf(jobLog(output, 1))
  expect(sessions).toMatchObject(expected)
  expect(sessions.some(session => session.stoppedEarly)).toBe(stoppedEarly)
})

test('cargo counts a failed program whose output has no reader', async () => {
  expect((await stepOf(of('cargo-old-panic'))).sessions.at(-1).unnamedFailures).toBe(1)
})

test('a target that Bazel passes has not finished if its cases have not', async () => {
  const log = name =>
    jobLog(
      `${'='.repeat(20)} Test output for //cart:sums:\n${printed(name)}${'='.repeat(80)}\n//cart:sums   PASSED in 0.1s\n\nExecuted 1 out of 1 test: 1 test passes.`,
      0
    )
  expect([await outcomeOf(log('gtest-pass')), await outcomeOf(log('gtest-exit'))]).toEqual(['passed', 'blocking'])
})

const scenes = ['bazel', 'boost-test', 'cargo', 'doctest', 'endings', 'go', 'meson', 'nextest']
  .flatMap(tool => readdirSync(join(FIXTURES, tool)).map(file => `${tool}/${file}`))
  .filter(path => path.endsWith('.log') && !/hang|catch2-(?:exit|crash)/.test(path))
  .map(path => path.slice(0, -'.log'.length))

test.each(scenes)("the last line of %s is claimed as its tool's", path => {
  const output = new Output({ origin: 'log', source: 'step' }, new KeptResults(), IN_STEPS)
  const lines = stripVTControlCharacters(recording(path).output).trimEnd().split('\n')
  const claimed = lines.map(line => output.read(line.trimEnd(), ''))
  expect(lines.slice(claimed.lastIndexOf(true) + 1)).toEqual([])
})
