import { shellWord } from '../../../text/plain-text.ts'
import { startsBuiltProgram, TEST_BINARY, type Commands, type Selection } from '../commands.ts'

const isWholeSuite = (test: string): boolean => !test.includes('.')

/** A filter has no escapes, so a character that it would misread becomes a wildcard. */
export const gtestPattern = (test: string): string => test.replace(/[^\w./]/g, '?') + (isWholeSuite(test) ? '.*' : '')

/** Flags that repeat or order the tests, or write the job's report. */
const ORDER_FLAG = /^--gtest_(?:repeat|shuffle|random_seed|output)(?:=|$)/
const WITHOUT_ORDER_VARIABLES = { GTEST_REPEAT: undefined, GTEST_OUTPUT: undefined }
/** Shards are dealt after filtering, so most shards of a single test are empty. */
const SHARD_VARIABLES = ['GTEST_TOTAL_SHARDS', 'GTEST_SHARD_INDEX']
/** A filter that matches nothing exits 0, and so does a test that is skipped. */
const RAN_MARK = /PASSED +\] [1-9]/

const filterOf = ({ test, suspects }: Selection): string => [...suspects, test].map(gtestPattern).join(':')

/** A seed shuffles all the tests before the filter applies, so the selected ones keep their order. */
const shuffleFlags = (seed: number | undefined): string[] =>
  seed === undefined ? [] : ['--gtest_shuffle', `--gtest_random_seed=${seed}`]

export const commands: Commands = {
  isStartedBy: startsBuiltProgram,
  isWholeSuite,
  shardVariables: SHARD_VARIABLES,

  select(selection) {
    const { started, seed } = selection
    const kept = started?.words.filter(word => !ORDER_FLAG.test(word) && !word.startsWith('--gtest_filter='))
    return {
      words: [...(kept ?? [TEST_BINARY]), `--gtest_filter=${filterOf(selection)}`, ...shuffleFlags(seed)],
      variables: WITHOUT_ORDER_VARIABLES,
      unset: SHARD_VARIABLES,
      ranMark: RAN_MARK
    }
  },

  selectByVariables: selection => ({
    variables: {
      ...WITHOUT_ORDER_VARIABLES,
      GTEST_FILTER: filterOf(selection),
      ...(selection.seed !== undefined && { GTEST_SHUFFLE: '1', GTEST_RANDOM_SEED: String(selection.seed) })
    },
    unset: SHARD_VARIABLES,
    ranMark: RAN_MARK
  }),

  replay: ({ started, seed }) => ({
    words: [...started.words.filter(word => !ORDER_FLAG.test(word)), ...shuffleFlags(seed)],
    variables: WITHOUT_ORDER_VARIABLES
  }),

  exclude: tests => ({
    title: 'As a GoogleTest filter',
    language: 'sh',
    text: `--gtest_filter=${shellWord(`-${tests.map(gtestPattern).join(':')}`)}`
  })
}
