import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { patternOfNames, scriptLauncher } from '../patterns/launcher.ts'
import { TITLE_SEPARATOR } from '../patterns/outline.ts'
import { keyOf } from './console.ts'

export const { isStartedBy, lengthOf, wordsOf } = scriptLauncher({
  program: /^jest(?:\.js)?$/,
  usual: ['npx', 'jest'],
  valued: /^(?:-c|--config|--rootDir|--env|--testTimeout)$/
})

/** A project's name may stand before the file. A name from a report has no file. */
const fileOf = (test: string): string | undefined =>
  /\S+\.[cm]?[jt]sx?$/.exec(test.split(TITLE_SEPARATOR)[0] ?? '')?.[0]
const isWholeSuite = (test: string): boolean => !test.includes(TITLE_SEPARATOR) && fileOf(test) !== undefined

export const commands: Commands = {
  isStartedBy,
  isWholeSuite,
  select(selection) {
    const { test } = selection
    const file = fileOf(test)
    const words = [...(file ? [`/${regexOf(file)}$`.replace(/^\/(?:\\\.\\\.\/)*/, '/')] : []), '--coverage=false']
    return {
      words: wordsOf(selection, ...words, ...(isWholeSuite(test) ? [] : ['-t', `^${regexOf(keyOf(test))}$`])),
      ranMark: /Tests:.*[0-9] passed/
    }
  },
  exclude: tests => ({
    title: 'As a Jest option',
    language: 'sh',
    text: `-t ${shellWord(`^(?!${patternOfNames(tests.map(keyOf))}$)`)}`,
    note: 'It also leaves out tests with the same titles in other files.'
  })
}
