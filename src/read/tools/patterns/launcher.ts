import { regexOf } from '../../../text/plain-text.ts'
import { valuedOptions, type Selection } from '../commands.ts'

/** Wrappers such as `bundle exec` and `pnpm exec` stand before a tool's program. */
const MOST_WRAPPER_WORDS = 3
const WRAPPER = /^(?:npx|bunx|yarn|pnpm|npm|bundle|composer|php|node|uv|poetry|xvfb-run|c8|nyc)$/
const NO_RUN = /^(?:install|add|i|require|update)$/

/** How a job starts a tool, and which of its options a test needs in order to behave as it did there. */
export interface LauncherStyle {
  /** The name of the program, without its folder. */
  program: RegExp
  /** The words to use when the log does not show the job's. */
  usual: string[]
  /** A word that must be among the arguments, such as `test`. */
  subcommand?: string
  /** Options to keep that take a value. */
  valued?: RegExp
  /** Options to keep that are one word. */
  flags?: RegExp
}

export interface ScriptLauncher {
  isStartedBy: (words: string[]) => boolean
  /** How many of the words start the tool. */
  lengthOf: (words: string[]) => number
  /** The words that start the tool, followed by `words`, followed by the job's options. */
  wordsOf: (selection: Selection, ...words: string[]) => string[]
}

export function scriptLauncher({ program, usual, subcommand, valued, flags }: LauncherStyle): ScriptLauncher {
  function lengthOf(words: string[]): number {
    const candidates = words.slice(0, WRAPPER.test(words[0] ?? '') ? MOST_WRAPPER_WORDS + 1 : 1)
    return candidates.findIndex(word => program.test(word.replace(/^.*[\\/]/, ''))) + 1
  }
  return {
    lengthOf,
    isStartedBy: words =>
      lengthOf(words) > 0 &&
      !words.slice(0, lengthOf(words)).some(word => NO_RUN.test(word)) &&
      (subcommand === undefined || words.includes(subcommand)),
    wordsOf({ started }, ...words) {
      const logged = started?.words ?? []
      const options = logged.slice(lengthOf(logged), logged.includes('--') ? logged.indexOf('--') : undefined)
      return [
        ...(started ? logged.slice(0, lengthOf(logged)) : usual),
        ...words,
        ...(valued ? valuedOptions(options, valued) : []),
        ...options.filter(word => flags?.test(word))
      ]
    }
  }
}

/** A regular expression for any of the names, with no anchors. */
export const patternOfNames = (names: string[]): string =>
  names.length === 1 ? regexOf(names.join()) : `(${names.map(regexOf).join('|')})`
