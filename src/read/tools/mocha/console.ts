import { LIMITS } from '../../../model/limits.ts'
import { indentOf } from '../../../text/plain-text.ts'
import { detach } from '../../console/lines.ts'
import { on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import { joinTitles, Outline } from '../patterns/outline.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** An indented line that could be a suite's title, and is not plainly a test's output. */
const HEADING = /^((?: {2})+)(?!at |- |\d+\) |[✓✔√] )(\S.*)(?<![,{[;])$/
const DOTS_TO_FAILURE = /^ {2}[.,!․]*!$/
export const HOOK = /"(?:before|after) (?:all|each)" hook/

/** A failure's details end after its stack, or after two blank lines where there is none. */
function inDetails(text: string, lines: string[]): boolean {
  if (lines.at(-1) !== '' || text === '') return true
  const before = lines.at(-2)
  return /^ +Caused by/.test(text) || (before !== '' && !/^\s+at /.test(before ?? '')) || /^ {6}\S/.test(text)
}

function rules(run: TestRun): LineRule[] {
  const { tail } = run.output
  let outline = new Outline()
  let readUpTo = 0
  /** The position of the heading or result after which the latest test's output begins. */
  let outputFrom = 0
  /** Many programs print ticks, so they count as results only once Mocha's summary follows. */
  let passes: { name: string; durationMs: number | undefined; from: number; to: number }[] = []
  let failed: string[] = []
  let isLastFailed = false
  let detailsLeft = 0
  let detailsRead = 0
  /** Whether the log keeps the blank line that Mocha prints above each outermost suite. */
  let keepsBlankLines = false
  /** No blank line parts a test outside any suite from the first suite. */
  let isAfterRootTest = false
  const isStarted = run.wasStartedAs('_?mocha')

  /** The suites of a test are among the lines since the last result: the chain of headings that ends just above it. */
  function nameOf(indent: number, title: string): string {
    const chain: [number, string][] = []
    outputFrom = passes.length + failed.length > 0 ? readUpTo : tail.count
    const above = tail.since(readUpTo).slice(0, -1).reverse()
    for (const [back, line] of above.entries()) {
      const [, spaces = '', heading] = HEADING.exec(line) ?? []
      if (!heading || spaces.length !== indent - 2 * (chain.length + 1)) continue
      if (spaces.length === 2 && keepsBlankLines && above[back + 1] !== '' && !isAfterRootTest) continue
      keepsBlankLines ||= spaces.length === 2 && above[back + 1] === '' && passes.length > 0
      if (chain.length === 0) outputFrom = tail.count - 1 - back
      chain.unshift([spaces.length, heading])
    }
    for (const [depth, heading] of chain) outline.add(depth, heading)
    readUpTo = tail.count
    isAfterRootTest = indent === 2
    return detach(joinTitles(outline.nameOf(indent, title)))
  }

  function summary(count: string): void {
    // A test that runs Mocha may have that run's output in its message.
    if (detailsLeft > 0) return
    run.begin()
    const counted = passes.slice(Math.max(0, passes.length - Number(count)))
    for (const { name, durationMs } of counted) run.pass(name, durationMs)
    run.output.signs.notePassedOutput(counted)
    // The count of failures follows, unless the log is cut here.
    const endsAtFailure = isLastFailed || tail.since(tail.count - 4).some(line => DOTS_TO_FAILURE.test(line))
    run.finish({ passed: Number(count), failed: failed.length, endsAtFailure })
    isLastFailed = false
    outline = new Outline()
    passes = []
    failed = []
    detailsRead = 0
    keepsBlankLines = false
  }

  /** A failure's titles stand on one line each, indented further each time. The last ends in a colon, as others may. */
  function details(first: string): void {
    const titles = [first]
    const next = `  ${++detailsRead + 1}) `
    run.follower = text => {
      const isDeeper = indentOf(text) === 5 + 2 * titles.length && text.trim() !== ''
      if ((isDeeper || !titles.at(-1)?.endsWith(':')) && titles.length < 30) return titles.push(text.trim()) > 0
      const name = titles.join(' ').replace(/:$/, '').trim()
      const failure = HOOK.test(name) ? run.failHook(name, name.includes('"after all"')) : run.fail(name)
      run.detail(failure, (line, lines) => !line.startsWith(next) && inDetails(line, lines))
      if (--detailsLeft === 0) run.finish()
      return run.follower?.(text) ?? false
    }
  }

  run.onClose = ({ kind }) => {
    // A test that calls `process.exit` leaves no summary, and its exit code may be 0.
    const wasMocha = run.output.sessions.length === 0 && (isStarted || run.wasStartedAs('_?mocha'))
    if (wasMocha && passes.length > 0) run.ensureBegun()
    if ((kind || wasMocha) && passes.length > 0) for (const name of failed) run.fail(name)
  }

  return [
    on(/^((?: {2})+)[✓✔√] (.*?)(?: \((\d+)ms\))?$/, (indent, title, ms) => {
      isLastFailed = false
      if (passes.length >= LIMITS.namedPasses) return
      const name = nameOf(indent.length, title)
      passes.push({ name, durationMs: ms ? Number(ms) : undefined, from: outputFrom, to: tail.count })
    }),
    on(/^((?: {2})+)(\d+)\) (.*)/, (indent, number, title) => {
      if (detailsLeft > 0) return indent.length === 2 && Number(number) === detailsRead + 1 && details(title)
      if (Number(number) !== failed.length + 1) return false
      failed.push(nameOf(indent.length, title))
      isLastFailed = true
      return passes.length > 0
    }),
    on(/^((?: {2})+)- (.*)/, (indent, title) => {
      // A pending test may be the first of its suite. The line is too common to claim.
      if (passes.length > 0) nameOf(indent.length, title)
      return false
    }),
    on(/^ {2}(\d+) passing \(/, summary),
    on(/^ {2}(\d+) pending$/, count => run.note({ skipped: Number(count) })),
    on(/^ {2}(\d+) failing$/, count => {
      if (!run.latest || detailsLeft > 0) return false
      detailsLeft = Number(count)
      run.note({ failed: detailsLeft })
      return run.resume()
    })
  ]
}

export const grammar: Grammar = {
  opens: /^ {2}(?:\d+ passing \(| *[✓✔√] (?!\d+ |.*\.\d+ms\))| *\d+\) )/,
  rules,
  setUp: /"before (?:all|each)" hook/,
  failures: { ...JAVASCRIPT, timeout: /^Error: [Tt]imeout of \d+ms exceeded/ }
}
