import { shellWord } from '../../model/plain-text.ts'
import type { Commands } from '../commands.ts'

export const commands: Commands = {
  select: ({ test, entryCommand }) =>
    entryCommand ?? (test.startsWith('-') ? undefined : `"$TEST_BINARY" ${shellWord(test)}`)
}
