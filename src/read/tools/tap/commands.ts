import { regexOf } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { commands as node } from '../node-test/commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const bats = scriptLauncher({ program: /^bats$/, usual: [] })

/** TAP does not say who printed it, so there is a command only where the step's script shows bats or Node.js. */
export const commands: Commands = {
  isStartedBy: words => bats.isStartedBy(words) || (node.isStartedBy?.(words) ?? false),
  select(selection) {
    const words = selection.started?.words
    if (!words) return undefined
    if (!bats.isStartedBy(words)) return node.select(selection)
    if (words.some(word => /^(?:-f|--filter)$/.test(word))) return undefined
    return { words: [...words, '--filter', `^${regexOf(selection.test)}$`], ranMark: /^ok [0-9]/ }
  }
}
