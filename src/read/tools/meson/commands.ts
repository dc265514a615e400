import { oneLine } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^meson$/,
  usual: ['meson'],
  subcommand: 'test',
  valued: /^(?:-C|--setup|-t|--timeout-multiplier)$/
})

/** The console shows `project:suite / name`, or in later versions `suite - project:name`. */
const testOf = (name: string): string => name.replace(/^\S+ \/ |^(?:\S+ - )?[^\s:]+:/, '')

export const commands: Commands = {
  isStartedBy,
  select(selection) {
    // The build folder is known only from the job's command.
    if (!selection.started || testOf(selection.test).startsWith('-')) return undefined
    return { words: wordsOf(selection, 'test', '--print-errorlogs', testOf(selection.test)), ranMark: /^Ok: +[1-9]/ }
  },
  exclude: tests => ({
    title: 'As an option of meson test',
    language: 'sh',
    text: '--no-suite quarantined',
    note: `Meson leaves out only suites, so add \`suite: 'quarantined'\` to ${oneLine(tests.map(testOf).join(', '))}.`
  })
}
