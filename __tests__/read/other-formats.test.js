// The formats besides JUnit XML. The reports are written by hand after each format's schema.
import { readReport } from '../../src/read/reports/read-report.ts'

const read = text => readReport(Buffer.from(text), 'report')
const results = text => read(text).testAttempts.map(({ name, status }) => `${status} ${name}`)
const firstFailure = text => read(text).testAttempts.find(({ failure }) => failure).failure

const DOTNET_TRACE = String.raw`at Pot.KilnTests.Heats() in C:\src\KilnTests.cs:line 27`

const trxResult = (name, outcome, body = '') =>
  `<UnitTestResult testId="1" testName="${name}" outcome="${outcome}" duration="00:01:02.5">${body}</UnitTestResult>`
const trx = (body, summary = '<ResultSummary outcome="Completed"/>') =>
  `<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>${body}</Results><TestDefinitions><UnitTest id="1"><TestMethod className="Pot.KilnTests, Pot"/></UnitTest></TestDefinitions>${summary}</TestRun>`
const TRX_ERROR = `<Output><ErrorInfo><Message>too cold</Message><StackTrace>${DOTNET_TRACE}</StackTrace></ErrorInfo></Output>`

const nunitCase = (name, attributes, body = '') =>
  `<test-case name="${name}" fullname="Pot.KilnTests.${name}" classname="Pot.KilnTests" ${attributes}>${body}</test-case>`
const DOTNET_FAILURE = `<failure><message><![CDATA[too cold]]></message><stack-trace>${DOTNET_TRACE}</stack-trace></failure>`

const method = (name, status, attributes = '', body = '') =>
  `<test-method name="${name}" signature="${name}()" status="${status}" duration-ms="5" ${attributes}>${body}</test-method>`
const testng = body =>
  `<testng-results><suite name="all"><test name="unit"><class name="pot.KilnTest">${body}</class></test></suite></testng-results>`
const TESTNG_ERROR = `<exception class="java.lang.AssertionError"><message><![CDATA[too cold]]></message><full-stacktrace><![CDATA[too cold\n\tat pot.KilnTest.heats(KilnTest.java:27)]]></full-stacktrace></exception>`

const catchCase = (name, result, body = '', tags = '') =>
  `<TestCase name="${name}" tags="${tags}">${body}<OverallResult ${result}/></TestCase>`
const CATCH_FAILURE = '<Failure filename="kiln.cpp" line="27">\n too cold\n</Failure>'

const ctrf = (tests, summary = {}) => JSON.stringify({ results: { tool: { name: 'any' }, summary, tests } })

const REPORTS = {
  TRX: trx(trxResult('Heats', 'Failed', TRX_ERROR) + trxResult('Cools', 'Passed') + trxResult('Vents', 'NotExecuted')),
  'NUnit 3': `<test-run failed="1"><test-suite type="Assembly" name="Pot.dll" result="Failed" site="Child"><failure><message>One or more child tests had errors</message></failure>${nunitCase('Heats', 'result="Failed"', DOTNET_FAILURE)}${nunitCase('Cools', 'result="Passed"')}${nunitCase('Vents', 'result="Skipped" label="Ignored"')}</test-suite></test-run>`,
  'NUnit 2': `<test-results><test-suite success="False"><results><test-case name="Pot.Heats" executed="True" success="False">${DOTNET_FAILURE}</test-case><test-case name="Pot.Cools" executed="True" success="True"/><test-case name="Pot.Vents" executed="False"/></results></test-suite></test-results>`,
  'xUnit.net': `<assemblies><assembly name="Pot.dll" failed="1"><errors/><collection><test name="Pot.Heats" result="Fail">${DOTNET_FAILURE}</test><test name="Pot.Cools" result="Pass"/><test name="Pot.Vents" result="Skip"/></collection></assembly></assemblies>`,
  TestNG: testng(
    method('setUp', 'PASS', 'is-config="true"') +
      method('Heats', 'FAIL', '', TESTNG_ERROR) +
      method('Cools', 'PASS') +
      method('Vents', 'SKIP')
  ),
  Catch2: `<Catch2TestRun rng-seed="7">${catchCase('Heats', 'success="false"', `<Section name="s">${CATCH_FAILURE}</Section>`)}${catchCase('Cools', 'success="true" skips="0"')}${catchCase('Vents', 'success="true" skips="1"')}</Catch2TestRun>`,
  CTRF: ctrf([
    { name: 'Heats', status: 'failed', message: 'too cold', filePath: 'kiln.js', line: 27 },
    { name: 'Cools', status: 'passed' },
    { name: 'Vents', status: 'pending' }
  ])
}

describe.each(Object.entries(REPORTS))('%s', (format, text) => {
  test('gives each test its result', () => {
    expect(results(text).map(result => result.replace(/ .*\./, ' '))).toEqual([
      'failed Heats',
      'passed Cools',
      'skipped Vents'
    ])
    expect(read(text).sessions[0].unnamedFailures).toBeUndefined()
  })

  test('says why and where a test failed', () => {
    expect(firstFailure(text)).toMatchObject({ message: expect.stringMatching(/^too cold/), location: { line: 27 } })
  })

  test('reads the same in UTF-16', () => {
    expect(readReport(Buffer.from(`\ufeff${text}`, 'utf16le'), 'report')).toEqual(read(text))
  })

  test('is never taken for whole when it is cut short', () => {
    for (let length = 60; length < text.length; length += 7) {
      let reading
      try {
        reading = read(text.slice(0, length))
      } catch (error) {
        expect(error.message).toMatch(/cannot be read|is not read/)
        continue
      }
      expect([length, reading?.cut]).toEqual([length, true])
    }
  })
})

describe('TRX', () => {
  test('a test has the key that the console prints, its full name and its duration', () => {
    expect(read(REPORTS.TRX).testAttempts[0]).toMatchObject({
      key: 'Heats',
      name: 'Pot.KilnTests.Heats',
      durationMs: 62_500
    })
  })

  test('the rows of a data-driven test stand in for it, and one row is no retry of another', () => {
    const rows = `<InnerResults>${trxResult('Row', 'Failed')}${trxResult('Row', 'Passed')}</InnerResults>`
    const { testAttempts } = read(trx(trxResult('All', 'Failed', rows)))
    expect(testAttempts.map(({ key, status }) => `${status} ${key}`)).toEqual(['failed Row', 'passed Row'])
    expect(testAttempts[0].session.scope).not.toBe(testAttempts[1].session.scope)
  })

  test('a crash of the test host fails a run whose tests all passed', () => {
    const info =
      '<RunInfo outcome="Error"><Text>The active test run was aborted. Reason: Stack overflow</Text></RunInfo>'
    const text = trx(
      trxResult('Cools', 'Passed'),
      `<ResultSummary outcome="Failed"><RunInfos>${info}</RunInfos></ResultSummary>`
    )
    expect(firstFailure(text)).toMatchObject({ kind: 'crash', message: expect.stringContaining('Stack overflow') })
    expect(read(text).sessions[0].stoppedEarly).toBe(true)
  })

  test('failures that are only counted are noted', () => {
    const summary = '<ResultSummary outcome="Failed"><Counters failed="2"/></ResultSummary>'
    expect(read(trx(trxResult('Cools', 'Passed'), summary)).sessions[0].unnamedFailures).toBe(2)
  })

  test('a timeout is one', () => {
    expect(firstFailure(trx(trxResult('Heats', 'Timeout'))).kind).toBe('timeout')
  })
})

test("NUnit's suite that fails in its tear-down is a failure, though its cases pass", () => {
  const text = `<test-run><test-suite name="KilnTests" fullname="Pot.KilnTests" result="Failed" site="TearDown">${DOTNET_FAILURE}${nunitCase('Cools', 'result="Passed"')}</test-suite></test-run>`
  expect(results(text)).toEqual(['passed Pot.KilnTests.Cools', 'failed Pot.KilnTests'])
})

test("xUnit.net's error outside any test is a failure", () => {
  const text = `<assemblies><assembly errors="1"><errors><error type="test-class-cleanup" name="Pot.KilnTests">${DOTNET_FAILURE}</error></errors></assembly></assemblies>`
  expect(results(text)).toEqual(['failed Pot.KilnTests (test-class-cleanup)'])
})

describe('TestNG', () => {
  test('a retry is an earlier attempt of the same row of data', () => {
    const row = value => `<params><param><value>${value}</value></param></params>`
    const { testAttempts } = read(
      testng(
        method('heats', 'PASS', '', row(1)) +
          method('heats', 'SKIP', 'retried="true"', row(1) + TESTNG_ERROR) +
          method('heats', 'FAIL', '', row(2))
      )
    )
    const [retried, passed, failed] = testAttempts.map(({ session }) => session.scope)
    expect(testAttempts.map(({ status }) => status)).toEqual(['failed', 'passed', 'failed'])
    expect([retried === passed, passed === failed]).toEqual([true, false])
  })

  test('a failed set-up is a failure, and the tests that it skips did not run', () => {
    const text = testng(method('setUp', 'FAIL', 'is-config="true"') + method('heats', 'SKIP'))
    expect([results(text)[0], read(text).sessions[0].unrun]).toEqual(['failed pot.KilnTest.setUp', 1])
  })
})

describe('Catch2', () => {
  const run = body => `<Catch><Group>${body}</Group></Catch>`
  const EXPRESSION =
    '<Info>oven 3</Info><Expression success="false" type="CHECK" filename="kiln.cpp" line="4"><Original>heat() == 9</Original><Expanded>8 == 9</Expanded></Expression>'

  test('an assertion reads as on the console', () => {
    expect(firstFailure(run(catchCase('Heats', 'success="false"', EXPRESSION))).message).toBe(
      'CHECK( heat() == 9 )\nwith expansion:\n8 == 9\nwith message:\noven 3'
    )
  })

  test('a failure that is allowed is no pass', () => {
    expect(results(run(catchCase('Heats', 'success="true"', EXPRESSION, '[!mayfail]')))).toEqual(['skipped Heats'])
  })

  test('a signal is a crash that ends the run', () => {
    const text = run(catchCase('Heats', 'success="false"', '<FatalErrorCondition>SIGSEGV</FatalErrorCondition>'))
    expect([firstFailure(text).kind, read(text).sessions[0].stoppedEarly]).toEqual(['crash', true])
  })
})

test.each([
  [{ status: 'passed', flaky: true }, 'failed passed'],
  [{ status: 'passed', retries: 2 }, 'failed failed passed'],
  [{ status: 'failed', retries: 1, retryAttempts: [{ status: 'failed' }, { status: 'failed' }] }, 'failed failed'],
  [{ status: 'other', rawStatus: 'timedOut' }, 'failed'],
  [{ status: 'other' }, 'failed'],
  [{ status: 'other', rawStatus: 'todo' }, 'skipped'],
  [{ status: 7, message: {}, suite: [1] }, 'failed']
])("CTRF's %j is %s", (fields, expected) => {
  const { testAttempts } = read(ctrf([{ name: 'Heats', ...fields }]))
  expect(testAttempts.map(({ status }) => status).join(' ')).toBe(expected)
})

test.each([
  ['pytest', { name: 'tests/test_kiln.py::TestKiln::test_heats' }, 'tests.test_kiln.TestKiln.test_heats'],
  ['gotest', { name: 'TestHeats', suite: ['example.com/kiln'] }, 'example.com/kiln.TestHeats'],
  [
    'playwright',
    { name: 'heats', suite: 'narrow > e2e/kiln.spec.js > Kiln' },
    '[narrow] › kiln.spec.js › Kiln › heats'
  ],
  ['playwright', { name: 'heats', suite: ['kiln.spec.js'] }, 'kiln.spec.js › heats'],
  ['jest', { name: 'Kiln heats', suite: 'kiln.spec.js > Kiln' }, 'Kiln heats']
])("a CTRF test of %s has its console's key", (name, fields, key) => {
  const text = JSON.stringify({ results: { tool: { name }, tests: [{ status: 'failed', ...fields }] } })
  expect(read(text).testAttempts[0].key).toBe(key)
})

test.each([
  '<TestRun><FailedTests/></TestRun>',
  '<robot><suite/></robot>',
  '<run><scenario name="a" status="failed"/></run>',
  '{"numFailedTests":0,"testResults":[]}',
  '{"examples":[{"status":"failed"}]}'
])('%s holds results that are not read', text => {
  expect(() => read(text)).toThrow('is not read')
})

test.each([
  '<assembly xmlns="urn:schemas-microsoft-com:asm.v1"/>',
  '<suite name="all"><test name="unit"/></suite>',
  '<phpunit><testsuites><testsuite name="unit"/></testsuites></phpunit>',
  '{"scripts":{"test":"jest"}}',
  '{"status":"error"}'
])('%s is plainly no test result', text => {
  expect(read(text)).toBeUndefined()
})
