import { shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { patternOfNames, scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^phpunit(?:\.phar)?$/,
  usual: ['vendor/bin/phpunit'],
  valued: /^(?:-c|--configuration|--bootstrap|--testsuite)$/,
  flags: /^(?:\.\/)?tests?(?:\/[\w/]*)?$/i
})

const patternOf = (tests: string[]): string => patternOfNames(tests).replaceAll('/', '\\/')

export const commands: Commands = {
  isStartedBy,
  // TestDox shows a sentence in place of the method.
  isWholeSuite: name => !name.includes('::'),
  select: selection =>
    selection.test.includes('::')
      ? {
          words: wordsOf(selection, '--filter', `/^${patternOf([selection.test])}$/`),
          ranMark: /OK .[1-9]|Tests: [1-9]/
        }
      : undefined,
  exclude: tests => ({
    title: 'As a PHPUnit option',
    language: 'sh',
    text: `--filter ${shellWord(`/^(?!${patternOf(tests)}$)/`)}`
  })
}
