// `flake-triage run` on tools that run several tests at once, on shards, and after a simulated GPU error that sticks.
import { chmodSync, readFileSync, symlinkSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { compile, findings, FIXTURES, knownIssue, range, stackOf, Workshop } from '../live/workshop.js'
import { ROOT } from '../support/cli.js'

/** These tools take a while to start on a busy machine. */
const STALL = `--stall ${process.env.STALL ?? '6s'}`
const CONFIG = '.github/flake-triage.yml'
const PYTHON = { 'test_kiln.py': readFileSync(join(FIXTURES, 'test_kiln.py')) }
const PYTEST = ['/usr/bin/python3', '-m', 'pytest']
const kiln = number => `All/Kiln.Fires/${number}`
const python = number => `test_kiln.py::TestKiln::test_fires[${number}]`
const sorted = numbers => numbers.toSorted((a, b) => a - b)
const traced = shop => shop.read('trace').split('\n').filter(Boolean).sort()
const known = (...tests) => ({
  [CONFIG]: tests.map((test, at) => knownIssue(test).slice(at && 'known-issues:\n'.length)).join('')
})
const slowly = (name, body) => test(name, body, 300_000)
let gtest

beforeAll(() => {
  gtest = compile('gtest.cpp', '-lgtest', '-lgtest_main')
}, 300_000)

describe('pytest-xdist', () => {
  test.each(['-v', '-q'])(
    'with %s, each hung worker names its test, and every other test runs once',
    async flag => {
      const shop = new Workshop({ HANGS: '0 3' }, PYTHON)
      const { later, code } = await shop.run(STALL, ...PYTEST, '-n2', flag)
      expect([code, findings(later), sorted(shop.ran)]).toEqual([
        124,
        [`hang ${python(0)}`, `hang ${python(3)}`],
        range(8)
      ])
      expect(stackOf(later)).toMatch(/^The test's own frame: test_fires .*\npytest's worker gw\d.*wait_for_lock/s)
    },
    300_000
  )

  test.each([
    ['--max-worker-restart=0', 1],
    ['--dist=loadfile', 2]
  ])(
    'what %s leaves is resumed, so a known hang is excused',
    async (flag, stalls) => {
      const shop = new Workshop({ HANGS: '1' }, { ...PYTHON, ...known(python(1)) })
      const { later, output } = await shop.run(STALL, ...PYTEST, '-n2', '-v', flag)
      expect([later.outcome, sorted(shop.ran.filter(number => number !== 1))]).toEqual(['excused', [0, ...range(6, 2)]])
      expect(output.match(/\] stopped id=/g)).toHaveLength(stalls)
    },
    300_000
  )

  test.each([
    ['-q', 0, 1],
    ['-v', 4, 0]
  ])('with %s and %i restarts after a known crash, --excuse-known exits %i', async (flag, restarts, code) => {
    const shop = new Workshop({ CRASHES: '1' }, { ...PYTHON, ...known(python(1)) })
    const options = ['-n1', flag, '-p', 'no:faulthandler', `--max-worker-restart=${restarts}`]
    const result = await shop.run('--excuse-known', ...PYTEST, ...options)
    expect(result.code).toBe(code)
  })
})

describe('go test', () => {
  const source = (name, ...tests) => `package ${name}
import ("os"; "testing"; "time")
func trace(t *testing.T) {
  file, _ := os.OpenFile(os.Getenv("TRACE"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0600)
  file.WriteString("${name}." + t.Name() + "\\n")
}
func waitForPeer() { for { time.Sleep(time.Second) } }
${tests.map(([test, body = '']) => `func Test${test}(t *testing.T) { trace(t); ${body} }`).join('\n')}
`
  async function built(files) {
    const shop = new Workshop(
      { HOME: homedir(), GOPROXY: 'off', GOFLAGS: '-vet=off' },
      { 'go.mod': 'module kiln\ngo 1.17\n', ...files }
    )
    await shop.start(['go', 'test', '-run', 'None', './...'])
    return shop
  }
  const packages = {
    'fire/a_test.go': source('fire', ['First'], ['Waits', 't.Parallel()'], ['Hangs', 'waitForPeer()'], ['Last']),
    'glaze/a_test.go': source('glaze', ['Hangs'])
  }

  test.each([
    ['passes', '', 0],
    ['skips', 't.Skip()', 1]
  ])(
    'without -v, a retry in which the failed test %s',
    async (_, later, code) => {
      const body = `if os.Mkdir("tried", 0700) == nil { t.Fatal("cracked") }; ${later}`
      const shop = await built({ 'a_test.go': source('kiln', ['First'], ['Fires', body]) })
      expect((await shop.run('--retries 1', 'go', 'test', './...')).code).toBe(code)
    },
    300_000
  )

  test.each(['-v', '-json', '-count=1'])(
    'with %s, a hang has its own frames, and a known one is excused once the rest has run',
    async flag => {
      const shop = await built({ ...packages, ...known('kiln/fire.TestHangs') })
      const { later } = await shop.run(STALL, 'go', 'test', flag, './...')
      expect([later.outcome, later.findings.flatMap(({ subjects }) => subjects.map(({ test }) => test))]).toEqual([
        'excused',
        ['kiln/fire.TestHangs']
      ])
      expect(later.findings[0].stack).toMatch(
        /^The test's own frame: kiln\/fire.TestHangs at .*a_test.go:10\n.*waitForPeer/s
      )
      expect(traced(shop)).toEqual(expect.arrayContaining(['fire.TestLast', 'glaze.TestHangs']))
      expect(traced(shop).filter(name => name === 'fire.TestHangs')).toHaveLength(1)
    },
    300_000
  )

  slowly('a failure behind a panic and a hang is found, within the filter', async () => {
    const tests = [
      ['APanics', 'panic("no clay")'],
      ['AHangs', 'waitForPeer()'],
      ['AFails', 't.Error("cracked")'],
      ['Other']
    ]
    const shop = await built({ 'a_test.go': source('kiln', ...tests) })
    const { later } = await shop.run(STALL, 'sh', '-c', 'go test -run TestA -v . | cat; exit 1')
    expect(findings(later)).toEqual([
      'hang kiln.TestAHangs',
      'unconfirmed kiln.TestAFails',
      'unconfirmed kiln.TestAPanics'
    ])
    expect(traced(shop)).toEqual(['kiln.TestAFails', 'kiln.TestAHangs', 'kiln.TestAPanics'])
  })

  test.each([
    ['-v', 'kiln.TestTable/a'],
    ['-count=1', 'kiln.TestTable']
  ])(
    'with %s, a known hang in a subtest still blocks, as later subtests did not run',
    async (flag, name) => {
      const table = 't.Run("a", func(t *testing.T) { waitForPeer() }); t.Run("b", func(t *testing.T) { t.Fail() })'
      const shop = await built({ 'a_test.go': source('kiln', ['Table', table], ['Last']), ...known(name) })
      const { later, output } = await shop.run(STALL, 'go', 'test', flag, '.')
      expect([later.outcome, traced(shop)]).toEqual(['blocking', ['kiln.TestLast', 'kiln.TestTable']])
      expect(output).toContain(`${name} had hung`)
    },
    300_000
  )
})

describe('cargo test', () => {
  const source = (...tests) => `#[cfg(test)] mod tests {
fn trace(name: &str) {
  let mut file = std::fs::OpenOptions::new().append(true).create(true).open(std::env::var("TRACE").unwrap()).unwrap();
  std::io::Write::write_all(&mut file, format!("{name}\\n").as_bytes()).unwrap();
}
#[allow(dead_code)] fn wait_for_peer() { loop { std::thread::park() } }
${tests.map(([test, body = '']) => `#[test] fn ${test}() { trace("${test}"); ${body} }`).join('\n')}
}
`
  async function built(later, config) {
    const lib = source(['a_first'], ['b_hangs', 'wait_for_peer()'], ['c_hangs', 'wait_for_peer()'], ['d_last'])
    const files = {
      'Cargo.toml': '[package]\nname = "kiln"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      'src/lib.rs': lib,
      'tests/later.rs': source(later),
      ...config
    }
    const shop = new Workshop({ HOME: homedir(), CARGO_NET_OFFLINE: 'true' }, files)
    await shop.start(['cargo', 'test', '--no-run'])
    return shop
  }
  const ALL = ['a_first', 'b_hangs', 'c_hangs', 'd_last', 'e_later']

  test.each([1, 2])(
    'on %i threads, each hang is named, and later tests and targets run once',
    async threads => {
      const shop = await built(['e_later', 'assert_eq!(1, 2)'])
      const { later } = await shop.run(STALL, 'cargo', 'test', '--', `--test-threads=${threads}`)
      expect([findings(later), traced(shop)]).toEqual([
        ['hang tests::b_hangs', 'hang tests::c_hangs', 'unconfirmed tests::e_later'],
        ALL
      ])
      expect(stackOf(later)).toMatch(/^The test's own frame: kiln::tests::._hangs.* at .*lib.rs:\d+\n.*wait_for_peer/s)
    },
    300_000
  )

  slowly('known hangs are excused once all else has passed', async () => {
    const shop = await built(['e_later'], known('tests::*_hangs'))
    const { later } = await shop.run(STALL, 'cargo', 'test', '--', '--test-threads=2')
    expect([later.outcome, traced(shop)]).toEqual(['excused', ALL])
  })
})

describe('jest', () => {
  const files = {
    'package.json': '{}',
    'spins.test.js': `function spin() {\n  for (;;);\n}\ndescribe('kiln', () => {\n  test('heats', () => {})\n  test('spins', () => spin())\n})\n`,
    'waits.test.js': `test('cools', () => {})\ntest('waits', () => new Promise(() => {}), 600_000)\n`
  }
  const jest = (...args) => {
    const shop = new Workshop({}, files)
    symlinkSync(join(ROOT, 'node_modules'), join(shop.dir, 'node_modules'))
    return shop.run(`--stall ${2 * parseInt(process.env.STALL ?? 6)}s`, 'node_modules/.bin/jest', ...args)
  }

  slowly('a test that spins is named with its frames', async () => {
    const { later } = await jest('spins')
    expect(findings(later)).toEqual(['hang spins.test.js › kiln › spins'])
    expect(stackOf(later)).toMatch(/^The test's own frame: .*spins.test.js:6\n.*#0 spin at .*spins.test.js:2/s)
  })

  slowly('each worker names its test, and one that awaits is shown where it is declared', async () => {
    const { later, output } = await jest('--maxWorkers=2', '--no-cache')
    expect(findings(later)).toEqual(['hang spins.test.js › kiln › spins', 'hang waits.test.js › waits'])
    expect(output).toMatch(/awaits .* declared at .*waits.test.js:2/)
  })
})

describe('shards side by side', () => {
  const shards = (count, redirect = '') =>
    `for i in ${range(count).join(' ')}; do GTEST_TOTAL_SHARDS=${count} GTEST_SHARD_INDEX=$i ${gtest} ${redirect} & pids="$pids $!"; done
    for pid in $pids; do wait $pid || failed=1; done; ${redirect && 'cat *.out;'} exit $failed`

  test.each([
    ['2', ''],
    ['2 7', ''],
    ['2 7', '>$i.out']
  ])(
    'hangs in %s %s each get their own stack, and every other test runs once',
    async (hangs, redirect) => {
      const shop = new Workshop({ HANGS: hangs, COUNTS: '0 1', FAILS: '17' })
      const { later } = await shop.run(STALL, 'bash', '-c', shards(3, redirect))
      const hung = hangs.split(' ').map(number => `hang ${kiln(number)}`)
      expect([findings(later), sorted(shop.ran)]).toEqual([[...hung, `unconfirmed ${kiln(17)}`], range(20)])
      expect(stackOf(later).match(/^process /gm)).toHaveLength(1)
    },
    300_000
  )

  slowly("pytest's are told apart by their stacks", async () => {
    const shop = new Workshop({ HANGS: '1 6' }, PYTHON)
    const shard = numbers => `${PYTEST.join(' ')} -v -k '${numbers.join(' or ')}'`
    const { later } = await shop.run(STALL, 'sh', '-c', `${shard(range(4))} & sleep 2; ${shard(range(4, 4))}; wait`)
    expect([findings(later), sorted(shop.ran)]).toEqual([[`hang ${python(1)}`, `hang ${python(6)}`], range(8)])
  })

  slowly('a shard that crashed is not taken for the one that hangs', async () => {
    const shop = new Workshop({ HANGS: '0', COUNTS: '1', CRASHES: '3' })
    const { later } = await shop.run(STALL, 'bash', '-c', shards(2))
    expect([findings(later), sorted(shop.ran)]).toEqual([[`hang ${kiln(0)}`, `unconfirmed ${kiln(3)}`], range(20)])
  })
})

describe('a GPU error that sticks', () => {
  slowly('each test that meets one keeps it, and those behind it get their own results', async () => {
    const shop = new Workshop({ CASES: '8', POISONS: '2 5', FAILS: '0 6', HANGS: '3' })
    const { later, code } = await shop.run(STALL, gtest)
    expect([code, findings(later)]).toEqual([
      1,
      [`hang ${kiln(3)}`, ...[0, 2, 5, 6].map(number => `unconfirmed ${kiln(number)}`)]
    ])
    expect(later.findings.find(({ subjects }) => subjects.some(({ test }) => test === kiln(6))).excerpt).toContain(
      'glaze'
    )
    expect([shop.ran, later.totals]).toEqual([[...range(8), 3, 4, 5, 6, 7, 6, 7], { passed: 3, failed: 5, skipped: 0 }])
  })

  test.each([['-v'], ['-q'], ['-n1']])(
    'with pytest %s, a known one is excused only if the tests behind it pass',
    async flag => {
      const files = { ...PYTHON, ...known(python(2)) }
      const outcomeWith = async faults =>
        (await new Workshop({ POISONS: '2', ...faults }, files).run('', ...PYTEST, flag)).later.outcome
      expect([await outcomeWith({}), await outcomeWith({ FAILS: '6' })]).toEqual(['excused', 'blocking'])
    },
    300_000
  )

  test.each(['GoogleTest', 'pytest'])(
    "the new results take the place of the false ones in %s's report",
    async tool => {
      const shop = new Workshop({ CASES: '8', POISONS: '2 4', FAILS: '6' }, PYTHON)
      const [nameOf, ...command] =
        tool === 'pytest' ? [python, ...PYTEST, '--junitxml=out/r.xml'] : [kiln, gtest, '--gtest_output=xml:out/r.xml']
      await shop.run('', ...command)
      shop.write('out/job.log', shop.read('job.log'))
      for (const source of ['out/r.xml', 'out']) {
        const report = await shop.cli('--json', source).then(({ stdout }) => JSON.parse(stdout))
        expect([findings(report), report.totals.passed]).toEqual([
          [2, 4, 6].map(number => `unconfirmed ${nameOf(number)}`),
          5
        ])
      }
      expect(shop.read('out/r.xml')).toContain('failures="3"')
    },
    300_000
  )

  slowly('a log without the new results keeps the first ones', async () => {
    const shop = new Workshop({ CASES: '4', POISONS: '1' })
    const { output } = await shop.run('', gtest)
    const cut = output.slice(0, output.indexOf('\n', output.indexOf('] poisoned id=')))
    expect(findings(await shop.triage(cut, 1))).toEqual([1, 2, 3].map(number => `unconfirmed ${kiln(number)}`))
    const harmless = output.replaceAll('an illegal memory access was encountered', 'the glaze cracked')
    expect((await shop.triage(harmless, 1)).findings.flatMap(({ subjects }) => subjects)).toHaveLength(3)
  })
})

slowly('GPU tools are found beside the test program, and a recorded answer leads the stack', async () => {
  const shop = new Workshop({ HANGS: '3' }, { 'toolkit/bin/kiln': readFileSync(gtest) })
  chmodSync(join(shop.dir, 'toolkit/bin/kiln'), 0o755)
  shop.write('toolkit/bin/cuda-gdb', `#!/bin/sh\ncat ${FIXTURES}/../gpu/h200-cuda-gdb.txt\n`)
  shop.write('toolkit/bin/amd-smi', '#!/bin/sh\necho a simulated GPU\n')
  const { later } = await shop.run('--stall 2s', 'toolkit/bin/kiln')
  expect(stackOf(later)).toMatch(/^GPU kernel: wait_for_flag.* at .src.kernels.cu:20\n.*a simulated GPU/s)
})
