import { shellWord } from '../../../text/plain-text.ts'
import { startsBuiltProgram, TEST_BINARY, type Commands } from '../commands.ts'

/** A comma separates filters. A question mark matches any one character, and so can stand for those that are special. */
const filterOf = (tests: string[]): string =>
  tests.map(test => test.replace(/[,*\\"]/g, '?').replace(/^Scenario: /, '*$&')).join(',')

export const commands: Commands = {
  isStartedBy: startsBuiltProgram,
  select: ({ test, suspects, started }) => ({
    words: [started?.words[0] ?? TEST_BINARY, `--test-case=${filterOf([...suspects, test])}`],
    ranMark: /test cases: +[1-9]/
  }),
  exclude: tests => ({
    title: 'As a doctest option',
    language: 'sh',
    text: shellWord(`--test-case-exclude=${filterOf(tests)}`)
  })
}
