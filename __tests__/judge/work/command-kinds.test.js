import {
  announcesResult,
  kindOf,
  plainCommandsOf,
  programName,
  readsExitCode,
  VariableUses
} from '../../../src/judge/work/command-kinds.ts'
import { readScript } from '../../../src/read/shell/read-script.ts'
import { commandsOf, partsOf } from '../../../src/read/shell/script.ts'

const lastCommandOf = script => commandsOf(script).at(-1)
const firstBranchOf = script => partsOf(script).find(({ kind }) => kind === 'branch')

test.each([
  ['rc=1', 'harmless'],
  ['sudo rm -rf out', 'harmless'],
  ['grep -q a log', 'check'],
  ['python -m flake8', 'linter'],
  ['./ci.sh', undefined]
])('the kind of `%s` is %s', (text, kind) => expect(kindOf(readScript(text))).toBe(kind))

test.each([
  ['rc=$?', true],
  ['echo "$name $?"', true],
  ['exit ${PIPESTATUS[0]}', true],
  ['exit $rc', false],
  ["echo '$?'", false]
])('that `%s` reads an exit code is %s', (text, reads) => expect(readsExitCode(readScript(text))).toBe(reads))

test.each([
  ['a', ['a']],
  ['a; b', ['a', 'b']],
  ['f() { a; b; }; f; c', ['a', 'b', 'c']],
  ['rc=1', ['']],
  ['a && b; c', ['c']],
  ['for t in $list; do a; done', []]
])('the commands that always run in `%s` are %j', (text, programs) =>
  expect(plainCommandsOf(readScript(text)).map(programName)).toEqual(programs)
)

describe('whether a check looks at the work', () => {
  function looksAtWork(text) {
    const script = readScript(text)
    return new VariableUses(script).looksAtWork(lastCommandOf(script))
  }

  test.each([
    'grep PASSED log',
    '[ -f report.xml ]',
    '[ a -nt b ]',
    '[ a -ot b ]',
    '[ a -ef b ]',
    '[ -n "$CI" -a -s report.xml ]',
    '[ "$(wc -l < log)" = 0 ]',
    'count=$(wc -l < log); [ $count = $LIMIT ]',
    'count=$(wc -l < log); copy="$count$SUFFIX"; [ $copy = 0 ]',
    'read -r line < log; [ "$line" = ok ]'
  ])('`%s` does', text => expect(looksAtWork(text)).toBe(true))

  test.each([
    'test $OS = Linux',
    '[[ $OS == Linux ]]',
    '(( rc == 0 ))',
    'case $OS in Linux) ;; esac',
    ...['-z', '-n'].map(operator => `[ ${operator} "$CI" ]`),
    ...['-a', '-o', '-eq', '-ne', '-lt', '-le', '-gt', '-ge'].map(operator => `[ $a ${operator} $b ]`),
    '[ $ARCH = x86-v ]',
    '[ $FLAG = -fast ]',
    '[ $rc = -1 ]',
    'mode=$MODE; [ $mode = quick ]',
    'count=$(wc -l < log); [ $mode = quick ]',
    'echo line; [ "$line" = ok ]'
  ])('`%s` does not', text => expect(looksAtWork(text)).toBe(false))
})

test.each([
  ['lint || exit 1', 'ends'],
  ['lint || exit', 'ends'],
  ['lint || { echo bad; exit 1; }', 'ends'],
  ['if lint; then exit 1; fi', 'ends'],
  ['lint || exit 0', 'nothing'],
  ['lint || echo bad', 'nothing'],
  ['lint || on_exit', 'nothing'],
  ['lint || exit_soon', 'nothing'],
  ['lint || return 1', 'recorded'],
  ['lint || false', 'recorded'],
  ['lint || return 0', 'nothing'],
  ['lint || no_return', 'nothing'],
  ['lint || false_alarm', 'nothing'],
  ['lint || rc=1; exit $rc', 'recorded'],
  ['lint || rc=1; return $rc', 'recorded'],
  ['lint || rc=1; [ $rc = 0 ]', 'recorded'],
  ['lint || { echo bad; rc=1 last=lint; }; exit $rc', 'recorded'],
  ['lint || { dump; rc=1; }; exit $rc', 'recorded'],
  ['lint || rc=1; echo $rc', 'nothing'],
  ['lint || rc=1; pytest $rc; tests $rc; on_exit $rc; exit_soon $rc', 'nothing'],
  ['lint || last=lint; exit $rc', 'nothing'],
  ['lint || rc=$?; exit $rc', 'recorded'],
  ['lint || { rc=$?; dump; }; exit $rc', 'recorded'],
  ['if lint; then publish; else rc=$?; fi; exit $rc', 'recorded'],
  ['lint || { name=lint; rc=$?; }; exit $rc', 'recorded'],
  // This exit code is that of the second try.
  ['lint || { echo again; lint; rc=$?; }; exit $rc', 'nothing']
])('the effect of the condition in `%s` is "%s"', (text, effect) => {
  const script = readScript(text)
  expect(new VariableUses(script).effectOfCondition(firstBranchOf(script))).toBe(effect)
})

test.each([
  ['lint || { echo bad; exit 1; }', true],
  ['lint && printf good', true],
  ['lint || echo bad >> log', false],
  ['lint || exit 1', false],
  ['lint || no_echo', false],
  ['lint || echo_later', false]
])('that `%s` announces its result is %s', (text, announces) =>
  expect(announcesResult(firstBranchOf(readScript(text)))).toBe(announces)
)
