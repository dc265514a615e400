import { entryOf } from '../../../model/collections.ts'
import { errorLinesOf } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import { afterRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import { joinTitles, Outline, TITLE_SEPARATOR } from '../patterns/outline.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { COUNT_WORDS, readCount } from './summary.ts'
import type { FailedTest } from '../patterns/groups.ts'

const RESULT = /^( *)([✔✖﹣⚠▶]) (.*) \((\d+(?:\.\d+)?)ms\)( # .*)?$/
const TEST_FILE = /^\S+\.[cm]?[jt]sx?$/

/** An assertion's properties follow its stack, and repeat its message. */
function withoutProperties(lines: string[]): string[] {
  const end = lines.findIndex(line => /^\s+generatedMessage: /.test(line))
  return end < 0 ? lines : lines.slice(0, end)
}

/** An error ends at the first blank line after its stack. */
const inError = (text: string, lines: string[]): boolean =>
  text === '' ? !/^ +(?:at |\}$)/.test(lines.at(-1) ?? '') : text.startsWith('  ')

function rules(run: TestRun): LineRule[] {
  const { tail } = run.output
  const outline = new Outline()
  /** How many failures there had been when each open suite began. */
  const suites = new Map<string, number>()
  /** The suites that have shown a result and have none of their own yet, as when a test calls `process.exit`. */
  const unclosed = new Set<string>()
  /** The closing list gives only titles, in the order in which they failed. */
  let byTitle = new Map<string, FailedTest[]>()
  let inClosingList = false
  let lastResultAt = 0

  /** Blank lines of an error are indented too, and have lost their spaces. */
  const deeperThan = (indent: string): RegExp => new RegExp(`^(?: {${indent.length + 2}}(?! *[✔✖﹣⚠▶] )|$)`)

  function closingDetails(title: string, isTodo: boolean): void {
    const failure = isTodo ? undefined : byTitle.get(title)?.shift()
    if (failure?.lines.length === 0) return run.detail(failure, inError)
    if (failure || isTodo) return run.collect([], inError)
    // A suite whose hook failed, beside failed tests.
    run.amend(() => run.detail(run.fail(title), inError))
  }

  function result(indent: string, mark: string, title: string, ms: string, directive: string): void {
    if (inClosingList && indent === '' && mark !== '✔' && mark !== '▶') return closingDetails(title, directive !== '')
    const { failures } = begun()
    const name = outline.nameOf(indent.length, title)
    const failuresBefore = suites.get(name)
    const printedFrom = lastResultAt
    suites.delete(name)
    unclosed.delete(name)
    if (indent) unclosed.add(detach(name.slice(0, -(TITLE_SEPARATOR + title).length)))
    lastResultAt = tail.count
    if (failuresBefore !== undefined && (mark !== '✖' || failures.length > failuresBefore)) return
    if (directive || mark === '﹣') {
      run.skip(name)
      return run.ignore(deeperThan(indent))
    }
    if (mark !== '✖') return run.pass(name, Number(ms))
    const failure = run.fail(name, TEST_FILE.test(name) ? 'not-started' : 'failure', Number(ms))
    entryOf(byTitle, detach(title), () => []).push(failure)
    if (failure.kind === 'not-started') failure.lines = errorLinesOf(tail.since(printedFrom).slice(0, -1))
    // Version 20 prints the error here too.
    run.ignore(deeperThan(indent))
  }

  function begun(): TestRun['results'] {
    if (!run.active) {
      byTitle = new Map()
      inClosingList = false
    }
    return run.results
  }

  return [
    on(RESULT, result),
    on(/^( *)▶ (.*)/, (indent, title) => {
      suites.set(detach(outline.nameOf(indent.length, title)), run.active ? run.results.failures.length : 0)
      outline.add(indent.length, title)
    }),
    on(new RegExp(String.raw`^ℹ (${COUNT_WORDS}) ([\d.]+)$`), (word, digits) => {
      if (word === 'tests') begun()
      readCount(run, word, digits)
      if (word !== 'duration_ms') return
      run.finish({ stoppedEarly: [...unclosed].some(name => suites.has(name)) })
      unclosed.clear()
    }),
    on(/^ℹ Error: /, () => run.errorOutsideTests()),
    // A test that was cancelled before its start has no duration.
    on(
      /^( *)✖ (?!failing tests:$)(.*)/,
      (indent, title) =>
        (indent ? run.active && suites.size > 0 : inClosingList && byTitle.has(title)) &&
        result(indent, '✖', title, '0', '')
    ),
    afterRun(/^ℹ (?:(?:start|end) of coverage report$|-+$|[^|]+\|)/),
    on(/^✖ failing tests:$/, () => {
      inClosingList = run.latest !== undefined
    }),
    on(/^test at \S+:\d+:\d+$/)
  ]
}

export const grammar: Grammar = {
  opens: /^(?: *▶ \S| *[✔✖﹣⚠] .* \(\d+\.\d+ms\)|ℹ tests \d|✖ failing tests:|test at \S+:\d+:\d+$)/,
  rules,
  keyOf: joinTitles,
  failures: {
    ...JAVASCRIPT,
    tidy: withoutProperties,
    timeout: /^'test timed out after \d/
  }
}
