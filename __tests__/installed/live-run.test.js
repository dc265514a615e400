// `flake-triage run` on real GoogleTest, Catch2, pytest and ctest, with real debuggers.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { compile, findings, FIXTURES, isAlive, knownIssue, range, stackOf, until, Workshop } from '../live/workshop.js'

const STALL = '--stall 2s'
/** Python takes a while to start on a busy machine. */
const PYTHON_STALL = '--stall 5s'
const CONFIG = '.github/flake-triage.yml'
const PYTHON = { 'test_kiln.py': readFileSync(join(FIXTURES, 'test_kiln.py')) }
const kiln = number => `All/Kiln.Fires/${number}`
const python = number => `test_kiln.py::TestKiln::test_fires[${number}]`
const sorted = numbers => numbers.toSorted((a, b) => a - b)
let gtest, catch2

beforeAll(() => {
  gtest = compile('gtest.cpp', '-lgtest', '-lgtest_main')
  catch2 = compile('catch2.cpp', '-lCatch2WithMain')
}, 300_000)

/** A PATH with only these programs, and any that the workshop holds in bin/. */
function withOnly(shop, ...programs) {
  mkdirSync(join(shop.dir, 'bin'))
  for (const program of programs)
    symlinkSync(execFileSync('which', [program], { encoding: 'utf8' }).trim(), join(shop.dir, 'bin', program))
  shop.env.PATH = join(shop.dir, 'bin')
}

const withCtest = (entries, files) => ({ 'build/CTestTestfile.cmake': entries, ...files })

describe('stacks', () => {
  test('a child of the test that hangs comes first, and is ended with it', async () => {
    const shop = new Workshop({ CHILD_HANGS: '3' })
    const { later } = await shop.run(STALL, gtest)
    expect(findings(later)).toEqual([`hang ${kiln(3)}`])
    expect(stackOf(later)).toMatch(/^The test.s own frame: .*\nprocess .*wait_in_child.*\nprocess .*wait4/s)
    expect([shop.ran, shop.pids.filter(isAlive)]).toEqual([range(20), []])
  })

  test('a spin is told from a wait, and like threads are folded', async () => {
    const { report } = await new Workshop({ SPINS: '3' }).run(STALL, gtest)
    expect(stackOf(report)).toMatch(/is spinning.*\n.*poll_doorbell/)
    const waiting = await new Workshop({ THREADS_HANG: '3' }).run(STALL, gtest)
    expect(stackOf(waiting.report)).toMatch(/is waiting:\n {2}1 thread:\n.*\n {2}6 threads:\n/s)
  })

  test('gdb gives them where it is the only debugger', async () => {
    const shop = new Workshop({ HANGS: '3' })
    withOnly(shop, 'gdb')
    expect(stackOf((await shop.run(STALL, gtest)).later)).toMatch(/#1 wait_for_fence at .*faults.h:\d+/)
  })

  test('with no debugger, /proc tells what it can and the log says what to install', async () => {
    const shop = new Workshop({ HANGS: '3' })
    withOnly(shop)
    const { later } = await shop.run(STALL, gtest)
    expect(stackOf(later)).toMatch(/state S \(sleeping\).*install .*elfutils.*gdb/s)
    expect(shop.ran).toEqual(range(20))
  })

  test('a debugger that is refused and a GPU tool that hangs cost only their time limit', async () => {
    const shop = new Workshop({ HANGS: '3' })
    withOnly(shop, 'sleep')
    shop.write('bin/eu-stack', '#!/bin/sh\necho "eu-stack: dwfl_thread_getframes: Operation not permitted" >&2\n')
    shop.write('bin/amd-smi', '#!/bin/sh\nsleep 600 &\necho $! > helper\nwait\n')
    shop.write('bin/nvidia-smi', '#!/bin/sh\necho "0, Tesla T4, 100 %, token=0123456789abcdef"\n')
    const { later, output } = await shop.run(STALL, gtest)
    expect(stackOf(later)).toMatch(/amd-smi did not answer.*Tesla T4, 100 %.*not permitted.*SYS_PTRACE/s)
    expect(output).not.toContain('0123456789abcdef')
    expect([shop.ran, isAlive(Number(shop.read('helper')))]).toEqual([range(20), false])
  })

  test("a stack that was only looked at goes with the hang that ctest's own timeout ends", async () => {
    const entries = `add_test(kiln ${gtest})\nset_tests_properties(kiln PROPERTIES TIMEOUT 6)\n`
    const shop = new Workshop({ HANGS: '3' }, withCtest(entries))
    const { later, code } = await shop.run('--dump-after 1s', 'ctest', '--test-dir', 'build', '-V')
    expect([code, findings(later), shop.ran]).toEqual([8, [`hang ${kiln(3)}`], range(20)])
    expect(stackOf(later)).toContain('wait_for_fence')
  })
})

describe('progress', () => {
  test('a rising counter is progress, and other chatter is not', async () => {
    const shop = new Workshop({ COUNTS: '2', CHATTERS: '5' })
    expect(findings((await shop.run(STALL, gtest)).report)).toEqual([`hang ${kiln(5)}`])
  })

  test('a script that works on after a crash is not taken for the crashed test', async () => {
    const shop = new Workshop({ CRASHES: '3' })
    const script = `${gtest}; for part in a b c d e f g h; do echo packing $part; sleep 0.5; done; touch packed; exit 1`
    expect((await shop.run(STALL, 'sh', '-c', script)).code).toBe(1)
    expect(readdirSync(shop.dir)).toContain('packed')
  })

  test('of parallel entries, only the one that hangs is stopped', async () => {
    const entries = `add_test(hangs ${gtest} --gtest_filter=*/1*)\nadd_test(counts ${gtest} --gtest_filter=*/2:*/3)\n`
    const shop = new Workshop({ HANGS: '12', COUNTS: '2 3' }, withCtest(entries))
    const { report } = await shop.run(STALL, 'ctest', '--test-dir', 'build', '-V', '-j2')
    expect([findings(report), sorted(shop.ran)]).toEqual([[`hang ${kiln(12)}`], [1, 2, 3, ...range(10, 10)]])
  })

  test.each([
    [[], 'hang kiln', range(4)],
    [['--output-on-failure'], `hang ${kiln(3)}`, range(20)]
  ])('quiet ctest %j is told to use -V, and its next entry runs', async (flags, finding, ran) => {
    const shop = new Workshop({ HANGS: '3' }, withCtest(`add_test(kiln ${gtest})\nadd_test(last touch last)\n`))
    const { later, stderr } = await shop.run(STALL, 'ctest', '--test-dir', 'build', ...flags)
    expect(stderr).toMatch(/watches its output.* add -V to ctest\./)
    expect([findings(later), shop.ran]).toEqual([[finding], ran])
    expect(stackOf(later)).toContain('wait_for_fence')
    expect(readdirSync(join(shop.dir, 'build'))).toContain('last')
  })
})

describe('resuming', () => {
  test('a process that ignores signals is killed, in GoogleTest and in Catch2', async () => {
    for (const [program, ran] of [
      [gtest, range(20)],
      [catch2, range(7)]
    ]) {
      const shop = new Workshop({ DEAF: '2' })
      const { report } = await shop.run(STALL, program)
      expect([report.findings.length, report.findings[0].verdict]).toEqual([1, 'hang'])
      expect([shop.ran, shop.pids.filter(isAlive)]).toEqual([ran, []])
    }
  })

  test("GoogleTest keeps its filter, shard and shuffled order, and the first run's report", async () => {
    const command = [
      gtest,
      '--gtest_filter=-*/7',
      '--gtest_shuffle',
      '--gtest_random_seed=5',
      '--gtest_output=xml:k.xml'
    ]
    const shard = { GTEST_TOTAL_SHARDS: '2', GTEST_SHARD_INDEX: '1' }
    const plain = new Workshop(shard)
    await plain.start(command)
    const shop = new Workshop({ ...shard, CRASHES: `${plain.ran[2]} ${plain.ran[5]}` }, { 'k.xml': 'the first run' })
    await shop.run('', ...command)
    expect([shop.ran, shop.read('k.xml')]).toEqual([plain.ran, 'the first run'])
    expect(shop.read('k.resumed-2.xml')).toContain(`Fires/${plain.ran.at(-1)}`)
  })

  test('Catch2 goes on after a hang and a crash, with odd names and its own filter', async () => {
    const shop = new Workshop({ HANGS: '1', CRASHES: '3', FAILS: '4' })
    const { later } = await shop.run(STALL, catch2, '[kiln]')
    expect(shop.ran).toEqual(range(6))
    expect(findings(later)).toEqual([
      'hang kiln holds 900, then 1200',
      'unconfirmed #4 "quoted" kiln',
      expect.stringMatching(/^unconfirmed a kiln whose name/)
    ])
    expect([stackOf(later), later.totals]).toEqual([
      expect.stringContaining('wait_for_fence'),
      { passed: 3, failed: 3, skipped: 0 }
    ])
  })

  test.each([[[]], [['-q']], [['-v', '-x']]])('pytest %j shows its Python frames and goes on', async flags => {
    const fails = flags.includes('-x') ? [6] : [1, 6]
    const shop = new Workshop({ HANGS: '3', FAILS: fails.join(' ') }, PYTHON)
    const { later } = await shop.run(PYTHON_STALL, 'pytest-3', ...flags, '--junitxml=k.xml', 'test_kiln.py')
    expect(findings(later)).toEqual([`hang ${python(3)}`, ...fails.map(number => `unconfirmed ${python(number)}`)])
    expect(stackOf(later)).toMatch(/wait_for_lock at .*test_kiln.py:\d+/)
    expect([shop.ran, later.totals.passed]).toEqual([range(8), 7 - fails.length])
    const reports = readdirSync(shop.dir).filter(name => name.endsWith('.xml'))
    expect(reports).toEqual(['k.interrupted-1.xml', 'k.resumed-1.xml'])
    const fromReports = JSON.parse((await shop.cli('--json', ...reports)).stdout)
    expect([fromReports.totals, findings(fromReports)[0]]).toEqual([
      later.totals,
      expect.stringMatching(/^hang .*\[3]/)
    ])
  })

  test("each tool goes on after a crash under a script and ctest, in its entry's folder and environment", async () => {
    const entries = [
      `add_test(g ${gtest} --gtest_filter=*/1?)\nset_tests_properties(g PROPERTIES ENVIRONMENT "CRASHES=12")`,
      `add_test(c ${catch2} [kiln])\nset_tests_properties(c PROPERTIES ENVIRONMENT "CRASHES=2;TRACE=c.trace")`,
      `add_test(p pytest-3)\nset_tests_properties(p PROPERTIES ENVIRONMENT "CRASHES=4;TRACE=p.trace" WORKING_DIRECTORY ..)\n`
    ]
    const shop = new Workshop({}, withCtest(entries.join('\n'), PYTHON))
    const script = shop.write('ci.sh', '#!/bin/sh\ncd build\nFAILS=19 ctest -V\n')
    const { later, code } = await shop.run('', script)
    const ranIn = file => shop.read(file).match(/\d+$/gm).map(Number)
    expect([code, shop.ran, ranIn('build/c.trace'), ranIn('p.trace')]).toEqual([8, range(10, 10), range(6), range(8)])
    expect(findings(later)).toEqual(
      [kiln(12), kiln(19), 'kiln cools [slowly] * 2', python(4)].map(name => `unconfirmed ${name}`)
    )
    expect(shop.read('build/Testing/Temporary/LastTest.log')).toContain(kiln(12))
  })

  test('a second hang in an entry is named, with its stack', async () => {
    const shop = new Workshop(
      { HANGS: '3 9' },
      withCtest(`add_test(kiln ${gtest})\n`, { [CONFIG]: knownIssue(kiln(3)) })
    )
    const { later } = await shop.run(STALL, 'ctest', '--test-dir', 'build', '-V')
    expect([findings(later), shop.ran]).toEqual([[`hang ${kiln(9)}`, `known-issue ${kiln(3)}`], range(20)])
    expect([stackOf(later), later.findings[0].subjects[0].entry]).toEqual([
      expect.stringContaining('wait_for_fence'),
      'kiln'
    ])
  })

  test("without --stall, the rest of an entry keeps the entry's time limit", async () => {
    const entries = `add_test(kiln ${gtest})\nset_tests_properties(kiln PROPERTIES TIMEOUT 2)\n`
    const shop = new Workshop({ CRASHES: '3', HANGS: '9' }, withCtest(entries))
    const { later, code } = await shop.run('', 'ctest', '--test-dir', 'build', '-V')
    expect([code, findings(later), shop.ran]).toEqual([8, [`hang ${kiln(9)}`, `unconfirmed ${kiln(3)}`], range(20)])
  })

  test("nothing goes on after the command's own time limit", async () => {
    const shop = new Workshop({ HANGS: '3 9' })
    expect([(await shop.cli('run', '--', 'timeout', '2', gtest)).code, shop.ran]).toEqual([124, range(4)])
  })

  test('a program that a script starts goes on with the variables that the script gave it', async () => {
    const shop = new Workshop({ COUNTS: '0' })
    await shop.run('', 'sh', '-c', `mkdir inner && cd inner && CASES=6 CRASHES=2 ${gtest}; exit 1`)
    expect(shop.ran).toEqual(range(6))
  })

  test('a program that crashes before it can be seen is found in its script', async () => {
    const shop = new Workshop()
    const script = `#!/bin/sh\nset -e\nsleep 0.5\nexport CASES=6\nKILN=${gtest}\nCRASHES=0 "$KILN" --gtest_filter='-*/4'\n`
    await shop.run('', shop.write('ci.sh', script))
    expect(shop.ran).toEqual([0, 1, 2, 3, 5])
  })

  test('a crash that a pipe hides is resumed, and the exit code stays', async () => {
    const shop = new Workshop({ CRASHES: '3' })
    const { code, later } = await shop.run('', 'sh', '-c', `${gtest} | cat`)
    expect([code, findings(later), shop.ran]).toEqual([0, [`unconfirmed ${kiln(3)}`], range(20)])
  })

  test('a program that its script starts anew after a crash is not resumed', async () => {
    const shop = new Workshop({ CRASHES_ONCE: '3' })
    const { code } = await shop.cli('run', '--', 'sh', '-c', `${gtest} || ${gtest}`)
    expect([code, shop.ran]).toEqual([0, [...range(4), ...range(20)]])
  })

  test("a hang in pytest's tear-down belongs to its test", async () => {
    const tests = 'import pytest, time\n@pytest.fixture\ndef kiln():\n  yield\n  time.sleep(600)\n'
    const shop = new Workshop({}, { 'test_a.py': `${tests}def test_hot(kiln): pass\ndef test_cold(): pass\n` })
    const { later } = await shop.run(PYTHON_STALL, 'pytest-3', '-v')
    expect([findings(later), later.totals.passed]).toEqual([['hang test_a.py::test_hot'], 1])
  })

  test('a hang while pytest loads its tests does not hold the listing for long', async () => {
    const shop = new Workshop({}, { 'test_a.py': 'import time\ntime.sleep(600)\n' })
    const { code, later } = await shop.run(PYTHON_STALL, 'pytest-3', '-v')
    expect([code, later.findings[0].verdict]).toEqual([124, 'hang'])
  }, 100_000)

  test('the suites behind one whose set-up crashes still run', async () => {
    const shop = new Workshop({ SET_UP_CRASHES: '1' })
    const { later, stderr } = await shop.run('', gtest)
    expect(stderr).toContain('1 test was left unrun, as the set-up of Door did not finish.')
    expect([later.outcome, shop.ran]).toEqual(['blocking', range(20)])
  })

  test('it gives up after three hangs in a row, and says how many tests were left', async () => {
    const shop = new Workshop({ HANGS: '4 5 6 7' }, { [CONFIG]: knownIssue('All/Kiln.*') })
    const { stderr, later } = await shop.run('--stall 1s', gtest)
    expect(stderr).toContain('13 tests were left unrun, as 3 tests in a row have hung.')
    expect([shop.ran, later.outcome]).toEqual([range(7), 'blocking'])
  })
})

describe('a hang under known-issues is excused once the other tests have run', () => {
  test.each([
    ['GoogleTest', kiln(3), () => [gtest]],
    ['the last test', kiln(3), () => [gtest, '--gtest_filter=*/2:*/3']],
    ['ctest', kiln(3), () => ['ctest', '--test-dir', 'build', '-V', '--output-on-failure']],
    ['a shell', kiln(3), () => ['bash', '-c', `${gtest}; exit $?`]],
    ['Catch2', 'a kiln whose*', () => [catch2]],
    ['quiet pytest', python(3), () => ['pytest-3']],
    ['verbose pytest', python(3), () => ['pytest-3', '-v']]
  ])('%s', async (name, test, command) => {
    const files = withCtest(`add_test(kiln ${gtest})\n`, { ...PYTHON, [CONFIG]: knownIssue(test) })
    const shop = new Workshop({ HANGS: '3' }, files)
    const { later, code, output } = await shop.run(name.includes('pytest') ? PYTHON_STALL : STALL, ...command())
    expect([code, later.outcome, later.findings.map(({ verdict }) => verdict)]).toEqual([
      124,
      'excused',
      ['known-issue']
    ])
    // The same output with no lines of a runner around it.
    expect(JSON.parse((await shop.cli('--json', shop.write('plain.log', output))).stdout).outcome).toBe('excused')
  })

  test.each([
    ['blocking', 3],
    ['excused', 12]
  ])('a script file that stops at its first failure is %s when case %i hangs', async (outcome, hung) => {
    const shop = new Workshop({ HANGS: `${hung}` }, { [CONFIG]: knownIssue(kiln(hung)) })
    const script = `#!/bin/sh\nset -e\n${gtest} '--gtest_filter=*/?'\n${gtest} '--gtest_filter=*/1?'\necho done\n`
    expect((await shop.run(STALL, shop.write('ci.sh', script))).later.outcome).toBe(outcome)
  })

  test('but not when the test only prints what run would have printed', async () => {
    const files = { [CONFIG]: knownIssue(kiln(3)) }
    const { stdout } = await new Workshop({ HANGS: '3' }, files).run(STALL, gtest)
    const shop = new Workshop({ PRINTS: '3', CRASHES: '3', PRINTED: 'forged' }, files)
    shop.write('forged', stdout.match(/^\[flake-triage\].*\n/gm).join(''))
    expect((await shop.triage((await shop.start([gtest])).output, 139)).outcome).toBe('blocking')

    // With forged results as well, only `run` itself can tell. Nothing after the crash has run here.
    shop.write('forged', stdout.slice(stdout.indexOf('[flake-triage]')))
    const { code, output } = await shop.cli('run', '--', gtest)
    expect([code, (await shop.triage(output, code)).outcome]).toEqual([139, 'blocking'])
  })
})

describe('retries', () => {
  const programs = {
    GoogleTest: [() => [gtest, '--gtest_shuffle'], kiln(5)],
    Catch2: [() => [catch2], 'kiln'],
    pytest: [() => ['pytest-3'], python(5)]
  }

  test.each(Object.keys(programs))('in %s, a flake passes and a real failure does not', async tool => {
    const [command, name] = programs[tool]
    const outcomeOf = async faults => {
      const { code, later } = await new Workshop(faults, PYTHON).run('--retries 2', ...command())
      return [code === 0, ...findings(later)]
    }
    expect(await outcomeOf({ FAILS_ONCE: '5' })).toEqual([true, `flaky ${name}`])
    expect(await outcomeOf({ FAILS: '5' })).toEqual([false, `regression ${name}`])
    if (tool !== 'GoogleTest')
      expect(await outcomeOf({ VICTIM: '5', POLLUTERS: '1' })).toEqual([false, `order-dependent ${name}`])
  })

  test.each([
    ['the program', () => [gtest, '--gtest_shuffle']],
    ['a script', () => ['sh', '-c', `${gtest} --gtest_shuffle && true`]]
  ])('%s is replayed with the seed that it picked', async (_, command) => {
    const shop = new Workshop({ FAILS_ONCE: '5' })
    expect((await shop.run('--retries 1', ...command())).code).toBe(0)
    expect(shop.ran.slice(-20)).toEqual(shop.ran.slice(0, 20))
  })

  test.each([
    ['GoogleTest', () => [gtest, '--gtest_output=xml:k.xml']],
    ['pytest', () => ['pytest-3', '-o', 'addopts=--junitxml=k.xml']]
  ])("%s keeps the first run's report", async (_, command) => {
    const shop = new Workshop({ FAILS_ONCE: '5' }, PYTHON)
    expect((await shop.cli('run', '--retries', '1', '--', ...command())).code).toBe(0)
    expect(['k.xml', 'k.retry-1.xml'].map(name => shop.read(name).match(/<failure|<testcase/g))).toEqual([
      expect.arrayContaining(['<failure']),
      expect.not.arrayContaining(['<failure'])
    ])
    expect(shop.read('k.retry-1.xml')).toContain('<testcase')
  })

  test('a failure that the output does not name is not retried', async () => {
    const shop = new Workshop({ FAILS_ONCE: '5' })
    const { code, stderr } = await shop.cli('run', '--retries', '1', '--', catch2, '-r', 'junit', '-o', 'k.xml')
    expect([code, shop.ran]).toEqual([1, range(7)])
    expect(stderr).toContain('no test explains the exit code 1')
  })

  test('under ctest, a test that an earlier one breaks is told from a broken one', async () => {
    const shop = new Workshop({ VICTIM: '5', POLLUTERS: '1', FAILS: '9' }, withCtest(`add_test(kiln ${gtest})\n`))
    const { code, later } = await shop.run('--retries 1', 'ctest', '--test-dir', 'build', '-V')
    expect([code, ...findings(later)]).toEqual([8, `order-dependent ${kiln(5)}`, `regression ${kiln(9)}`])
  })

  test('the passes of a quiet tool count once after a replay that fails', async () => {
    const { later } = await new Workshop({ VICTIM: '5', POLLUTERS: '1' }, PYTHON).run('--retries 1', 'pytest-3')
    expect(later.totals).toEqual({ passed: 7, failed: 1, skipped: 0 })
  })

  test('a flake beside a real failure is named, and the step stays red', async () => {
    const { code, later } = await new Workshop({ FAILS_ONCE: '5', FAILS: '9' }).run('--retries 1', gtest)
    expect([code, ...findings(later)]).toEqual([1, `flaky ${kiln(5)}`, `regression ${kiln(9)}`])
  })

  test.each([
    ['quiet ctest', () => ['ctest', '--test-dir', 'build', '--output-on-failure'], kiln(5)],
    ['a program that stops at its first failure', () => ['pytest-3', '-x'], python(5)],
    ['pytest with no header', () => ['pytest-3', '-q'], python(5)]
  ])('a flake passes in %s', async (_, command, name) => {
    const shop = new Workshop({ FAILS_ONCE: '5' }, withCtest(`add_test(kiln ${gtest})\n`, PYTHON))
    const { code, later, output } = await shop.run('--retries 1', ...command())
    expect([code, later.outcome, ...findings(later)]).toEqual([0, 'passed', `flaky ${name}`])
    expect(JSON.parse((await shop.cli('--json', shop.write('plain.log', output))).stdout).outcome).toBe('passed')
  })

  test('a crash that does not come again is a flake', async () => {
    const { code, later } = await new Workshop({ CRASHES_ONCE: '5' }).run('--retries 1', gtest)
    expect([code, later.outcome, ...findings(later)]).toEqual([0, 'passed', `flaky ${kiln(5)}`])
  })

  test.each(['', '9'])('a hang that passes on a retry is still a hang (with the flake "%s")', async flake => {
    const { code, later } = await new Workshop({ HANGS_ONCE: '5', FAILS_ONCE: flake }).run(
      `${STALL} --retries 1`,
      gtest
    )
    expect([code, later.outcome]).toEqual([124, 'blocking'])
    expect(findings(later)).toEqual([...(flake ? [`flaky ${kiln(9)}`] : []), `hang ${kiln(5)}`])
  })

  test('a script that leaves the failed test out of its second run does not pass', async () => {
    const script = `if [ -e seen ]; then ${gtest} --gtest_filter=-*/5; else touch seen; ${gtest}; fi; exit $?`
    expect((await new Workshop({ FAILS: '5' }).run('--retries 1', 'sh', '-c', script)).code).toBe(1)
  })
})

test('cancelling ends a process that ignores signals and one that left its parent, and no other', async () => {
  const shop = new Workshop({ DEAF: '3' })
  const bystander = shop.start(['sleep', '60'])
  const running = shop.cli('run', '--', 'sh', '-c', `(setsid sleep 60 >/dev/null 2>&1 & echo $! > orphan); ${gtest}`)
  await until(() => shop.ran.includes(3))
  running.child.kill('SIGINT')
  expect((await running).code).toBe(130)
  expect([...shop.pids, Number(shop.read('orphan')), bystander.child.pid].map(isAlive)).toEqual([false, false, true])
  bystander.child.kill()
})
