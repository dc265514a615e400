import { shellWord } from '../../model/plain-text.ts'
import type { Commands } from '../commands.ts'

export const commands: Commands = {
  select({ test, suspects, entryCommand }) {
    if (entryCommand || test.startsWith('-')) return entryCommand
    const nodeIds = [...suspects.toReversed(), test].filter(name => !name.startsWith('-'))
    return `pytest ${nodeIds.map(shellWord).join(' ')}`
  },
  exclude: tests => ({
    title: 'As pytest options',
    language: 'sh',
    text: tests.map(test => `--deselect ${shellWord(test)}`).join(' '),
    note: 'pytest deselects every test whose id starts with this text.'
  })
}
