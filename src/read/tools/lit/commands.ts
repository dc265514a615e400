import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'

const pathOf = (test: string): string => test.slice(test.indexOf(' :: ') + 4)

const LIT = /(?:^|[\\/])(?:llvm-)?lit(?:-\d+|\.py|\.exe)?$/
const PYTHON = /(?:^|[\\/])python[\d.]*(?:\.exe)?$/
/** Options that select tests or write reports. Each takes a value. */
const LEFT_OUT = /^(?:--(?:filter|filter-out|num-shards|run-shard|max-tests|xunit-xml-output|output)|-o)$/
const SHARD_VARIABLES = ['LIT_NUM_SHARDS', 'LIT_RUN_SHARD']

const startsLit = ([program = '', script = '']: string[]): boolean =>
  LIT.test(program) || (PYTHON.test(program) && LIT.test(script))

const withoutSelection = (words: string[]): string[] =>
  words.filter((word, index) => !LEFT_OUT.test(word.split('=')[0] ?? '') && !LEFT_OUT.test(words[index - 1] ?? ''))

export const commands: Commands = {
  isStartedBy: startsLit,
  shardVariables: SHARD_VARIABLES,
  // lit exits 2 when its filter matches nothing.
  select: ({ test, started }) => ({
    words: [
      ...(started ? withoutSelection(started.words) : ['lit', { variable: 'TEST_FOLDER' }]),
      '-v',
      `--filter=^${regexOf(test)}$`
    ],
    variables: { LIT_OPTS: undefined },
    unset: SHARD_VARIABLES
  }),
  excludesToo: (test, other) => other.endsWith(pathOf(test)),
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
