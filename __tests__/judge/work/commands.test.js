import { commandsOfFailedStep, isHarmlessDeclaredStep, isHarmlessStep } from '../../../src/judge/work/commands.ts'
import { unvouched } from '../../../src/judge/work/node.ts'
import { argvOf } from '../../../src/read/shell/script.ts'

const shell = 'bash -e {0}'
const UNREADABLE = 'coproc server'
const stepOf = (text, more) => ({
  title: text.split('\n')[0],
  script: text.split('\n'),
  shell,
  failed: true,
  exitCode: 1,
  harnesses: [],
  signs: [],
  ...more
})
const action = title => ({ title, harnesses: [], signs: [] })

test.each([
  ['harmless commands', stepOf('cd out\nls'), true],
  ['one command that is not', stepOf('cd out\n./lint.sh'), false],
  ['syntax that is not understood', stepOf(`ls\n${UNREADABLE}`), false],
  ['tests, whatever its commands', stepOf('cat log', { harnesses: ['gtest'], harmless: true }), false],
  ['a digest that says so', { ...action('ls'), harmless: true }, true],
  ['a digest that says otherwise', { ...action(''), harmless: false }, false],
  ['a known action', action('actions/checkout@v5'), true],
  ['a known action in its header', stepOf('actions/checkout@v5'), true],
  ['a script that only starts like one', stepOf('actions/checkout@v5\n./lint.sh'), false],
  ['another action', action('shop/lint@v1'), false],
  ['a title that looks harmless, and no shell', action('echo done'), false],
  ["no title, as the runner's own", action(''), true]
])('whether a step is harmless with %s', (_, step, harmless) => expect(isHarmlessStep(step)).toBe(harmless))

test.each([
  [{ uses: 'actions/checkout@v5' }, true],
  [{ uses: 'shop/lint@v1' }, false],
  [{ uses: 'shop/lint@v1', isRuledOut: true }, true],
  [{ script: ['ls'], shell }, true],
  [{ script: ['./lint.sh'], shell }, false],
  [{}, false]
])('that the declared step %j is harmless is %s', (step, harmless) => {
  expect(isHarmlessDeclaredStep({ name: 'Step', isRuledOut: false, ...step })).toBe(harmless)
})

const run = (harness, failed, sessions = [{ passed: !failed, scope: '', source: '' }]) => ({
  harness,
  sessions,
  failed
})
const [FAILED, PASSED] = [run('ctest', true), run('ctest', false)]
const textOf = command => argvOf(command).join(' ')

function account(text, { runs = [FAILED], step, green, hasReports } = {}) {
  const harnesses = runs.map(({ harness }) => harness)
  const { nodes, failed, others } = commandsOfFailedStep(
    stepOf(text, { harnesses, ...step }),
    runs,
    green && stepOf(text, { harnesses, afterTests: { lines: [] }, ...green }),
    hasReports
  )
  return {
    nodes,
    left: nodes.flatMap(unvouched),
    failed: failed.map(textOf),
    others: others.map(fate => textOf(fate.command))
  }
}

const GO_ON = 'let the script go on after the failure, as with `|| status=1` there and `exit $status` at its end'
const OWN_STEP = 'give it a step of its own'
const named = text => `the command \`${text}\``
const skipped = text => ({ name: named(text), state: 'skipped', harmless: false, remedy: GO_ON })
const unknown = (text, doubt) => ({ name: named(text), state: 'unknown', doubt, remedy: OWN_STEP })
const undecided = text => ({
  ...skipped(text),
  state: 'unknown',
  doubt: 'Whether it ran depends on a result that the log does not show.'
})
const silent = text => unknown(text, 'It fails without a word and shares the exit code.')
const rest = doubt => ({ name: 'the rest of the script', state: 'unknown', doubt })
const NOT_UNDERSTOOD = rest('Its syntax is not understood, or the log cuts it short.')
const IGNORED = rest('The script ignores the known failure, so something else failed the step.')

/** A script that runs every command, and fails at its end if any did. */
const keepingOn = (...commands) => [...commands.map(command => `${command} || rc=1`), 'exit $rc'].join('\n')

test('each command but those of the tests is a node', () => {
  expect(account('cd out\nctest\nflake8 shop').nodes).toEqual([
    { name: named('cd out'), state: 'ran', harmless: true, remedy: GO_ON },
    skipped('flake8 shop')
  ])
})

describe('the command that failed', () => {
  test.each([
    ['is that of the failed tests', 'ctest -L a\nctest -L b\nflake8', [PASSED, FAILED], ['ctest -L b']],
    [
      'is each that ran failed tests',
      keepingOn('ctest -L a', 'ctest -L b'),
      [FAILED, FAILED],
      ['ctest -L a', 'ctest -L b']
    ],
    ['is the first that does work, if no test ran', 'cd out\n[ -f a ]\nflake8\nmypy', [], ['flake8']],
    [
      'comes after the last tests, if they passed',
      'make\nctest -L a\nmypy\nctest -L b\nflake8',
      [PASSED, PASSED],
      ['flake8']
    ],
    ['is not in a trap', 'trap ./stop.sh EXIT\nflake8', [], ['flake8']]
  ])('%s', (_, text, runs, failed) => expect(account(text, { runs }).failed).toEqual(failed))

  test.each([
    ['nothing follows the tests that passed', 'ctest\necho done', [PASSED]],
    ['no command can have run the failed tests', 'pytest', [FAILED]]
  ])('is unknown if %s', (_, text, runs) => {
    const nodes = [rest('The log does not show which command failed.')]
    expect(account(text, { runs })).toEqual({ nodes, left: nodes, failed: [], others: [] })
  })
})

describe('the work that a failed step leaves in doubt', () => {
  const sign = echo => ({ text: 'error', echo })
  const eitherRan = (tool, script) =>
    unknown(
      tool,
      `The log does not show whether it or ${named(script)} ran these tests, and neither does a green run of the base.`
    )
  const restOf = script => expect.objectContaining({ name: `the rest of \`${script}\``, state: 'unknown' })
  const unseen = text => unknown(text, 'No log or report has its results, and it shares the exit code.')
  const muted = text => unknown(text, 'Its output goes to a file, and it shares the exit code.')
  const twoPackages = run(
    'go',
    true,
    ['a', 'b'].map(scope => ({ passed: false, scope, source: '' }))
  )
  const scripts = count => ({ packageScripts: Array(count).fill({ text: '' }) })
  const furtherScript = { name: 'a further script of the package', state: 'skipped' }

  test.each([
    ['none, if only harmless commands follow', 'make\nctest\nls', {}, []],
    ['a skipped command', 'ctest\nflake8', {}, [skipped('flake8')]],
    ['a command after a linter that failed', 'flake8\nmypy', { runs: [] }, [skipped('mypy')]],
    ['a command that a result decides', 'ctest || rc=1\n[ $rc = 0 ] && flake8', {}, [undecided('flake8')]],
    [
      'the rest of a loop',
      'for l in a b; do ctest -L $l; done',
      {},
      [{ name: "the rest of the script's loop", state: 'skipped', remedy: GO_ON }]
    ],
    ['syntax that is not understood', `ctest\n${UNREADABLE}`, {}, [NOT_UNDERSTOOD]],
    ['a script that the log cuts short', 'ctest', { step: { script: undefined } }, [NOT_UNDERSTOOD]],

    ['a silent check whose result is recorded', keepingOn('cmp -s a b', 'ctest'), {}, [silent('cmp -s a b')]],
    ['a silent check that may end the step after the failure', 'ctest || rc=1\ncmp -s a b', {}, [silent('cmp -s a b')]],
    ['none for a silent check that passed before it', 'cmp -s a b\nctest', {}, []],
    ['none for a silent program whose result is dropped', 'ctest || rc=1\nflake8 > log || true\nexit $rc', {}, []],
    ['none for a test of the recorded result', 'ctest || rc=1\n[ $rc = 0 ]', {}, []],
    ['a silent check that was skipped', 'ctest\ncmp -s a b', {}, [skipped('cmp -s a b')]],

    ['none if the script goes on', 'ctest || rc=1\nflake8\nmypy\nexit $rc', { step: { signs: [sign(true)] } }, []],
    [
      'what follows a command that may have failed too',
      'ctest || rc=1\nflake8\nmypy\nexit $rc',
      { step: { signs: [sign(true), sign(false)] } },
      [undecided('mypy')]
    ],
    ['the same where no test failed', 'make || rc=1\nflake8\nmypy\nexit $rc', { runs: [] }, [undecided('mypy')]],

    ['the unknown cause, if the script ignores the failure', 'ctest || true\nflake8', {}, [IGNORED]],
    ['only the skipped work, if it also skips some', 'ctest && flake8 || true', {}, [skipped('flake8')]],

    [
      'all after the last failure, if the step was stopped',
      `make\n${keepingOn('ctest -L a', 'mypy', 'ctest -L b', 'flake8')}`,
      { runs: [FAILED, FAILED], step: { stopped: true } },
      [skipped('flake8')]
    ],
    [
      'the very next command, if the step was stopped',
      'set +e\nctest\nflake8',
      { step: { stopped: true } },
      [skipped('flake8')]
    ],
    ['none if it was stopped in its last tests', 'ctest || true', { step: { stopped: true } }, []],

    ['the rest of a wrapper', './ci.sh', {}, [restOf('./ci.sh')]],
    ['none if the green step did no more', './ci.sh', { green: {} }, []],
    [
      'the rest of a wrapper once, however many tests it ran',
      './ci.sh',
      { runs: [FAILED, FAILED] },
      [restOf('./ci.sh')]
    ],
    ['none for a wrapper that passed', 'npm test --silent\nflake8', { runs: [PASSED] }, []],
    [
      'a tool whose tests an earlier script may have run',
      './ci.sh\nctest',
      { runs: [PASSED, FAILED] },
      [eitherRan('ctest', './ci.sh'), skipped('ctest'), restOf('./ci.sh')]
    ],
    ['only the script, if that tool ran anyway', `${keepingOn('./ci.sh', 'ctest')}\nls`, {}, [restOf('./ci.sh')]],
    [
      'a script of the package that only the green step ran',
      'ctest',
      { step: scripts(1), green: scripts(2) },
      [furtherScript]
    ],
    ['the same if the failed step printed none', 'ctest', { green: scripts(1) }, [furtherScript]],
    ['none if both ran as many', 'ctest', { step: scripts(2), green: scripts(2) }, []],

    ['a second tool that shows no results', keepingOn('ctest', 'flake8', 'pytest'), {}, [unseen('pytest')]],
    ['none if a report may hold them', keepingOn('ctest', 'pytest'), { hasReports: true }, []],
    [
      'none if they may be among the packages of a run',
      keepingOn('ctest', 'go test', 'go test -race'),
      { runs: [PASSED, twoPackages] },
      []
    ],
    ['a second tool whose output goes to a file, once', keepingOn('ctest', 'pytest > log'), {}, [silent('pytest')]],
    [
      'a first tool whose output goes to a file',
      keepingOn('ctest -L a > log', 'flake8', 'ctest -L b'),
      {},
      [muted('ctest -L a')]
    ],
    ['none if no other tool can have printed the tests', keepingOn('ctest > log', 'flake8'), {}, []],
    [
      'only the script, if it is one of two that may have run the tests',
      keepingOn('pytest', './ci.sh', 'ctest'),
      { runs: [run('pytest', false), FAILED] },
      [restOf('./ci.sh')]
    ]
  ])('%s', (_, text, facts, left) => expect(account(text, facts).left).toEqual(left))
})

test.each([
  [keepingOn('flake8', 'ctest -L a', 'ctest -L b', 'mypy'), [PASSED, FAILED], ['flake8', 'mypy']],
  [keepingOn('flake8', 'mypy'), [], ['mypy']],
  ['make\nctest || rc=1\nflake8\nmypy || true\nexit $rc', [FAILED], ['flake8']],
  ['make\nctest\nflake8', [FAILED], []]
])('the other commands that may have failed %j', (text, runs, others) => {
  expect(account(text, { runs }).others).toEqual(others)
})
