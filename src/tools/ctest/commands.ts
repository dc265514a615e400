import { regexOf, shellWord } from '../../model/plain-text.ts'
import type { Commands } from '../commands.ts'

const patternOf = (entries: string[]): string =>
  shellWord(entries.length === 1 ? `^${regexOf(entries[0] ?? '')}$` : `^(${entries.map(regexOf).join('|')})$`)

export const commands: Commands = {
  select: ({ test }) => `ctest --output-on-failure -R ${patternOf([test])}`,
  exclude: tests => ({ title: 'As a ctest exclusion', language: 'sh', text: `ctest -E ${patternOf(tests)}` })
}
