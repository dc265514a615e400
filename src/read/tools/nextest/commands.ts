import { shellWord } from '../../../text/plain-text.ts'
import { CARGO } from '../cargo/commands.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({ ...CARGO, subcommand: 'nextest' })

/** A name is the binary's id, a space and the test. */
function filtersetOf(name: string): string {
  const [binary = '', ...test] = name.replace(/[\\),]/g, '\\$&').split(' ')
  return `binary_id(=${binary}) & test(=${test.join(' ')})`
}

export const commands: Commands = {
  isStartedBy,
  select: selection => ({
    words: wordsOf(selection, 'nextest', 'run', '-E', filtersetOf(selection.test)),
    // Versions before 0.9.85 exit 0 when no test matches.
    ranMark: /[1-9][0-9]* passed/
  }),
  exclude: tests => ({
    title: 'As a nextest filterset',
    language: 'sh',
    text: `-E ${shellWord(`not (${tests.map(filtersetOf).join(' | ')})`)}`
  })
}
