import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const PLACE = String.raw`(\S.{0,400}?)[:(](\d+)\)?:`
const ALLOWED = /^(?:Failed as expected|Allowed to fail|Failed exactly \d+ times as expected)/

/** The report names a subcase `case/subcase`, and the console only the case. */
export const keyOf = (name: string): string => name.split('/')[0] || name

function rules(run: TestRun): LineRule[] {
  let name = ''
  let expectedFailures = 0

  function assertion(file: string, line: string, message: string): void {
    const failure = run.fail(name)
    if (message.startsWith('test case CRASHED')) {
      failure.kind = 'crash'
      run.note({ stoppedEarly: true })
    }
    for (const text of [message, `at ${file}:${line}`]) gather(failure.lines, text)
    run.collect(failure.lines, text => text !== '' && !ALLOWED.test(text) && !/^={79}$/.test(text))
  }

  return [
    on(/^\[doctest\] run with "--help" for options/, () => run.begin()),
    on(/^(?:TEST CASE: {2}| {2}(?=Scenario: ))(.+)/, title => {
      run.ensureBegun()
      name = detach(title)
    }),
    inRun(new RegExp(`^${PLACE} (?:FATAL )?ERROR: (.*)`), assertion),
    inRun(ALLOWED, () => {
      const failure = run.results.failureOf(name)
      if (failure) run.results.expect(failure)
      expectedFailures++
    }),
    inRun(/^((?:Should have failed but didn't|Test case exceeded time limit|Didn't fail exactly).*)/, message =>
      run.fail(name).lines.push(detach(message))
    ),
    inRun(/^Aborting - too many failed asserts/, () => run.note({ stoppedEarly: true })),
    inRun(new RegExp(`^(?:={79}$|${PLACE}(?:$| MESSAGE: | WARNING: )|TEST SUITE: )`)),
    on(/^\[doctest\] test cases: +\d+ \|(.*)/, counts => {
      const [passed = 0, failed = 0, skipped = 0] = ['passed', 'failed', 'skipped'].map(word =>
        countBefore(word, counts)
      )
      run.finish({ passed: passed - expectedFailures, failed, skipped: skipped + expectedFailures })
      expectedFailures = 0
    }),
    on(/^\[doctest\] Status: (?!SUCCESS!)/, () => run.note({ failedOtherwise: run.latest?.failures.length === 0 })),
    on(/^\[doctest\] /)
  ]
}

export const grammar: Grammar = {
  opens: /^(?:\[doctest\] |TEST CASE: {2}\S)/,
  rules,
  keyOf,
  failures: { frame: /^at (.+):(\d+)$/ }
}
