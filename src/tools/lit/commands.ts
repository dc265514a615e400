import { regexOf, shellWord } from '../../model/plain-text.ts'
import type { Commands } from '../commands.ts'

const pathOf = (test: string): string => test.slice(test.indexOf(' :: ') + 4)

export const commands: Commands = {
  select: ({ test, entryCommand }) =>
    entryCommand ?? `lit -v --filter=${shellWord(`${regexOf(pathOf(test))}$`)} "$TEST_FOLDER"`,
  exclude(tests, hang) {
    const skip = `LIT_FILTER_OUT=${shellWord(tests.map(test => `${regexOf(pathOf(test))}$`).join('|'))}`
    if (hang) return { title: "In lit's environment", language: 'sh', text: skip }
    return {
      title: "In lit's environment, one of",
      language: 'sh',
      text: `LIT_XFAIL=${shellWord(tests.map(pathOf).join(';'))}\n${skip}`,
      note: 'With LIT_XFAIL a pass counts as a failure, so it fits only hosts where the test always fails.'
    }
  }
}
