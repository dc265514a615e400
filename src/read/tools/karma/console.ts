import { countBefore, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** A browser's name, version and system. */
const BROWSER = String.raw`(?:Chrom|HeadlessChrome|Firefox|PhantomJS|Safari|Edge|Electron|IE )[\w ]{0,30}[\d.]{1,30} \([^()]{1,60}\)`
const DETAILS = /^(?:\t| {4})/

/** The progress reporter prints each failure twice, and its counts after every test and again at the end. */
function rules(run: TestRun): LineRule[] {
  function failure(browser: string, title: string): void {
    const name = `[${browser.replace(/ ?[\d.]+ \(.*/, '')}] ${title}`
    if (run.results.failureOf(name)) run.ignore(DETAILS)
    else run.detail(run.fail(name), DETAILS)
  }

  function progress(executed: string, total: string, rest: string): boolean {
    const failed = countBefore('FAILED', rest)
    const skipped = Number(/skipped (\d+)/.exec(rest)?.[1] ?? 0)
    const isBroken = /ERROR|DISCONNECTED/.test(rest)
    const counts = { passed: Number(executed) - failed, failed, skipped, announced: Number(total) }
    const isLast = Number(executed) + skipped >= Number(total)
    if (isLast) run.amend(() => run.finish({ ...counts, failedOtherwise: isBroken }))
    else Object.assign(run.results.summary, counts)
    return !isBroken
  }

  return [
    on(new RegExp(`^(${BROWSER}) (.+) FAILED$`), failure),
    on(new RegExp(String.raw`^${BROWSER}: Executed (\d+) of (\d+)(.*)`), progress),
    on(/^TOTAL: \d+ (?:FAILED|SUCCESS)/)
  ]
}

export const grammar: Grammar = {
  opens: new RegExp(`^${BROWSER}(?:: Executed | .+ FAILED$)`),
  rules,
  failures: { ...JAVASCRIPT, noise: /^\s+at <Jasmine>$/, timeout: /^Error: Timeout (?:- Async|of \d+ms)/ }
}
