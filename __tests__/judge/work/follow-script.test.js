// In these scripts the command `unit` fails. They start as GitHub's default shell does: with `-e`, without `pipefail`.
import { followScript } from '../../../src/judge/work/follow-script.ts'
import { readScript } from '../../../src/read/shell/read-script.ts'
import { argvOf, commandsOf } from '../../../src/read/shell/script.ts'

const textOf = command => argvOf(command).join(' ')

function follow(text, othersMayHaveFailed) {
  const script = readScript(text)
  const failed = new Set(commandsOf(script).filter(command => textOf(command) === 'unit'))
  return followScript(script, { errexit: true, pipefail: false }, failed, othersMayHaveFailed)
}

/** The commands that are not known to have run, by their state. */
function notRun(text, othersMayHaveFailed) {
  const states = {}
  for (const { command, state } of follow(text, othersMayHaveFailed).fates)
    if (state !== 'ran') (states[state] ??= []).push(textOf(command))
  return states
}

/** The fate of the first command that starts with these words. */
const fateOf = (start, text) => follow(text).fates.find(({ command }) => textOf(command).startsWith(start))

const ALL_RAN = {}
const SKIPPED = { skipped: ['more'] }
const UNKNOWN = { unknown: ['more'] }
const UNREADABLE = 'coproc server'

describe('which commands ran', () => {
  test.each([
    ['`-e` ends the script at the failure', 'build; unit; more', SKIPPED],
    ['without `-e` it goes on', 'set +e; unit; more', ALL_RAN],
    ['only `set` changes the options', 'other +e; unit; more', SKIPPED],
    ['a command that is seen to have failed did run', 'unit; unit; more', SKIPPED],
    ['a harmless command does not hide the failure', 'set +e; unit; echo; [ $? = 0 ] && more', UNKNOWN],
    ['`&&` skips its right side, but does not end the script', 'unit && more; last', SKIPPED],
    ['the last command of a list does end it', 'build && unit; more', SKIPPED],
    ['so does the last command after `||`', 'build || unit; more', SKIPPED],
    ['`||` handles the failure', 'unit || true; more', ALL_RAN],
    ['a chain is skipped to its end', 'unit && more && last', { skipped: ['more', 'last'] }],
    ['`if` takes its `else`', 'if unit; then more; else report; fi; last', SKIPPED],
    ['`if !` takes its `then`', 'if ! unit; then report; else more; fi', SKIPPED],
    ['all of a skipped arm is skipped', 'if unit; then more || last; fi', { skipped: ['more', 'last'] }],
    ['a skipped subshell is skipped inside', 'unit && (more)', SKIPPED],
    ['so is one after the script has ended', 'unit; (more)', SKIPPED],
    ['a skipped `set +e` changes nothing', 'unit && set +e; unit; more', { skipped: ['set +e', 'more'] }],
    ['a skipped `set -e` changes nothing', 'set +e; unit && set -e; unit; more', { skipped: ['set -e'] }],
    ['a skipped `exit` ends nothing', 'if unit; then exit 0; fi; more', { skipped: ['exit 0'] }],
    ['`set +e` in one arm may not have run', 'if probe; then set +e; fi; unit; more', SKIPPED],
    ['nor in the other', 'probe || set +e; unit; more', SKIPPED],
    ['`set +e` holds after a branch', 'set +e; probe && echo; unit; more', ALL_RAN],
    ['`pipefail` in one arm may have been set', 'probe && set -o pipefail; unit | tee log; more', SKIPPED],
    ['a branch does not set `pipefail`', 'probe && echo; unit | tee log; more', ALL_RAN],
    ['a pipeline has the result of its last stage', 'list | unit; more', SKIPPED],
    ['an earlier stage does not count', 'unit | tee log; more', ALL_RAN],
    ['unless `pipefail` is set', 'set -o pipefail; unit | tee log; more', SKIPPED],
    ['a stage that is a script stops inside', '{ unit; more; } | tee log; last', SKIPPED],
    ['a negated failure does not end the script', '! unit; more', ALL_RAN],
    ['a negated failure decides a list', '! unit && more', UNKNOWN],
    ['a negated success is as it always was', 'unit || true; ! probe && more', ALL_RAN],
    ['a subshell stops, and so does its parent', '(unit; more); last', { skipped: ['more', 'last'] }],
    [
      'a failure that ended a subshell is its result',
      '(set -e; unit; echo) | (unit; echo); more',
      { skipped: ['echo', 'echo', 'more'] }
    ],
    ['a subshell keeps its options to itself', '(set +e); unit; more', SKIPPED],
    ['`-e` does not apply in a subshell that is a condition', '(unit; more) || true', ALL_RAN],
    ['`exit` ends only its subshell', 'set +e; (unit || exit 1; more); last', SKIPPED],
    ['an inner shell does not inherit `-e`', 'bash -c "unit; more"; last', ALL_RAN],
    ['an inner shell obeys its own `-e` in a condition', 'bash -ec "unit; more" || true; last', SKIPPED],
    ['a failed inner shell ends its parent', 'bash -c "unit"; more', SKIPPED],
    ['a job in the background does not end the script', 'unit & more', ALL_RAN],
    ['it inherits `-e`', '{ unit; more; } & last', SKIPPED],
    ['it starts well, whatever becomes of it', '(unit &) && more', ALL_RAN],
    ['`wait` may report its failure', 'unit & wait $!; more', UNKNOWN],
    ['a failed function ends the script', 'f() { unit; more; }; f; last', { skipped: ['more', 'last'] }],
    ['`return` ends only its function', 'set +e; f() { unit || return 1; more; }; f; last', SKIPPED],
    [
      'a function that returned early has failed',
      'f() { unit || return 1; echo; }; f && more',
      { skipped: ['echo', 'more'] }
    ],
    [
      'one that may have done so is unknown',
      'f() { unit; [ $? = 0 ] || return 1; echo; }; f && more',
      { unknown: ['return 1', 'echo', 'more'] }
    ],
    ['`return` may pass on the exit code', 'f() { unit; return $?; }; f && more', UNKNOWN],
    ['a `return` that ignores it does not', 'f() { unit; return 0; }; f && more', ALL_RAN],
    ['`exit` in a handler ends the script', 'set +e; unit || exit 1; more', SKIPPED],
    ['so it does under `-e`', 'unit || exit 1; more', SKIPPED],
    ['`exit` in a function ends the script', 'set +e; f() { unit || exit 1; }; f; more', SKIPPED],
    ['`exit` deep in a handler counts', 'set +e; unit || { [ -n "$CI" ] && exit 1; }; more', SKIPPED],
    [
      'an `exit` that a result decides may have run',
      'set +e; unit; [ $? = 0 ] || exit 1; more',
      { unknown: ['exit 1', 'more'] }
    ],
    [
      'an `exit` that the failure does not decide skips no planned work',
      'unit || true; [ -n "$X" ] && exit 0; more',
      ALL_RAN
    ],
    ['`break` skips the rest of the loop only', 'for t in a; do unit || break; more; done; last', SKIPPED],
    ['`continue` skips the rest of the round only', 'for t in a; do unit || continue; more; done; last', SKIPPED],
    ['a loop that ends in `continue` succeeds', 'for t in a; do unit || continue; done && more', ALL_RAN],
    ['a loop has the result of its body', 'for t in a; do unit; done && more', SKIPPED],
    ['an assignment has the result of its substitution', 'out=$(unit); more', SKIPPED],
    ['any other command has its own', 'echo "$(unit)"; more', ALL_RAN],
    ['a plain assignment succeeds', 'unit || rc=1; more', ALL_RAN],
    ['`false` in a handler passes the failure on', 'unit || { echo bad; false; }; more', UNKNOWN],
    ['`false` elsewhere has nothing to do with it', 'unit || true; false || more', ALL_RAN],
    ['a test of a variable that was set after the failure', 'unit || rc=1; [ $rc = 0 ]; more', UNKNOWN],
    ['a test of that variable among others', 'unit || rc=1; [ $rc = $OK ]; more', UNKNOWN],
    ['a variable that one arm set', 'unit || true; [ -n "$X" ] && rc=1; [ $rc = 0 ]; more', UNKNOWN],
    ['a test of a variable that was set before it', 'mode=1; unit || rc=1; [ $mode = 1 ]; more', ALL_RAN],
    ['a test of a file after the failure', 'unit || true; [ -f report.xml ]; more', UNKNOWN],
    ['a test of a file before the failure', '[ -f report.xml ]; more; unit', ALL_RAN],
    ['a failure in one arm is remembered', 'set +e; probe && unit; [ -f report.xml ] && more', UNKNOWN],
    ['a branch is no failure', 'probe && echo; [ -f report.xml ] && more; unit', ALL_RAN],
    ['a failure in a subshell is remembered', '(unit) || true; [ -f report.xml ] && more', UNKNOWN],
    [
      'a program that an `if` asks may tell of the failure',
      'unit || true; if probe; then more; else last; fi',
      { unknown: ['more', 'last'] }
    ],
    ['so may a pipeline that it asks', 'unit || true; if list | probe; then more; fi', UNKNOWN],
    ['a program in a list is taken to succeed', 'unit || true; probe && more', ALL_RAN],
    ['so is one in a pipeline', 'unit || true; list | probe; more', ALL_RAN],
    ['so is one in a substitution', 'unit || true; out=$(probe); more', ALL_RAN],
    ['unknown syntax after the failure may tell of it', `unit || true; { ${UNREADABLE}; } && more`, UNKNOWN],
    ['unknown syntax before it cannot', `{ ${UNREADABLE}; } && more; unit`, ALL_RAN],
    ['an empty arm succeeds', 'set +e; unit; case $OS in *) ;; esac && more', ALL_RAN]
  ])('%s', (_, script, states) => expect(notRun(script)).toEqual(states))

  test.each([
    ['a program after the failure may have ended the script', 'unit || true; lint; more', UNKNOWN],
    ['a harmless one cannot', 'unit || true; echo; more', ALL_RAN],
    ['nor can one before the failure', 'lint; more; unit', ALL_RAN],
    ['what is skipped stays skipped', 'unit && lint && more; last', { skipped: ['lint', 'more'] }]
  ])('if the log shows a further failure, %s', (_, script, states) => expect(notRun(script, true)).toEqual(states))
})

test.each([
  ['`-e` ends it', 'for t in a b; do echo; unit; done', true],
  ['`break` ends it', 'for t in a b; do unit || break; done', true],
  ['its condition ends it', 'while unit; do echo; done', true],
  ['a later loop does not undo that', 'for t in a b; do unit || break; done; for t in a b; do more; done', true],
  ['it goes on', 'for t in a b; do unit || rc=1; done', false],
  ['`continue` goes on', 'for t in a b; do unit || continue; done', false],
  ['it never started', 'unit; for t in a b; do more; done', false],
  ['it does no work', 'unit || rc=1; for t in a b; do [ $rc = 0 ] || break; echo; done', false],
  ['there is no loop', 'unit', false]
])('whether a loop is cut short, where %s', (_, script, isCut) => expect(follow(script).cutLoop).toBe(isCut))

test.each([
  ['unit', true],
  ['unit; echo', true],
  ['set +e; unit', true],
  ['set +e; unit; echo', false],
  ['unit && exit $?; echo', false],
  ['unit && echo', true],
  ['unit || true', false],
  ['unit && echo || true', false],
  ['if unit; then echo; fi', false],
  ['unit | tee log', false],
  ['unit &', false],
  ['unit || rc=1; exit $rc', true],
  ['unit || rc=1; exit 0', false],
  ['unit || rc=1; exit $OTHER', false],
  ['set +e; unit; [ -n "$CI" ] && exit $?; echo', true],
  ['set +e; unit; [ -n "$CI" ] && exit $?; exit 0', true],
  ['set +e; unit; [ -n "$CI" ] && exit $?; (echo)', true],
  ['set +e; f() { unit || return 1; }; f; echo', false],
  ['(unit || exit 1)', true],
  ['(unit || exit 1) || true', false],
  ['for t in a; do unit || break; done', false],
  ['for t in a; do unit || continue; done', false],
  [UNREADABLE, false],
  ['', false]
])('that `%s` passes the failure on is %s', (script, passes) => expect(follow(script).passesFailureOn).toBe(passes))

test.each([
  ['lint; echo', 'ends'],
  ['set +e; lint; echo', 'nothing'],
  ['set +e; lint', 'ends'],
  ['set +e; lint; rc=$?', 'recorded'],
  ['lint; rc=$?', 'recorded'],
  ['{ lint && rc=1; } || true; exit $rc', 'recorded'],
  ['set +e; lint; if [ $? != 0 ]; then rc=1; fi', 'recorded'],
  ['set +e; lint; if [ -n "$X" ]; then echo $?; fi', 'nothing'],
  ['set +e; lint; (echo)', 'nothing'],
  ['lint || true', 'nothing'],
  ['lint || exit 1; echo', 'ends'],
  ['lint || rc=1; exit $rc', 'recorded'],
  ['lint && echo', 'ends'],
  ['lint && echo; echo', 'nothing'],
  ['lint && rc=0; exit $rc', 'recorded'],
  ['lint && echo || rc=1; exit $rc', 'recorded'],
  ['lint && echo || true', 'nothing'],
  ['if lint; then echo; fi', 'nothing'],
  ['lint | tee log', 'nothing'],
  ['set -o pipefail; lint | tee log', 'ends'],
  ['list | lint || rc=1; exit $rc', 'recorded'],
  ['lint | tee log || rc=1; exit $rc', 'nothing'],
  ['out=$(lint); echo', 'ends'],
  ['echo "$(lint)"', 'nothing'],
  ['lint & echo', 'recorded'],
  ['{ lint; echo; } & echo', 'recorded'],
  ['(lint; echo); echo', 'ends'],
  ['(lint || exit 1; echo) || rc=1; exit $rc', 'recorded'],
  ['(lint || true; echo) || rc=1; exit $rc', 'nothing'],
  ['bash -c lint; echo', 'ends'],
  ['bash -c lint || true', 'nothing'],
  ['bash -c "lint; echo" || rc=1; exit $rc', 'nothing'],
  ['bash -ec "lint; echo" || rc=1; exit $rc', 'recorded']
])('in `%s`, the effect of a failure of lint is "%s"', (script, effect) =>
  expect(fateOf('lint', script).effect).toBe(effect)
)

describe('whether a command is harmless', () => {
  test.each([
    ['lint', 'lint', false],
    ['lint', 'lint || true', false],
    ['flake8', 'flake8 || true', false],
    ['ls', 'ls out', true],
    ['ls', 'ls out || true', true],
    ['ls', 'ls out && echo', true],
    ['ls', 'ls out || exit 1', false],
    ['printenv', 'printenv HOME || exit 1', false],
    ['rmdir', 'rmdir out || exit 1', false],
    ['grep', 'grep -q PASSED log', false],
    ['grep', 'grep -q PASSED log || true', true],
    ['[', '[ -n "$CI" ]', true],
    ['[', '[ -f report.xml ]', false]
  ])('`%s` in `%s`: %s', (start, script, harmless) => expect(fateOf(start, script).harmless).toBe(harmless))

  test.each([
    'a=1',
    ':',
    'true',
    'false',
    'echo',
    'printf',
    'cd',
    'pushd',
    'popd',
    'mkdir',
    'rm',
    'wait',
    'read',
    'tee',
    'kill'
  ])('`%s` checks nothing, even if the script acts on its failure', command =>
    expect(fateOf('', `${command} || exit 1`).harmless).toBe(true)
  )
})

test.each([
  ['lint', 'lint', false],
  ['lint', 'lint > log', true],
  ['cmp', 'cmp -s a b', true],
  ['cmp', 'cmp -s a b || exit 1', true],
  ['cmp', 'cmp -s a b || { echo differs; exit 1; }', false],
  ['cmp', 'cmp -s a b && true || echo differs', false],
  ['cmp', 'cmp -s a b && true || exit 1', true],
  ['cmp', '{ if cmp -s a b; then exit 1; fi; } || echo failed', true],
  ['grep', 'list | grep -q a', true],
  ['grep', 'list | grep -q a || echo missing', false],
  ['lint', 'out=$(lint)', true]
])('that `%s` in `%s` may fail without a word is %s', (start, script, isSilent) =>
  expect(fateOf(start, script).isSilent).toBe(isSilent)
)

test('only the commands after the failed one come after the failure', () => {
  expect(follow('build; unit; more; last').fates.map(fate => fate.isAfterFailure)).toEqual([false, false, true, true])
})
