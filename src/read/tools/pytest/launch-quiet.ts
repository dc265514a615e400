import type { Position, QuietFollower, UnfinishedRun } from '../launch.ts'

/** ctest puts an entry's number before each of its lines. */
const ENTRY_PREFIX = /^\d+: /
const LETTERS = /^(?:\S+\.\w{1,8} )?([.FEsxXR]+)(?: +\[[ \d%/]+\]|Fatal Python error: .*)?$/
const NAMED_TEST = /^\S+\.\w{1,8}::\S/
const CLOSING = /^(?:=+ )?(?:\d+ [a-z]+(?:, \d+ [a-z]+){0,12}|no tests ran) in [\d.]+ ?s/
const WORKERS = /^(?:gw0 |created: \d+\/\d+ worker|bringing up nodes|\d+ workers \[)/
const COLLECTED = /collected (\d+) items?(?:.* (\d+) selected)?/
const FRAME = /^ +File "[^"]+", line \d+,? in (\S+)/
/** A longer run is no suite of tests, and must not fill memory. */
const MOST_LETTERS = 2_000_000

/** With this, pytest-timeout's thread opens and closes the stacks that it prints before it ends the process. */
const TIMEOUT = /^\+{5,200} Timeout \+{5}/

const isProgress = (line: string): boolean =>
  LETTERS.test(line) || line.startsWith('Fatal Python error: ') || TIMEOUT.test(line)

export const functionOf = (nodeId: string): string => nodeId.replace(/\[.*/s, '').split('::').at(-1) ?? ''

/** One run without `-v`, which prints a letter for each finished test, in the order of its listing. */
class QuietRun implements UnfinishedRun {
  namesTests = false
  isOver = false
  /** Whether Python has printed its stacks, which is the last thing that it does. */
  died = false
  private letters = ''
  /** Whether the last row of letters has no percentage yet. */
  private hasOpenRow = false
  private hasWorkers = false
  private collected: number | undefined
  private readonly functions = new Set<string>()

  /** With -q there is no header. */
  constructor(readonly hasHeader: boolean) {}

  get isInTearDown(): boolean {
    return !this.hasWorkers && this.functions.has('pytest_runtest_teardown')
  }

  /** Stacks go to standard error, so they may be read before a row on standard output that never got its newline. */
  isLateRow(line: string): boolean {
    return !this.hasOpenRow && LETTERS.test(line) && /[.FEsxXR]$/.test(line) && !line.includes('Fatal')
  }

  read(line: string): void {
    const row = LETTERS.exec(line)?.[1]
    if (row && this.letters.length < MOST_LETTERS) this.letters += row
    if (row) this.hasOpenRow = !line.endsWith(']')
    if (this.died) return void this.functions.add(FRAME.exec(line)?.[1] ?? '')
    const [, collected, selected] = (this.collected === undefined && COLLECTED.exec(line)) || []
    if (collected) this.collected = Number(selected ?? collected)
    this.hasWorkers ||= WORKERS.test(line)
    this.namesTests ||= !this.hasWorkers && NAMED_TEST.test(line)
    this.died = line.includes('Fatal Python error: ') || TIMEOUT.test(line)
    // Other programs print rows of dots too, but -q prints nothing else until its end.
    this.isOver = CLOSING.test(line) || !(this.hasHeader || this.hasWorkers || line === '' || isProgress(line))
  }

  positionIn(listed: string[]): Position | undefined {
    // Workers finish tests in any order. An error in tear-down adds a second letter for one test.
    const letters = [...this.letters.replaceAll('R', '')]
    if (this.hasWorkers || letters.length > listed.length || (this.collected ?? listed.length) !== listed.length)
      return undefined
    const running = this.isInTearDown ? letters.length - 1 : letters.length
    const interrupted = listed[running]
    const onStack = listed.filter(nodeId => this.functions.has(functionOf(nodeId)))
    if (interrupted === undefined || (onStack.length > 0 && !onStack.includes(interrupted))) return undefined
    if (/[^E]E/.test(this.letters) && onStack.length !== 1) return undefined
    if (this.died && !this.functions.has('pytest_runtest_protocol') && onStack.length === 0) return undefined
    const finished = letters.slice(0, running)
    return {
      interrupted,
      started: listed.slice(0, running + 1),
      unnamedFailures: listed.filter((_, index) => finished[index] === 'F' || finished[index] === 'E'),
      unnamedPasses: listed.filter((_, index) => finished[index] === '.')
    }
  }
}

export function followQuiet(): QuietFollower {
  const latest = new Map<string, QuietRun>()
  const runs = new Map<QuietRun, string>()
  return {
    read(whole) {
      const prefix = ENTRY_PREFIX.exec(whole)?.[0] ?? ''
      const line = whole.slice(prefix.length)
      const isHeader = line.includes('= test session starts =')
      let run = latest.get(prefix)
      if (
        isHeader ||
        (run ? run.died && isProgress(line) && !TIMEOUT.test(line) && !run.isLateRow(line) : isProgress(line))
      ) {
        latest.set(prefix, (run = new QuietRun(isHeader)))
        runs.set(run, prefix)
      }
      run?.read(line)
      if (run?.isOver) {
        latest.delete(prefix)
        runs.delete(run)
      }
    },
    unfinished() {
      const all = [...runs].filter(([run]) => run.hasHeader || run.died)
      // ctest may print a failed entry's output a second time, without the prefix.
      const prefixed = all.filter(([, prefix]) => prefix !== '')
      return (prefixed.length > 0 ? prefixed : all).map(([run]) => run)
    }
  }
}
