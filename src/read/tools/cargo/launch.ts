import { unique } from '../../../model/collections.ts'
import type { Launcher, Program } from '../launch.ts'
import type { Workers } from '../workers.ts'

/** The options of `cargo test`, and then of its harness, that take a value. */
const CARGO_VALUED =
  /^(?:-[pFjZ]|--(?:package|exclude|features|target|target-dir|manifest-path|lockfile-path|profile|jobs|bin|example|test|bench|color|config|message-format))$/
const HARNESS_VALUED = /^(?:-Z|--(?:skip|test-threads|format|color|logfile|shuffle-seed))$/
const QUIET = /^(?:-q|--quiet)$/
/** Linux keeps this much of a thread's name, and the harness names each thread after its test. */
const THREAD_NAME_CHARS = 15
const RUNS_TEST = /__rust_begin_short_backtrace/

const subcommandAt = (argv: string[]): number => (argv[1]?.startsWith('+') ? 2 : 1)

const isCargoTest = (argv: string[]): boolean =>
  /(?:^|[\\/])cargo(?:\.exe)?$/.test(argv[0] ?? '') && /^t(?:est)?$/.test(argv[subcommandAt(argv)] ?? '')

/** The words up to `--` and those after it, each without the filters. It names every test, so nothing is quiet. */
function partsOf({ argv }: Program): { cargo: string[]; harness: string[]; filters: string[] } {
  const start = subcommandAt(argv) + 1
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length
  const filters: string[] = []
  const optionsIn = (words: string[], valued: RegExp): string[] =>
    words.filter((word, at) => {
      const isFilter = !word.startsWith('-') && !valued.test(words[at - 1] ?? '')
      if (isFilter) filters.push(word)
      return !isFilter && !QUIET.test(word)
    })
  const cargo = [...argv.slice(0, start), ...optionsIn(argv.slice(start, end), CARGO_VALUED)]
  return { cargo, harness: optionsIn(argv.slice(end + 1), HARNESS_VALUED), filters }
}

const withOption = (words: string[], option: string): string[] => (words.includes(option) ? words : [...words, option])

const launcher: Launcher = {
  recognises: isCargoTest,
  stopSignals: [],
  listsShuffled: false,
  withSeed: program => program,
  withReportSuffix: program => program,

  list(program) {
    const { cargo, harness, filters } = partsOf(program)
    return [{ ...program, argv: [...cargo, '--', ...harness, ...filters, '--list'] }]
  },

  readList: stdout => stdout.match(/^.+(?=: test\r?$)/gm) ?? [],

  // Cargo ends at the first target that fails, so the tests that are left may be in any later one.
  select(program, { tests, others = [] }) {
    const { cargo, harness, filters } = partsOf(program)
    const isPlain = filters.length === 0 && !harness.some(word => word.startsWith('--skip'))
    // A doctest's name is split at its spaces, so it can be run only by skipping the others.
    const skips = isPlain && tests.some(test => test.includes(' '))
    const selection = skips
      ? unique(others).flatMap(test => (test.includes(' ') ? [] : ['--skip', test]))
      : unique(tests)
    return {
      ...program,
      argv: [...withOption(cargo, '--no-fail-fast'), '--', ...withOption(harness, '--exact'), ...selection]
    }
  }
}

/** The test that a function belongs to, as in `crate::tests::drains::{{closure}}::h0123456789abcdef`. */
const testOf = (frame: string): string =>
  frame
    .replace(/ at .*/, '')
    .replace(/^\w+::|::h[\da-f]{16}$/g, '')
    .replace(/::\{.*/, '')

/** Rust's harness runs several tests at once, and names each only when it has ended. */
export const workers: Workers = {
  isWorker: ([program = ''], parent) => /[\\/][\w-]+-[\da-f]{16}(?:\.exe)?$/.test(program) && isCargoTest(parent),
  stopSignals: [],
  launcher,

  frameOf: ({ frames }, test) => frames.flat().find(frame => testOf(frame) === test),

  testsOn({ frames, names }, unfinished) {
    const functions = new Set(
      frames
        .filter(thread => thread.some(frame => RUNS_TEST.test(frame)))
        .flat()
        .map(testOf)
    )
    const onStack = unfinished.filter(test => functions.has(test))
    // Tests start in order, so of those that share a thread's name the first is surely running.
    const byName = names.flatMap(name => unfinished.find(test => test.slice(0, THREAD_NAME_CHARS) === name) ?? [])
    return unique(onStack.length > 0 ? onStack : byName)
  }
}
