// Packing the passes of a lone log must change nothing but the speed. The logs are simulated, or recorded fixtures.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { triageFiles } from '../../src/pipeline.ts'
import { folder } from '../support/cli.js'

const SETTINGS = {
  seed: Number(process.env.PROPERTY_SEED ?? 20261120),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300) / 3
}

const triage = (path, namesPasses) =>
  triageFiles(
    { job: 'the job', attempts: [[{ path, name: '', named: true }]], base: [], namesPasses },
    { path: '', read: async () => undefined }
  )

const countOf = (tests, fails) => tests.filter(test => Boolean(test.fails) === fails).length

const gtest = tests => [
  `[==========] Running ${tests.length} tests from 1 test suite.`,
  ...tests.flatMap(({ n, fails }) => [
    `[ RUN      ] Kiln.Heats/${n}`,
    ...(fails ? ['kiln.cpp:9: Failure', fails] : []),
    `[${fails ? '  FAILED  ' : '       OK '}] Kiln.Heats/${n} (${n * n * 100} ms)`
  ]),
  `[==========] ${tests.length} tests from 1 test suite ran.`,
  `[  PASSED  ] ${countOf(tests, false)} tests.`
]

/** For each tool, the lines of one run of these tests. `part` names the program, package or file. */
const TOOLS = {
  GoogleTest: gtest,
  ctest: (tests, part) => [
    'Test project /w',
    `    Start 1: ${part}`,
    `1: Test command: /w/${part}`,
    ...gtest(tests).map(line => `1: ${line}`),
    `1/1 Test #1: ${part} ....${countOf(tests, true) > 0 ? '***Failed' : '   Passed'}  9.00 sec`,
    `${countOf(tests, true) > 0 ? '0% tests passed, 1' : '100% tests passed, 0'} tests failed out of 1`
  ],
  pytest: (tests, part) => [
    '=== test session starts ===',
    ...tests.map(({ n, fails }) => `${part}.py::test_heats_${n} ${fails ? 'FAILED' : 'PASSED'}   [ 12%]`),
    `=== ${countOf(tests, true)} failed, ${countOf(tests, false)} passed in 9.00s ===`
  ],
  lit: (tests, part) => [
    ...tests.map(
      ({ n, fails }, at) => `${fails ? 'FAIL' : 'PASS'}: K :: ${part}/${n}.ll (${at + 1} of ${tests.length})`
    ),
    'Testing Time: 9.00s',
    `  Passed: ${countOf(tests, false)}`
  ],
  go: (tests, part) => [
    ...tests.flatMap(({ n, fails }) => [
      `=== RUN   TestHeats${n}`,
      ...(fails ? [`    kiln_test.go:9: ${fails}`] : []),
      `--- ${fails ? 'FAIL' : 'PASS'}: TestHeats${n} (${n}.00s)`
    ]),
    ...(countOf(tests, true) > 0 ? ['FAIL', `FAIL\tshop/${part}\t9.0s`] : ['PASS', `ok  \tshop/${part}\t9.0s`])
  ],
  Jest: (tests, part) => [
    `${countOf(tests, true) > 0 ? 'FAIL' : 'PASS'} ${part}.test.js`,
    ...tests.map(({ n, fails }) => `  ${fails ? '✕' : '✓'} heats ${n} (${n} ms)`),
    `Tests:       ${countOf(tests, true)} failed, ${countOf(tests, false)} passed, ${tests.length} total`
  ]
}

const FAILED = '##[error]Process completed with exit code 1.'

function logOf(lines, ending) {
  const all = ['##[group]Run ./test.sh', './test.sh', '##[endgroup]', ...lines, ending, 'Cleaning up orphan processes']
  const stamp = n => new Date(1_790_000_000_000 + n * 9000).toISOString().replace('Z', '0000Z')
  return (ending === undefined ? lines : all.map((line, n) => `${stamp(n)} ${line}`)).join('\n')
}

const rarely = arbitrary => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary })
const run = fc.record({
  part: fc.constantFrom('kiln', 'oven'),
  from: fc.constantFrom(0, 0, 3, 100),
  count: fc.integer({ min: 1, max: 70 }),
  failing: fc.array(fc.nat(8), { maxLength: 4 }),
  message: fc.constantFrom('too cold', 'too cold', 'hipErrorNoDevice', 'an illegal memory access was encountered'),
  repeated: rarely(fc.nat(8)),
  cutLines: rarely(fc.nat(6))
})
const plan = fc.record({
  runs: fc.array(run, { minLength: 1, maxLength: 3 }),
  mark: rarely(fc.constantFrom('[flake-triage] imitated', '[flake-triage] differed')),
  ending: fc.constantFrom(undefined, '', FAILED, FAILED, '##[error]The action has timed out.')
})

function linesOfRun(tool, { part, from, count, failing, message, repeated, cutLines = 0 }) {
  const tests = Array.from({ length: count }, (_, at) => ({ n: from + at, fails: failing.includes(at) && message }))
  const lines = TOOLS[tool](repeated === undefined ? tests : [...tests, { n: from + repeated }], part)
  return lines.slice(0, lines.length - cutLines)
}

const path = join(folder({}), 'job.log')

describe.each(Object.keys(TOOLS))('%s', tool => {
  test('gets the same report whether or not its passes are packed', async () => {
    await fc.assert(
      fc.asyncProperty(plan, async ({ runs, mark = '', ending }) => {
        writeFileSync(path, logOf([...runs.flatMap(run => linesOfRun(tool, run)), mark], ending))
        expect((await triage(path, false)).report).toEqual((await triage(path, true)).report)
      }),
      SETTINGS
    )
  }, 3_600_000)

  test('keeps no object for most passes of a usual log, and counts them all', async () => {
    const lines = linesOfRun(tool, { part: 'kiln', from: 0, count: 500, failing: [7], message: 'too cold' })
    writeFileSync(path, logOf(lines, FAILED))
    const { report, evidence } = await triage(path, false)
    expect(report.totals).toEqual({ passed: 499, failed: 1, skipped: 0 })
    expect(evidence.executions[0].testAttempts.length).toBeLessThan(10)
  })

  test('keeps every pass by name and time once a failed test has passed too', async () => {
    const first = { part: 'kiln', from: 0, count: 50, failing: [], message: 'too cold' }
    writeFileSync(path, logOf([...linesOfRun(tool, first), ...linesOfRun(tool, { ...first, failing: [7] })], FAILED))
    expect((await triage(path, false)).evidence).toEqual((await triage(path, true)).evidence)
  })
})

const RETRIED_QUIETLY = [
  '=== test session starts ===',
  ...['a PASSED', 'get_all PASSED', 'get FAILED'].map(result => `test_x.py::test_${result}   [ 33%]`),
  '=== 1 failed, 2 passed in 0.55s ===',
  '.                [100%]',
  '1 passed in 0.50s'
]
const pytestCase = (name, body = '') =>
  `<testcase classname="test_x" name="${name}" file="test_x.py">${body}</testcase>`
const pytestReport = (...cases) => `<testsuite name="pytest">${cases.join('')}${pytestCase('test_get_all')}</testsuite>`

test.each([
  ['log with a quiet retry', logOf(RETRIED_QUIETLY, '').replaceAll('./test.sh', 'pytest -v || pytest --lf -q')],
  [
    'report with a repeated case',
    pytestReport(pytestCase('test_get', '<failure message="no"/>'), pytestCase('test_get'))
  ],
  ['report with a flaky case', pytestReport(pytestCase('test_get', '<flakyFailure message="no"/>'))]
])("a lone %s shows that the flake's filter would stop a test that passed", async (_, text) => {
  writeFileSync(path, text)
  const [{ verdict, subjects }] = (await triage(path, false)).report.findings
  expect([verdict, subjects[0].quarantine.objection]).toEqual(['flaky', expect.stringContaining('test_get_all')])
})

test('a pass under a name that failed in an earlier run of the step gets a session of its own', async () => {
  const failed = linesOfRun('go', { part: 'kiln', from: 0, count: 3, failing: [2], message: 'too cold' })
  const passed = [0, 1, 2].map(n => `PASS shop/kiln.TestHeats${n} (0.00s)`)
  writeFileSync(path, logOf([...failed, 'FAIL', ...passed, 'PASS shop/kiln', '', 'DONE 3 tests in 0.1s'], ''))
  expect((await triage(path, false)).evidence).toEqual((await triage(path, true)).evidence)
})

const FIXTURES = join(import.meta.dirname, '../fixtures')

test('each recorded log gets the same report whether or not its passes are packed', async () => {
  const logs = readdirSync(FIXTURES, { recursive: true }).filter(name => name.endsWith('.log'))
  expect(logs.length).toBeGreaterThan(100)
  for (const name of logs) {
    const [packed, named] = [await triage(join(FIXTURES, name), false), await triage(join(FIXTURES, name), true)]
    expect({ name, ...packed.report }).toEqual({ name, ...named.report })
  }
}, 120_000)
