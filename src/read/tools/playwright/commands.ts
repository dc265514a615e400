import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'
import { TITLE_SEPARATOR } from '../patterns/outline.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^playwright$/,
  usual: ['npx', 'playwright'],
  subcommand: 'test',
  valued: /^(?:-c|--config|--timeout)$/
})

/** Playwright matches `project file titles`, joined by spaces, where the file's path starts at the test folder. */
function patternOf(test: string): { project: string | undefined; pattern: string } {
  const [, project, rest = ''] = /^(?:\[([^\]]*)\] › )?(.*)/.exec(test) ?? []
  const [file = '', ...titles] = rest.split(TITLE_SEPARATOR)
  return { project, pattern: `${regexOf([file.replace(/.*\//, ''), ...titles].join(' '))}( @.*)?$` }
}

export const commands: Commands = {
  isStartedBy,
  select(selection) {
    const { project, pattern } = patternOf(selection.test)
    return { words: wordsOf(selection, 'test', ...(project ? [`--project=${project}`] : []), `--grep=${pattern}`) }
  },
  exclude(tests) {
    const patterns = tests
      .map(patternOf)
      .map(({ project, pattern }) => (project ? `${regexOf(project)} .*` : '') + pattern)
    return { title: 'As a Playwright option', language: 'sh', text: `--grep-invert ${shellWord(patterns.join('|'))}` }
  }
}
