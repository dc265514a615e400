import { shellWord } from '../../../text/plain-text.ts'
import { startsBuiltProgram, TEST_BINARY, type Commands } from '../commands.ts'

export const commands: Commands = {
  isStartedBy: startsBuiltProgram,
  select: ({ test, suspects, started }) => ({
    words: [started?.words[0] ?? TEST_BINARY, `--run_test=${[...suspects, test].join(':')}`]
  }),
  exclude: tests => ({
    title: 'As a Boost.Test option',
    language: 'sh',
    text: shellWord(`--run_test=${tests.map(test => `!${test}`).join(':')}`)
  })
}
