import { shellWord } from '../../model/plain-text.ts'
import type { Commands } from '../commands.ts'

const specOf = (test: string): string => test.replace(/[\\,[\]*~"]/g, '\\$&')

export const commands: Commands = {
  select({ test, seed, entryCommand }) {
    if (entryCommand || test.startsWith('-')) return entryCommand
    return `"$TEST_BINARY" ${shellWord(specOf(test))}${seed === undefined ? '' : ` --rng-seed ${seed}`}`
  },
  exclude: tests => ({
    title: 'As a Catch2 test spec',
    language: 'sh',
    text: tests.map(test => shellWord(`~${specOf(test)}`)).join(' ')
  })
}
