// What each reader says of its run, for the accounting. The outputs are written after what the tools print.
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { KeptResults, Output } from '../../src/read/console/output.ts'
import { IN_STEPS } from '../../src/read/tools/consoles.ts'
import { recorded, triageText, verdicts } from '../support/triage.js'

const stepOf = async log => (await readLog([Buffer.from(log)], DEFAULT_CONFIG)).sections[0]
const sessionOf = async log => (await stepOf(log)).sessions[0]

function outputAfter(log) {
  const output = new Output({ origin: 'log', source: '' }, new KeptResults(), IN_STEPS)
  const unclaimed = log.split('\n').filter(line => !output.read(line, ''))
  return { output, unclaimed }
}

const gtest = (tests, body, summary = '') =>
  `[==========] Running ${tests} tests from 1 test suite.\n[----------] Global test environment set-up.\n${body}\n[==========] ${tests} tests from 1 test suite ran.\n${summary}`
const FAILS = '[----------] 2 tests from K\n[ RUN      ] K.A\nk.cc:4: Failure\ncold\n[  FAILED  ] K.A (0 ms)'
const skips = reason => `[ RUN      ] K.B\nk.cc:9: Skipped\n${reason}\n[  SKIPPED ] K.B (0 ms)`
const pytest = (collected, body, counts) =>
  `=== test session starts ===\n${collected}\n${body}\n=== ${counts} in 0.1s ===`
const A_FAILS = 'k.py::test_a FAILED [ 50%]'
const STOPS = '!!!!! stopping after 1 failures !!!!!'
const lit = (body, counts) => `-- Testing: 3 tests --\n${body}\nTesting Time: 1s\n${counts}`
const ctestRun = (result, output = '') => `    Start 1: all\n1/1 Test #1: all ....${result}    0.01 sec\n${output}`

// prettier-ignore
test.each([
  ['GoogleTest with fail-fast', gtest(2, `${FAILS}\n${skips('')}`), { stoppedEarly: true }],
  ['brief GoogleTest with fail-fast', '[  FAILED  ] K.A (0 ms)\nk.cc:9: Skipped\n\n[==========] 3 tests from 1 test suite ran.\n[  PASSED  ] 1 test.', { stoppedEarly: true, unnamedPasses: 1 }],
  ['GoogleTest with a filter', `Note: Google Test filter = K.*\n${gtest(1, FAILS)}`, { filter: 'K.*' }],
  ['GoogleTest with a lost name', gtest(2, FAILS, '[  FAILED  ] 2 tests, listed below:\n[  FAILED  ] K.A'), { unnamedFailures: 1 }],
  ['GoogleTest with a skipped environment', gtest(2, 'k.cc:2: Skipped\nno GPU', '[  PASSED  ] 2 tests.'), { skipped: 2, unnamedPasses: 0 }],
  ['GoogleTest that is cut off', gtest(3, FAILS).split('\n').slice(0, -2).join('\n'), { finished: false, unrun: 2 }],
  ['pytest -x', pytest('collected 3 items', `${A_FAILS}\n${STOPS}`, '1 failed'), { stoppedEarly: true, unrun: 2 }],
  ['pytest -q -x', `F [ 33%]\n${STOPS}\n1 failed in 0.1s`, { stoppedEarly: true, unnamedFailures: 1 }],
  ['pytest with an error in collection', String(recorded('pytest-collection.log')), { stoppedEarly: true, passed: false }],
  ['pytest with an internal error', pytest('collected 3 items', 'INTERNALERROR> ValueError: x', '1 passed'), { passed: false, unrun: 2 }],
  ['pytest.exit', `${pytest('collected 3 items', '', '1 passed')}\n!!!!! _pytest.outcomes.Exit: no database !!!!!`, { passed: false, stoppedEarly: true }],
  ['pytest with no tests', pytest('collected 0 items', '', 'no tests ran'), { finished: true, passed: false }],
  ['pytest -k', pytest('collected 3 items / 1 deselected / 2 selected', '', '1 passed, 1 skipped, 1 deselected'), { filter: '1 deselected', unnamedSkips: 1 }],
  ['lit --max-failures', lit('FAIL: K :: a (1 of 3)\nwarning: reached maximum number of test failures, skipping remaining tests', '  Skipped: 2 (66.67%)'), { stoppedEarly: true, unrun: 2 }],
  ['lit with a lost name', lit('FAIL: K :: a (1 of 3)', '  Failed: 3'), { unnamedFailures: 2 }],
  ['ctest --stop-on-failure', ctestRun('***Failed', '0% tests passed, 1 tests failed out of 1').replace('1/1', '1/4'), { stoppedEarly: true, unrun: 3 }],
  ['ctest with no tests', 'Test project /w\nNo tests were found!!!', { finished: true, passed: false, invocation: { project: '/w' } }],
  ['Catch2 with a lost name', 'Filters: [hot]\ntest cases: 3 | 1 passed | 2 failed', { filter: '[hot]', unnamedFailures: 2 }]
])('the session of %s says so', async (_, log, expected) => {
  expect(await sessionOf(log)).toMatchObject(expected)
})

test.each([
  ['a skip with a reason after a failure', gtest(2, `${FAILS}\n${skips('no GPU')}`)],
  ['pytest -x that stops at its last test', pytest('collected 1 item', `${A_FAILS}\n${STOPS}`, '1 failed')]
])('%s leaves nothing out', async (_, log) => {
  const { stoppedEarly, unrun } = await sessionOf(log)
  expect([stoppedEarly, unrun]).toEqual([undefined, 0])
})

test.each(['gtest.log', 'ctest4-on-failure.log', 'pytest-default.log', 'lit-verbose.log', 'catch2.log'])(
  'the reader of %s claims its failures and not what follows them',
  name => {
    // eslint-disable-next-line no-control-regex
    const log = String(recorded(name)).replace(/\x1b\[[\d;]*m/g, '')
    const other = 'cart.py:9: error: Incompatible return value'
    const { unclaimed } = outputAfter(`${log.replace(/ +$/gm, '')}${other}`)
    expect(unclaimed.filter(line => /FAILED|: error: /.test(line))).toEqual([other])
  }
)

test("pytest leaves a plugin's failure to be found", () => {
  const coverage = 'FAIL Required test coverage of 90% not reached.'
  expect(outputAfter(pytest('', `=== tests coverage ===\n${coverage}`, '1 passed')).unclaimed).toContain(coverage)
})

test.each([
  ['pytest', `=== test session starts ===\n${A_FAILS}\nk.py::test_b `, ['k.py::test_b']],
  ['GoogleTest', `${FAILS}\n[ RUN      ] K.B`, ['K.B']],
  ['ctest', '    Start 1: all\n1: cold\n1/2 Test #1: all ....***Failed    0.01 sec', []],
  ['Catch2', `${'-'.repeat(79)}\nheats\n${'-'.repeat(79)}\nk.cpp:4: FAILED:\n  REQUIRE( hot )`, []]
])('%s shows a failure and the test in flight before its output ends', (_, log, running) => {
  const { output } = outputAfter(log)
  expect(output.testAttempts.filter(({ failure }) => failure)).toHaveLength(1)
  expect(output.inFlight().map(({ name }) => name)).toEqual(running)
})

test.each([
  ["lit's XFAIL", lit('FAIL: K :: a (1 of 3)', ''), lit('XFAIL: K :: a (1 of 3)', '')],
  [
    'an entry that runs no case',
    ctestRun('***Failed'),
    `    Start 1: all\n${gtest(0, '').replace(/^/gm, '1: ')}\n1/1 Test #1: all ....   Passed    0.01 sec\n100% tests passed`
  ],
  [
    "a subtest's pass",
    pytest('', A_FAILS, '1 failed'),
    pytest('', `${A_FAILS}\nk.py::test_a PASSED [100%]`, '1 failed, 1 passed')
  ]
])('%s clears no failure', async (_, first, second) => {
  expect((await triageText(first, second)).outcome).toBe('blocking')
})

test('an entry that passes under --repeat until-pass clears its cases, though their output is not shown', async () => {
  const log = `${ctestRun('***Failed', gtest(1, FAILS))}\n${ctestRun('   Passed')}100% tests passed\n`
  expect(verdicts(await triageText(log))).toEqual(['flaky K.A (passes now)'])
})

test("an entry's cases know how ctest started their program", async () => {
  const preamble =
    'Test command: /w/unit "-v"\nWorking Directory: /w\nEnvironment variables: \n A=1\nTest timeout computed to be: 9'
  const log = `Test project /w\n    Start 1: all\n${`${preamble}\n${gtest(1, FAILS)}`.replace(/^/gm, '1: ')}\n1/1 Test #1: all ....***Failed    0.01 sec`
  const { invocation } = (await stepOf(log)).sessions.find(({ entry }) => entry)
  expect(invocation).toEqual({ project: '/w', command: '/w/unit "-v"', folder: '/w', variables: ['A=1'] })
})

test("a lit failure's context holds the command that failed", async () => {
  const block = `${'*'.repeat(20)} TEST 'K :: a' FAILED ${'*'.repeat(20)}\n# executed command: heat\n# executed command: cool\n# | too cold`
  expect((await stepOf(`FAIL: K :: a (1 of 1)\n${block}`)).testAttempts[0].failure.context).toBe('cool')
})

test("rocBLAS's alarm is a hang of the case that it names", async () => {
  const lines =
    '[----------] 80 tests from _/dot\nSIGNAL raised in: blas1/f16_256\n\nAborting tests due to an alarm timeout.'
  const log = `    Start 1: all\n${`[==========] Running 80 tests from 1 test suite.\n${lines}`.replace(/^/gm, '1: ')}\n1/1 Test #1: all ...Subprocess aborted***Exception: 686.32 sec`
  expect(verdicts(await triageText(log))).toEqual(['hang _/dot.blas1/f16_256'])
})

test.each([
  [
    'lit',
    `FAIL: K :: a (1 of 1)\n${'*'.repeat(20)} TEST 'K :: a' FAILED ${'*'.repeat(20)}\nExit Code: 1\n${Array.from({ length: 900 }, (_, n) => `pass ${n.toString(2).replace(/./g, bit => 'ab'[bit])} failed to fold`).join('\n')}\n# | a.mlir:9:1: error: CHECK: expected string not found`,
    /^a.mlir:9:1: error: CHECK/
  ],
  [
    'MIGraphX',
    '[   RUN    ] gemm\nFAILED: gpu\nRMS Error: 0.11\nMax diff: 2\n[  FAILED  ] gemm (4ms): Test failure',
    /^RMS Error: 0.11/
  ]
])("%s's message opens with the line that says why", async (_, log, opening) => {
  expect((await triageText(log)).findings[0].message).toMatch(opening)
})

test.each(['tests/a', 'tests/a:1'])(
  'pytest tests of one name get the tracebacks of their own files in %s',
  async folder => {
    const files = ['cold', 'hot'].map(word => [word, `${folder}/test_${word}.py`])
    const log = [
      '=== test session starts ===',
      ...files.map(([, file]) => `[gw0] [ 50%] FAILED ${file}::test_heats`),
      '=== FAILURES ===',
      ...files
        .toReversed()
        .map(([word, file]) => `____ test_heats ____\nE   KeyError: '${word}'\n\n${file}:4: KeyError`),
      '=== 2 failed in 1.00s ==='
    ]
    const { testAttempts } = await stepOf(log.join('\n'))
    expect(testAttempts.map(({ failure }) => failure.message)).toEqual(["KeyError: 'cold'", "KeyError: 'hot'"])
  }
)
