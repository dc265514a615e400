import { startsBuiltProgram, TEST_BINARY, type Commands } from '../commands.ts'

export const commands: Commands = {
  isStartedBy: startsBuiltProgram,
  select: ({ test, started }) =>
    test.startsWith('-') ? undefined : { words: [started?.words[0] ?? TEST_BINARY, test], ranMark: /\[ +RUN +\]/ }
}
