import { QUIET_LINES } from '../../src/read/console/other-lines.ts'
import { launchedBy, LAUNCHERS } from '../../src/read/shell/launchers.ts'
import { plainWordsOf } from '../../src/read/shell/read-script.ts'
import { ACTIONS, kindOfAction, kindOfProgram, PROGRAMS } from '../../src/read/tools/known-programs.ts'
import { WRAPPER_ECHOES } from '../../src/read/tools/wrapper-echoes.ts'

test.each(PROGRAMS)('$example is known as $kind', ({ example, kind }) => {
  expect(kindOfProgram(example.split(' '))).toBe(kind)
})

test.each([
  './upload.sh',
  'make docs',
  'curl -f localhost',
  'find . -exec ./check {} +',
  'gcovr --fail-under-line 80',
  'git diff --exit-code'
])('%s is not known to be harmless', line => expect(kindOfProgram(line.split(' '))).not.toBe('harmless'))

test.each(ACTIONS)('$example $kind', ({ example, kind }) => {
  expect(kindOfAction(example)).toBe(kind)
})

test.each(LAUNCHERS)('$example starts the program', ({ example }) => {
  expect(launchedBy(example.split(' ')).map(([program]) => program.split('/').at(-1))).toContain('PROGRAM')
})

test.each([...QUIET_LINES, ...WRAPPER_ECHOES])(
  '$example fits its pattern, and a line of findings does not',
  ({ example, pattern }) => {
    expect(example).toMatch(pattern)
    expect('3 widgets drifted').not.toMatch(pattern)
  }
)

test.each([
  ['./unit --filter "a b" \'c*\'', ['./unit', '--filter', 'a b', 'c*']],
  ...['a | b', 'a > out', 'A=1 b', 'a $B', 'a *.c', 'a; b', 'a &', 'a ~/b', 'a {b,c}', 'a "'].map(text => [
    text,
    undefined
  ])
])('%s needs no shell if it is %j', (text, words) => {
  expect(plainWordsOf(text)).toEqual(words)
})
