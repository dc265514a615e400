import { anyOf } from '../../../text/any-of.ts'
import { shellWord } from '../../../text/plain-text.ts'
import { valuedOptions, type Commands } from '../commands.ts'

/** The words up to pytest itself, such as `pytest`, `python3 -m pytest` or `uv run pytest`. */
const LAUNCHER =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|pixi) run )?(?:(?:\S*[\\/])?(?:python[\d.]*|py|coverage run)(?:\.exe)?(?: -[uBI])? -m pytest|(?:\S*[\\/])?py\.?test(?:-3)?(?:\.exe)?)(?= |$)/

const launcherOf = (words: string[]): string[] =>
  words.slice(0, LAUNCHER.exec(words.map(word => word.replaceAll(' ', '_')).join(' '))?.[0].split(' ').length ?? 0)

/** Long options that select, shard, spread, repeat or order tests, or write reports. */
const LEFT_OUT = anyOf({ before: /^--/ }, [
  [/deselect|ignore/, '--deselect'],
  [/lf|last-failed|ff|failed-first|sw|stepwise/, '--lf'],
  [/pyargs/, '--pyargs'],
  [/shard|num-shards|split|group|test-group/, '--shard-id'],
  [/numprocesses|maxprocesses|dist|max-worker/, '--numprocesses'],
  [/reruns|only-rerun|count/, '--reruns'],
  [/maxfail|exitfirst/, '--maxfail'],
  [/random/, '--random-order'],
  [/junit|cov|html|self-contained|report|json|alluredir|durations/, '--junitxml']
])

/** The job's options that can change how a test behaves, such as a project's `--device gpu`. */
function keptOptions(words: string[], test: string): string[] {
  const isValue = (word: string): boolean =>
    !/^-|::|\.py$|\/$|^\.$|^(?:\.\/)?test(?:s|ing)?(?:\/|$)/.test(word) &&
    !test.startsWith(`${word.replace(/^\.\//, '')}/`)
  const long = words.flatMap((word, index) => {
    if (!/^--./.test(word) || LEFT_OUT.test(word)) return []
    const next = words[index + 1]
    return next !== undefined && !word.includes('=') && isValue(next) ? [word, next] : [word]
  })
  return [...valuedOptions(words, /^-[pcoW]$/), ...long]
}

/** pytest prints ids relative to the folder it was started in. That is the rootdir, unless the ids lead into the rootdir. */
function startFolderOf(rootdir: string | undefined, test: string): string | undefined {
  if (!rootdir || test.startsWith('../')) return undefined
  const parts = rootdir.replaceAll('\\', '/').split('/')
  // In a checkout such as work/kiln/kiln, an id may well start with the package's folder kiln/.
  if (parts.at(-1) === parts.at(-2)) return rootdir
  const at = parts.findIndex((_, index) => index > 0 && test.startsWith(`${parts.slice(index).join('/')}/`))
  return at < 0 ? rootdir : parts.slice(0, at).join('/') || '/'
}

/** A node id starts with a file's path. Other names come from reports, or stand for tests that were not named. */
const isNodeId = (name: string): boolean => /^[^-@(][^:]*\.\w+(?:::|$)/.test(name) && /::|\.py$/.test(name)

export const commands: Commands = {
  isStartedBy: words => launcherOf(words).length > 0,
  isWholeSuite: test => !test.includes('::'),
  select({ test, suspects, seed, started, invocation }) {
    if (!isNodeId(test)) return undefined
    const launcher = launcherOf(started?.words ?? [])
    const options = keptOptions(started?.words.slice(launcher.length) ?? [], test)
    const shuffles = started?.words.some(word => word.startsWith('--random-order'))
    return {
      words: [
        ...(started ? launcher : ['pytest']),
        ...[...suspects.toReversed(), test].filter(isNodeId),
        ...options,
        // pytest-randomly also seeds the random numbers of each test.
        ...(seed === undefined || shuffles ? [] : [`--randomly-seed=${seed}`, '--randomly-dont-reorganize'])
      ],
      folder: started?.folder ?? startFolderOf(invocation?.folder, test),
      variables: { PYTEST_ADDOPTS: undefined }
    }
  },
  replay({ test, seed, started, invocation }) {
    const shuffler = started.words.some(word => word.startsWith('--random-order')) ? 'random-order' : 'randomly'
    return {
      words: [...started.words, ...(seed === undefined ? [] : [`--${shuffler}-seed=${seed}`])],
      folder: started.folder ?? startFolderOf(invocation?.folder, test)
    }
  },
  excludesToo: (test, other) => other.startsWith(test),
  exclude: tests => ({
    title: 'As pytest options',
    language: 'sh',
    text: tests.map(test => `--deselect ${shellWord(test)}`).join(' '),
    note: 'pytest deselects every test whose id starts with this text.'
  })
}
