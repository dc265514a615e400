import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const PLACE = String.raw`(\S.{0,400}?)[:(](\d+)\)?: `
const CONTEXT = /^(?:Failure occurred in a following context:| {4}\S|Mismatch at position |Collections size mismatch)/

function rules(run: TestRun): LineRule[] {
  const suites: string[] = []
  let total = 0
  let errors = 0
  const pathOf = (name: string): string => [...suites, name].join('/')

  function error(file: string, line: string, name: string, message: string): void {
    const failure = run.fail(name)
    errors++
    const timedOut = /^signal: SIGALRM|timeout while executing/.test(message)
    if (timedOut) failure.kind = 'timeout'
    else if (/^(?:signal: |memory access violation)/.test(message)) {
      failure.kind = 'crash'
      // Boost goes on only after an abort.
      if (!message.includes('SIGABRT')) run.note({ stoppedEarly: true })
    }
    gather(failure.lines, message)
    if (file !== 'unknown location') gather(failure.lines, `at ${file}:${line}`)
    run.collect(failure.lines, CONTEXT)
  }

  /** Boost counts failed checks. Those that it did not print may be any test's. */
  function finish(passed: boolean, failedChecks = 0): void {
    const { results } = run
    // An expected failure is printed like any other.
    if (passed) for (const failure of results.failures) results.expect(failure)
    const failed = passed ? 0 : Math.max(1, results.failures.length + Number(failedChecks > errors))
    run.finish({ passed: results.summary.stoppedEarly ? 0 : total - results.failures.length, failed })
  }

  return [
    on(/^Running (\d+) test cases?\.\.\.$/, count => {
      run.begin()
      total = Number(count)
      errors = 0
      suites.length = 0
    }),
    on(new RegExp(`^${PLACE}(?:fatal )?error:? in "([^"]+)": (.*)`), error),
    inRun(new RegExp(`^${PLACE}(Entering|Leaving) test (suite|case) "([^"]+)"`), (_file, _line, verb, unit, name) => {
      if (unit === 'suite') return verb === 'Entering' ? suites.push(detach(name)) : suites.pop()
      if (verb === 'Entering') return run.start(pathOf(name))
      return run.results.failureOf(pathOf(name)) ?? run.pass(pathOf(name))
    }),
    inRun(new RegExp(`^${PLACE}Test (case|suite) "([^"]+)" is skipped(.*)`), (_file, _line, unit, name, why) => {
      if (unit === 'case') run.skip(name)
      if (why.endsWith('has failed')) run.note({ stoppedEarly: true })
    }),
    inRun(new RegExp(`^${PLACE}last checkpoint`)),
    inRun(/^Test case \S+ has fewer failures than expected/),
    inRun(
      /^\*\*\* (?:(No) errors detected|(\d+) failures? (?:is |are )?detected|Errors were detected)/,
      (none, count) => finish(none !== '', Number(count))
    ),
    inRun(/^\*\*\* The test .* (?:was aborted|timed out|was skipped)/, () => run.note({ stoppedEarly: true })),
    inRun(/^Test (?:module|suite) "[^"]*" (?:has |was )?(passed|failed|aborted)/, word => {
      finish(word === 'passed')
      run.ignore(/^(?: {2}|$)/)
    })
  ]
}

export const grammar: Grammar = {
  opens: /^Running \d+ test cases?\.\.\.$/,
  rules,
  keyOf: name => name.replaceAll('/', '.'),
  failures: { frame: /^at (.+):(\d+)$/, noise: /^Failure occurred in a following context:/ }
}
