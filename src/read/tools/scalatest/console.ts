import { countsIn } from '../patterns/counts.ts'
import { afterRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

const SUITE = /^\[info\] ([A-Z][\w.$]*):$/
const DETAILS = /^\[info\] {3}(?! *- )/

function rules(run: TestRun): LineRule[] {
  function fail(title: string): void {
    const suite = SUITE.exec(run.output.tail.since().findLast(line => SUITE.test(line)) ?? '')?.[1]
    run.detail(run.fail(suite ? `${suite} ${title}` : title), DETAILS)
  }

  return [
    on(/^\[info\] +- (.+) \*\*\* FAILED \*\*\*(?: \(.*\))?$/, fail),
    on(/^\[info\] (\S+) \*\*\* ABORTED \*\*\*/, suite => run.detail(run.fail(suite, 'not-started'), DETAILS)),
    on(/^\[info\] Tests: (succeeded \d+, failed .*)/, counts =>
      run.finish(countsIn(counts, { passed: 'succeeded', failed: 'failed', skipped: 'canceled|ignored|pending' }))
    ),
    on(/^\[info\] \*\*\* RUN (?:ABORTED|STOPPED) /, () => {
      run.note({ stoppedEarly: true })
      return false
    }),
    afterRun(
      /^\[(?:info\] All tests passed\.$|(?:error|success)\] Total time: |error\] (?:Failed: Total \d|\(.*sbt\.TestsFailedException))/
    ),
    afterRun(/^\[error\] Failed tests:$/, () => run.ignore(/^\[error\] \t/)),
    on(/^\[info\] \*\*\* \d+ (?:TESTS? FAILED|SUITES? ABORTED) /)
  ]
}

export const grammar: Grammar = {
  opens: /^\[info\] (?:.{1,500} \*\*\* (?:FAILED|ABORTED) \*|Tests: succeeded \d)/,
  rules,
  failures: {
    ...JAVA,
    tidy: lines =>
      lines.flatMap(line =>
        line
          .replace(/^\[info\]/, '')
          .replace(/ (\(\w+\.scala:\d+\))$/, '\n   $1')
          .split('\n')
      ),
    frame: /^\s*\((\w+\.scala):(\d+)\)$/
  }
}
