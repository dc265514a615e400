import { shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'

/** Rake passes the option through a shell, so every character that means anything there is written as a dot. */
const patternOf = (tests: string[]): string => tests.map(test => test.replace(/[^\w:#]/g, '.')).join('|')

const startsRails = (words: string[]): boolean =>
  words.some((word, at) => /(?:^|\/)rails$/.test(word) && words[at + 1] === 'test')
const startsFile = (words: string[]): boolean => words.includes('ruby') && words.some(word => /test.*\.rb$/.test(word))

export const commands: Commands = {
  isStartedBy: words => startsRails(words) || startsFile(words),
  select({ test, seed, started }) {
    const options = [`--name=/^${patternOf([test])}$/`, ...(seed === undefined ? [] : [`--seed=${seed}`])]
    return {
      words: started
        ? [...started.words, ...options]
        : ['bundle', 'exec', 'rake', 'test', `TESTOPTS=${options.join(' ')}`],
      ranMark: /^[1-9][0-9]* (runs|tests), /
    }
  },
  exclude: tests => ({
    title: 'As a Minitest option',
    language: 'sh',
    text: shellWord(`--exclude=/^(${patternOf(tests)})$/`)
  })
}
