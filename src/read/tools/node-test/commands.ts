import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { patternOfNames } from '../patterns/launcher.ts'
import { joinTitles } from '../patterns/outline.ts'

const isWholeSuite = (test: string): boolean => /^[^\s-]\S*\.[cm]?[jt]sx?$/.test(test)

/** These need Node.js 22.8 or later. */
export const commands: Commands = {
  isStartedBy: ([program = '', ...rest]) => /^(?:.*\/)?node$/.test(program) && rest.includes('--test'),
  isWholeSuite,
  select({ test, started }) {
    const [program = 'node', ...rest] = started?.words ?? ['node', '--test']
    if (isWholeSuite(test)) return { words: [program, '--test', test] }
    if (rest.some(word => /^--test-(?:name-pattern|shard|isolation)/.test(word))) return undefined
    // In a process of its own, a file in which no test matches would count as a pass.
    const filter = ['--experimental-test-isolation=none', `--test-name-pattern=^${regexOf(joinTitles(test))}$`]
    return { words: [program, ...filter, ...rest], ranMark: / pass [1-9]/ }
  },
  exclude: tests => ({
    title: 'As an option of node, before the files',
    language: 'sh',
    text: shellWord(`--test-skip-pattern=^${patternOfNames(tests.map(joinTitles))}$`)
  })
}
