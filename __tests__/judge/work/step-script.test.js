import { keepsGoing, opaque, scriptOfStep, targetsOf } from '../../../src/judge/work/step-script.ts'
import { readScript } from '../../../src/read/shell/read-script.ts'
import { argvOf, commandsOf } from '../../../src/read/shell/script.ts'

const STRICT = { errexit: true, pipefail: true }
const read = (text, shell = 'bash -e {0}', packageScripts = undefined) =>
  scriptOfStep({ title: 'Title', script: text.split('\n'), shell, packageScripts })
const linesOf = ({ script }) => commandsOf(script).map(command => argvOf(command).join(' '))

test('an action is one program that prints to the log', () => {
  const script = { kind: 'command', words: [['a/b@v1']], assignments: [], substitutions: [], isMuted: false }
  expect(scriptOfStep({ title: 'a/b@v1' })).toEqual({ script, options: STRICT })
})

test('a script that the log cuts short is unreadable', () => {
  expect(scriptOfStep({ title: 'a', shell: 'bash' })).toEqual({ script: { kind: 'unreadable' }, options: STRICT })
})

test.each([
  ['/usr/bin/bash -e {0}', true, false],
  ['/usr/bin/bash --noprofile --norc -e -o pipefail {0}', true, true],
  ['C:\\Git\\bin\\bash.EXE -e {0}', true, false],
  ['sh', false, false],
  ['dash {0}', false, false],
  ['zsh {0}', false, false]
])('the shell `%s` gives its own options', (shell, errexit, pipefail) => {
  const step = read('a && b\nc', shell)
  expect([linesOf(step), step.options]).toEqual([['a', 'b', 'c'], { errexit, pipefail }])
})

test.each(['python {0}', 'fish {0}', 'shake {0}'])('a script for `%s` is not read', shell => {
  expect(read('a\nb', shell)).toEqual({ script: opaque('Title'), options: STRICT })
})

describe('a script for Windows', () => {
  test.each(['pwsh -command ". \'{0}\'"', 'C:\\Windows\\PowerShell.EXE', 'cmd /D'])('is read in `%s`', shell => {
    const step = read('.\\out\\unit.exe --seed=1\nctest -C "Debug"', shell)
    expect([linesOf(step), step.options]).toEqual([['./out/unit.exe --seed=1', 'ctest -C Debug'], STRICT])
  })

  test.each([
    '# Tests (all of them)',
    '  # $indented',
    '',
    '$env:PATH = "C:\\bin;$env:PATH"',
    "  $flags+='-v'",
    '$name="a"'
  ])('may hold the line `%s`', line => expect(linesOf(read(`${line}\nctest`, 'pwsh'))).toEqual(['ctest']))

  test.each([
    'if ($failed) { exit 1 }',
    'lint | Out-Null',
    'lint; more # both',
    '$result = lint',
    '$result = "$(lint)"',
    'lint; $name = "a"',
    'lint;$name = "a"'
  ])('is not read if it holds `%s`', line => {
    expect(read(`${line}\nctest`, 'pwsh')).toEqual({ script: opaque('Title'), options: STRICT })
  })
})

test.each([
  ['make lint check-all', ['lint', 'check-all']],
  ['/usr/bin/gmake -j 4 V=1 Check', ['Check']],
  ['make -C out -f rules.mk -I include -o old -W new check', ['check']],
  ['make -Cout check', ['check']],
  ['make a-C check', ['a-C', 'check']],
  ['make -k check', ['check']],
  ['cmake build', []],
  ['makeself out', []],
  ['a=1', []]
])('the targets of `%s` are %j', (text, targets) => expect(targetsOf(readScript(text))).toEqual(targets))

test.each([
  ['make -k check', true],
  ['gmake check -k', true],
  ['make -rwkj check', true],
  ['make -kBs check', true],
  ['make --keep-going check', true],
  ['ninja -k 0 check', true],
  ['ninja -C out -k0', true],
  ['make check', false],
  ['make check-k', false],
  ['make -Cpkg check', false],
  ['make -fMakefile check', false],
  ['make --keep-going-not', false],
  ['cmake -k', false],
  ['ninja -k 1', false],
  ['ninja -k 05', false],
  ['./run.sh ninja -k 0', false]
])('that `%s` goes on after a failure is %s', (text, goesOn) => expect(keepsGoing(readScript(text))).toBe(goesOn))

describe("make's targets", () => {
  test('each runs only if the one before it succeeded', () => {
    expect(read('make -j4 lint check').script).toEqual({
      kind: 'function',
      body: readScript('make lint && make check')
    })
  })

  test.each(['make -j4 check', 'make -k lint check', 'make -s lint check'])('`%s` stays one command', text => {
    expect(linesOf(read(text))).toEqual([text])
  })
})

describe('a script that a package manager printed', () => {
  const printed = [
    { name: 'lint', text: 'eslint .' },
    { name: 'test', text: 'jest' }
  ]
  const expanded = (text, scripts = printed) => linesOf(read(text, 'bash', scripts))

  test('runs in a shell of its own, without `-e`', () => {
    const options = { errexit: false, pipefail: false }
    expect(read('npm test', 'bash -e', printed).script).toEqual({ kind: 'shell', options, body: readScript('jest') })
  })

  test.each([
    'npm test',
    'npm t',
    'yarn test',
    'bun run test',
    'pnpm run-script test',
    'npm --color --offline run --if-present --offline test',
    'npm test -- -runInBand'
  ])('stands in the place of `%s`', text => expect(expanded(text)).toEqual(['jest']))

  test('is found by its name, and only after the one before it', () => {
    expect(expanded('npm run lint\nnpm test')).toEqual(['eslint .', 'jest'])
    expect(expanded('npm test\nnpm run lint\nnpm test')).toEqual(['jest', 'npm run lint', 'npm test'])
    expect(expanded('npm run build')).toEqual(['npm run build'])
  })

  test.each(['yarn unit', 'yarn ci:unit', 'yarn test-ci'])('stands for `%s` if it has no name', text => {
    expect(expanded(text, [{ text: 'jest' }])).toEqual(['jest'])
  })

  test.each([
    ...['ci', 'install', 'add a', 'exec a', 'dlx a'].map(verb => `pnpm ${verb}`),
    ...['-r', '-w', '-wshop', '--recursive', '--filter', '--workspace', '--workspaces'].map(
      flag => `pnpm test ${flag}`
    ),
    'yarn',
    'echo npm test'
  ])('does not stand for `%s`', text => expect(expanded(text, [{ text: 'jest' }, { text: 'tsc' }])).toEqual([text]))

  test('is not known from a digest, which keeps no text', () => {
    expect(expanded('npm test', [{ name: 'test', text: '' }])).toEqual(['npm test'])
    expect(linesOf(read('npm test'))).toEqual(['npm test'])
  })

  test('is read on Windows too', () => expect(linesOf(read('npm test', 'pwsh', printed))).toEqual(['jest']))
})
