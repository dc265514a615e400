// `flake-triage isolate` and `stress` on real GoogleTest, Catch2, pytest and ctest.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { compile, FIXTURES, isAlive, until, Workshop } from '../live/workshop.js'

const PYTHON = { 'tests/test_kiln.py': readFileSync(join(FIXTURES, 'test_kiln.py')) }
const kiln = number => `All/Kiln.Fires/${number}`
const python = number => `tests/test_kiln.py::TestKiln::test_fires[${number}]`
let gtest, catch2

beforeAll(() => {
  gtest = compile('gtest.cpp', '-lgtest', '-lgtest_main')
  catch2 = compile('catch2.cpp', '-lCatch2WithMain')
}, 300_000)

/** Checks the polluters, and that the offered command fails and runs just them and the victim. */
async function expectIsolated(shop, args, polluters, ran) {
  const answer = await shop.json('isolate', ...args)
  expect(answer).toMatchObject({ verdict: 'order-dependent', polluters })
  shop.write('trace', '')
  expect([(await shop.start(['sh', '-c', answer.command])).code === 0, shop.ran]).toEqual([false, ran])
  return answer
}

describe('isolate', () => {
  test('finds a pair among 20,000 cases', async () => {
    const shop = new Workshop({ CASES: '20000', VICTIM: '19990', POLLUTERS: '17 12345' })
    const args = ['--test', kiln(19990), '--', gtest]
    await expectIsolated(shop, args, [kiln(17), kiln(12345)], [17, 12345, 19990])
  }, 300_000)

  test('needs eight launches when the triage suspects the right test', async () => {
    const shop = new Workshop({ CASES: '256', VICTIM: '250', POLLUTERS: '17' })
    const args = ['--test', kiln(250), '--suspect', kiln(17), '--', gtest]
    expect((await expectIsolated(shop, args, [kiln(17)], [17, 250])).launches).toBe(8)
  })

  test.each([['-V'], ['--output-on-failure'], ['']])('works on a shard under a script and ctest %s', async flag => {
    const entry = `add_test(kiln ${gtest} --gtest_filter=-*/1?)\nset_tests_properties(kiln PROPERTIES ENVIRONMENT VICTIM=8)\n`
    const shop = new Workshop({}, { 'build/CTestTestfile.cmake': entry })
    const script = `POLLUTERS=2 GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0 ctest --test-dir build ${flag}; exit $?`
    await expectIsolated(shop, ['--test', kiln(8), '--', 'sh', '-c', script], [kiln(2)], [2, 8])
  })

  test('works on ctest itself', async () => {
    const entries = `add_test(other true)\nadd_test(kiln ${gtest})\n`
    const shop = new Workshop({ VICTIM: '8', POLLUTERS: '2' }, { 'build/CTestTestfile.cmake': entries })
    await expectIsolated(shop, ['--test', kiln(8), '--', 'ctest', '--test-dir', 'build'], [kiln(2)], [2, 8])
  })

  test('works on Catch2', async () => {
    const shop = new Workshop({ VICTIM: '5', POLLUTERS: '1 4' })
    const polluters = ['kiln holds 900, then 1200', '#4 "quoted" kiln']
    await expectIsolated(shop, ['--test', 'kiln', '--', catch2, '[kiln]'], polluters, [1, 4, 5])
  })

  test('works on pytest', async () => {
    const shop = new Workshop({ VICTIM: '6', POLLUTERS: '2' }, PYTHON)
    const args = ['--test', python(6), '--', 'pytest-3', '-x', '--tb', 'short', '--strict-markers', 'tests']
    await expectIsolated(shop, args, [python(2)], [2, 6])
  })

  test.each([
    [{}, 'not-reproduced'],
    [{ FAILS_ONCE: '8' }, 'flaky']
  ])('%j is %s', async (faults, verdict) => {
    const answer = await new Workshop(faults).json('isolate', '--test', kiln(8), '--', gtest)
    expect(answer).toMatchObject({ verdict, polluters: [] })
  })

  test('refuses a test that the command does not have, before it runs any', async () => {
    const shop = new Workshop()
    const { code, stderr } = await shop.cli('isolate', '--test', kiln(8), '--', gtest, '--gtest_filter=*/1*')
    expect([code, stderr, shop.ran]).toEqual([2, expect.stringContaining(`no test named ${kiln(8)}`), []])
  })
})

describe('stress', () => {
  const verdicts = ({ tests }) => tests.map(({ test, verdict }) => `${verdict} ${test}`)

  test('confirms a fix in tools that name no passes', async () => {
    const shop = new Workshop({}, PYTHON)
    expect(verdicts(await shop.json('stress', `env FAILS=5 ${catch2}`, catch2))).toEqual(['fixed kiln'])
    expect(verdicts(await shop.json('stress', 'FAILS=5 pytest-3', 'pytest-3'))).toEqual([`fixed ${python(5)}`])
  }, 120_000)

  test('a test whose polluter was left out is not fixed', async () => {
    const shop = new Workshop({ VICTIM: '8', POLLUTERS: '2' })
    const { tests } = await shop.json('stress', gtest, `${gtest} --gtest_filter=-*/2`)
    expect(tests).toMatchObject([{ test: kiln(8), verdict: 'inconclusive', reason: expect.stringContaining(kiln(2)) }])
  })

  test('a fix that makes the command fail in another way is worse', async () => {
    const comparison = await new Workshop().json('stress', `FAILS=5 ${gtest}`, `${gtest}; exit 3`)
    expect([comparison.verdict, ...verdicts(comparison)]).toEqual([
      'worse',
      'worse (the command itself)',
      `fixed ${kiln(5)}`
    ])
  })

  test('a hang in a round is stopped and counted, and the round goes on', async () => {
    const shop = new Workshop({ HANGS_ONCE: '5' })
    const { stdout, stderr } = await shop.cli('stress', '--json', '--rounds', '3', '--stall', '2s', gtest)
    expect(JSON.parse(stdout).tests).toMatchObject([{ test: kiln(5), failures: 1, executions: 3 }])
    expect([stderr, shop.ran.length]).toEqual([expect.stringContaining('wait_for_fence'), 60])
  })

  test('a command that runs no test is refused', async () => {
    const { code, stderr } = await new Workshop().cli('stress', `${gtest} --gtest_filter=Missing.Test`)
    expect([code, stderr]).toEqual([2, expect.stringContaining('ran no test')])
  })

  test('interrupting it prints the result so far', async () => {
    const shop = new Workshop({ FAILS_ONCE: '5' })
    const running = shop.cli('stress', '--json', '--rounds', '100000', gtest)
    await until(() => shop.pids.length > 3)
    running.child.kill('SIGINT')
    const { code, stdout } = await running
    expect([code, JSON.parse(stdout).tests, shop.pids.filter(isAlive)]).toMatchObject([130, [{ failures: 1 }], []])
  })
})
