import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

export const { isStartedBy, lengthOf, wordsOf } = scriptLauncher({
  program: /^vitest$/,
  usual: ['npx', 'vitest'],
  valued: /^(?:-c|--config|--root|--dir|--mode|--environment)$/
})

/** Versions differ in what they put between the titles of a test. */
export const titlesPattern = (test: string): string => test.split(' > ').slice(1).map(regexOf).join(' (> )?')

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: test => !test.includes(' > '),
  select(selection) {
    const [, project, file = ''] = /^(?:\[([^\]]*)\] )?(.*?)(?: > |$)/.exec(selection.test) ?? []
    const titles = titlesPattern(selection.test)
    if (file.startsWith('-')) return undefined
    const filters = [...(project ? [`--project=${project}`] : []), ...(titles ? ['-t', `^ ?${titles}$`] : [])]
    return { words: wordsOf(selection, 'run', file, ...filters), ranMark: /Tests .*[0-9] passed/ }
  },
  exclude: tests => ({
    title: 'As a Vitest option',
    language: 'sh',
    text: `-t ${shellWord(`^(?! ?(${tests.map(titlesPattern).join('|')})$)`)}`,
    note: 'It also leaves out tests with the same titles in other files.'
  })
}
