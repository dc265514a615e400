import { detach } from '../../console/lines.ts'
import { afterRun, durationOf, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** `[project] › file:line:column › suite › title` */
const TITLE = String.raw`((?:\[[^\]]{1,100}\] › )?[^›]{1,400}?:\d+:\d+ › .*)`
const RESULT = new RegExp(String.raw`^ {2}(✓|✘|-|ok|x) +(?:\d+ )?${TITLE}`)
const RETRY = /^ {4}Retry #\d+ [─=-]/
const LISTED = /^ {4}\S.*:\d+:\d+ › /
const INDENTED = /^(?: {4}|$)/

const withoutRule = (title: string): string => title.replace(/ [─=]+$/, '').trimEnd()

/** A test keeps its name when its line moves. */
const nameOf = (title: string): string => title.replace(/:\d+:\d+ › /, ' › ').replaceAll('\\', '/')

/** The report gives a file's path from the test folder and the console from the project's, so the key has neither. */
export const keyOf = (name: string): string => name.replace(/^(\[[^\]]*\] › )?[^›]*\//, '$1')

/** Attachments follow the error, and their paths differ between attempts. */
function withoutAttachments(lines: string[]): string[] {
  const end = lines.findIndex(line => /^\s+(?:attachment #\d+: |Error Context: )/.test(line))
  return end < 0 ? lines : lines.slice(0, end)
}

function rules(run: TestRun): LineRule[] {
  /** A cross also marks an expected failure, and a heading may end in a step, so the closing lists decide. */
  const details = new Map<string, string[]>()
  const markedFailed = new Map<string, number | undefined>()
  const counted = new Set<string>()
  let singleWorker = false

  function fail(title: string, flaky: boolean): void {
    const name = nameOf(title)
    const heading = details.has(title) ? title : [...details.keys()].find(other => other.startsWith(`${title} › `))
    const attempts: string[][] = [[]]
    for (const line of details.get(heading ?? '') ?? []) {
      if (RETRY.test(line)) attempts.push([])
      else attempts.at(-1)?.push(line)
    }
    for (const [index, lines] of attempts.entries()) {
      run.fail(name, 'failure', markedFailed.get(title)).lines = lines
      if (flaky || index < attempts.length - 1) run.results.retry(name)
    }
    details.delete(heading ?? '')
    markedFailed.delete(title)
  }

  function result(mark: string, rest: string): void {
    const [suffix = '', retry, time = ''] = /( \(retry #\d+\))?(?: \(([\d.]+(?:ms|s|m|h))\))?$/.exec(rest) ?? []
    const title = rest.slice(0, rest.length - suffix.length)
    if (mark === '✘' || mark === 'x') markedFailed.set(detach(title), durationOf(time))
    else if (mark === '-') run.skip(nameOf(title))
    else if (!retry) run.pass(nameOf(title), durationOf(time))
  }

  function count(digits: string, word: string): boolean {
    if (!run.latest && details.size === 0) return false
    // The github reporter repeats the counts in an annotation.
    if (counted.has(word)) {
      run.ignore(LISTED)
      return true
    }
    counted.add(word)
    run.resume()
    const { summary } = run.results
    if (word === 'passed') {
      // What is still crossed failed as expected, which Playwright counts as a pass.
      summary.passed = Number(digits) - markedFailed.size
      for (const title of markedFailed.keys()) run.skip(nameOf(title))
      markedFailed.clear()
    } else if (word === 'skipped') summary.skipped = Number(digits)
    else if (word === 'failed') summary.failed = Number(digits)
    else if (word !== 'flaky') summary.stoppedEarly = true
    run.finish()
    run.follower = text => {
      if (!LISTED.test(text)) return false
      const title = withoutRule(text.trim())
      if (word === 'interrupted') markedFailed.delete(title)
      else run.amend(() => fail(title, word === 'flaky'))
      return true
    }
    return true
  }

  run.onClose = () => {
    if (run.latest?.finished) return
    for (const title of [...markedFailed.keys()]) fail(title, false)
    for (const title of [...details.keys()]) fail(title, false)
  }

  return [
    on(RESULT, result),
    on(/^Running (\d+) tests? using (\d+) worker/, (total, workers) => {
      details.clear()
      counted.clear()
      markedFailed.clear()
      singleWorker = workers === '1'
      run.begin().summary.announced = Number(total)
    }),
    on(new RegExp(String.raw`^\[\d+/\d+\] (?:\(retries\) )?${TITLE}`), title => {
      run.running.clear()
      if (singleWorker) run.start(nameOf(title.replace(/ \(retry #\d+\)$/, '')))
    }),
    on(new RegExp(String.raw`^ {2}\d+\) ${TITLE}`), heading => {
      const lines: string[] = []
      details.set(detach(withoutRule(heading)), lines)
      run.collect(lines, INDENTED)
    }),
    on(/^ {2}(\d+) (passed|failed|flaky|skipped|interrupted|did not run)(?: \([\d.]+\w+\))?$/, count),
    on(/^ {2}\d+ errors? w\w+ not a part of any test/, () => run.errorOutsideTests()),
    afterRun(
      /^(?:::notice title=🎭 |##\[notice\] {2}\d+ (?:passed|failed|flaky)| {2}Slow test file: | {2}Consider (?:splitting slow|running tests from slow))/,
      () => run.ignore(LISTED)
    ),
    on(/^[·°×±FT]+$/, () => run.active)
  ]
}

export const grammar: Grammar = {
  opens: /^(?:Running \d+ tests? using \d| {2}(?:\d+\)|✓|✘) .{1,500}:\d+:\d+ › | {2}\d+ (?:passed \(|failed$|flaky$))/,
  rules,
  keyOf,
  setUp: /^\s*(?:"beforeAll" hook timeout|Test timeout of \d+ms exceeded while (?:running "beforeEach"|setting up))/,
  failures: { ...JAVASCRIPT, tidy: withoutAttachments, timeout: /^Test timeout of \d+ms exceeded/ }
}
