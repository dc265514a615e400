// `flake-triage run` never hides a failure and never fails a healthy test, on real GoogleTest, pytest and ctest.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { compile, findings, FIXTURES, knownIssue, range, stackOf, until, Workshop } from '../live/workshop.js'

const CONFIG = '.github/flake-triage.yml'
const PYTHON = { 'test_kiln.py': readFileSync(join(FIXTURES, 'test_kiln.py')) }
const kiln = number => `All/Kiln.Fires/${number}`
const entries = (...lines) => ({ 'CTestTestfile.cmake': `${lines.join('\n')}\n` })
let gtest

beforeAll(() => {
  gtest = compile('gtest.cpp', '-lgtest', '-lgtest_main')
}, 300_000)

describe('a retry that passes does not clear', () => {
  async function whyRed(shop, ...command) {
    const { code, output, later } = await shop.run('--retries 1', ...command)
    expect([code === 0, later.outcome]).toEqual([false, 'blocking'])
    return output
  }

  test('a test that rewrote a tracked file', async () => {
    const shop = new Workshop({ REWRITES: '5' }, { 'golden.txt': 'old' })
    shop.track('golden.txt')
    expect(await whyRed(shop, gtest)).toContain('the tests have changed tracked files')
  })

  test('a test that fails for want of a file that the run then makes', async () => {
    const source = `import os\ndef test_reads():\n    open("out/log.txt", "w")\ndef test_makes():\n    os.makedirs("out", exist_ok=True)\n`
    const shop = new Workshop({}, { 'test_a.py': source })
    shop.track('test_a.py')
    expect(await whyRed(shop, 'pytest-3')).toContain('names out/log.txt, which the tests have made since')
  })

  test('a test that skips in the retry, behind a quiet ctest', async () => {
    const shop = new Workshop({ FAILS: '5', SKIPS_LATER: '5' }, entries(`add_test(kiln ${gtest})`))
    expect(await whyRed(shop, 'ctest', '--output-on-failure')).toContain(`it may have skipped ${kiln(5)}`)
  })

  test('a test that skips in the retry, in a script with a quiet pytest', async () => {
    const source = `import os, pytest\ndef test_heats(): pass\ndef test_fires():\n    if os.path.exists("tried"): pytest.skip()\n    assert not open("tried", "w")\n`
    const shop = new Workshop({}, { 'test_a.py': source })
    expect(await whyRed(shop, 'sh', '-c', 'pytest-3 -q; exit $?')).toContain('it may have skipped')
  })

  const lockedEntries = (first, second) =>
    entries(
      `add_test(first sh -c "${first}")`,
      `add_test(second sh -c "${second}")`,
      'set_tests_properties(first second PROPERTIES RESOURCE_LOCK kiln)'
    )
  const PARALLEL = ['ctest', '-j2', '--output-on-failure']

  test('an entry that an earlier one breaks, though a parallel ctest starts its last failures first', async () => {
    const shop = new Workshop({}, lockedEntries('touch soot', '! rm soot || { echo error: sooty; exit 1; }'))
    await whyRed(shop, ...PARALLEL)
    expect(shop.read('Testing/Temporary/CTestCostData.txt')).toMatch(/---\nsecond/)
  })

  test('but it clears a flaky entry of a parallel ctest', async () => {
    const shop = new Workshop({ FAILS_ONCE: '5' }, lockedEntries('true', gtest))
    const { code, later } = await shop.run('--retries 1', ...PARALLEL)
    expect([code, findings(later)]).toEqual([0, [`flaky ${kiln(5)}`]])
  })

  test("a sanitizer's report", async () => {
    const printed = { report: 'kiln.cpp:7: runtime error: signed integer overflow\n' }
    const shop = new Workshop({ FAILS_ONCE: '5', PRINTS: '5', PRINTED: 'report' }, printed)
    expect(await whyRed(shop, gtest)).toContain('a sanitizer reported a fault')
  })

  test('a time limit', async () => {
    const shop = new Workshop({ HANGS_ONCE: '5' }, entries(`add_test(kiln ${gtest})`))
    expect(await whyRed(shop, 'ctest', '-V', '--timeout', '3')).toContain('ran into a time limit')
  })

  test.each([[[]], [['-q']]])("a hang that pytest-timeout's thread ends, in pytest %j", async flags => {
    const shop = new Workshop({ HANGS: '3' }, PYTHON)
    const { later, output } = await shop.run(
      '--retries 1',
      'pytest-3',
      ...flags,
      '--timeout=2',
      '--timeout-method=thread'
    )
    expect([findings(later), shop.ran]).toEqual([['hang test_kiln.py::TestKiln::test_fires[3]'], range(8)])
    expect(output).toContain('Retrying cannot clear this failure')
  })

  test('an exit code that no test explains', async () => {
    const output = await whyRed(new Workshop({ FAILS_ONCE: '5' }), 'sh', '-c', `${gtest} || exit 7`)
    expect(output).toContain('no test explains the exit code 7')
  })

  const DRIVER = program => `import os, subprocess, sys
stale = not os.path.exists("index"); open("index", "w")
sys.exit(subprocess.run(["${program}"]).returncode or stale)
`

  test.each([
    ['ci.sh', program => `#!/bin/sh\n[ -e index ] || rc=1; touch index\n${program} || rc=1\nexit $rc\n`],
    ['ci.py', program => `#!/usr/bin/python3\n${DRIVER(program)}`]
  ])('a silent check of %s that fails once beside a flaky test', async (name, script) => {
    const shop = new Workshop({ FAILS_ONCE: '5' })
    const { code, output } = await shop.action({ command: shop.write(name, script(gtest)), retries: 1 })
    expect([code, output]).toEqual([1, expect.stringMatching(/Retrying cannot clear this failure.* may have failed/)])
  })

  test('a target that fails once beside a flaky test', async () => {
    const makefile = `check: index unit\nindex:\n\t@touch index; false\nunit:\n\t@${gtest}\n`
    const shop = new Workshop({ FAILS_ONCE: '5' }, { Makefile: makefile })
    expect(await whyRed(shop, 'make', '-k', 'check')).toContain('may tell of a failure besides the tests')
  })

  test('a target that fails once while a test is running', async () => {
    const source = `#include <gtest/gtest.h>
#include <unistd.h>
#include <fstream>
TEST(Kiln, Waits) { usleep(300000); std::ofstream("started"); while (access("index", F_OK)) usleep(10000); usleep(500000); }
TEST(Kiln, Flakes) { bool isFirst = access("once", F_OK); std::ofstream("once"); EXPECT_FALSE(isFirst); }
`
    const index = 'until [ -e started ]; do sleep 0.05; done; touch index; false'
    const makefile = `check: index unit\nindex:\n\t@${index}\nunit:\n\t@./kiln\n`
    const shop = new Workshop({}, { Makefile: makefile, 'kiln.cpp': source })
    execFileSync('g++', ['kiln.cpp', '-o', 'kiln', '-lgtest', '-lgtest_main', '-pthread'], { cwd: shop.dir })
    expect(await whyRed(shop, 'make', '-k', '-j2', 'check')).toContain('may tell of a failure besides the tests')
  }, 120_000)

  test.each([
    ['Makefile', program => `check:\n\t${program}\n`, 'make check'],
    ['ci.sh', program => `#!/bin/sh -e\nuname\n${program}\ncmp ci.sh ci.sh\n`, './ci.sh'],
    ['ci.py', program => `import subprocess\nsubprocess.run(["${program}"], check=True)\n`, '/usr/bin/python3 ci.py']
  ])('but it clears a flaky test whose failure ends its %s', async (name, script, command) => {
    const shop = new Workshop({ FAILS_ONCE: '5', WORKS: '0' })
    shop.write(name, script(gtest))
    const { code, output } = await shop.action({ command, retries: 1 })
    expect([code, output]).toEqual([0, expect.stringContaining('A retry has cleared')])
  })

  test('a failure under another seed', async () => {
    const script = `echo >> runs; ${gtest} --gtest_shuffle --gtest_random_seed=$(wc -l < runs); exit $?`
    expect(await whyRed(new Workshop({ FAILS_ONCE: '5' }), 'sh', '-c', script)).toContain('does not show the seed')
  })

  test('a failure with other variables', async () => {
    const script = `[ -e seen ] || export FAILS=5; touch seen; ${gtest}; exit $?`
    expect(await whyRed(new Workshop({ WORKS: '0' }), 'sh', '-c', script)).toContain('other options or variables')
  })

  test.each([
    ['--ff', { FAILS_ONCE: '5' }],
    ['--lf -x -v', { FAILS_ONCE: '0', FAILS: '5' }]
  ])("a failure that pytest's cache moves, with %s in its config", async (options, faults) => {
    const shop = new Workshop(faults, { ...PYTHON, 'pytest.ini': `[pytest]\naddopts = ${options}\n` })
    expect(await whyRed(shop, 'pytest-3')).toContain('does not show the order')
  })
})

describe('after an interruption', () => {
  test('a resumed test that fails makes the step red, though a pipe hid the crash', async () => {
    const { code, later } = await new Workshop({ CRASHES: '3', FAILS: '9' }).run('', 'sh', '-c', `${gtest} | cat`)
    expect([code, findings(later)]).toEqual([1, [`unconfirmed ${kiln(3)}`, `unconfirmed ${kiln(9)}`]])
  })

  test('quiet pytest names the test that crashed, though its dots and its stacks go to different streams', async () => {
    const shop = new Workshop({ CRASHES: '3' }, PYTHON)
    const { later } = await shop.run('', 'pytest-3')
    expect([findings(later), shop.ran]).toEqual([['unconfirmed test_kiln.py::TestKiln::test_fires[3]'], range(8)])
  })

  test('a resumed test that the green base skips too is no doubt', async () => {
    const shop = new Workshop({ NEEDS_FUEL: '9', WORKS: '0' }, { [CONFIG]: knownIssue(kiln(3)) })
    const script = `${gtest}; exit $?`
    await shop.triage((await shop.cli('run', '--', 'sh', '-c', script)).output, 0, script)
    shop.write('base.log', shop.read('job.log'))
    shop.env.CRASHES = '3'
    const { output, code } = await shop.cli('run', '--', 'sh', '-c', script)
    expect((await shop.triage(output, code, script)).outcome).toBe('blocking')
    expect(JSON.parse((await shop.cli('--json', '--base', 'base.log', 'job.log')).stdout).outcome).toBe('excused')
  })

  test('a script whose last work was interrupted vouches for itself, and for no script around or inside it', async () => {
    const shop = new Workshop({ WORKS: '0', CRASHES: '3' }, { [CONFIG]: knownIssue(kiln(3)) })
    const { output, code, later } = await shop.run('', shop.write('last.sh', `#!/bin/sh -e\n${gtest}\necho done\n`))
    const inner = shop.write('inner.sh', `#!/bin/sh -e\n${gtest}\n./check\n`)
    const nested = await shop.run('', shop.write('ci.sh', `#!/bin/sh -e\n${inner}\necho done\n`))
    const around = await shop.triage(output, code, './outer.sh')
    expect([later, nested.later, around].map(({ outcome }) => outcome)).toEqual(['excused', 'blocking', 'blocking'])
  })

  test('the reports hold the stopped test and those before it', async () => {
    const shop = new Workshop({ FAILS: '1', HANGS: '3' })
    await shop.run('--stall 2s', gtest, '--gtest_output=xml:reports/')
    const report = JSON.parse((await shop.cli('--json', 'reports')).stdout)
    expect([findings(report), report.totals.passed]).toEqual([[`hang ${kiln(3)}`, `unconfirmed ${kiln(1)}`], 18])
    expect(readdirSync(join(shop.dir, 'reports'))).toHaveLength(2)
  })

  test('tests whose ctest fixture is gone are not run', async () => {
    const files = entries(
      `add_test(up touch fuel)\nadd_test(down rm fuel)\nadd_test(kiln ${gtest})`,
      'set_tests_properties(up PROPERTIES FIXTURES_SETUP fuel)',
      'set_tests_properties(down PROPERTIES FIXTURES_CLEANUP fuel)',
      'set_tests_properties(kiln PROPERTIES FIXTURES_REQUIRED fuel)'
    )
    const shop = new Workshop({ CRASHES: '3' }, { ...files, [CONFIG]: knownIssue(kiln(3)) })
    const { later, output } = await shop.run('', 'ctest', '-V')
    expect([later.outcome, shop.ran]).toEqual(['blocking', range(4)])
    expect(output).toContain('16 tests were left unrun, as down has cleaned up their fixture.')
  })

  test.each([
    ['blocking', 'a script', () => ['bash', '-ec', `touch fuel; trap 'rm fuel' EXIT; ${gtest}`]],
    ['excused', 'nothing', () => [gtest]]
  ])('a resumed test that skips is %s when %s may have cleaned up', async (outcome, _, command) => {
    const shop = new Workshop(
      { WORKS: '0', CRASHES: '3', NEEDS_FUEL: '9', FAILS: '9' },
      { [CONFIG]: knownIssue(kiln(3)) }
    )
    expect((await shop.run('', ...command())).later.outcome).toBe(outcome)
  })

  test('tests that ctest --repeat went on to run are not called unrun', async () => {
    const shop = new Workshop({ CRASHES_ONCE: '3' }, entries(`add_test(kiln ${gtest})`))
    const { code, later } = await shop.run('', 'ctest', '-V', '--repeat', 'until-pass:2')
    expect([code, findings(later), shop.ran]).toEqual([0, [`flaky ${kiln(3)}`], [...range(4), ...range(20)]])
  })
})

describe('a healthy test', () => {
  test('is interrupted by a debugger only on request, and the log says so', async () => {
    const { code, output } = await new Workshop({ POLLS: '3' }).cli('run', '--dump-after', '1s', '--', gtest)
    expect([code, output]).toEqual([1, expect.stringContaining('A debugger attaches, as --dump-after asks.')])
    expect((await new Workshop({ POLLS: '3' }).cli('run', '--stall', '30s', '--', gtest)).code).toBe(0)
  })

  test.each([
    ['relays', 'for line in subprocess.Popen(["ctest", "-V"], stdout=-1, text=True).stdout: print(line, end="")'],
    ['collects', 'print(subprocess.run(["ctest", "-V"], capture_output=True, text=True).stdout)']
  ])('is not stopped behind a wrapper that %s its output in a buffer', async (_, line) => {
    const files = { ...entries(`add_test(kiln ${gtest})`), 'ci.py': `import subprocess\n${line}\n` }
    const shop = new Workshop({ WORKS: range(20).join(' ') }, files)
    const { code, later } = await shop.run('--stall 3s', '/usr/bin/python3', 'ci.py')
    expect([code, later.outcome, shop.ran]).toEqual([0, 'passed', range(20)])
  })

  test('of pytest is not stopped while only its standard output is held back', async () => {
    const source = `import time, pytest\n@pytest.mark.parametrize("n", range(16))\ndef test_fires(n): time.sleep(0.5)\n`
    const shop = new Workshop({}, { 'test_a.py': source })
    expect((await shop.cli('run', '--stall', '3s', '--', 'sh', '-c', 'pytest-3 -v | tail -1')).code).toBe(0)
  })

  test("keeps its log and its coverage when pytest's tests are listed or tried alone", async () => {
    // As pytest-cov does, this plug-in starts if it finds `cov_source` before the first conftest.py is loaded.
    const plugin = `import pytest
def pytest_addoption(parser): parser.addoption("--cov", dest="cov_source", action="append", default=[])
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    if early_config.known_args_namespace.cov_source: open("measured", "a").write("once")
`
    const source = 'import logging\ndef test_heats(): logging.error("hot")\ndef test_fires(): assert False\n'
    const shop = new Workshop({ PYTHONPATH: '.' }, { 'test_a.py': source, 'measure.py': plugin })
    const { output } = await shop.run('--retries 1', 'pytest-3', '-p', 'measure', '--cov=.', '--log-file=kiln.log')
    expect(output).toContain('test_fires alone')
    expect([shop.read('measured'), shop.read('kiln.log')]).toEqual(['once', expect.stringContaining('hot')])
  })
})

describe('a test that is lost anyway gets a debugger', () => {
  test("just before ctest's limit", async () => {
    const shop = new Workshop({ HANGS: '3' }, entries(`add_test(kiln ${gtest})`))
    const { output, later } = await shop.run('', 'ctest', '-V', '--timeout', '6')
    expect(output).toContain('A debugger attaches, as a time limit is about to end it.')
    expect(stackOf(later)).toMatch(/^process /m)
  })

  test('when the step is cancelled', async () => {
    const shop = new Workshop({ HANGS: '3' })
    const running = shop.cli('run', '--', gtest)
    await until(() => shop.ran.includes(3))
    running.child.kill('SIGTERM')
    expect(await running).toMatchObject({ code: 143, output: expect.stringMatching(/is cancelled.*wait_for_fence/s) })
  })
})

test("a finding's command names the program that a wrapper started", async () => {
  const wrapper = `import subprocess, sys\nsys.exit(subprocess.run(["${gtest}"]).returncode)\n`
  const shop = new Workshop({ WORKS: '0', FAILS: '3' }, { 'ci.py': wrapper })
  const { later } = await shop.run('', '/usr/bin/python3', 'ci.py')
  expect(later.findings[0].command).toContain(`${gtest} --gtest_filter=${kiln(3)}`)
})

describe('--excuse-known', () => {
  const known = { [CONFIG]: knownIssue(kiln(3)) }
  const stages = () => `${gtest} '--gtest_filter=*/?'\n${gtest} '--gtest_filter=*/1?'\n`

  test.each([
    ['a known failure', 0, { FAILS: '3' }, () => [gtest]],
    ['a known hang, once the other tests have run', 0, { HANGS: '3' }, () => [gtest]],
    ['another failure beside it', 1, { FAILS: '3 9' }, () => [gtest]],
    ['a tool that stopped at it', 1, { FAILS: '3' }, () => [gtest, '--gtest_fail_fast']],
    ['a script that stopped at it', 1, { FAILS: '3' }, () => ['sh', '-ec', stages()]],
    [
      'a script that is named like a program',
      1,
      { FAILS: '3' },
      shop => [shop.write('ci', `#!/bin/sh -e\n${stages()}`)]
    ],
    ['a script that fails by itself', 7, { FAILS: '3' }, () => ['sh', '-c', `${gtest}; exit 7`]],
    ['a failure of no test', 7, {}, () => ['sh', '-c', 'exit 7']]
  ])('with %s, it exits %i', async (_, code, faults, command) => {
    const shop = new Workshop(faults, known)
    expect((await shop.cli('run', '--excuse-known', '--stall', '3s', '--', ...command(shop))).code).toBe(code)
  })

  test.each([
    ['is the test program', 0, () => gtest],
    ['sets a variable for the test program', 0, () => `env KILN=1 ${gtest}`],
    ['is a script', 8, shop => shop.write('ci', `#!/bin/sh -e\n${gtest}\nfalse\n`)]
  ])('with a known failure in a ctest entry that %s, it exits %i', async (_, code, command) => {
    const shop = new Workshop({ FAILS: '3' }, known)
    shop.write('CTestTestfile.cmake', `add_test(kiln ${command(shop)})\n`)
    expect((await shop.run('--excuse-known', 'ctest', '--output-on-failure')).code).toBe(code)
  })

  test.each([
    ['FAILED', { FAILS: '3' }, 0],
    ['glaze cracked', { FAILS: '3' }, 0],
    ['bad handle', { FAILS: '3' }, 8],
    ['bad handle', { CRASHES: '3' }, 8],
    ['FAILED', { CRASHES: '3' }, 0]
  ])('with an entry that fails on the output "%s", and %j, it exits %i', async (pattern, faults, code) => {
    const rule = `set_tests_properties(kiln PROPERTIES FAIL_REGULAR_EXPRESSION "${pattern}")`
    const files = { ...known, ...entries(`add_test(kiln ${gtest})`, rule), report: 'validation: bad handle\n' }
    const shop = new Workshop({ ...faults, PRINTS: '9', PRINTED: 'report' }, files)
    expect((await shop.run('--excuse-known', 'ctest', '--output-on-failure')).code).toBe(code)
  })

  describe('with a tool that may stop at the known failure without a word', () => {
    const PROJECT = {
      [CONFIG]: knownIssue('*ools'),
      'go.mod': 'module kiln\n',
      'kiln_test.go':
        'package kiln\nimport "testing"\nfunc TestCools(t *testing.T) { t.Error("too hot") }\nfunc TestOpens(t *testing.T) {}\n',
      'test_kiln.py':
        'import unittest\nclass Kiln(unittest.TestCase):\n  def test_cools(self): self.fail("too hot")\n  def test_opens(self): pass\n',
      'spec/kiln_spec.rb': "describe('Kiln') { it('cools') { expect(2).to eq(1) }; it('opens') {} }\n"
    }

    test.each([
      ['go test', 0, {}, {}],
      ['go test', 1, { GOFLAGS: '-failfast' }, {}],
      ['python3 -m unittest -v', 0, {}, {}],
      ['python3 -m unittest -vf', 1, {}, {}],
      ['rspec', 0, {}, {}],
      ['rspec', 1, {}, { '.rspec': '--fail-fast' }],
      ['rspec -fd', 1, {}, { '.rspec': '--fail-fast' }]
    ])('`%s` exits %i with %j and %j', async (command, code, variables, files) => {
      const shop = new Workshop({ HOME: process.env.HOME, ...variables }, { ...PROJECT, ...files })
      expect((await shop.cli('run', '--excuse-known', '--', ...command.split(' '))).code).toBe(code)
    })

    test.each([
      ['Kiln\n    1) cools\n    ✔ opens', 0],
      ['Kiln\n    ✔ opens\n    1) cools', 1],
      ['!.', 0],
      ['.!', 1]
    ])('simulated Mocha that prints %j exits %i', async (results, code) => {
      const summary = '  1 passing (3ms)\n  1 failing\n\n  1) Kiln\n       cools:\n     Error: too hot\n\n\n'
      const shop = new Workshop({}, PROJECT)
      const mocha = shop.write(
        'mocha',
        `#!/usr/bin/env node\nconsole.log(${JSON.stringify(`\n\n  ${results}\n\n${summary}`)})\nprocess.exitCode = 1\n`
      )
      expect((await shop.cli('run', '--excuse-known', '--', mocha)).code).toBe(code)
    })
  })

  test('the action takes it as an input, and a later triage still lists the known issue', async () => {
    const shop = new Workshop({ FAILS: '3' }, known)
    const { code, output } = await shop.action({ command: gtest, 'excuse-known': true })
    expect([code, findings(await shop.triage(output, code))]).toEqual([0, [`known-issue ${kiln(3)}`]])
  })

  test('an entry that has expired excuses nothing', async () => {
    const shop = new Workshop({ FAILS: '3' }, { [CONFIG]: knownIssue(kiln(3)).replace('2999', '2001') })
    const { code, stderr } = await shop.cli('run', '--excuse-known', '--', gtest)
    expect([code, stderr]).toEqual([1, expect.stringContaining(`No known issue covers ${kiln(3)}.`)])
  })
})
