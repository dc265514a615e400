import { shellWord } from '../../../text/plain-text.ts'
import { startsBuiltProgram, TEST_BINARY, valuedOptions, type Commands } from '../commands.ts'

/** A name as a test spec. A leading dash is escaped too, or it would be read as an option. */
const specOf = (test: string): string => test.replace(/^-|[\\,[\]*~"]/g, '\\$&')

/** A star at either end of a spec is a wildcard, even when it is escaped. */
const isSelectable = (test: string): boolean => !/^\*|\*$|^exclude:/.test(test)

const seedFlags = (seed: number | undefined): string[] => (seed === undefined ? [] : ['--rng-seed', String(seed)])

export const commands: Commands = {
  isStartedBy: startsBuiltProgram,
  // The job's other arguments are left out: they select tests, or send the results to a file.
  select: ({ test, suspects, seed, started }) =>
    !isSelectable(test)
      ? undefined
      : {
          words: [
            started?.words[0] ?? TEST_BINARY,
            [...suspects, test].map(specOf).join(','),
            ...valuedOptions(started?.words ?? [], /^--order$/),
            ...seedFlags(seed)
          ],
          // Catch2 2 exits 0 when no test matches.
          ranMark: /All tests passed|test cases: /
        },
  replay({ started: { words }, seed }) {
    const loggedSeed = seed === undefined ? [] : valuedOptions(words, /^--rng-seed$/)
    const at = words.indexOf(loggedSeed[0] ?? '\n')
    return { words: [...(at < 0 ? words : words.toSpliced(at, loggedSeed.length)), ...seedFlags(seed)] }
  },
  exclude: tests => ({
    title: 'As a Catch2 test spec',
    language: 'sh',
    text: tests.map(test => shellWord(`~${specOf(test)}`)).join(' ')
  })
}
