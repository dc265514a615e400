import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { patternOfNames, scriptLauncher } from '../patterns/launcher.ts'
import { HOOK } from './console.ts'

const { isStartedBy } = scriptLauncher({ program: /^_?mocha(?:\.js)?$/, usual: [] })
const OTHER_FILTER = /^(?:-[gfi]|--grep|--fgrep|--invert)(?:=|$)/

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: test => HOOK.test(test),
  select({ test, started, invocation }) {
    // Cypress and others print like Mocha, and are started in other ways.
    if (!started && /\b(?:cypress|hardhat|truffle)\b/.test(invocation?.script ?? '')) return undefined
    if (started?.words.some(word => OTHER_FILTER.test(word))) return undefined
    const hook = test.search(HOOK)
    const pattern = hook < 0 ? `^${regexOf(test)}$` : `^${regexOf(test.slice(0, hook))}`
    // The job's arguments say where the tests are.
    return { words: [...(started?.words ?? ['npx', 'mocha']), '--grep', pattern, '--fail-zero'] }
  },
  exclude: tests => ({
    title: 'As Mocha options',
    language: 'sh',
    text: `--invert --grep ${shellWord(`^${patternOfNames(tests)}$`)}`
  })
}
