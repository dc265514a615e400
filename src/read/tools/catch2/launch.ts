import { withSuffix, type Launcher, type Program } from '../launch.ts'

/** The options of versions 2 and 3 that take no value. Any other is taken to have one, as a project's own may. */
const SWITCH =
  /^(?:-[?hltsbeia#]+|--(?:success|break|nothrow|invisibles|abort|filenames-as-tags|skip-benchmarks|allow-running-no-tests|benchmark-no-analysis|list-[\w-]+))$/
const SELECTING = ['-f', '--input-file', '--shard-count', '--shard-index']
const ABORTING = ['-a', '--abort', '-x', '--abortx']
export const REPORTING = ['-r', '--reporter', '-o', '--out']

/** An option with its value, or a test spec, which has no `name`. */
interface Argument {
  name?: string
  value?: string
  words: string[]
}

export function argumentsOf({ argv }: Program): Argument[] {
  const parsed: Argument[] = []
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? ''
    const [, name, joined] = /^(-[^=:]+)(?:[=:](.*))?$/s.exec(word) ?? []
    const next = argv[at + 1]
    if (name && joined === undefined && !SWITCH.test(name) && next !== undefined && !next.startsWith('-')) {
      parsed.push({ name, value: next, words: [word, next] })
      at++
    } else parsed.push({ name, value: joined, words: [word] })
  }
  return parsed
}

export const rebuilt = (program: Program, kept: Argument[], ...added: string[]): Program => ({
  ...program,
  argv: [...program.argv.slice(0, 1), ...kept.flatMap(({ words }) => words), ...added]
})

export const except = (all: Argument[], names: string[]): Argument[] =>
  all.filter(({ name }) => !names.includes(name ?? ''))

const withSeed = (program: Program, seed: number | undefined): Program =>
  seed === undefined ? program : rebuilt(program, except(argumentsOf(program), ['--rng-seed']), '--rng-seed', `${seed}`)

/** The options that write reports, with the suffix in each file's name. */
const renamedReports = (all: Argument[], suffix: string): string[] =>
  all.flatMap(({ name = '', value = '' }) => {
    if (name === '-o' || name === '--out') return [name, withSuffix(value, suffix)]
    if (!REPORTING.includes(name)) return []
    return [name, value.replace(/(?<=::out=)[^-%].*?(?=::|$)/, path => withSuffix(path, suffix))]
  })

const specOf = (test: string): string => test.replace(/[\\,[\]*~"]|^[-#]|^(?=exclude:)./g, '\\$&')

export const launcher: Launcher = {
  executableMarks: ['--list-test-names-only', 'libCatch2', 'Catch2 v', 'Catch2.dll'],
  // On each of these it names the running test case and prints its summary.
  stopSignals: ['SIGTERM', 'SIGINT', 'SIGABRT'],
  testFrame: /C_A_T_C_H_T_E_(?:S_T|M_P)|CATCH2_INTERNAL_(?:TEMPLATE_)?TEST/,
  summarisesCrash: true,
  listsShuffled: true,
  verboseOption: '--durations yes',
  withSeed,

  withReportSuffix(program, suffix) {
    const all = argumentsOf(program)
    return rebuilt(program, except(all, REPORTING), ...renamedReports(all, suffix))
  },

  list(program, _scratch, seed) {
    const kept = except(argumentsOf(withSeed(program, seed)), [...REPORTING, '-v', '--verbosity'])
    // Version 3 refuses the first.
    return [
      rebuilt(program, kept, '--list-test-names-only'),
      rebuilt(program, kept, '--list-tests', '--verbosity', 'quiet')
    ]
  },

  readList: stdout =>
    stdout
      .split(/\r?\n/)
      .filter(line => line !== '')
      .map(line => line.replace(/^"(#.*)"$/, '$1')),

  // A seed gives any subset the order that it has in the whole.
  select(program, { tests, seed, scratch, reportSuffix }) {
    const all = argumentsOf(withSeed(program, seed))
    const options = except(all, [...SELECTING, ...ABORTING, ...REPORTING]).filter(({ name }) => name)
    const reports = reportSuffix ? renamedReports(all, reportSuffix) : []
    const specs = tests.map(specOf)
    if (!scratch) return rebuilt(program, options, ...reports, specs.join(','))
    return {
      ...rebuilt(program, options, ...reports, '--input-file', `${scratch}/tests`),
      files: { tests: `${specs.join('\n')}\n` }
    }
  }
}
