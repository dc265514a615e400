// A retry clears only the failures of named tests, so a wrapper's own check must not have failed beside them.
import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { furtherFailureIn, whyWrapperMayHaveFailed } from '../../../src/live/retry/wrapper-checks.ts'
import { folder } from '../../support/cli.js'
import { crashedGtest, ctest, gtest, standInGtest, watched } from '../../support/watched.js'

const FAILED = gtest('A B!')
const ENTRY = ctest(['kiln', 'Failed'])
const shell = script => ['bash', '-e', '-o', 'pipefail', '-c', script]
const goingOn = (...commands) => `${commands.map(command => `${command} || rc=1\n`).join('')}exit $rc`
const shares = command => `\`${command}\` may have failed too, and shares the tests' exit code`
const unvouched = command => `\`${command}\` may have failed a check of its own`

const cwd = folder({
  kiln: standInGtest(),
  'checks.sh': goingOn('./check', 'ctest'),
  'plain.sh': 'ctest',
  'long.sh': `ctest # ${'x'.repeat(20_000)}`
})
chmodSync(join(cwd, 'kiln'), 0o755)

const doubtOf = (facts, lines = ENTRY) => whyWrapperMayHaveFailed(watched(lines, { cwd, ...facts }))

describe('a shell script', () => {
  test.each([
    ['stops at its first failure', './prepare\nctest\n./check', undefined],
    ['ignores the result of its other work', 'set +e\n./prepare\n./kiln\nexit $?', undefined],
    ['goes on to further tests', goingOn('ctest', './kiln', 'timeout 9 jest'), undefined],
    ['goes on to a linter', goingOn('ctest', 'flake8'), undefined],
    ['goes on to clean up', 'ctest || rc=1\nrm -r out\nexit $rc', undefined],
    ['ignores the result of what follows', 'ctest || rc=1\n./report || true\nexit $rc', undefined],
    ['does more only if the tests fail', 'ctest || { ./collect-logs; exit 1; }', undefined],
    ['leaves a server in the background', './server &\nctest', undefined],
    ['ignores some of its tests', 'jest || true\nctest\npytest || true', undefined],
    ['has no command that could run tests', 'cat saved.log\nexit 1', undefined],
    ['has only one', '"$TESTS" || rc=1\nexit $rc', undefined],

    ['records a check before the tests', goingOn('./check', 'ctest'), shares('./check')],
    ['records a check after them', goingOn('ctest', 'cmp -s a b'), shares('cmp -s a b')],
    ['records a build', goingOn('make', 'ctest'), shares('make')],
    ['records a check beside a build that may run tests', goingOn('make', 'cmp a b'), shares('cmp a b')],
    ['records a script that is named after a tool', goingOn('./jest-lint.sh', 'ctest'), shares('./jest-lint.sh')],
    ['ends with a check', 'ctest || true\n./check', shares('./check')],
    ['may run a check', 'ctest || rc=1\nif [ -f out ]; then ./check; fi\nexit $rc', shares('./check')],
    ['waits for a check', './check &\nctest\nwait $!', shares('./check')],
    ['has a check in a trap', 'trap ./check EXIT\nctest', shares('./check')],
    ['does not show which command runs the tests', goingOn('./first', './second'), shares('./second')],
    [
      'ignores its tests',
      'ctest || true\ncp a b',
      expect.stringMatching(/` does not pass on the result of its tests$/)
    ],
    ['is not understood', 'ctest\ncoproc server', expect.stringMatching(/^`bash -e .* cannot be read, and may have/)]
  ])('that %s', async (_, script, doubt) => expect(await doubtOf({ command: shell(script) })).toEqual(doubt))

  test('that is too long to read', async () => {
    expect(await doubtOf({ command: 'sh long.sh' })).toContain('`sh long.sh` cannot be read')
  })

  test.each([
    ['./stage "$FLAGS" test', undefined],
    ['./stage "$FLAGS" lint', shares('./stage $FLAGS lint')],
    ['"$STAGE"', shares('$STAGE')]
  ])('whose command %s is compared with the process that ran the tests', async (command, doubt) => {
    const processes = [shell(goingOn('pytest', command)), ['/work/stage -v test', ['ctest']], ['./stage lint']]
    expect(await doubtOf({ processes })).toBe(doubt)
  })
})

describe('the processes around the tests', () => {
  const traceback = command => [`subprocess.CalledProcessError: Command '${command}' returned non-zero exit status 8.`]
  const DRIVER = '/usr/bin/python3.11 ci.py'

  test.each([
    ['a script in a script', [shell('./checks.sh'), ['sh checks.sh', ['ctest']]], shares('./check')],
    ['a script beside the tests', ['make check', ['sh checks.sh'], ['sh plain.sh', ['ctest']]], undefined],
    ['a script that is an entry', ['make check', ['ctest', ['sh checks.sh', ['./kiln']]]], undefined],
    ['the same in a runner that is the command', ['ctest', ['sh checks.sh', ['./kiln']]], undefined],
    ['a launcher that is a script', ['make check', ['/bin/sh /usr/bin/xvfb-run ctest', ['ctest']]], undefined],
    ['a test tool that is a script', ['make check', ['node /bin/jest', ['node worker.js']]], undefined],
    ['a tool that only sounds like an interpreter', ['nodemon ci', ['subnode ci', ['ctest']]], undefined],
    ['a package manager', ['node /bin/yarn.js test', ['node /bin/jest']], undefined],
    ['a driver', [DRIVER, ['./kiln']], unvouched(DRIVER)],
    ['a driver with the name of a tool as its argument', [DRIVER, ['./ci ctest', ['ctest']]], unvouched(DRIVER)],
    ['a driver in a script', ['sh plain.sh', ['node run-npm.js', ['pytest'], ['ctest']]], unvouched('node run-npm.js')],
    ['a script that is itself the test program', ['python3 test_kiln.py'], undefined]
  ])('%s', async (_, processes, doubt) => expect(await doubtOf({ processes })).toBe(doubt))

  test.each([
    [traceback("['/usr/bin/ctest', '-V']"), undefined],
    [traceback('cd build && ctest'), undefined],
    [traceback("['./check']"), unvouched(DRIVER)],
    [traceback("['ci.py', '--check']"), unvouched(DRIVER)],
    [[`caught ${traceback("['ctest']")}`], unvouched(DRIVER)]
  ])('a driver that ends with %j', async (lines, doubt) => {
    expect(await doubtOf({ processes: [DRIVER, ['ctest'], ['./check']] }, [...ENTRY, ...lines])).toBe(doubt)
  })

  test('any of them may have started a compiled program that was too quick to be seen', async () => {
    const lines = ctest(['kiln', 'Failed', FAILED])
    expect(await doubtOf({ processes: [DRIVER] }, lines)).toBe(unvouched(DRIVER))
    expect(await doubtOf({ processes: ['make check', [DRIVER], ['./kiln']] }, lines)).toBeUndefined()
    expect(await doubtOf({ processes: ['./kiln', [DRIVER]] }, lines)).toBeUndefined()
  })
})

describe('the output of a wrapper', () => {
  const CHECK = 'error: the glossary is stale'
  const CRASH = './ci.sh: line 2: 7 Segmentation fault ./kiln'
  const target = name => `make: *** [Makefile:2: ${name}] Error 1`
  const tellsOf = line => `\`${line}\` may tell of a failure besides the tests`
  const furtherIn = (lines, green = [], command = './ci.sh') =>
    furtherFailureIn(watched(lines, { cwd, command }), watched([...green, ...gtest('A B')], { exitCode: 0 }))

  test.each([
    ['an error before the tests', [CHECK, ...FAILED], [], tellsOf(CHECK)],
    ['an error after them', [...FAILED, CHECK], ['error: another'], tellsOf(CHECK)],
    ['an error that the retry prints too', [...FAILED, CHECK], [CHECK], undefined],
    ["an error of a failed entry's", ctest(['kiln', 'Failed', [`  ${CHECK}`]], ['oven', 'Failed']), [], undefined],
    ["make's report of the tests", [...FAILED, 'Some tests have failed', target('test')], [], undefined],
    ['two failed targets', [target('lint'), ...FAILED, target('test')], [], tellsOf(target('test'))],
    ['the crash of a test', [CRASH, ...crashedGtest('A B')], [], undefined],
    ['the crash of something else', [...FAILED, CRASH], [], tellsOf(CRASH)],
    ['an error beside a crash', [CHECK, ...crashedGtest('A B')], [], tellsOf(CHECK)]
  ])('with %s', async (_, lines, green, doubt) => expect(await furtherIn(lines, green)).toBe(doubt))

  test.each(['./kiln', 'ctest'])('is not that of the tool %s', async command => {
    expect(await furtherIn([CHECK, ...FAILED], [], command)).toBeUndefined()
  })
})
