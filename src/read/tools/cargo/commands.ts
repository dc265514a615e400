import { shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher, type LauncherStyle } from '../patterns/launcher.ts'

/** The options that decide what cargo builds. */
export const CARGO: LauncherStyle = {
  program: /^cargo$/,
  usual: ['cargo'],
  valued: /^(?:-p|--package|--exclude|-F|--features|--target|--manifest-path)$/,
  flags: /^--(?:workspace|all|all-features|no-default-features|release|locked)$/
}

const { isStartedBy, wordsOf } = scriptLauncher({ ...CARGO, subcommand: 'test' })
const isTestPath = (name: string): boolean => /^[\w:#]+$/.test(name)

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: name => !isTestPath(name),
  select(selection) {
    const { test, suspects } = selection
    // A doctest's name holds spaces, at which its filter would be split.
    const item = /\.rs - (\S+) \(line \d+\)$/.exec(test)?.[1]
    const filter = item
      ? ['--doc', item]
      : isTestPath(test)
        ? ['--', '--exact', ...suspects.filter(isTestPath), test]
        : []
    if (filter.length === 0 || item?.startsWith('-')) return undefined
    return { words: [...wordsOf(selection, 'test'), ...filter], ranMark: /^test result: ok. [1-9]/ }
  },
  exclude: tests => ({
    title: 'As the last arguments of cargo test',
    language: 'sh',
    text: `-- --exact ${tests.map(test => `--skip ${shellWord(test)}`).join(' ')}`
  })
}
