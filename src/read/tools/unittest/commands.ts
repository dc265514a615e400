import type { Commands } from '../commands.ts'

/** How many words start the runner: `python -m unittest`, or Django's `manage.py test`. */
const launcherLength = (words: string[]): number =>
  words.findIndex(
    (word, index) =>
      (word === 'unittest' && words[index - 1] === '-m') ||
      (word === 'test' && /manage\.py$/.test(words[index - 1] ?? ''))
  ) + 1

/** The folder that discovery starts in, from which it names the modules. */
function topFolder(words: string[]): string | undefined {
  const after = (option: RegExp): string | undefined => words.find((_, index) => option.test(words[index - 1] ?? ''))
  const folder = after(/^(?:-t|--top-level-directory)$/) ?? after(/^(?:-s|--start-directory)$/) ?? after(/^discover$/)
  return folder?.startsWith('-') ? undefined : folder
}

export const commands: Commands = {
  isStartedBy: words => launcherLength(words) > 0,
  isWholeSuite: name => !/\.[A-Z_]\w*\.\w+$/.test(name),
  select({ test, suspects, started }) {
    // A script that is run by itself has no module name.
    if (!/^[A-Za-z][\w.]*$/.test(test)) return undefined
    const words = started?.words ?? ['python3', '-m', 'unittest']
    const folder = topFolder(words)
    return {
      words: [...words.slice(0, launcherLength(words)), ...suspects.toReversed(), test],
      variables: folder ? { PYTHONPATH: folder } : undefined,
      ranMark: /^Ran [1-9]/
    }
  },
  exclude: tests => ({
    title: 'Above each test, since unittest has no option that leaves one out',
    language: 'python',
    text: tests.map(test => `# ${test.replace(/[^\w.]/g, '')}\n@unittest.skip("quarantined")`).join('\n')
  })
}
