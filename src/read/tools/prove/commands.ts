import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^prove$/,
  usual: ['prove', '-l'],
  valued: /^(?:-I|-e|--exec)$/,
  flags: /^(?:-[lbrv]+|-I.+|--lib|--blib)$/
})

export const commands: Commands = {
  isStartedBy,
  select: selection =>
    selection.test.startsWith('-')
      ? undefined
      : { words: wordsOf(selection, '-v', selection.test), ranMark: /^Result: PASS/ }
}
