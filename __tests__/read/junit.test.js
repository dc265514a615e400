import { deflateSync } from 'node:zlib'
import { listArchive } from '../../src/read/reports/archive.ts'
import { readReport } from '../../src/read/reports/read-report.ts'
import { zip } from '../support/github.js'
import { recorded, triageText, verdicts } from '../support/triage.js'

const suite = body => `<testsuites><testsuite name="s" tests="99" failures="0">${body}</testsuite></testsuites>`
const testCase = (body, attributes = '') => `<testcase classname="C" name="t" ${attributes}>${body}</testcase>`
const RISKY = String.raw`<error type="PHPUnit\Framework\RiskyTestError">no assertions</error>`
const read = xml => readReport(Buffer.from(xml), 'report.xml')
const statuses = xml =>
  read(xml)
    .testAttempts.map(({ status }) => status)
    .join(' ')

test.each([
  ['a failure', testCase('<failure/>'), 'failed'],
  ['an error', testCase('<error message="boom"/>'), 'failed'],
  ['several failures', testCase('<failure>a</failure><failure>b</failure>'), 'failed'],
  ['a failure beside a skip', testCase('<failure/><skipped/>'), 'failed'],
  ["Catch2's expected failure", testCase('<skipped message="TEST_CASE tagged with !mayfail"/><failure/>'), 'skipped'],
  ["PHPUnit's risky test", testCase(RISKY), 'skipped'],
  ['a risky test that failed too', testCase(`${RISKY}<failure/>`), 'failed'],
  ['status="disabled"', testCase('', 'status="disabled"'), 'skipped'],
  ['status="notrun"', testCase('', 'status="notrun"'), 'skipped'],
  ['result="skipped"', testCase('', 'status="run" result="skipped"'), 'skipped'],
  ['status="FAILED"', testCase('', 'status="FAILED"'), 'failed'],
  [
    "surefire's flake",
    testCase('<flakyFailure message="a"><stackTrace>a</stackTrace></flakyFailure><flakyError/>'),
    'failed failed passed'
  ],
  ["surefire's rerun", testCase('<failure/><rerunFailure/>'), 'failed failed'],
  ["Gradle's retry", testCase('<failure/>') + testCase(''), 'failed passed'],
  [
    'a failure with an error in tear-down',
    testCase('<failure/>') + testCase('<error message="failed on teardown with x"/>'),
    'failed'
  ],
  ["a suite's own error", `${testCase('')}<error message="cannot load"/>`, 'passed failed'],
  [
    'a case in captured output',
    testCase('<system-out><![CDATA[<testcase name="x"><failure/></testcase>]]></system-out>'),
    'passed'
  ]
])('%s is read', (_, body, expected) => {
  expect(statuses(suite(body))).toBe(expected)
})

test('enclosing suites stand in for an empty classname', () => {
  const xml =
    '<testsuites><testsuite name="house"><testsuite name="attic"><testcase classname="" name="dry"/></testsuite><testcase name="dry"/></testsuite></testsuites>'
  expect(read(xml).testAttempts.map(({ name }) => name)).toEqual(['house.attic.dry', 'house.dry'])
})

test('one name in two suites or two files is two tests', async () => {
  const twice = `<testsuites><testsuite name="firefox">${testCase('<failure/>')}</testsuite><testsuite name="chrome">${testCase('')}</testsuite></testsuites>`
  expect(verdicts(await triageText(twice))).toEqual(['unconfirmed C.t'])
  expect(verdicts(await triageText([suite(testCase('<failure/>')), suite(testCase(''))]))).toEqual(['unconfirmed C.t'])
})

test.each([
  ['2,503.1', 2_503_100],
  ['0,25', 250],
  ['-3', undefined],
  ['NaN', undefined],
  ['', undefined]
])('the time "%s" is read', (time, ms) => {
  expect(read(suite(testCase('', `time="${time}"`))).testAttempts[0].durationMs).toBe(ms)
})

test.each([
  [
    'surefire',
    'java.lang.AssertionError: no\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat post.SorterTest.sorts(SorterTest.java:31)',
    'SorterTest.java',
    31
  ],
  [
    'jest',
    'Error: no\n    at x (/w/node_modules/expect/a.js:1:1)\n    at Object.&lt;anonymous&gt; (/w/loom.test.js:10:21)',
    '/w/loom.test.js',
    10
  ],
  ['go', '=== RUN   TestHeat\n    kiln_test.go:21: got 3\n--- FAIL: TestHeat', 'kiln_test.go', 21],
  ['nextest', "thread 'heats' panicked at src/kiln.rs:14:5:\ncold", 'src/kiln.rs', 14],
  [
    'PHPUnit',
    'KilnTest::testHeats\nFailed asserting that false is true.\n\n/w/tests/KilnTest.php:18',
    '/w/tests/KilnTest.php',
    18
  ]
])("%s's location is found", (_, text, file, line) => {
  expect(read(suite(testCase(`<failure>${text}</failure>`))).testAttempts[0].failure.location).toEqual({ file, line })
})

test("Bazel's reason is taken from the suite's output", () => {
  const xml = suite(
    `${testCase('<error message="exited with error code 1"/>')}<system-out><![CDATA[start\nModuleNotFoundError: no kiln]]></system-out>`
  )
  expect(read(xml).testAttempts[0].failure.message).toContain('ModuleNotFoundError: no kiln')
})

test('entities and escape characters are decoded, once', () => {
  const { message } = read(suite(testCase('<failure message="&#27;[31ma &lt; b&#27;[0m&#10;&amp;lt;"/>')))
    .testAttempts[0].failure
  expect(message).toBe('a < b\n&lt;')
})

test.each([
  ['a BOM', xml => Buffer.from(`\ufeff${xml}`)],
  ['UTF-16', xml => Buffer.from(`\ufeff${xml}`, 'utf16le')],
  ['CRLF', xml => Buffer.from(xml.replaceAll('\n', '\r\n'))],
  ['a declared Latin-1', xml => Buffer.from(xml.replace('UTF-8', 'ISO-8859-1'), 'latin1')]
])('a report with %s reads like a clean one', (_, encode) => {
  const xml = String(recorded('gtest.xml')).replaceAll('Throws', 'Brûle')
  expect(readReport(encode(xml), 'report.xml')).toEqual(read(xml))
})

test.each([
  '<testcase classname="C" na',
  '<testcase name="u"><failure>some te',
  '<testcase name="u"><failure><![CDATA[x',
  ''
])('a report cut at "%s" yields its complete cases', rest => {
  expect(read(`<testsuite name="s">${testCase('<failure/>')}<testcase name="p"/>${rest}`)).toMatchObject({
    cut: true,
    testAttempts: [{ status: 'failed' }, { status: 'passed' }]
  })
})

test('other XML is passed over, but not results in a format that is not read', () => {
  expect(read('<?xml version="1.0"?><!-- <testsuite> --><coverage/>')).toBeUndefined()
  expect(read('<Site><Build/></Site>')).toBeUndefined()
  expect(() => read('<TestRun/>')).toThrow('have the tool write JUnit XML')
  expect(() => read('')).toThrow('it is empty')
})

test('a case in flight where ctest cut the output is not blamed', async () => {
  const output =
    '[ RUN      ] Kiln.Heats\n...\nThe rest of the test output was removed since it exceeds the threshold of 1024 bytes.'
  const xml = `<testsuite><testcase name="all" classname="all" time="600.01" status="fail"><failure message=""/><system-out>${output}</system-out></testcase></testsuite>`
  expect(verdicts(await triageText(xml))).toEqual(['hang all'])
})

describe('limits', () => {
  test('entities of a DOCTYPE are never expanded', () => {
    const entities = Array.from({ length: 9 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join('')
    const xml = `<!DOCTYPE testsuites [<!ENTITY e0 "ha">${entities}]>${suite(testCase('<failure>&e9;</failure>'))}`
    expect(read(xml).testAttempts[0].failure.message).toBe('&e9;')
  })

  test('long loose text is refused, and long output is not', () => {
    const long = 'x'.repeat(9 * 2 ** 20)
    expect(() => read(suite(long))).toThrow('loose text longer than the limit')
    expect(statuses(suite(testCase(`<system-out>${long}</system-out><log><![CDATA[<${long}]]></log>`)))).toBe('passed')
  })

  test('deep nesting is refused', () => {
    expect(() => read(`${'<testsuite>'.repeat(5000)}${'</testsuite>'.repeat(5000)}`)).toThrow('nested')
  })

  test("ctest's compressed output cannot unpack without bound", () => {
    const bomb = deflateSync(Buffer.alloc(300 * 2 ** 20), { level: 1 }).toString('base64')
    const test = `<Test Status="passed"><Name>t</Name><Results><Measurement><Value encoding="base64" compression="gzip">${bomb}</Value></Measurement></Results></Test>`
    expect(() => read(`<Site><Testing>${test}</Testing></Site>`)).toThrow('cannot be read')
  })

  test('an archive is refused by the sizes that it declares, and an entry that outgrows its own', async () => {
    const declaring = size => {
      const bytes = zip({ 'a.xml': 'x'.repeat(100_000) })
      bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\u0001\u0002') + 24)
      return listArchive(bytes, /xml$/, 2 ** 20)
    }
    await expect(declaring(4e9)).rejects.toThrow('unpacks to more than the limit')
    await expect((await declaring(2 ** 21))[0].read()).rejects.toThrow('larger than the limit')
    await expect((await declaring(10))[0].read()).rejects.toThrow('too many bytes')
  })

  test('an archive of too many files is refused', async () => {
    const bytes = zip({ 'a.xml': '' })
    bytes.writeUInt16LE(60_000, bytes.length - 12)
    await expect(listArchive(bytes, /xml$/, 1)).rejects.toThrow('50,000 files')
  })
})

test("a charset in a test's output does not decide the report's encoding", () => {
  const output = `<system-out><![CDATA[${'x'.repeat(300)}><meta charset="windows-1252">]]></system-out>`
  const [{ failure }] = read(suite(testCase(`${output}<failure>né</failure>`))).testAttempts
  expect(failure.message).toBe('né')
})

test('a ctest entry in which a passing case prints millions of lines is read', () => {
  const output = [
    '[==========] Running 2 tests from 1 test suite.',
    `[ RUN      ] K.A\n${'x\n'.repeat(4_000_000)}[       OK ] K.A (1 ms)`,
    '[ RUN      ] K.B\n[  FAILED  ] K.B (1 ms)'
  ]
  const entry = `<testcase name="k" classname="k" status="fail"><failure/><system-out>${output.join('\n')}</system-out></testcase>`
  expect(read(suite(entry)).testAttempts.find(({ failure }) => failure).name).toBe('K.B')
})
