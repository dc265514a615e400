import { runsOnlyTestsOf } from '../../../src/read/tools/known-programs.ts'
import { commandsOfRuns, isNamedTool, testRunsOf } from '../../../src/judge/work/test-commands.ts'
import { readScript } from '../../../src/read/shell/read-script.ts'
import { argvOf } from '../../../src/read/shell/script.ts'

const session = (harness, part, passed = true, more = {}) => ({
  harness,
  origin: 'log',
  source: 'Test',
  scope: part ? `Test ${part}` : 'Test',
  passed,
  ...more
})
const run = (harness, more) => ({ harness, sessions: [session(harness, '', false, more)], failed: true })

describe("a step's runs of test tools", () => {
  const runsOf = sessions => testRunsOf({ title: 'Test' }, sessions)

  test.each([
    ['a report', { origin: 'report' }],
    ['another step', { source: 'Other' }],
    ['an entry', { entry: 'unit' }],
    ['a retry by `run`', { restarted: true }]
  ])('leave out the session of %s', (_, more) => expect(runsOf([session('gtest', '', false, more)])).toEqual([]))

  test('the packages of one command are one run, which fails if any of them does', () => {
    const sessions = [session('go', 'a'), session('go', 'b', false), session('go', 'c')]
    expect(runsOf(sessions)).toEqual([{ harness: 'go', sessions, failed: true }])
  })

  test.each([
    ['another tool', session('go', 'a'), session('cargo', 'b')],
    ['the same package again', session('go', 'a'), session('go', 'a')],
    ['a session without a package', session('go', 'a'), session('go', '')],
    ['a numbered run', session('gtest', ''), session('gtest', 'run 12')]
  ])('%s starts a new run', (_, ...sessions) => {
    expect(runsOf(sessions)).toEqual(sessions.map(one => ({ harness: one.harness, sessions: [one], failed: false })))
  })

  test('a package may come again only in a new run', () => {
    const runs = runsOf(['a', 'b', 'c', 'c'].map(part => session('go', part)))
    expect(runs.map(({ sessions }) => sessions.length)).toEqual([3, 1])
  })

  test.each(['dry run 2', 'run 2 fast'])('a file named "%s" is no numbered run', part => {
    expect(runsOf([session('bats', 'a'), session('bats', part)])).toHaveLength(1)
  })
})

test.each([
  ['ctest -j4', true],
  ['uv run --with requests pytest', true],
  ['./unit', false],
  ['./ci.sh', false]
])('that `%s` names a test tool is %s', (text, isNamed) => expect(isNamedTool(readScript(text))).toBe(isNamed))

/** Each run's command, with a mark for a wrapper, and the command that may have run the tests in its place. */
function pair(runs, text, green) {
  const textOf = command => argvOf(command).join(' ')
  return commandsOfRuns(runs, readScript(text), green).map(
    ({ command, isWrapper, orFrom }) =>
      `${textOf(command)}${isWrapper ? ' (wrapper)' : ''}${orFrom ? ` or ${textOf(orFrom)}` : ''}`
  )
}

describe('the command that started a run', () => {
  const [ctest, gtest, pytest, junit] = ['ctest', 'gtest', 'pytest', 'junit'].map(harness => run(harness))
  const driver = 'python3 build_tools/github_actions/test_runner.py'

  test.each([
    [
      'is no harmless program, build, linter or trap',
      [ctest],
      'trap ./stop.sh EXIT; cd out; make; flake8; ctest',
      ['ctest']
    ],
    ['is not that of another tool', [ctest], 'pytest; ctest', ['ctest']],
    ['may stand behind a launcher', [pytest], 'uv run --with requests pytest', ['uv run --with requests pytest']],
    ["may be a project's known driver", [ctest], driver, [driver]],
    ['may be that of any tool, for a report in a common format', [junit], 'pytest', ['pytest']],
    ['is missing if none can have started it', [ctest], 'echo; pytest', []],
    ['is the earliest of several', [ctest], 'ctest -L a; ctest -L b', ['ctest -L a']],
    ['is the next one, for the next run', [ctest, ctest], 'ctest -L a; ctest -L b', ['ctest -L a', 'ctest -L b']],
    ['is never one that was passed over', [ctest, pytest], 'pytest a; ctest; pytest b', ['ctest', 'pytest b']],
    ['is the same again if no other is left', [ctest, ctest], 'ctest', ['ctest', 'ctest']],
    [
      'is the same again in a loop',
      [ctest, ctest],
      'for l in a b; do ctest -L $l; done; ctest',
      ['ctest -L $l', 'ctest -L $l']
    ],
    ['may be a script', [ctest], './ci.sh; ./more.sh', ['./ci.sh (wrapper)']],
    ['may be a script before the tool', [ctest], './ci.sh; pytest; ctest', ['./ci.sh (wrapper) or ctest']],
    ['is the same script again', [ctest, ctest], './ci.sh; ./more.sh', ['./ci.sh (wrapper)', './ci.sh (wrapper)']],
    ['is a script if `run` saw one', [run('gtest', { inWrapper: true })], './unit', ['./unit (wrapper)']],
    ['is a script if it prints the results of two programs', [gtest, gtest], './unit', ['./unit', './unit (wrapper)']],
    ['is no script if each program has a command', [gtest, gtest], './a; ./b', ['./a', './b']],
    ['is no script if a loop starts it twice', [gtest, gtest], 'for n in 1 2; do ./unit; done', ['./unit', './unit']],
    ['is no script if it repeats its tests', [gtest, run('gtest', { repeated: true })], './unit', ['./unit', './unit']],
    [
      'is a script if a report tells of further tests',
      [gtest, { ...gtest, sessions: [] }],
      './unit',
      ['./unit', './unit (wrapper)']
    ],
    [
      'leaves later tools their own runs',
      [ctest, gtest, pytest],
      'ctest; pytest; go test',
      ['ctest', 'ctest (wrapper)', 'pytest']
    ]
  ])('%s', (_, runs, text, commands) => expect(pair(runs, text)).toEqual(commands))

  test('is a script if `run` saw one around any of its sessions', () => {
    const sessions = [session('go', 'a'), session('go', 'b', false, { inWrapper: true })]
    expect(pair([{ harness: 'go', sessions, failed: true }], 'go test')).toEqual(['go test (wrapper)'])
  })

  test.each([
    [ctest, 'ctest', { ranNoMoreTests: true, didNothingMore: false }, 'ctest'],
    [ctest, 'ctest', { ranNoMoreTests: false, didNothingMore: false }, './ci.sh (wrapper) or ctest'],
    [ctest, './more.sh', { ranNoMoreTests: true, didNothingMore: true }, './ci.sh (wrapper)'],
    [gtest, './unit', { ranNoMoreTests: true, didNothingMore: true }, './unit'],
    [gtest, './unit', { ranNoMoreTests: true, didNothingMore: false }, './ci.sh (wrapper) or ./unit'],
    [gtest, './unit', undefined, './ci.sh (wrapper) or ./unit']
  ])('is told from an earlier script by a green step, case %#', (tests, tool, green, command) => {
    expect(pair([tests], `./ci.sh; ${tool}`, green)).toEqual([command])
  })
})

describe('two commands whose packages read as one run, in which shop/pay failed', () => {
  const sessions = ['shop/cart', 'shop/list/all', 'shop/pay', 'shop/ship'].map(part =>
    session('go', part, part !== 'shop/pay')
  )
  const blamed = (first, shown = sessions) =>
    pair([{ harness: 'go', sessions: shown, failed: true }], `${first}; go test`)

  test.each([
    'go test ./cart',
    'go test shop/cart/',
    'go test ./list/...',
    'go test ./list...',
    'go test ./cart ./list/all',
    'go test -coverprofile=c.out ./cart',
    '/usr/local/go/bin/go test ./cart'
  ])('`%s` had ended before the failure', first => expect(blamed(first)).toEqual(['go test']))

  test.each([
    'go test -v',
    'go test ./...',
    'go test ./pay',
    'go test ./ship',
    'go test ./shop/...',
    'go test ./cart ./pay',
    'go test ./cart $MORE',
    'go test ./car',
    'go test ./art',
    'go test ca./rt',
    'go test ./ca...rt'
  ])('`%s` may be the one that failed', first => expect(blamed(first)).toEqual([first]))

  test('`./...` is not the session that has no package', () => {
    expect(blamed('go test ./...', [session('go', ''), ...sessions])).toEqual(['go test ./...'])
  })
})

test('a shell script is not the tool that it is named after', () => {
  const programs = ['./jest', './jest-and-lint.sh', 'ci/jest.bash']
  expect(programs.map(program => runsOnlyTestsOf('jest', [program]))).toEqual([true, false, false])
})
