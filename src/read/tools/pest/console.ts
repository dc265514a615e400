import { detach } from '../../console/lines.ts'
import { countsIn } from '../patterns/counts.ts'
import { afterRun, countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const CLASS = String.raw`[A-Z]\w*\\[\w\\]*`
const DETAILS = /^(?! {2}─{3}| {2,3}FAILED {2}| {2}Tests: )/

const COUNT_WORDS = {
  passed: 'passed|deprecated|warnings?|notices?|risky',
  failed: 'failed',
  skipped: 'skipped|incomplete|todos?',
  neutral: 'pending'
}

function rules(run: TestRun): LineRule[] {
  let testClass = ''

  function result(mark: string, rest: string): boolean {
    if (!testClass) return false
    const name = `${testClass} > ${rest
      .replace(/ [\d.]+s$/, '')
      .replace(/ → .*/, '')
      .trimEnd()}`
    if (mark === '✓') run.pass(name)
    else if (mark === '⨯') run.fail(name)
    else run.skip(name)
    return true
  }

  /** A heading is cut to the terminal's width, and may end in the class of an exception. */
  function details(heading: string): void {
    const [title = ''] = heading.split(/ {2,}/)
    const fits = (name: string): boolean =>
      name === title || (title.endsWith('…') && name.startsWith(title.slice(0, -1)))
    const listed = run.results.failures.find(({ attempt, details }) => details === 0 && fits(attempt.name))
    run.detail(listed ?? run.fail(title), DETAILS)
  }

  return [
    on(new RegExp(`^ {2,3}(?:PASS|FAIL|WARN|RISKY|DEPR|TODO) {2}(${CLASS})$`), name => {
      run.ensureBegun()
      testClass = detach(name)
    }),
    inRun(/^ {2}([✓⨯!↓…-]) (.+)/, result),
    on(new RegExp(`^ {2,3}FAILED {2}(${CLASS}.*)`), details),
    on(/^ {2}Tests: +(\d.*) \(\d+ assertions?\)$/, counts => {
      run.finish({ ...countsIn(counts, COUNT_WORDS), stoppedEarly: countBefore('pending', counts) > 0 })
      testClass = ''
    }),
    afterRun(/^ {2}(?:Duration: [\d.]+s|Parallel: \d+ processes|Random Order Seed: \d+)$/)
  ]
}

export const grammar: Grammar = {
  opens: new RegExp(String.raw`^(?: {2,3}(?:PASS|FAIL|WARN|FAILED) {2}${CLASS}| {2}Tests: +\d.* assertions?\)$)`),
  rules,
  failures: { frame: /^\s*(?:at|\d+) +(\S{1,400}\.php):(\d+)$/, source: /^\s*(?:➜ +\d+▕ *(.*)|\d+▕.*)$/ }
}
