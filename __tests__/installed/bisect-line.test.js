// Runs real tools as a job on a good and a bad commit, triages the logs, and pastes the finding's `bisect` line.
import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { CLI, folder } from '../support/cli.js'
import { Repository } from '../support/commits.js'
import { REPO } from '../support/github.js'
import { host, on, run, text } from '../support/simulate.js'
import { triageServed } from '../support/triage.js'

const CULPRIT = 2

function shell(script, cwd) {
  const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1\n${script}`], { cwd, encoding: 'utf8' })
  return { status, stdout }
}

/** A simulated run of the commit, whose steps print what the scripts really print. */
function runOf(origin, sha, scriptsIn, options) {
  const workspace = join(folder(), 'work/kiln/kiln')
  origin.git('clone', '--quiet', '.', workspace)
  new Repository(workspace).git('checkout', '--quiet', sha)
  const steps = scriptsIn(workspace).map(script => {
    const { status, stdout } = shell(script, workspace)
    return [script, script, text(stdout.trimEnd(), { status: status === 0 ? 'Passed' : 'Failed' })]
  })
  rmSync(workspace, { recursive: true })
  return { ...run({ test: [on(host('runner'), null, { steps })] }, options), sha }
}

const cmakeLists = (languages, ...lines) =>
  ['cmake_minimum_required(VERSION 3.20)', `project(kiln ${languages})`, 'enable_testing()', ...lines, ''].join('\n')

const PROJECTS = {
  'GoogleTest under ctest, built by full paths': {
    filesOf: n => ({
      'CMakeLists.txt': cmakeLists(
        'CXX',
        'add_executable(tests tests.cpp kiln.cpp)',
        'target_link_libraries(tests gtest gtest_main pthread)',
        'add_test(NAME kiln COMMAND tests)'
      ),
      'tests.cpp': `#include <gtest/gtest.h>\nint heat();\nTEST(Kiln, Cools) { EXPECT_LT(heat(), ${CULPRIT}); }\n`,
      'kiln.cpp': `int heat() { return ${n}; }\n`
    }),
    scriptsIn: root => [`cmake -S ${root} -B ${root}/build`, `cmake --build ${root}/build`, 'ctest --test-dir build -V']
  },
  'a ctest entry with no cases': {
    filesOf: n => ({ 'CMakeLists.txt': cmakeLists('NONE', `add_test(NAME cools COMMAND test ${n} -lt ${CULPRIT})`) }),
    scriptsIn: () => ['cmake -B build', 'ctest --test-dir build --output-on-failure']
  },
  'pytest in a subfolder': {
    filesOf: n => ({
      'py/test_kiln.py': `import pytest\n@pytest.mark.parametrize("glaze", ["it's a b"])\ndef test_cools(glaze): assert ${n} < ${CULPRIT}\n`
    }),
    scriptsIn: () => ['cd py && pytest-3 -v']
  },
  'a build error': {
    filesOf: n => ({
      Makefile: 'kiln.o: kiln.c\n',
      'kiln.c': `int heat() { return ${n < CULPRIT ? n : 'undeclared'}; }\n`
    }),
    scriptsIn: () => ['make']
  }
}

test.each(Object.entries(PROJECTS))(
  '%s: the line finds the culprit, in a clone that lacks the bad commit',
  async (_, { filesOf, scriptsIn }) => {
    const [origin, clone] = [new Repository(), folder()]
    const good = origin.commit(filesOf(0))
    origin.git('clone', '--quiet', '--no-local', '.', clone)
    const commits = [good, ...[1, 2, 3].map(n => origin.commit(filesOf(n), `Change ${n}`))]
    const { report } = await triageServed({
      run: { ...runOf(origin, commits.at(-1), scriptsIn, { base: true }), event: 'push' },
      base: [runOf(origin, good, scriptsIn, { daysAgo: 1, base: true })],
      commits: { [REPO]: commits.map(sha => ({ sha, title: 'Change' })) }
    })
    const { command } = report.findings[0].bisect
    const { stdout } = shell(`flake-triage() { '${process.execPath}' '${CLI}' "$@"; }\n${command}`, clone)
    expect(`${command}\n${stdout}`).toContain(`found  ${commits[CULPRIT].slice(0, 7)} Change ${CULPRIT}`)
  },
  300_000
)
