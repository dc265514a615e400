// What a report's repeated names, and its signs of an unfinished run, come to. The reports are written by hand.
import { readReport } from '../../src/read/reports/read-report.ts'
import { failedStep, triageText, verdicts } from '../support/triage.js'

const FAILURE = '<failure message="too cold"/>'
const testCase = (attributes, body = '') => `<testcase ${attributes}>${body}</testcase>`
const suite = (body, attributes = 'name="s"') => `<testsuite ${attributes}>${body}</testsuite>`
const read = xml => readReport(Buffer.from(xml), 'report.xml')

/** One case for each letter: `F` fails and `p` passes. */
const repeated = (attributes, results) =>
  [...results].map(result => testCase(attributes, result === 'F' ? FAILURE : '')).join('')

const TITLE = 'classname="kiln" name="heats up"'
const JVM = 'classname="org.pot.KilnTest" name="heats"'
const PYTEST = 'classname="test_kiln" name="test_heats"'
const SUREFIRE = 'name="s" xsi:noNamespaceSchemaLocation="surefire-test-report.xsd"'

test.each([
  ['one title twice', suite(repeated(TITLE, 'Fp')), 1],
  ['the rows of a table', suite(repeated(TITLE, 'pFpp')), 3],
  ['one file without lines', suite(repeated(`${TITLE} file="a.js"`, 'Fp')), 1],
  ['two lines', suite(testCase(`${JVM} file="a" line="1"`, FAILURE) + testCase(`${JVM} file="a" line="2"`)), 1],
  ['rows at one file and line', suite(repeated(`${TITLE} file="a.js" line="4"`, 'Fpp')), 2],
  ['the rows of a JVM method', suite(repeated(JVM, 'pFp')), 2],
  ["surefire's rows", suite(repeated(JVM, 'Fp'), SUREFIRE), 1],
  ['the same retry mark on both', suite(repeated(`${TITLE} attempt="1"`, 'Fp')), 1],
  [
    'two hosts',
    `<testsuites>${suite(repeated(JVM, 'F'), 'name="s" hostname="a"')}${suite(repeated(JVM, 'p'), 'name="s" hostname="b"')}</testsuites>`,
    1
  ]
])('a pass does not clear its namesake: %s', async (_, xml, passed) => {
  expect(await triageText(xml)).toMatchObject({ outcome: 'blocking', totals: { passed, failed: 1 } })
})

test.each([
  ['the same file and line', repeated(`${TITLE} file="a.js" line="4"`, 'FFp')],
  ['a JVM method', repeated(JVM, 'Fp')],
  ['a JVM method with no package', repeated('classname="KilnTest" name="heats()"', 'Fp')],
  ['a Go test', repeated('classname="example.test/kiln" name="TestHeats/slowly"', 'Fp')],
  ['a retry attribute', testCase(TITLE, FAILURE) + testCase(`${TITLE} retry="1"`)],
  [
    'a retry property',
    testCase(TITLE, FAILURE) + testCase(TITLE, '<properties><property name="retries" value="1"/></properties>')
  ]
])('a repeated name is a retry by %s', async (_, body) => {
  expect(await triageText(suite(body))).toMatchObject({
    outcome: 'passed',
    findings: [{ verdict: 'flaky' }],
    totals: { passed: 1, failed: 0 }
  })
})

test('a repeated name is a retry in a green job', async () => {
  const green = failedStep('done').replace(/.*##\[error\].*\n/, '')
  expect(await triageText([green, suite(repeated(TITLE, 'Fp'))])).toMatchObject({
    outcome: 'passed',
    findings: [{ verdict: 'flaky' }],
    totals: { passed: 1, failed: 0 }
  })
})

test('a later attempt clears a namesake only if that one passes', async () => {
  const first = suite(repeated(TITLE, 'pF'))
  expect((await triageText(first, suite(repeated(TITLE, 'pp')))).outcome).toBe('passed')
  expect((await triageText(first, suite(repeated(TITLE, 'p')))).outcome).toBe('blocking')
})

test('the pass of another browser in a later attempt clears nothing', async () => {
  const [firefox, chrome] = [
    suite(repeated(TITLE, 'F'), 'name="firefox"'),
    suite(repeated(TITLE, 'p'), 'name="chrome"')
  ]
  expect((await triageText(`<testsuites>${firefox}${chrome}</testsuites>`, chrome)).outcome).toBe('blocking')
})

test.each([
  ['ppF', 1, 'failed failed failed'],
  ['pp', 1, 'failed passed'],
  ['pp', 2, 'passed passed']
])("pytest's cases %s under a count of %i are %s", (results, tests, expected) => {
  const { testAttempts } = read(suite(repeated(PYTEST, results), `name="pytest" tests="${tests}"`))
  expect(testAttempts.map(({ status }) => status).join(' ')).toBe(expected)
})

test.each([
  ['a header that counts no failure', '<skipped/><failure/>', 'failures="0"', 'passed'],
  ['a todo', '<skipped type="todo"/><failure/>', '', 'passed'],
  ['a header that counts it', '<skipped/><error/>', 'failures="0" errors="1"', 'blocking'],
  ['no header', '<skipped/><failure/>', '', 'blocking']
])('a skip beside a failure, with %s', async (_, body, header, outcome) => {
  const xml = suite(testCase('name="other"') + testCase(TITLE, body), `name="s" ${header}`)
  expect((await triageText(xml)).outcome).toBe(outcome)
})

test('a case that GoogleTest never started clears no failure', async () => {
  const report = (timestamp, body) =>
    `<testsuites name="AllTests" timestamp="2027-01-02T08:00:00.000">${suite(testCase(`classname="Kiln" name="Heats" timestamp="${timestamp}"`, body))}</testsuites>`
  const failed = report('2027-01-02T08:00:00.001', FAILURE)
  const unstarted = report('1969-12-31T16:00:00.000')
  expect(read(unstarted).sessions[0].unrun).toBe(1)
  expect((await triageText(failed, unstarted)).outcome).toBe('blocking')
  expect(verdicts(await triageText(failed, report('2027-01-02T08:00:00.001')))).toEqual([
    'flaky Kiln.Heats (passes now)'
  ])
})

test.each([
  ['pytest was interrupted', suite(testCase(PYTEST) + '<testcase time="0"/>', 'name="pytest"'), 'stopped before'],
  ['its header counts a failure that it does not name', suite(testCase(TITLE), 'errors="1"'), 'counts 1 failure']
])('a report is no pass if %s', async (_, xml, message) => {
  expect(await triageText(xml)).toMatchObject({
    outcome: 'blocking',
    totals: { passed: 1 },
    findings: [{ message: expect.stringContaining(message) }]
  })
})

test.each([
  ['=== RUN   TestHeats\n    kiln_test.go:21: got 3\n--- FAIL: TestHeats (0.00s)', 'Failed', 'kiln_test.go:21: got 3'],
  ['KilnTest::heats up\nFailed asserting that 1 is 2.', '', 'Failed asserting that 1 is 2.'],
  ['  [firefox] › a.spec.js:2:1 › heats up ───\n\n  Error: no kiln', 'no kiln', 'Error: no kiln'],
  ["KilnTest::heats up ('fr')\nno rate", '', 'no rate'],
  [
    '\nASSERTION FAILURE:\n- file   : a.cpp\n- line   : 3\n- message: check hot has failed',
    'failure',
    'check hot has failed'
  ],
  ['no rate', 'exception', 'no rate'],
  ['Error: expected heats up', '', 'Error: expected heats up']
])('the message of %j opens with the reason', (text, message, expected) => {
  const { testAttempts } = read(suite(testCase(TITLE, `<failure message="${message}">${text}</failure>`)))
  expect(testAttempts[0].failure.message).toBe(expected)
})

test('a Go test that fails through its subtest is counted, and only the subtest is a finding', async () => {
  const failed = (name, text) =>
    testCase(`classname="example.test/kiln" name="${name}"`, `<failure>${text}--- FAIL: ${name} (0.00s)</failure>`)
  const triage = await triageText(suite(failed('TestHeats/slowly', 'kiln_test.go:4: cold\n') + failed('TestHeats', '')))
  expect([verdicts(triage), triage.totals.failed]).toEqual([['unconfirmed example.test/kiln.TestHeats/slowly'], 2])
})
