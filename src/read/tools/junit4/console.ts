import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA, JAVA_SET_UP } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

const DETAILS = /^(?!\d+\) \S|FAILURES!!!$)/

const rules = (run: TestRun): LineRule[] => [
  on(/^JUnit version [34]/, () => run.begin()),
  inRun(/^There (?:was|were) \d+ failures?:$|^FAILURES!!!$/),
  // A class whose set-up fails is listed with no method.
  inRun(/^\d+\) (?:(.+)\(([\w.$]+)\)|([\w.$]+))$/, (method, owner, wholeClass) =>
    run.detail(wholeClass ? run.fail(wholeClass, 'not-started') : run.fail(`${owner}.${method}`), DETAILS)
  ),
  inRun(/^OK \((\d+) tests?\)$/, total => run.finish({ passed: Number(total) })),
  inRun(/^Tests run: (\d+), {2}Failures: (\d+)$/, (total, failed) =>
    run.finish({ passed: Math.max(0, Number(total) - Number(failed)), failed: Number(failed) })
  )
]

export const grammar: Grammar = { opens: /^JUnit version [34]/, rules, setUp: JAVA_SET_UP, failures: JAVA }
