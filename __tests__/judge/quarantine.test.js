import { parse } from 'yaml'
import { quarantineOffers } from '../../src/judge/advice/quarantine.ts'
import { reproduceCommands } from '../../src/judge/advice/reproduce.ts'
import { fails, navi, shard, strix, suite } from '../support/scenes.js'
import { cases, gtest, on, reseed, run, text } from '../support/simulate.js'
import { findingOf, recorded, triage, triageText } from '../support/triage.js'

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
        labels: ['quick', 'standard', 'comprehensive', 'full', 'ex_gpu_gfx120X']
      }
    }
  })
  expect(offer.note).toContain('will drift')
})

test('it covers both systems with one key, and follows the label that the runner picked', async () => {
  const setup = text('# Using GPU suite label: ex_gpu_gfx115X')
  const jobs = {
    [shard(1, 'gfx1151')]: hung(navi(1), { setup }),
    [shard(1, 'gfx1151', 'Windows')]: hung(strix(1), { setup })
  }
  expect(Object.keys(parse(offersOf(await triage({ run: run(jobs) }))[0].text).exclude_gpu)).toEqual([
    'exclude_gpu_gfx115X'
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
    '"$TEST_BINARY" --gtest_filter=Kiln.Flake --gtest_shuffle --gtest_random_seed=41'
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
