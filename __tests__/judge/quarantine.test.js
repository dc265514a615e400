import { parse } from 'yaml'
import { quarantineOffers } from '../../src/judge/advice/quarantine.ts'
import { reproduceCommands } from '../../src/judge/advice/reproduce.ts'
import { runnerLog } from '../support/categories.js'
import { fails, navi, shard, strix, suite } from '../support/scenes.js'
import { cases, gtest, on, reseed, run, text } from '../support/simulate.js'
import { findingOf, recorded, sourceOf, triage, triageText, triageWhole } from '../support/triage.js'

const X = 'Smoke/GPU_Foo_FP16.Bar/3'
reseed(1)
const tests = [...cases(20, 2), { name: X, ms: 900 }]
const offersOf = report => quarantineOffers(report.findings[0], report)
const hung = (where, more) => [on(where, suite(tests, { hang: X }), more)]

test("ROCm's block uses the job's family and system, and warns of an index", async () => {
  const [offer] = offersOf(await triage({ run: run({ [shard(1, 'gfx120X-all')]: hung(navi(1)) }) }))
  expect(parse(offer.text)).toEqual({
    exclude_gpu: {
      exclude_gpu_gfx120X_linux: {
        test_patterns: [X],
        labels: [
          'quick',
          'standard',
          'comprehensive',
          'full',
          'ffm-quick',
          'ffm-standard',
          'ffm-comprehensive',
          'ffm-full',
          'ex_gpu_gfx120X'
        ]
      }
    }
  })
  expect(offer.note).toContain('will drift')
})

test('it covers both systems with one key, and spares the other families of the label that the runner picked', async () => {
  const setup = text('# Using GPU suite label: ex_gpu_gfx115X')
  const jobs = {
    [shard(1, 'gfx1151')]: hung(navi(1), { setup }),
    [shard(1, 'gfx1151', 'Windows')]: hung(strix(1), { setup })
  }
  expect(Object.keys(parse(offersOf(await triage({ run: run(jobs) }))[0].text).exclude_gpu)).toEqual([
    'exclude_gpu_gfx1151'
  ])
})

test.each([
  ['ctest3-verbose.log', 'Door.Hang', '--gtest_filter=-Door.Hang'],
  ['ctest3-verbose.log', 'silent_hang', "ctest -E '^silent_hang$'"],
  ['pytest-reruns.log', 'test_kiln.py::test_flake', '--deselect test_kiln.py::test_flake'],
  ['lit-verbose.log', 'KILN :: timeout.test', "LIT_FILTER_OUT='timeout\\.test$'"]
])("in %s, %s gets its tool's own filter", async (file, name, filter) => {
  const report = await triageText(recorded(file))
  expect(quarantineOffers(findingOf(report, name), report)[0].text).toBe(filter)
})

test('the offered known-issues entry excuses the failure that it was made for', async () => {
  const attempts = [on(navi(1), gtest(tests)), on(navi(1), gtest(tests, fails(X)))]
  const world = { run: run({ Linux: attempts }) }
  const config = offersOf(await triage(world)).find(({ text }) => text.startsWith('known-issues')).text
  expect((await triage({ ...world, config })).outcome).toBe('excused')
})

test('a regression and a slow runner get no offer', async () => {
  const [long, bad] = [cases(50, 14), () => on(navi(1), suite(tests, fails(X)))]
  const report = await triage({
    run: run({ one: [bad(), bad()], two: [on(strix(1), suite(long, { pace: 6 })), on(strix(2), suite(long))] })
  })
  expect(report.findings.map(finding => [finding.verdict, quarantineOffers(finding, report)])).toEqual([
    ['regression', []],
    ['slow-runner', []]
  ])
})

test('a shuffled failure is replayed with its seed', async () => {
  const finding = findingOf(await triageText(recorded('gtest-repeat.log')), 'Kiln.Flake')
  expect(reproduceCommands(finding)).toEqual([
    'flake-triage run --filtered -- "$TEST_BINARY" --gtest_filter=Kiln.Flake --gtest_shuffle --gtest_random_seed=41'
  ])
})

test('a flake that is a regression in another job gets no offer', async () => {
  const [bad, good] = [() => on(navi(1), suite(tests, fails(X))), () => on(navi(1), suite(tests))]
  const report = await triage({ run: run({ Debug: [bad(), bad()], Release: [bad(), good()] }) })
  expect(report.findings.map(finding => [finding.verdict, quarantineOffers(finding, report)])).toEqual([
    ['regression', []],
    ['flaky', []]
  ])
})

test.each([
  ['blas-test_quick_suite', ''],
  ['blas', '1: [==========] Running 900 tests from 3 test suites.\n']
])('a hang of the whole entry %s, in an unknown case, gets no offer', async (entry, output) => {
  const report = await triageText(
    `    Start 1: ${entry}\n1: Test command: /b/blas-test\n${output}1/1 Test #1: ${entry} ....***Timeout 600.00 sec\n\n0% tests passed, 1 tests failed out of 1\n`
  )
  const finding = findingOf(report, entry)
  expect([finding.verdict, quarantineOffers(finding, report)]).toEqual(['hang', []])
})

describe('a flake in a family that has no GPU key', () => {
  const lib = { name: 'lib_standard_suite', wanted: ['*'], tests: ['A.b', 'A.c'] }
  const other = { name: 'other_standard_suite', wanted: ['*'], tests: ['B.b'] }
  const offersFor = async (entries, job) =>
    offersOf(await triageText(...[['A.b'], []].map(fails => runnerLog(entries, { gpu: 'gfx94X', fails, ...job }))))

  test('gets a block if its entry is the only one', async () => {
    expect((await offersFor([lib]))[0].text).toContain('exclude_gpu_gfx94X_linux')
  })

  test.each([
    ['another entry', [lib, other], {}, '`other_standard_suite`'],
    ['a driver', [{ ...lib, command: '/usr/bin/python3 "../lib_rtest.py"' }], {}, 'a driver picks'],
    ['unread shards', [lib], { shard: '1,,4' }, 'other shards']
  ])('gets a known issue in place of it, with %s', async (_, entries, job, why) => {
    const offers = await offersFor(entries, job)
    expect(offers.map(({ text }) => text.split(/[:\n ]/)[0])).toEqual(['known-issues', '[flaky]'])
    expect(offers[0].note).toContain(why)
  })
})

test('each test of a finding has blocks of its own', async () => {
  const list = [...tests, { name: 'Other.Case', ms: 900 }]
  const attempts = [on(navi(1), suite(list, fails(X, 'Other.Case'))), on(navi(1), suite(list))]
  const report = await triage({ run: run({ [shard(1, 'gfx120X-all')]: attempts }) })
  const finding = findingOf(report, X)
  const offers = quarantineOffers(finding, report, [finding.subjects.find(({ test }) => test === 'Other.Case')])
  expect(offers.map(({ text }) => [text.includes('Other.Case'), text.split('\n\n')[0].includes(X)])).toEqual(
    Array(3).fill([true, false])
  )
})

describe('the offered known issue', () => {
  const failing = (message, more) => on(navi(1), gtest(tests, { fail: { [X]: message }, ...more }))
  async function isExcused(recordedMessages, later) {
    const attempts = [...recordedMessages.map(message => failing(message)), on(navi(1), gtest(tests))]
    const config = offersOf(await triage({ run: run({ Linux: attempts }) })).find(({ language }) => language === 'yaml')
    return (await triage({ run: run({ Linux: [later] }), config: config.text })).outcome === 'excused'
  }
  const limit = value => `Expected: (error) < (threshold), actual: ${value} vs 0.07`
  const long = end =>
    `${Array.from({ length: 300 }, (_, n) => `row ${'x'.repeat(n % 90)}y${'z'.repeat(n / 90)} differs`).join('\n')}\n${end}`

  test.each([
    ['the same failure', true, ['sum 95, not 90'], failing('sum 95, not 90')],
    ['the same check on another line', true, ['sum 95, not 90'], failing('sum 95, not 90', { line: 140 })],
    ['a near measurement', true, [limit(0.11)], failing(limit(0.12))],
    ['a value that varied when it was recorded', true, ['sum 95, not 90', 'sum 97, not 90'], failing('sum 93, not 90')],
    ['text that needs escapes', true, ['a "b" \\ ##[c] \u00e9 # d'], failing('a "b" \\ ##[c] \u00e9 # d')],
    ['the same long text', true, [long('same')], failing(long('same'))],
    ['another value', false, ['sum 95, not 90'], failing('sum 96, not 90')],
    ['a near measurement that was steady', false, [limit(0.11), limit(0.11)], failing(limit(0.12))],
    ['a far measurement', false, [limit(0.11)], failing(limit(7.5))],
    ['one more line', false, ['sum 95, not 90'], failing('sum 95, not 90\ncharged twice')],
    ['another file', false, ['sum 95, not 90'], failing('sum 95, not 90', { file: 'test/gtest/other.cpp' })],
    ['a long text with another end', false, [long('same')], failing(long('other'))],
    ['another credential', false, ['password=hunter2hunter2 refused'], failing('password=letmein9letmein refused')],
    ['a crash', false, ['sum 95, not 90'], on(navi(1), gtest(tests, { crash: X, crashText: ['sum 95, not 90'] }))]
  ])('for %s, excuses: %s', async (_, expected, recordedMessages, later) => {
    expect(await isExcused(recordedMessages, later)).toBe(expected)
  })
})

describe('a green job with a known failure', () => {
  const green = () => on(navi(1), { ...gtest(tests, fails(X)), status: 'Passed' })
  const entry = lane => `known-issues: [{ test: "${X}", ${lane} ticket: T-1, expiry: 2999-01-01 }]`

  test('is read and listed, if the entry names its lane', async () => {
    const report = await triage({ run: run({ Linux: [green()] }), config: entry('lane: Linux,') })
    expect(report.findings).toMatchObject([{ verdict: 'known-issue', subjects: [{ test: X }] }])
    expect(['passed', 'excused']).toContain(report.outcome)
  })

  test.each([
    ['run: flake-triage run --excuse-known -- ./tests', ['known-issue']],
    ['run: ./tests', []]
  ])('is otherwise read by what the workflow says: %s', async (workflow, expected) => {
    const world = {
      run: { ...run({ Linux: [green()] }), sources: { '.github/workflows/ci.yml': workflow } },
      config: entry('')
    }
    const source = sourceOf(world)
    source.target.workflowFile = 'ci.yml'
    const { report } = await triageWhole(world, {}, { source })
    expect(report.findings.map(({ verdict }) => verdict)).toEqual(expected)
  })
})

test("a tool's filter is not offered if it would stop another test too", async () => {
  const report = failure =>
    `<testsuite name="pytest"><testcase classname="test_cart" name="test_total">${failure}</testcase><testcase classname="test_cart" name="test_total_tax"/></testsuite>`
  const [offer] = offersOf(await triageText(report('<failure message="assert 95 == 90"/>'), report('')))
  expect([offer.text.split(':')[0], offer.note]).toEqual([
    'known-issues',
    expect.stringContaining('test_total_tax` too')
  ])
})
