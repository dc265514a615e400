// Lifting plain cases out of a report, and folding its passes, must change nothing but the speed.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { readReport } from '../../src/read/reports/read-report.ts'
import { liftPlainCases, PLACEHOLDER } from '../../src/read/reports/xml/plain-cases.ts'

const SETTINGS = {
  seed: Number(process.env.PROPERTY_SEED ?? 20261120),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300)
}

function read(xml, countsPasses = false) {
  try {
    return readReport(Buffer.from(xml), 'report.xml', { countsPasses })
  } catch (error) {
    return { error: error.message.replace(/position \d+/, '') }
  }
}

/** Nothing is lifted out of a document that holds the placeholder, even in a comment. */
const throughParser = xml => read(xml.replace(/<(?=[A-Za-z])/, `<!-- <${PLACEHOLDER}/> --><`))

/** What a report must come to if its passes are only counted: all but lone passes and skips stay as they are. */
function withPassesCounted({ testAttempts, sessions, ...rest }) {
  if (!sessions) return rest
  const countOf = (session, status) =>
    testAttempts.filter(attempt => attempt.session === session && attempt.status === status).length
  const failedKeys = new Set(testAttempts.filter(({ status }) => status === 'failed').map(({ key }) => key))
  const isShownIn = ({ key, session }, other) => other.key === key && other.session === session
  return {
    ...rest,
    sessions: sessions.map(session => ({
      ...session,
      unnamedPasses: session.unnamedPasses + countOf(session, 'passed'),
      unnamedSkips: (session.unnamedSkips ?? 0) + countOf(session, 'skipped')
    })),
    attemptsOfFailedTests: testAttempts
      .filter(attempt => failedKeys.has(attempt.key))
      .filter(attempt => testAttempts.some(other => other.status === 'failed' && isShownIn(attempt, other)))
      .map(attempt => ({ ...attempt, session: attempt.session.scope }))
  }
}

function expectSameEveryWay(xml) {
  const expected = throughParser(xml)
  expect(read(xml)).toEqual(expected)
  expect(withPassesCounted(read(xml, true) ?? {})).toEqual(withPassesCounted(expected ?? {}))
}

const mostly = (usual, ...others) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) })

const named = fc.oneof(
  { weight: 8, arbitrary: fc.nat(300).map(n => `name="heats${n}()"`) },
  fc.constantFrom('name="a"', 'name=""', 'name="a &lt; b"', "name='a'", 'name="a>b/>"', 'name="a\r\nb"', 'name = "é"')
)
const attributes = fc.tuple(
  named,
  mostly('classname="kiln.Oven"', '', 'classname=""', 'class="Oven"', 'classname="a"', 'classname=" it\'s "'),
  mostly('time="0.5"', '', 'time="1,5"', 'time=3', 'time="1" time="2"'),
  mostly('', 'status="run"', 'status="failed"', 'status="notrun"', 'result="odd"', 'status="f&#97;iled"', 'flaky'),
  mostly('', 'timestamp="1970-01-01T00:00:00"', 'file="a.py" line="3"', 'retry="1"', 'x="<testcase name=\'b\'/>"')
)
const PLAIN = '<testcase name="hidden"/>'
const ending = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('/>', ' />', '></testcase>', '>\r\n  </testcase>') },
  fc
    .constantFrom(
      ...['<failure message="cold"/>', '<skipped/>', '<odd/>', 'text', '<!-- note -->', `${PLAIN}<failure/>`],
      ...['<flakyFailure message="cold"/>', '<system-out>warm</system-out>', '<error message="failed on teardown"/>'],
      ...[`<failure>${PLAIN}</failure>`, `<failure><![CDATA[${PLAIN}]]></failure>`]
    )
    .map(children => `>${children}</testcase>`)
)
const testCase = fc
  .tuple(attributes, mostly(' ', '\n\t'), fc.boolean(), ending)
  .map(([list, space, reversed, end]) => `<testcase ${(reversed ? list.toReversed() : list).join(space)}${end}`)
const between = fc.constantFrom(
  ...[`<!-- ${PLAIN} -->`, `<![CDATA[${PLAIN}]]>`, `<system-out>${PLAIN}</system-out>`, `<?note ${PLAIN} ?>`],
  ...['<error message="cannot load"/>', '<properties><property name="a"/></properties>', '<testcases name="a"/>'],
  ...['</testsuite><testsuite name="second" tests="3">', '<testsuite name="inner" failures="1"/>']
)
const report = fc
  .record({
    root: fc.constantFrom('', 'AllTests', 'pytest tests', 'rspec', 'Mocha Tests', 'oven'),
    tests: fc.nat(20),
    items: fc.array(fc.oneof({ weight: 15, arbitrary: testCase }, between), { maxLength: 20, size: 'max' }),
    space: fc.constantFrom('', '\n  ', '\r\n'),
    cutChars: mostly(0, 5, 30, 60, 200)
  })
  .map(({ root, tests, items, space, cutChars }) => {
    const suite = `<testsuite name="oven" hostname="h" tests="${tests}">${items.join(space)}</testsuite>`
    const xml = `<testsuites name="${root}">${suite}</testsuites>`
    return xml.slice(0, Math.max(40, xml.length - cutChars))
  })

test('any report reads the same with its plain cases lifted, and with its passes folded', () => {
  fc.assert(fc.property(report, expectSameEveryWay), { ...SETTINGS, numRuns: SETTINGS.numRuns * 3 })
})

const FIXTURES = join(import.meta.dirname, '../fixtures')
test.each(readdirSync(FIXTURES, { recursive: true }).filter(path => /\.(?:xml|trx)$/.test(path)))('so does %s', path =>
  expectSameEveryWay(readFileSync(join(FIXTURES, path), 'utf8'))
)

test('so does a report with more orders of attributes than get a pattern', () => {
  const cases = Array.from(
    { length: 150 },
    (_, n) => `<testcase name="t${n}" a${n}="" status="${n % 9 ? 'run' : 'x'}"/>`
  )
  expectSameEveryWay(`<testsuite>${cases.join('')}</testsuite>`)
})

test('only empty cases with plain attributes are lifted', () => {
  const others = `<testcase name="a &amp; b"/><testcase name='c'/><testcase name="d"><failure/></testcase>`
  const { rest, runs } = liftPlainCases(`<s>${PLAIN}\n<testcase name="b">\n</testcase>${others}</s>`, 'testcase')
  expect(rest).toBe(`<s><${PLACEHOLDER}/>${others}</s>`)
  const names = []
  for (const run of runs) run(attribute => names.push(attribute('name')))
  expect(names).toEqual(['hidden', 'b'])
})

test('a pass that is only quoted in a failure does not clear it', () => {
  const pass = '<testcase classname="kiln.Oven" name="heats"/>'
  const xml = `<testsuite><testcase classname="kiln.Oven" name="heats"><failure><![CDATA[${pass}]]></failure></testcase></testsuite>`
  expect(read(xml).testAttempts).toMatchObject([{ status: 'failed', failure: { message: pass } }])
})
