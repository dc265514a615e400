import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^go$/,
  usual: ['go'],
  subcommand: 'test',
  valued: /^--?(?:tags|timeout|mod|ldflags|gcflags)$/,
  flags: /^--?(?:race|msan|asan|short)$/
})

/** A name is `package.Test/subtest`, just the package if that failed, or just the test if the log ends early. */
export function partsOf(name: string): { path: string; test: string } {
  const at = name.search(/(?:^|\.)(?:Test|Example|Fuzz)/)
  return at < 0 ? { path: name, test: '' } : { path: name.slice(0, at), test: name.slice(at).replace(/^\./, '') }
}

/** Go matches each level of a name by itself. */
const patternOf = (test: string): string =>
  test
    .split('/')
    .map(level => `^${regexOf(level)}$`)
    .join('/')

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: name => partsOf(name).test === '',
  select(selection) {
    const { path, test } = partsOf(selection.test)
    if (path.startsWith('-')) return undefined
    // gotestsum leaves out the module's path, which as a rule starts with a host name.
    const isShortened = !/^[^/]*\./.test(path) && /\bgotestsum\b/.test(selection.invocation?.script ?? '')
    const target = path === '' ? './...' : isShortened ? `./${path}` : path
    return {
      words: [...wordsOf(selection, 'test', '-count=1', '-v', ...(test ? ['-run', patternOf(test)] : [])), target],
      // With no match, `[no tests to run]` follows the time.
      ranMark: /^ok .*[0-9]s$/
    }
  },
  excludesToo: (name, other) => partsOf(other).test === partsOf(name).test,
  exclude: names => ({
    title: 'As an option of go test',
    language: 'sh',
    text: `-skip ${shellWord(names.map(name => patternOf(partsOf(name).test)).join('|'))}`,
    note: 'It needs Go 1.20 or later, and also leaves out tests with the same names in other packages.'
  })
}
