import { anyOf } from '../../../text/any-of.ts'
import { withSuffix, type Launcher, type Program } from '../launch.ts'
import type { Workers } from '../workers.ts'
import { partsOf } from './commands.ts'
import { readGoroutines, TEST_FRAME } from './launch-goroutines.ts'

/** The flags of `go test` and `go build`. Any other belongs to the test program, and ends the list of packages. */
const VALUED = anyOf({ before: /^/, after: /$/ }, [
  [/(?:asm|gccgo|gc|ld)flags|buildmode|compiler|installsuffix|o|overlay|p|pgo|pkgdir|tags|toolexec/, 'ldflags'],
  [/mod|modfile/, 'modfile'],
  [/count|cpu|exec|list|parallel|run|shuffle|skip|timeout|vet/, 'timeout'],
  [/bench|benchtime|fuzz|fuzzminimizetime|fuzztime/, 'benchtime'],
  [/covermode|coverpkg|coverprofile/, 'coverpkg'],
  [/(?:block|cpu|mem|mutex)profile|(?:block|mem)profilerate|mutexprofilefraction|outputdir|trace/, 'cpuprofile']
])
const SWITCH =
  /^(?:a|asan|benchmem|buildvcs|cover|failfast|fullpath|json|linkshared|modcacherw|msan|race|short|trimpath|v|work|x)$/
const REPORT = /^(?:(?:block|cover|cpu|mem|mutex)profile|trace)$/
const SELECTING = /^(?:run|list|bench|fuzz|failfast|json|v)$/
/** Go's name for a package that was given as files. */
const OF_FILES = 'command-line-arguments'

/** A flag with its value, a package, or a word for the test program. */
interface Argument {
  flag?: string
  value?: string
  isPackage?: boolean
  words: string[]
}

export function argumentsOf({ argv }: Program): Argument[] {
  const parsed: Argument[] = []
  let mayBePackage = true
  for (let at = 2; at < argv.length; at++) {
    const word = argv[at] ?? ''
    const [, flag, joined] = /^--?(?:test\.)?([^=]+)(?:=(.*))?$/s.exec(word) ?? []
    if (flag === 'args' || word === '--') return [...parsed, { words: argv.slice(at) }]
    if (flag === undefined) parsed.push({ isPackage: mayBePackage, words: [word] })
    else if (VALUED.test(flag) && joined === undefined)
      parsed.push({ flag, value: argv[++at], words: argv.slice(at - 1, at + 1) })
    else parsed.push({ flag, value: joined, words: [word] })
    if (flag !== undefined && !VALUED.test(flag) && !SWITCH.test(flag)) mayBePackage = false
  }
  return parsed
}

/** The program with `added` before its own arguments, and without the flags that match. */
export function rebuilt(program: Program, dropped: RegExp[], ...added: string[]): Program {
  const kept = argumentsOf(program).filter(({ flag = '' }) => !dropped.some(pattern => pattern.test(flag)))
  return { ...program, argv: [...program.argv.slice(0, 2), ...added, ...kept.flatMap(({ words }) => words)] }
}

/** The patterns of `-run` for tests and for their subtests. */
function filterOf(program: Program): { tests: string; subtests: string } {
  const filter = argumentsOf(program).findLast(({ flag }) => flag === 'run')?.value ?? ''
  const [, tests = '', subtests = ''] = /^([^/]*)(.*)/s.exec(filter) ?? []
  return { tests: tests || '.', subtests }
}

const renamedReports = (program: Program, suffix: string | undefined): string[] =>
  argumentsOf(program).flatMap(({ flag = '', value = '' }) =>
    suffix && REPORT.test(flag) ? [`-${flag}=${withSuffix(value, suffix)}`] : []
  )

export const launcher: Launcher = {
  recognises: ([program = '', subcommand]) => /(?:^|[\\/])go(?:\.exe)?$/.test(program) && subcommand === 'test',
  stopSignals: [],
  listsShuffled: false,
  withSeed: (program, seed) => (seed === undefined ? program : rebuilt(program, [/^shuffle$/], `-shuffle=${seed}`)),
  withReportSuffix: (program, suffix) => rebuilt(program, [REPORT], ...renamedReports(program, suffix)),

  list(program) {
    const { tests, subtests } = filterOf(program)
    // A filter such as `A/x|B/y` has no part that is for tests alone.
    return subtests.includes('|') ? [] : [rebuilt(program, [SELECTING, REPORT], `-list=${tests}`)]
  },

  readList(stdout) {
    const path = /^ok +\t(\S+)/m.exec(stdout)?.[1]
    return path ? (stdout.match(/^(?:Test|Example|Fuzz)[\p{L}\d_]*$/gmu) ?? []).map(test => `${path}.${test}`) : []
  },

  select(program, { tests, reportSuffix }) {
    const filter = `-run=^(${tests.map(test => partsOf(test).test).join('|')})$${filterOf(program).subtests}`
    return rebuilt(program, [SELECTING, REPORT], '-v', filter, ...renamedReports(program, reportSuffix))
  }
}

/** `go test` builds a program for each package, and holds back what it prints. */
export const workers: Workers = {
  isWorker: ([program = '', ...words]) =>
    /\.test(?:\.exe)?$/.test(program) && words.some(word => word.startsWith('-test.')),
  // On this signal, Go prints the stack of every goroutine.
  stopSignals: ['SIGQUIT'],
  testFrame: TEST_FRAME,
  readLastWords: readGoroutines,
  launcher,
  withNames: program =>
    launcher.recognises?.(program.argv) && !argumentsOf(program).some(({ flag }) => flag === 'v' || flag === 'json')
      ? rebuilt(program, [], '-v')
      : program,

  narrow(program, test) {
    const { path } = partsOf(test)
    if (path === OF_FILES) return program
    const flags = argumentsOf(program).flatMap(({ isPackage, words }) => (isPackage ? [] : words))
    return /^\w[\w.~+/-]*$/.test(path) ? { ...program, argv: [...program.argv.slice(0, 2), path, ...flags] } : undefined
  }
}
