// Only a known word is a pass or a skip, and a report must hold what it counts. The reports are written by hand.
import { readReport } from '../../src/read/reports/read-report.ts'
import { triageText, verdicts } from '../support/triage.js'

const read = text => readReport(Buffer.from(text), 'report')
const statuses = text => read(text).testAttempts.map(({ status }) => status)
function shortfall(text) {
  const { unrun, stoppedEarly, unnamedFailures } = read(text).sessions[0]
  return Object.fromEntries(Object.entries({ unrun, stoppedEarly, unnamedFailures }).filter(([, value]) => value))
}

const testCase = (attributes = '', body = '') =>
  `<testcase classname="Kiln" name="heats" ${attributes}>${body}</testcase>`
const suite = (body, attributes = '') => `<testsuite name="all" ${attributes}>${body}</testsuite>`
const root = (body, attributes = '') => `<testsuites ${attributes}>${body}</testsuites>`
const junit = (attributes, body) => suite(testCase(attributes, body))

const entry = (status, body = '') =>
  `<testsuite><testcase name="big" classname="big" status="${status}">${body}</testcase></testsuite>`
const measurement = value =>
  `<Results><NamedMeasurement name="Completion Status"><Value>${value}</Value></NamedMeasurement></Results>`
const testXml = (attributes, body = '', list = '') =>
  `<Site><Testing><TestList>${list}</TestList><Test ${attributes}><Name>big</Name>${body}</Test></Testing></Site>`

const trx = (outcome, summary = '<ResultSummary outcome="Completed"/>') =>
  `<TestRun><Results><UnitTestResult testName="Heats" outcome="${outcome}"/></Results>${summary}</TestRun>`
const trxSummary = (outcome, body = '') => `<ResultSummary outcome="${outcome}">${body}</ResultSummary>`
const runInfo = (text, outcome = 'Error') =>
  `<RunInfos><RunInfo outcome="${outcome}"><Text>${text}</Text></RunInfo></RunInfos>`

const nunit = (attributes, ofRun = '', ofSuite = '') =>
  `<test-run ${ofRun}><test-suite name="Kiln" ${ofSuite}><test-case name="Heats" ${attributes}/></test-suite></test-run>`
const xunit = (attributes, ofAssembly = '') =>
  `<assemblies><assembly ${ofAssembly}><test name="Heats" ${attributes}/></assembly></assemblies>`
const testng = (status, body = '', counts = '') =>
  `<testng-results ${counts}><test><class name="Kiln"><test-method name="heats" status="${status}">${body}</test-method></class></test></testng-results>`
const catch2 = totals =>
  `<Catch2TestRun><TestCase name="heats"><OverallResult success="true"/></TestCase>${totals}</Catch2TestRun>`
const ctrf = (fields, summary = {}) =>
  JSON.stringify({ results: { tool: { name: 'any' }, summary, tests: [{ name: 'heats', ...fields }] } })

test.each([
  ['passed', junit('status="PASSED"')],
  ['passed', junit('status=""', '<properties><property name="a" value="b"/><owner/></properties>')],
  ['skipped', junit('status="notrun" result="suppressed"')],
  ['skipped', junit('', '<warning>uses an old call</warning>')],
  ['failed', junit('status="run" result="interrupted"')],
  ['failed', junit('status="notrun" result="cancelled"')],
  ['failed', junit('status="panicked"')],
  ['failed', junit('status="skipped-after-crash"')],
  ['failed', suite(testCase('status="aborted"', '<skipped/>'), 'failures="0"')],
  ['failed', junit('', '<crashed signal="11"/>')],
  ['failed failed', junit('', '<rerunFailure message="too cold"/>')],
  ['skipped', entry('notrun', '<skipped message="SKIP_RETURN_CODE=77"/>')],
  ['skipped', entry('disabled')],
  ['failed', entry('notrun', '<skipped message="Insufficient resources"/>')],
  ['failed', entry('notrun', '<skipped message="A reason of a later version"/>')],
  ['skipped', testXml('Status="notrun"', measurement('Disabled'))],
  ['skipped', testXml('Status="notrun"', '<FullCommandLine>./big</FullCommandLine>')],
  ['failed', testXml('Status="notrun"', '<FullCommandLine></FullCommandLine>')],
  ['failed', testXml('Status="notrun"', measurement('Invalid Test Properties'))],
  ['failed', testXml('')],
  ['failed', trx('Pending')],
  ['failed', trx('InProgress')],
  ['skipped', nunit('result="Skipped" label="Explicit"')],
  ['failed', nunit('result="Skipped" label="Error"')],
  ['failed', nunit('')],
  ['passed failed', nunit('result="Passed"', '', 'result="Failed"')],
  ['skipped', xunit('result="NotRun"')],
  ['failed', xunit('result="Aborted"')],
  ['failed', xunit('')],
  ['failed', testng('STARTED')],
  ['failed', ctrf({ status: 'passing-by' })],
  ['failed', ctrf({ status: 'other', rawStatus: 'passed' })]
])('%s: %s', (expected, text) => {
  expect(statuses(text).join(' ')).toBe(expected)
})

test('an unknown result is explained, but gets no message by which a base could excuse it', () => {
  expect(read(junit('status="wedged"')).testAttempts[0].failure).toMatchObject({
    message: '',
    excerpt: 'The report gives the result "wedged", which is not known as a pass or a skip.'
  })
})

const FAILS_TWICE = testCase('', '<failure message="a"/><failure message="b"/>')
const gtest = body => root(suite(body), 'name="AllTests" timestamp="2026-11-02T09:00:00"')
const NEVER = 'timestamp="1970-01-01T00:00:00.000"'
const lit = reason =>
  `<testsuite name="K"><testcase classname="K.K" name="a.ll"><skipped message="${reason}"/></testcase></testsuite>`
const GO_CASE = '<testcase classname="example.com/kiln" name="TestHeats"/>'

test.each([
  [{ unrun: 2 }, suite(testCase(), 'tests="3"')],
  [{ unrun: 2 }, root(suite(testCase(), 'tests="3"'), 'tests="3"')],
  [{}, root(suite(testCase(), 'tests="3"'), 'tests="3" skipped="2"')],
  [{}, suite(testCase('', '<flakyFailure/>'), 'tests="2"')],
  [{}, '<testsuite name="pytest" tests="9"><testcase classname="test_kiln" name="test_heats"/></testsuite>'],
  [{}, suite(testCase(), 'tests="9" hostname="tbd"')],
  [{}, root(suite('<testcase classname="kiln.cpp" name="heats"/>', 'tests="9"'))],
  [{ unnamedFailures: 1 }, root(suite(testCase()), 'errors="1"')],
  [{}, root(suite(GO_CASE), 'errors="1"')],
  [{ unnamedFailures: 1 }, suite(suite(testCase(), 'errors="1"'))],
  [{ unnamedFailures: 1 }, suite(testCase(), 'status="aborted"')],
  [{ unnamedFailures: 1 }, root(suite(FAILS_TWICE, 'failures="1"') + suite('', 'errors="1"'))],
  [{}, root(suite(suite(FAILS_TWICE, 'failures="2"'), 'failures="2"'), 'failures="2"')],
  [{ unnamedFailures: 1 }, entry('run').replace('<testsuite>', '<testsuite failures="1">')],
  [{ unrun: 1 }, gtest(testCase(`result="skipped" ${NEVER}`, '<skipped message="kiln.cc:2"/>'))],
  [{}, gtest(testCase('result="skipped" timestamp="2026-11-02T09:00:00"', '<skipped/>'))],
  [{}, gtest(testCase(`status="notrun" result="suppressed" ${NEVER}`))],
  [{ unrun: 1 }, lit('User interrupt')],
  [{}, lit('Missing required feature(s): gpu')],
  [{ unrun: 1 }, testXml('Status="passed"', '', '<Test>./big</Test><Test>./small</Test>')],
  [{ stoppedEarly: true }, trx('Passed', '')],
  [{ stoppedEarly: true }, trx('Passed', trxSummary('InProgress'))],
  [{ stoppedEarly: true }, trx('PassedButRunAborted')],
  [{ stoppedEarly: true }, trx('Failed', trxSummary('Failed', runInfo('Der aktive Testlauf wurde abgebrochen.')))],
  [{ stoppedEarly: true }, trx('Failed', trxSummary('Failed', runInfo("Exit code indicates failure: '13'.")))],
  [{}, trx('Failed', trxSummary('Failed', runInfo("Exit code indicates failure: '2'. Please refer to the docs.")))],
  [{}, trx('Failed', trxSummary('Failed', runInfo('[xUnit.net 00:00:00.55]     Kiln.Heats [FAIL]')))],
  [{}, trx('Passed', trxSummary('Completed', runInfo('No adapter for Helpers.dll', 'Warning')))],
  [{ unrun: 4 }, trx('Passed', trxSummary('Completed', '<Counters total="5"/>'))],
  [{ unnamedFailures: 1 }, nunit('result="Passed"', 'result="Failed"')],
  [{ unrun: 4 }, nunit('result="Passed"', 'total="5"')],
  [{}, nunit('result="Passed"', 'result="Passed" testcasecount="5" total="1"')],
  [{ unrun: 4 }, xunit('result="Pass"', 'total="5"')],
  [{ unrun: 1 }, testng('SKIP', '<exception class="java.io.IOException"/>')],
  [{}, testng('SKIP', '<exception class="org.testng.SkipException"/>')],
  [{ unrun: 4 }, testng('PASS', '', 'passed="5" ignored="3"')],
  [{ unnamedFailures: 1 }, catch2('<OverallResults successes="1" failures="3"/>')],
  [{ unrun: 4 }, catch2('<OverallResultsCases successes="5" failures="0"/>')],
  [{ unrun: 4 }, ctrf({ status: 'passed' }, { tests: 5 })],
  [{}, ctrf({ status: 'passed', retries: 1 }, { tests: 2 })]
])('%j is what is missing from %s', async (expected, text) => {
  expect(shortfall(text)).toEqual(expected)
  if (Object.keys(expected).length > 0) expect((await triageText(text)).outcome).toBe('blocking')
})

test("the case in flight at Bazel's time limit hung", async () => {
  const output = [
    '[==========] Running 2 tests from 1 test suite.',
    '[ RUN      ] Kiln.Heats\n[       OK ] Kiln.Heats (9 ms)',
    '[ RUN      ] Kiln.Cools\n-- Test timed out at 2026-11-02 09:01:00 UTC --'
  ].join('\n')
  const target = '<testcase name="pot/kiln_test" time="60"><error message="exited with error code 142"/></testcase>'
  const text = root(`<testsuite name="pot/kiln_test">${target}<system-out>${output}</system-out></testsuite>`)
  expect(verdicts(await triageText(text))).toEqual(['hang Kiln.Cools'])
})

test('too many elements are refused before any is parsed, and markup in CDATA is none', () => {
  // The parser would stop at once at this depth, and so with another error.
  expect(() => read(`<testsuite>${'<a>'.repeat(3_000_000)}</testsuite>`)).toThrow('3,000,000 elements')
  const output = `<system-out><![CDATA[${'<a/>'.repeat(3_000_001)}]]></system-out>`
  expect(statuses(junit('', output))).toEqual(['passed'])
})
