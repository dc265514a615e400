import { shellWord } from '../../model/plain-text.ts'
import type { Commands } from '../commands.ts'

/** A filter has no escapes, so a character that it would misread becomes a wildcard. */
export const gtestPattern = (test: string): string => test.replace(/[^\w./]/g, '?') + (test.includes('.') ? '' : '.*')

export const commands: Commands = {
  select({ test, suspects, seed, entryCommand }) {
    // A seed gives the same order only for the same set of tests, so a shuffled run is replayed whole.
    const options: [string, string][] =
      seed === undefined
        ? [['filter', [...suspects, test].map(gtestPattern).join(':')]]
        : [
            ['shuffle', '1'],
            ['random_seed', String(seed)]
          ]
    const variables = options.map(([name, value]) => `GTEST_${name.toUpperCase()}=${shellWord(value)}`)
    const flags = options.map(([name, value]) =>
      name === 'shuffle' ? '--gtest_shuffle' : `--gtest_${name}=${shellWord(value)}`
    )
    return (entryCommand ? [...variables, entryCommand] : ['"$TEST_BINARY"', ...flags]).join(' ')
  },
  exclude: tests => ({
    title: 'As a GoogleTest filter',
    language: 'sh',
    text: `--gtest_filter=${shellWord(`-${tests.map(gtestPattern).join(':')}`)}`
  })
}
