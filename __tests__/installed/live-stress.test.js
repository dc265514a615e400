// The conditions of `flake-triage stress`, and `--reset`, on real test tools.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { compile, findings, FIXTURES, isAlive, range, until, Workshop } from '../live/workshop.js'

const PYTHON = { 'tests/test_kiln.py': readFileSync(join(FIXTURES, 'test_kiln.py')) }
const kiln = number => `All/Kiln.Fires/${number}`
const inOrder = numbers => numbers.toSorted((a, b) => a - b)
let gtest, catch2

beforeAll(() => {
  gtest = compile('gtest.cpp', '-lgtest', '-lgtest_main')
  catch2 = compile('catch2.cpp', '-lCatch2WithMain')
}, 300_000)

describe('--shards', () => {
  const ENTRIES = () => range(6).map(number => `add_test(k${number} ${gtest} --gtest_filter=*/${number})\n`)

  test.each([
    ['GoogleTest', () => gtest, () => ({})],
    ['Catch2', () => `${catch2} '[kiln]'`, () => ({})],
    ['pytest', () => 'pytest-3', () => PYTHON],
    ['a script', () => `${gtest} 2>&1; exit $?`, () => ({})],
    ['ctest with one entry', () => 'ctest', () => ({ 'CTestTestfile.cmake': `add_test(kiln ${gtest})\n` })],
    ['ctest with an entry a case', () => 'ctest', () => ({ 'CTestTestfile.cmake': ENTRIES().join('') })]
  ])(
    'runs and counts each test of %s once a round',
    async (_, command, files) => {
      const [whole, divided] = range(2).map(() => new Workshop({ FAILS: '5' }, files()))
      await whole.start(['bash', '-c', command()])
      const { tests } = await divided.json('stress', '--rounds', '2', '--shards', '3', command())
      expect(inOrder(divided.ran)).toEqual(inOrder([...whole.ran, ...whole.ran]))
      expect([tests, divided.pids.length >= 6]).toMatchObject([[{ failures: 2, executions: 2 }], true])
    },
    120_000
  )

  test('runs them at the same time, and tells a script which it is', async () => {
    const script =
      'touch $FLAKE_TRIAGE_SHARD-of-$FLAKE_TRIAGE_SHARDS; until [ -e 1-of-2 -a -e 2-of-2 ]; do sleep .1; done'
    const { tests } = await new Workshop().json('stress', '--rounds', '1', '--shards', '2', '--stall', '30s', script)
    expect(tests).toEqual([])
  }, 120_000)

  test('says so if the shards of a script all run the same tests', async () => {
    const script = `unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX; ${gtest}`
    const { stderr } = await new Workshop().cli('stress', '--rounds', '1', '--shards', '2', script)
    expect(stderr).toContain('Several shards ran the same tests')
  })

  test('an interruption ends every shard', async () => {
    const shop = new Workshop({ HANGS: '0 1 2' })
    const running = shop.cli('stress', '--shards', '3', gtest)
    await until(() => shop.pids.length === 3)
    running.child.kill('SIGTERM')
    expect([(await running).code, shop.pids.filter(isAlive)]).toEqual([143, []])
  })
})

test('a quiet ctest confirms a fix', async () => {
  const shop = new Workshop({}, { 'CTestTestfile.cmake': `add_test(kiln ${gtest})\n` })
  const { verdict } = await shop.json('stress', 'FAILS=5 ctest --output-on-failure', 'ctest --output-on-failure')
  expect(verdict).toBe('fixed')
}, 120_000)

test('a quiet ctest in a script is told to add -V', async () => {
  const shop = new Workshop({}, { 'CTestTestfile.cmake': `add_test(kiln ${gtest})\n` })
  const script = 'ctest --output-on-failure; exit $?'
  const { verdict, tests } = await shop.json('stress', `FAILS=5 ${script}`, script)
  expect([verdict, tests[0].reason]).toEqual(['inconclusive', expect.stringContaining('-V')])
}, 120_000)

test('--provoke finds an order that fails, and its command fails every round', async () => {
  const shop = new Workshop({ VICTIM: '2', POLLUTERS: '8 9' })
  const { command, tests } = await shop.json('stress', '--provoke', gtest)
  expect([command, tests]).toMatchObject([expect.stringContaining('--shuffle'), [{ test: kiln(2) }]])
  const again = await shop.json(...command.split(' ').slice(1), '--rounds', '30')
  expect(again.tests).toMatchObject([{ test: kiln(2) }])
}, 300_000)

test('--one-core leaves the tests a single core', async () => {
  const shop = new Workshop()
  await shop.cli('stress', '--rounds', '1', '--one-core', '--load', 'nproc >cores')
  expect(shop.read('cores')).toBe('1\n')
})

describe('--reset', () => {
  const FILES = {
    'test_a.py': 'def test_tidy(): pass\ndef test_litters(): open("litter", "w")\n',
    'test_b.py': 'import os\ndef test_trips(): assert not os.path.exists("litter")\n'
  }
  const VICTIM = ['--test', 'test_b.py::test_trips']

  test('stress runs it once before each side of a round', async () => {
    const shop = new Workshop()
    await shop.cli(
      'stress',
      '--rounds',
      '2',
      '--shards',
      '2',
      '--reset',
      'printf r >>log',
      'printf t >>log',
      'printf t >>log'
    )
    expect(shop.read('log')).toBe('rtt'.repeat(4))
  })

  test.each([
    ['stress', () => [gtest]],
    ['isolate', () => ['--test', kiln(5), '--', gtest]],
    ['run', () => ['--', gtest]]
  ])('%s starts no test after one that fails', async (command, words) => {
    const shop = new Workshop()
    const { code, stderr } = await shop.cli(command, '--reset', 'echo no such cache; exit 3', ...words())
    expect([code, stderr, shop.ran]).toEqual([2, expect.stringMatching(/exit code 3\.\s+no such cache/), []])
  })

  test.each([
    ['one program', ['pytest-3']],
    ['an earlier entry of ctest', ['ctest']]
  ])(
    'isolate finds a test that leaves a file, in %s',
    async (_, command) => {
      const entries = 'add_test(none true)\nadd_test(a pytest-3 -v test_a.py)\nadd_test(b pytest-3 -v test_b.py)\n'
      const shop = new Workshop({}, { ...FILES, 'CTestTestfile.cmake': entries })
      const answer = await shop.json('isolate', ...VICTIM, '--reset', 'rm -f litter', '--', ...command)
      expect(answer).toMatchObject({ verdict: 'order-dependent', polluters: ['test_a.py::test_litters'] })
    },
    300_000
  )

  test('without it, isolate does not clear the earlier tests', async () => {
    const { stdout } = await new Workshop({}, FILES).cli('isolate', ...VICTIM, '--', 'pytest-3')
    expect(stdout).toMatch(/^fails-alone .* An earlier test may still have left a file .* --reset/)
  }, 120_000)

  test('a retry cannot pass on what the first run left', async () => {
    const shop = new Workshop({ REWRITES: '5' })
    const { code, report } = await shop.run('--retries 2 --reset=>golden.txt', gtest)
    expect([code, findings(report)]).toEqual([1, [`regression ${kiln(5)}`]])
  })

  test('a retry counts once the reset has put a tracked file back', async () => {
    const shop = new Workshop({ FAILS_ONCE: '5' }, { 'notes.txt': 'old' })
    shop.track('notes.txt')
    const inputs = { command: `echo new >>notes.txt; ${gtest}`, retries: 1 }
    const { code, output } = await shop.action({ ...inputs, reset: 'echo RESET; git checkout notes.txt' })
    expect([code, output.includes('RESET')]).toEqual([0, false])
  })

  test('a reset that fails before a retry leaves the failure standing', async () => {
    const shop = new Workshop({ FAILS_ONCE: '5' })
    const { code, stderr } = await shop.cli('run', '--retries', '2', '--reset', 'mkdir once', '--', gtest)
    expect([code, stderr, shop.ran.length]).toEqual([
      1,
      expect.stringContaining('The reset ended with exit code 1'),
      20
    ])
  })
})
