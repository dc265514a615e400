// Made-up runs of a command, as `flake-triage run` would have watched them.
import { resolve } from 'node:path'
import { RetryClues } from '../../src/live/retry/clues.ts'
import { Watcher } from '../../src/live/watcher.ts'

/** The lines of a GoogleTest case. A name that ends in `!` fails, and one that ends in `?` skips. */
function caseLines(word) {
  const name = `Kiln.${word.replace(/[!?]$/, '')}`
  const ending = { '!': ['kiln.cpp:9: Failure', 'the glaze cracked', '[  FAILED  ]'], '?': ['[  SKIPPED ]'] }
  const lines = ending[word.at(-1)] ?? ['[       OK ]']
  return [`[ RUN      ] ${name}`, ...lines.slice(0, -1), `${lines.at(-1)} ${name} (1 ms)`]
}

/** What a GoogleTest program prints for cases such as `A B! C?`. */
export function gtest(cases) {
  const words = cases.split(' ')
  return [
    `[==========] Running ${words.length} tests from 1 test suite.`,
    ...words.flatMap(caseLines),
    `[==========] ${words.length} tests from 1 test suite ran. (9 ms total)`
  ]
}

/** The same, cut short as its last case starts. */
export const crashedGtest = cases => gtest(cases).slice(0, -2)

export const seeded = (seed, lines) => [`Note: Randomizing tests' orders with a seed of ${seed} .`, ...lines]

/** What ctest prints for entries such as `['kiln', 'Passed', lines]`. */
export const ctest = (...entries) => [
  'Test project /build',
  ...entries.flatMap(([name, result, lines = []], index) => [
    `    Start ${index + 1}: ${name}`,
    ...[`Test command: /build/${name}`, 'Test timeout computed to be: 9', ...lines].map(
      line => `${index + 1}: ${line}`
    ),
    `${index + 1}/${entries.length} Test #${index + 1}: ${name} ......${result === 'Passed' ? '   ' : '***'}${result}    0.01 sec`
  ]),
  `50% tests passed, ${entries.filter(([, result]) => result !== 'Passed').length} tests failed out of ${entries.length}`
]

/** A command is a line of words, a list of them, or a program. */
export function programOf(command, cwd = '/nowhere') {
  const { argv = command, ...rest } = command.argv ? command : {}
  return { argv: typeof argv === 'string' ? argv.split(' ') : argv, cwd, env: {}, ...rest }
}

/** A process tree is a list of a command and the trees of its children. */
function membersOf([command, ...children], cwd, parent) {
  const program = programOf(command, cwd)
  const member = {
    argv: program.argv,
    parent,
    origin: { program, executable: resolve(program.cwd, program.argv[0]) },
    seenAt: 0
  }
  return [member, ...children.flatMap(child => membersOf(child, cwd, member))]
}

export function watched(lines, { exitCode = 1, processes, command = processes?.[0] ?? './kiln', cwd, ...rest } = {}) {
  const watcher = new Watcher(new RetryClues())
  for (const line of lines) watcher.read(line, '')
  watcher.close(exitCode)
  const history = processes ? membersOf(processes, cwd) : []
  return {
    program: programOf(command, cwd),
    exitCode,
    watcher,
    tree: { history, root: history[0] },
    stops: [],
    ...rest
  }
}

export const failuresOf = ({ watcher }) => watcher.output.testAttempts.filter(({ failure }) => failure)

/**
 * A shell script that is taken for a GoogleTest program: it does not look like text, and it has the library's name in it.
 * It lists the cases A to D.
 */
export const standInGtest = (body = '') => `#!/bin/sh

#\0 libgtest
case "$*" in *list_tests*) printf 'Kiln.\\n  A\\n  B\\n  C\\n  D\\n'; exit; esac
${body}
`
