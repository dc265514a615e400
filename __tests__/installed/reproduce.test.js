// Runs real test tools as a step of a job, triages the log, and then runs the command that the finding offers.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { folder, pathWithCli } from '../support/cli.js'
import { triageText } from '../support/triage.js'

// In each project, every test adds its name to the file $TRACE. Test 4 fails if KILN is very hot.
// It passes if FIXED is set, and is missing if GONE is set.
const GTEST = `#include <fstream>
#include <gtest/gtest.h>
struct Kiln : testing::TestWithParam<int> {};
TEST_P(Kiln, Fires) {
  std::ofstream(getenv("TRACE"), std::ios::app) << GetParam() << "\\n";
  static bool cracked;
  cracked |= getenv("CRACKED_BY") && GetParam() == atoi(getenv("CRACKED_BY"));
  if (getenv("SKIP")) GTEST_SKIP();
  while (GetParam() == 4 && getenv("HANG")) sleep(1);
  if (GetParam() != 4 || getenv("FIXED")) return;
  EXPECT_FALSE(cracked);
  EXPECT_STRNE(getenv("KILN"), "very  hot");
  if (getenv("BAD_SEED")) EXPECT_NE(testing::UnitTest::GetInstance()->random_seed(), atoi(getenv("BAD_SEED")));
}
INSTANTIATE_TEST_SUITE_P(All, Kiln, testing::Range(0, getenv("GONE") ? 3 : 50));`
const CATCH2 = `#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include <fstream>
void trace(const char* name) { std::ofstream(getenv("TRACE"), std::ios::app) << name << "\\n"; }
void fires() { trace("4"); REQUIRE(std::string(getenv("KILN") && !getenv("FIXED") ? getenv("KILN") : "") != "very  hot"); }
TEST_CASE("-fires, it's *hot* now too") { trace("1"); }
static bool registered = [] { if (!getenv("GONE")) { REGISTER_TEST_CASE(fires, "-fires, it's *hot* now"); } return true; }();`
const PYTEST = `import os, pytest
@pytest.mark.parametrize("glaze", ["a b"] + ([] if "GONE" in os.environ else ["a  b'$x"]))
def test_fires(glaze, request):
    print(len(glaze) - 3, file=open(os.environ["TRACE"], "a"))
    assert len(glaze) == 3 or "FIXED" in os.environ or os.environ.get("KILN") != "very  hot" or request.config.getoption("kiln") != "gas"
`
const LIT_CONFIG = `import os, lit.formats
config.name = "KILN"
config.test_format = lit.formats.ShTest(True)
config.suffixes = [".test"]
config.excludes = ["a.test"] if "GONE" in os.environ else []
config.environment.update(os.environ)
`
const LIT = '/usr/bin/python3 /usr/lib/llvm-14/build/utils/lit/lit.py'
const HOT = { KILN: 'very  hot' }

const root = folder({
  'gtest.cpp': GTEST,
  'catch2.cpp': CATCH2,
  'my build/.keep': '',
  'py/pytest.ini': '',
  'py/conftest.py': 'def pytest_addoption(parser):\n    parser.addoption("--kiln", default="gas")\n',
  'py/tests/test_kiln.py': PYTEST,
  'lit/lit.cfg': LIT_CONFIG,
  'lit/a.test': '# RUN: echo 4 >> $TRACE; test "$KILN$FIXED" != "very  hot"\n',
  'lit/data.test': '# RUN: echo 1 >> $TRACE\n',
  'wrapper.sh': 'exec "$(dirname "$0")/my build/gtest"\n'
})
const INSTALLED = { PATH: pathWithCli() }
const TRACE = join(root, 'trace')
const [gtest, catch2] = ['gtest', 'catch2'].map(name => join(root, 'my build', name))

beforeAll(() => {
  execFileSync('g++', ['gtest.cpp', '-lgtest', '-lgtest_main', '-pthread', '-o', gtest], { cwd: root })
  execFileSync('g++', ['catch2.cpp', '-o', catch2], { cwd: root })
}, 300_000)

function shell(line, env = {}) {
  rmSync(TRACE, { force: true })
  const options = { cwd: root, encoding: 'utf8', env: { PATH: process.env.PATH, TRACE, ...env } }
  const { status, stdout } = spawnSync('sh', ['-c', `exec 2>&1\n${line}`], options)
  return { status, stdout, ran: existsSync(TRACE) ? readFileSync(TRACE, 'utf8').trim().split('\n') : [] }
}

/** Runs the script as a step, and returns its log with the marks of GitHub's runner. */
function logOfStep(script, env) {
  const { status, stdout } = shell(script, env)
  const lines = [
    `##[group]Run ${script.split('\n')[0]}`,
    ...script.split('\n').map(line => `\u001b[36;1m${line}\u001b[0m`),
    'shell: /usr/bin/bash -e {0}',
    'env:',
    ...Object.entries(env).map(([name, value]) => `  ${name}: ${value}`),
    '##[endgroup]',
    ...stdout.trimEnd().split('\n'),
    status > 0 ? `##[error]Process completed with exit code ${status}.` : 'Cleaning up orphan processes'
  ]
  return lines.map(line => `2026-01-01T00:00:00.0000000Z ${line}\n`).join('')
}

async function findingOfStep(script, env) {
  const { findings } = await triageText(logOfStep(script, env))
  return findings.find(({ subjects }) => subjects[0].test)
}

/** A script that runs ctest on one entry. */
function ctest(entry, properties = '', flags = '-V') {
  const testfile = `add_test(${entry})\nset_tests_properties(kiln PROPERTIES LABELS all ${properties})\n`
  return `ctest --test-dir ${folder({ 'CTestTestfile.cmake': testfile })} ${flags}`
}

const SHARD = { GTEST_TOTAL_SHARDS: '2', GTEST_SHARD_INDEX: '0' }
const HOT_ENTRY = 'ENVIRONMENT "KILN=very  hot"'

// prettier-ignore
test.each([
  ['GoogleTest in a script', "cd 'my build'\nexport KILN='very  hot'\n./gtest --gtest_filter=All/* 2>&1", SHARD],
  ['GoogleTest in its third round', "'my build/gtest' --gtest_shuffle --gtest_random_seed=7 --gtest_repeat=4", { BAD_SEED: '9' }],
  ['GoogleTest in an entry with a filter and a shard', ctest(`kiln "${gtest}" "--gtest_filter=*-*/2?"`, HOT_ENTRY), SHARD],
  ['GoogleTest in an entry that modifies a variable', ctest(`kiln "${gtest}"`, 'ENVIRONMENT KILN=very ENVIRONMENT_MODIFICATION "KILN=string_append:  hot"'), {}],
  ['GoogleTest in a quiet ctest', ctest(`kiln "${gtest}"`, HOT_ENTRY, '--output-on-failure'), SHARD],
  ['GoogleTest behind a script', ctest(`kiln sh "${root}/wrapper.sh"`), HOT],
  ['Catch2 in a script', "'my build/catch2' --order lex", HOT],
  ['Catch2 in an entry', ctest(`kiln "${catch2}"`, HOT_ENTRY), {}],
  ['pytest in a script', 'cd py && pytest-3 -v --kiln gas --junitxml out.xml -k fires tests', HOT],
  ['pytest above its rootdir', 'pytest-3 py/tests', HOT],
  ['pytest in an entry', ctest('kiln /usr/bin/python3 -m pytest .', `${HOT_ENTRY} WORKING_DIRECTORY "${root}/py/tests"`), {}],
  ['lit in a script', `${LIT} -v --num-shards 1 --run-shard=1 lit`, HOT]
])('%s: the command runs the one failure, fails if it is gone, and passes once it is fixed', async (_, script, env) => {
  const [{ command, shortCommand = command }] = (await findingOfStep(script, env)).subjects
  expect(shortCommand).not.toMatch(/awk|unset/)
  // The report's `command` must work where flake-triage is not installed.
  for (const [line, path] of [[command, {}], [shortCommand, INSTALLED]]) {
    // A shard that is set in the user's shell must not empty the run.
    const again = shell(line, { ...path, ...SHARD, GTEST_SHARD_INDEX: '1', LIT_NUM_SHARDS: '2', LIT_RUN_SHARD: '2' })
    const gone = shell(line, { ...path, GONE: '1' })
    expect([line, again.status > 0, again.ran, gone.status > 0, gone.ran]).toEqual([line, true, ['4'], true, []])
    expect(shell(line, { ...path, FIXED: '1' })).toMatchObject({ status: 0, ran: ['4'] })
  }
}, 60_000)

test.each([
  ['directly', `'${gtest}'`],
  ['through ctest', ctest(`kiln sh "${root}/wrapper.sh"`)]
])('the short command fails if the test, run %s, only skips', async (_, script) => {
  const [{ shortCommand }] = (await findingOfStep(script, HOT)).subjects
  const { status, stdout } = shell(shortCommand, { ...INSTALLED, SKIP: '1' })
  expect([status, stdout]).toEqual([5, expect.stringContaining('shows no test that passed')])
})

test("a hang's one command stops the test and names it, and fails if the test is gone", async () => {
  const script = ctest(`kiln "${gtest}"`, 'TIMEOUT 3 ENVIRONMENT HANG=1')
  const { verdict, nextCommand } = await findingOfStep(script, {})
  const line = nextCommand.replace(/--stall \d+m/, '--stall 2s')
  expect([verdict, shell(line, INSTALLED)]).toMatchObject([
    'hang',
    { status: 124, ran: ['4'], stdout: expect.stringContaining('All/Kiln.Fires/4 has made no progress') }
  ])
  expect(shell(line, { ...INSTALLED, GONE: '1' }).status).toBe(5)
}, 60_000)

test('an entry with no cases is run through ctest, which fails if the entry is gone', async () => {
  const script = ctest('kiln sh -c "echo 4 >> $TRACE; false"')
  const { command } = await findingOfStep(script, {})
  expect(shell(command)).toMatchObject({ status: 8, ran: ['4'] })
  expect(shell(command.replace('^kiln', '^gone'))).toMatchObject({ status: 8, ran: [] })
})

test("there is no command when a quiet ctest hides an entry's filter", async () => {
  const script = ctest(`kiln "${gtest}" "--gtest_filter=All/*"`, HOT_ENTRY, '--output-on-failure')
  expect(await findingOfStep(script, {})).toMatchObject({
    subjects: [{ test: 'All/Kiln.Fires/4', command: undefined }]
  })
})

describe("a flake's next command works when it is pasted", () => {
  const paste = line => shell(line, INSTALLED).stdout
  const flakeOf = async (...logs) => (await triageText(...logs)).findings.find(({ verdict }) => verdict === 'flaky')

  test('isolate names the polluter, and the command shows the failure', async () => {
    const env = { CRACKED_BY: '2' }
    const logs = [1, 2, 3, 4, 5, 6].map(seed =>
      logOfStep(ctest(`kiln "${gtest}" "--gtest_filter=*/?" --gtest_shuffle --gtest_random_seed=${seed}`), env)
    )
    const [red, green] = [true, false].map(fails => logs.find(log => log.includes('##[error]') === fails))
    const { command, nextCommand, suspects } = await flakeOf(red, green)
    const { status, ran } = shell(command)
    expect([status, ran.map(index => `All/Kiln.Fires/${index}`)]).toEqual([
      1,
      [...suspects.toReversed(), 'All/Kiln.Fires/4']
    ])
    expect([nextCommand, paste(nextCommand)]).toEqual([
      expect.stringContaining(' isolate '),
      expect.stringContaining('--gtest_filter=All/Kiln.Fires/2:All/Kiln.Fires/4')
    ])
  }, 60_000)

  test('stress runs just the test', async () => {
    const script = ctest(`kiln "${gtest}"`)
    const { nextCommand } = await flakeOf(logOfStep(script, HOT), logOfStep(script, {}))
    expect(paste(nextCommand)).toContain('All/Kiln.Fires/4')
    expect(new Set(readFileSync(TRACE, 'utf8').trim().split('\n'))).toEqual(new Set(['4']))
    expect(shell(nextCommand, { ...INSTALLED, GONE: '1' })).toMatchObject({ status: 2, ran: [] })
  }, 60_000)
})
