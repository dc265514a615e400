import { oneLine, regexOf } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^rspec$/,
  usual: ['bundle', 'exec', 'rspec'],
  valued: /^(?:-r|--require|-I|--default-path)$/
})

const isFile = (name: string): boolean => /^\.\/\S+\.rb$/.test(name)
const rubyString = (text: string): string => `'${oneLine(text).replace(/[\\']/g, '\\$&')}'`

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: name => isFile(name) || /^`.*` hook$/.test(name),
  select: selection => ({
    words: wordsOf(selection, ...(isFile(selection.test) ? [selection.test] : ['-E', `^${regexOf(selection.test)}$`])),
    ranMark: /^[1-9][0-9]* example/
  }),
  exclude: tests => ({
    title: 'In spec_helper.rb',
    language: 'ruby',
    text: [
      'RSpec.configure do |config|',
      `  quarantined = [${tests.map(rubyString).join(', ')}]`,
      '  config.filter_run_excluding full_description: ->(name) { quarantined.include?(name) }',
      'end'
    ].join('\n')
  })
}
