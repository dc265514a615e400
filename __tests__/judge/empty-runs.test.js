// A green job that ran no test.
import { MAY_RUN_NO_TESTS } from '../../src/read/tools/empty-runs.ts'
import { job, onBrokenBase } from '../support/broken-base.js'
import { folder, runCli } from '../support/cli.js'
import { A, ran } from '../support/scenes.js'
import { cases, ctest, gtest, gtestXml, history, reseed, run, text } from '../support/simulate.js'
import { triage, triageServed } from '../support/triage.js'

let tests
beforeEach(() => {
  reseed(5)
  tests = cases(20, 3)
})

const unit = (stream, command = './unit') => ({ Linux: [job(['Unit', command, stream])] })
const outcomeOf = async (jobs, onBase = () => unit(gtest(tests))) =>
  (await triage({ run: run(jobs), base: history(3, onBase) })).outcome
const logsRead = ({ seen }) => seen.requests.filter(request => request.endsWith('/logs')).length

test('a test program that ran no test blocks, and the finding says what the base ran', async () => {
  const report = await triage({ run: run({ [A]: [ran([])] }), base: history(3, () => ({ [A]: [ran(tests)] })) })
  expect(report.findings).toMatchObject([
    { outcome: 'blocking', reason: expect.stringMatching(/`Test` passed without.*20 tests in each of 3 base runs/) }
  ])
})

test('so does a step whose command was edited, or that no longer starts its tool', async () => {
  expect(await outcomeOf(unit(gtest([]), './unit --gtest_filter=Typo.*'))).toBe('blocking')
  expect(await outcomeOf(unit(text('./unit: not found, going on')))).toBe('blocking')
})

test('so does a step with no name, which the edit of its command renames', async () => {
  const jobs = (command, list) => ({
    Linux: [job(['Other', './other', gtest(tests)], [`Run ${command}`, command, gtest(list)])]
  })
  expect(await outcomeOf(jobs('./unit --gtest_filter=Typo.*', []), () => jobs('./unit', tests))).toBe('blocking')
})

test('so does one entry of two', async () => {
  const entries = list => unit(ctest({ small: gtest(tests.slice(0, 2)), large: gtest(list) }), 'ctest -V')
  const report = await triage({ run: run(entries([])), base: history(3, () => entries(tests)) })
  expect(report.findings).toMatchObject([{ outcome: 'blocking', reason: expect.stringMatching(/^`large` passed/) }])
})

test('so does one program of two in a step', async () => {
  const programs = list => {
    const [small, large] = [gtest(tests.slice(0, 2)), gtest(list)]
    const lines = [...small.lines, ...large.lines.map(([ms, line]) => [small.ms + ms, line])]
    return unit({ ...large, lines, ms: small.ms + large.ms }, './small && ./large')
  }
  expect(await outcomeOf(programs([]), () => programs(tests))).toBe('blocking')
  expect(await outcomeOf(programs(tests.slice(0, 1)), () => programs(tests))).toBe('passed')
})

test('a failure that a quick green job lets pass is compared with the base', async () => {
  const old = { fail: { [tests[1].name]: 'Value of: db.ok()\n  Actual: false\nExpected: true' } }
  const jobs = ms => ({
    Linux: [
      job(
        ['Build', 'make', text('built', { ms })],
        ['Unit', './unit || true', { ...gtest(tests, old), status: 'Passed' }]
      )
    ]
  })
  expect(run(jobs(9000)).jobs[0].record.conclusion).toBe('success')
  expect(await outcomeOf(jobs(9000), () => jobs(300_000))).toBe('excused')
})

test('so does one step of two, beside an excused failure', async () => {
  const jobs = ({ unit: old, isChange }) => ({
    Linux: [job(['GPU', './gpu', gtest(isChange ? [] : tests)], ['Unit', './unit', old])]
  })
  expect((await triage(onBrokenBase(jobs))).outcome).toBe('blocking')
})

test('it passes if its tool was told that none is fine, or if a base run had none too', async () => {
  const command = 'ctest --no-tests=ignore'
  expect(await outcomeOf(unit(gtest([]), command), () => unit(gtest(tests), command))).toBe('passed')
  const withLongSetUp = list => unit({ ...gtest(list), ms: 180_000 })
  expect(await outcomeOf(unit(gtest([])), age => withLongSetUp(age === 2 ? [] : tests))).toBe('passed')
})

test('a run at its usual speed costs no log, and a build with a warm cache costs two', async () => {
  const jobs = buildMs => ({
    Linux: [job(['Build', 'make', text('built', { ms: buildMs })], ['Unit', './unit', gtest(tests)])]
  })
  const base = history(3, () => jobs(300_000))
  const [usual, cached] = [
    await triageServed({ run: run(jobs(280_000)), base }),
    await triageServed({ run: run(jobs(9000)), base })
  ]
  expect([usual.report.outcome, logsRead(usual), cached.report.outcome, logsRead(cached)]).toEqual([
    'passed',
    0,
    'passed',
    2
  ])
})

test('local files are held to the same rule with --base', async () => {
  const printed = list =>
    gtest(list)
      .lines.map(([, line]) => line)
      .join('\n')
  const cwd = folder({
    'base.log': printed(tests),
    'base.xml': gtestXml(gtest(tests)),
    'fewer.log': printed(tests.slice(0, 1)),
    'none.log': printed([]),
    'skipped.xml': '<testsuite name="s" tests="1"><testcase classname="s" name="a"><skipped/></testcase></testsuite>'
  })
  const outcomes = []
  for (const [base, file] of [
    ['base.log', 'fewer.log'],
    ['base.log', 'none.log'],
    ['base.xml', 'skipped.xml']
  ])
    outcomes.push((await runCli(['--json', '--base', base, file], { cwd })).json.outcome)
  expect(outcomes).toEqual(['passed', 'blocking', 'blocking'])
})

test.each(MAY_RUN_NO_TESTS)('$example allows an empty run', ({ pattern, example }) => {
  expect(example).toMatch(pattern)
})
