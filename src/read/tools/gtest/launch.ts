import { basename, resolve } from 'node:path'
import { withSuffix, type Launcher, type Program } from '../launch.ts'

const FLAG = /^(?:--?|\/)gtest_(\w+)(?:=(.*))?$/s
const SHARDING = ['total_shards', 'shard_index', 'shard_status_file']
const DISABLED = /(?:^|[./])DISABLED_/

const variableOf = (flag: string): string => `GTEST_${flag.toUpperCase()}`

/** A flag beats its variable, and a later flag beats an earlier one. */
function valueOf({ argv, env }: Program, flag: string): string | undefined {
  const given = argv
    .slice(1)
    .map(word => FLAG.exec(word))
    .findLast(match => match?.[1] === flag)
  return given ? (given[2] ?? '1') : env[variableOf(flag)]
}

const isOn = (program: Program, flag: string): boolean => !/^[0fF]/.test(valueOf(program, flag) ?? '0')

export function without(program: Program, flags: string[]): Program {
  const variables = flags.map(variableOf)
  return {
    cwd: program.cwd,
    argv: program.argv.filter((word, index) => index === 0 || !flags.includes(FLAG.exec(word)?.[1] ?? '')),
    env: Object.fromEntries(Object.entries(program.env).filter(([name]) => !variables.includes(name)))
  }
}

export const withFlags = (program: Program, ...flags: string[]): Program => ({
  ...program,
  argv: [...program.argv, ...flags]
})

/** The report that the program writes. A path that ends in a slash is a folder. */
function outputOf(program: Program): { format: string; path: string } | undefined {
  const { XML_OUTPUT_FILE } = program.env
  const output = valueOf(program, 'output') ?? (XML_OUTPUT_FILE && `xml:${XML_OUTPUT_FILE}`)
  const [, format = '', path = `test_detail.${format}`] = /^([^:]*)(?::(.+))?/s.exec(output ?? '') ?? []
  return output ? { format, path } : undefined
}

/** Keeps the first run's report from being overwritten. A flag file may name one that cannot be seen from here. */
function outputFlags(program: Program, suffix?: string): string[] {
  const output = outputOf(program)
  if (!output || !suffix) return program.env.XML_OUTPUT_FILE || valueOf(program, 'flagfile') ? ['--gtest_output='] : []
  const { format, path } = output
  // In a folder, GoogleTest itself picks a name that is not taken.
  return [`--gtest_output=${format}:${/[\\/]$/.test(path) ? path : withSuffix(path, suffix)}`]
}

const withSeed = (program: Program, seed: number | undefined): Program =>
  seed === undefined ? program : withFlags(without(program, ['random_seed']), `--gtest_random_seed=${seed}`)

export const launcher: Launcher = {
  executableMarks: ['GTEST_TOTAL_SHARDS', 'libgtest', 'gtest.dll', 'libgmock'],
  stopSignals: [],
  testFrame: /_Test(?:<.*>)?::TestBody\b/,
  listsShuffled: false,
  groupOf: test => test.slice(0, test.indexOf('.')),
  withSeed,
  withReportSuffix: (program, suffix) => withFlags(without(program, ['output']), ...outputFlags(program, suffix)),
  seedVariables: seed => ({ GTEST_RANDOM_SEED: String(seed) }),

  list: program => [
    withFlags(without(program, ['output', ...SHARDING]), ...outputFlags(program), '--gtest_list_tests')
  ],

  // The listing obeys the filter, but it shows disabled tests and every shard.
  readList(stdout, program) {
    const tests: string[] = []
    let suite: string | undefined
    for (const line of stdout.split(/\r?\n/)) {
      const [, indent, name] = /^( {2})?(\S+)(?: {2}#.*)?$/.exec(line) ?? []
      if (name && indent && suite) tests.push(suite + name)
      else if (name?.endsWith('.')) suite = name
    }
    const runnable = isOn(program, 'also_run_disabled_tests') ? tests : tests.filter(name => !DISABLED.test(name))
    const shards = Number(valueOf(program, 'total_shards'))
    const shard = Number(valueOf(program, 'shard_index'))
    return shards > 1 ? runnable.filter((_, index) => index % shards === shard) : runnable
  },

  readSettings(_listing, program) {
    const path = outputOf(program)?.path.replace(/(?<=[\\/])$/, () => `${basename(program.argv[0] ?? '')}.xml`)
    return {
      reportPath: path && resolve(program.cwd, path),
      reorders: isOn(program, 'shuffle') ? 'by-seed' : undefined
    }
  },

  reportNames: {
    root: 'AllTests',
    caseOf(test) {
      const [, suite = '', name = test] = /^([^.]*)\.(.*)/s.exec(test) ?? []
      return { suite, classname: suite, name }
    }
  },

  // Shards are dealt after filtering, so a selection must not be sharded again. A shuffled order survives a filter.
  select(program, { tests, seed, scratch, reportSuffix }) {
    const plain = without(program, ['filter', 'output', 'repeat', 'fail_fast', 'brief', ...SHARDING])
    const filter = `--gtest_filter=${tests.map(name => name.replace(/[-:]/g, '?')).join(':')}`
    return {
      ...withFlags(
        withSeed(plain, seed),
        ...outputFlags(program, reportSuffix),
        scratch ? `--gtest_flagfile=${scratch}/filter` : filter
      ),
      files: scratch ? { filter: `${filter}\n` } : undefined
    }
  }
}
