import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { RUST } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** Captures the number of the attempt, the status, the seconds, the binary and the test. */
const STATUS =
  /^ {0,11}(?:TRY (\d+) )?([A-Z][A-Z+-]{2,11}(?: \d+(?:\/\d+)?| \+ LEAK)?) \[[ >]*([\d.]*)s?\] (?:\([ \d/─-]+\) )?(\S+) +(\S.*)/
/** A leak or a timeout is a pass only where the configuration says so, and then has these words. All others fail. */
const PASSED = /^(?:PASS|LEAK|TIMEOUT-PASS|(?:SLOW\+)?TMPASS|SLOW \+ LEAK)$/
/** The heading of a test's captured output, in the spellings of several versions. */
const CAPTURED = /^(?:--- (?:TRY \d+ )?STD|─{2,4} (?:TRY \d+ )?(?:STD|std|output)| {2}(?:stdout|stderr|output) ─)/
const END_OF_OUTPUT = /^(?:─{12}|-{12}| +Cancell?ing | +Summary \[|error: test run failed|warning: \d+\/\d+ tests)/
/** What Rust's harness prints around the one test of each process. */
const HARNESS = /^\s*(?:running \d+ test|test .* \.\.\.|test result: |failures:$|[\w:]+$)/

function rules(run: TestRun): LineRule[] {
  const isOutput = (text: string): boolean => !STATUS.test(text) && !END_OF_OUTPUT.test(text)
  const isIndented = (text: string): boolean => /^(?: {2}|$)/.test(text) && isOutput(text)
  /** Where the captured output goes that follows the latest status line. */
  let lines: string[] = []

  function status(attempt: string, word: string, seconds: string, binary: string, test: string): void {
    const name = `${binary} ${test}`
    const durationMs = Number(seconds) * 1000
    lines = []
    if (run.latest?.finished) {
      // The list after the summary repeats the failures, and holds their output if that was put off.
      const failure = run.latest.failureOf(name)
      if (failure?.lines.length === 0) lines = failure.lines
      return
    }
    if (/^(?:START|SLOW$|TERMINATING|TRMNTG)/.test(word)) return run.running.has(name) ? undefined : run.start(name)
    if (/^(?:RETRY|DELAY|SETUP)/.test(word)) return
    if (Number(attempt) > 1) run.results.retry(name)
    if (PASSED.test(word)) run.pass(name, durationMs)
    else if (word === 'SKIP') run.skip(name)
    else {
      const kind = /^(?:TIMEOUT|TMT)/.test(word)
        ? 'timeout'
        : /^(?:SIG|ABORT|ABRT|SEGV)/.test(word)
          ? 'crash'
          : 'failure'
      const failure = run.fail(name, kind, durationMs)
      if (kind !== 'failure') failure.reason = word
      lines = failure.lines
    }
  }

  return [
    on(STATUS, status),
    on(new RegExp(`^(${CAPTURED.source})`), heading =>
      run.collect(lines, heading.startsWith(' ') ? isIndented : isOutput)
    ),
    on(/^ {4}Starting (\d+) tests? across /, count => (run.begin().summary.announced = Number(count))),
    on(/^ {5}Summary \[[^\]]*\] (\d+)(?:\/(\d+))? tests? run: (.*)/, (ran, total, counts) => {
      const [passed = 0, skipped = 0] = ['passed', 'skipped'].map(word => countBefore(word, counts))
      run.finish({ passed, skipped, failed: Number(ran) - passed, announced: Number(total || ran) + skipped })
    }),
    inRun(/^ +Cancell?ing due to /),
    on(
      /^(?:error: test run failed|warning: \d+\/\d+ tests? w\w+ not run)/,
      () => (run.latest?.failures.length ?? 0) > 0
    )
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?: {4}Starting \d+ tests? across | {1,9}(?:TRY \d+ )?(?:PASS|FAIL|TIMEOUT|SIG[A-Z]+) \[ *[\d.]+s\] | {5}Summary \[)/,
  rules,
  keyOf: name => name.replace(' ', '.'),
  failures: {
    ...RUST,
    tidy(lines) {
      const printed = lines.filter(line => !HARNESS.test(line) && !CAPTURED.test(line))
      return RUST.tidy?.(printed) ?? printed
    }
  }
}
