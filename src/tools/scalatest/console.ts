import { countAfter, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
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
    on(/^\[info\] Tests: (succeeded \d+, failed .*)/, list => {
      const counts = list.replace(/ (?=\d)/g, ':')
      const words = ['succeeded', 'failed', 'canceled|ignored|pending']
      const [passed, failed, skipped] = words.map(word => countAfter(word, counts))
      run.finish({ passed, failed, skipped })
    }),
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
