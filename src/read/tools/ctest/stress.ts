import { withWords, type Stressing } from '../stressing.ts'

const VERBOSE = /^(?:-VV?|--(?:extra-)?verbose)$/
const BY_NUMBER = /^(?:-[IU]|--tests-information|--union|--rerun-failed)/

export const stressing: Stressing = {
  // Without it, the cases of an entry that passes are not named.
  repeatable: program => (program.argv.some(word => VERBOSE.test(word)) ? program : withWords(program, '-V')),

  // With few entries, it is their programs that must divide the tests.
  shard: (program, { index, count }, entries) =>
    entries < count || program.argv.some(word => BY_NUMBER.test(word))
      ? undefined
      : withWords(program, '-I', `${index + 1},,${count}`),

  shuffle: program => withWords(program, '--schedule-random')
}
