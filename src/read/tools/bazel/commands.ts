import { shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^bazel(?:isk)?$/,
  usual: ['bazel'],
  subcommand: 'test',
  valued: /^(?:-c|--compilation_mode|--config|--define|--test_env|--test_arg|--copt|--platforms)$/
})

export const commands: Commands = {
  isStartedBy,
  select: selection => ({
    words: [...wordsOf(selection, 'test', '--test_output=errors', '--nocache_test_results'), '--', selection.test]
  }),
  exclude: tests => ({
    title: 'After the targets of bazel test, which must follow --',
    language: 'sh',
    text: tests.map(test => shellWord(`-${test}`)).join(' ')
  })
}
