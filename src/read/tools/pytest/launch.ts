import { basename, delimiter } from 'node:path'
import type { Launch, Launcher, Program, RunSettings, Subset } from '../launch.ts'
import { keyOf } from './failures.ts'
import { LISTED, PLUGIN, PLUGIN_NAME, SETTINGS } from './launch-plugin.ts'
import { followQuiet, functionOf } from './launch-quiet.ts'

const SCRIPT = /(?:^|[\\/])py\.?test(?:-[\d.]+)?(?:\.exe)?$/i
const PYTHON = /(?:^|[\\/])(?:python|pypy|py)[\d.]*\w?(?:\.exe)?$/i
/** Options whose value may look like the path of a test. */
const TAKES_VALUE =
  /^(?:-[kmpcoWnr]|--(?:rootdir|confcutdir|basetemp|ignore(?:-glob)?|deselect|config-file|override-ini|junit-?xml|html|cov(?:-config|-report)?|log-file))$/
const REPORT_OPTION = /^--(?:junit-?xml|html|report-log)(?:=|$)/
const STACK_LINE = /^(?:\d+: )?(?:(Current thread|Thread) 0x| +File "([^"]+)", line (\d+) in (.+))/
const TEST_RUNNING_FRAME = /[\\/]_pytest[\\/]/
/** The frames of pytest and of what starts it. A worker of xdist is started from a string. */
const PYTEST_FRAME =
  /[\\/](?:_pytest|pluggy|xdist|execnet)[\\/]|[\\/]py\.?test[-\d.]*$|[\\/]pytest[\\/]__main__|runpy|^<string>$/

/** Where pytest's own arguments start, or 0 if these words do not start pytest. */
function argumentsStart(argv: string[]): number {
  if (SCRIPT.test(argv[0] ?? '')) return 1
  if (!PYTHON.test(argv[0] ?? '')) return 0
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? ''
    if (word === '-mpytest' || SCRIPT.test(word)) return at + 1
    if (word === '-X' || word === '-W') at++
    else if (word === '-c' || !word.startsWith('-')) return 0
  }
  return 0
}

/** Adds options after the others, so that they win, and before a `--`. */
function withOptions(program: Program, ...options: string[]): Program {
  const end = program.argv.indexOf('--')
  return { ...program, argv: program.argv.toSpliced(end < 0 ? program.argv.length : end, 0, ...options) }
}

function withSeed(program: Program, seed: number | undefined): Program {
  if (seed === undefined) return program
  const isRandomOrder = [...program.argv, program.env.PYTEST_ADDOPTS].some(word => word?.includes('--random-order'))
  return withOptions(program, `--${isRandomOrder ? 'random-order' : 'randomly'}-seed=${seed}`)
}

/** Makes pytest name each test. A command that does so already keeps its level, which shapes its failure messages. */
const namingOptions = ({ argv }: Program): string[] =>
  argv.some(word => /^-[a-z]*v|^--verbose$/.test(word)) && !argv.some(word => /^-q|^--quiet$/.test(word))
    ? []
    : ['--verbosity=1']

function withPlugin(program: Program, scratch: string, request: Partial<Subset>, ...options: string[]): Launch {
  return {
    ...withOptions(program, '-p', PLUGIN_NAME, ...options),
    env: { ...program.env, PYTHONPATH: [program.env.PYTHONPATH, scratch].filter(Boolean).join(delimiter) },
    files: { [`${PLUGIN_NAME}.py`]: PLUGIN, 'request.json': JSON.stringify(request) }
  }
}

/** The command without the tests that it names and the reports that it writes. */
function optionsOnly(program: Program, tests: string[]): Program {
  const start = argumentsStart(program.argv)
  const isTestPath = (word: string): boolean =>
    /::|\.py$|^\.$|\/$/.test(word) || tests.some(test => test.startsWith(`${word.replace(/^\.\//, '')}/`))
  const argv = program.argv.filter((word, at, words) => {
    const before = at > start ? (words[at - 1] ?? '') : ''
    if (at < start) return true
    if (word === '--' || REPORT_OPTION.test(word) || (REPORT_OPTION.test(before) && !before.includes('='))) return false
    if (word.startsWith('-') || TAKES_VALUE.test(before)) return true
    return /^--[^=]+$/.test(before) && !isTestPath(word)
  })
  return { ...program, argv }
}

/**
 * The frames of each thread, with the thread that runs the tests first. That is not always the current one, which took
 * the signal: a worker of xdist runs its tests on whichever thread is free.
 */
function threadsIn(dump: string): string[][] {
  const threads: { isCurrent: boolean; runsTests: boolean; frames: string[] }[] = []
  for (const line of dump.split('\n')) {
    const [match, heading, file = '', number, name] = STACK_LINE.exec(line) ?? []
    const thread = threads.at(-1)
    if (heading) threads.push({ isCurrent: heading === 'Current thread', runsTests: false, frames: [] })
    else if (!match || !thread) continue
    else if (!PYTEST_FRAME.test(file)) thread.frames.push(`${name} at ${file}:${number}`)
    else if (TEST_RUNNING_FRAME.test(file)) thread.runsTests = true
  }
  return threads
    .toSorted((a, b) => Number(b.runsTests) - Number(a.runsTests) || Number(b.isCurrent) - Number(a.isCurrent))
    .map(({ frames }) => frames)
    .filter(frames => frames.length > 0)
}

const testsOnStack = (frames: string[], listed: string[]): string[] =>
  listed.filter(test => {
    const [name, file] = [`${functionOf(test)} at `, `${basename(test.split('::')[0] ?? '')}:`]
    return frames.some(frame => frame.startsWith(name) && frame.includes(file))
  })

export const launcher: Launcher = {
  recognises: argv => argumentsStart(argv) > 0,
  // pytest turns on Python's fault handler, which prints the stack of every thread on this signal.
  stopSignals: ['SIGABRT'],
  testFrame: /^test\w* at .*\.py:\d+$/,
  listsShuffled: true,
  verboseOption: '-v',
  withSeed,
  followQuiet,
  keyOf,

  list: (program, scratch, seed) => [withPlugin(withSeed(program, seed), scratch, {}, '--collect-only')],

  withReportSuffix: (program, reportSuffix, scratch) =>
    withPlugin(program, scratch, { reportSuffix }, ...namingOptions(program)),

  readList: stdout =>
    stdout
      .split('\n')
      .flatMap(line => (line.startsWith(LISTED) ? [JSON.parse(line.slice(LISTED.length)) as string] : [])),

  readSettings(listing) {
    const line = listing.split('\n').find(printed => printed.startsWith(SETTINGS))
    return line ? (JSON.parse(line.slice(SETTINGS.length)) as RunSettings) : {}
  },

  reportNames: {
    root: 'pytest tests',
    caseOf(test) {
      const [, path = '', parameters = ''] = /^([^[]*)(.*)/s.exec(test) ?? []
      const [file = '', ...names] = path.split('::')
      const classname = [file.replace(/\.py$/, '').replaceAll('/', '.'), ...names.slice(0, -1)].join('.')
      return { suite: 'pytest', classname, name: (names.at(-1) ?? file) + parameters }
    }
  },

  select(program, { tests, seed, scratch, reportSuffix, standalone }) {
    const seeded = withSeed(program, seed)
    const options = [...namingOptions(program), '--maxfail=0']
    if (scratch) return withPlugin(seeded, scratch, { tests, reportSuffix, standalone }, ...options)
    return withOptions(optionsOnly(seeded, tests), ...options, ...tests)
  },

  // A script may print the logs of several stopped programs, one after another.
  readStacks(lines, test = '') {
    const dumps = lines.join('\n').split('Fatal Python error: ').slice(1).map(threadsIn)
    return dumps.find(([frames = []]) => testsOnStack(frames, [test]).length > 0) ?? dumps[0] ?? []
  },

  testsOnStack
}
