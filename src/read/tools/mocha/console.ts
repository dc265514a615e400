import { LIMITS } from '../../../model/limits.ts'
import { detach } from '../../console/lines.ts'
import { on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import { joinTitles, Outline } from '../patterns/outline.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** An indented line that could be a suite's title, and is not plainly a test's output. */
const HEADING = /^((?: {2})+)(?!at |- |\d+\) |[✓✔√] )(\S.*)(?<![,{[;])$/
export const HOOK = /"(?:before|after) (?:all|each)" hook/
const NUMBERED = /^ {2}\d+\) /

/** A failure's details end after its stack, or after two blank lines where there is none. */
function inDetails(text: string, lines: string[]): boolean {
  if (NUMBERED.test(text)) return false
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
  let detailsLeft = 0
  const isStarted = run.wasStartedAs('_?mocha')

  /** The suites of a test are among the lines since the last result: the chain of headings that ends just above it. */
  function nameOf(indent: number, title: string): string {
    const chain: [number, string][] = []
    outputFrom = passes.length + failed.length > 0 ? readUpTo : tail.count
    for (const [back, line] of tail.since(readUpTo).slice(0, -1).reverse().entries()) {
      const [, spaces = '', heading] = HEADING.exec(line) ?? []
      if (!heading || spaces.length !== indent - 2 * (chain.length + 1)) continue
      if (chain.length === 0) outputFrom = tail.count - 1 - back
      chain.unshift([spaces.length, heading])
    }
    for (const [depth, heading] of chain) outline.add(depth, heading)
    readUpTo = tail.count
    return detach(joinTitles(outline.nameOf(indent, title)))
  }

  function summary(count: string): void {
    run.begin()
    const counted = passes.slice(Math.max(0, passes.length - Number(count)))
    for (const { name, durationMs } of counted) run.pass(name, durationMs)
    run.output.signs.notePassedOutput(counted)
    // The count of failures follows, unless the log is cut here.
    run.finish({ passed: Number(count), failed: failed.length })
    outline = new Outline()
    passes = []
    failed = []
    detailsLeft = 0
  }

  /** A failure's titles stand on one line each, and the last ends in a colon. */
  function details(first: string): void {
    const titles: string[] = []
    const addTitle = (title: string): boolean => {
      titles.push(title.trim())
      if (!title.endsWith(':') && titles.length < 30) return true
      const name = titles.join(' ').replace(/:$/, '').trim()
      run.detail(HOOK.test(name) ? run.failHook(name, name.includes('"after all"')) : run.fail(name), inDetails)
      if (--detailsLeft === 0) run.finish()
      return true
    }
    run.follower = addTitle
    addTitle(first)
  }

  run.onClose = ({ kind }) => {
    // A test that calls `process.exit` leaves no summary, and its exit code may be 0.
    const wasMocha = run.output.sessions.length === 0 && (isStarted || run.wasStartedAs('_?mocha'))
    if (wasMocha && passes.length > 0) run.ensureBegun()
    if ((kind || wasMocha) && passes.length > 0) for (const name of failed) run.fail(name)
  }

  return [
    on(/^((?: {2})+)[✓✔√] (.*?)(?: \((\d+)ms\))?$/, (indent, title, ms) => {
      if (passes.length >= LIMITS.namedPasses) return
      const name = nameOf(indent.length, title)
      passes.push({ name, durationMs: ms ? Number(ms) : undefined, from: outputFrom, to: tail.count })
    }),
    on(/^((?: {2})+)(\d+)\) (.*)/, (indent, number, title) => {
      if (detailsLeft > 0) return indent.length === 2 && details(title)
      if (Number(number) !== failed.length + 1) return false
      failed.push(nameOf(indent.length, title))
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
      if (!run.latest) return false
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
