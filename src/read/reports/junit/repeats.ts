import { groupBy } from '../../../model/collections.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import type { ReportedTest } from '../results.ts'
import type { JunitCase, JunitReport } from './case.ts'

export interface JunitTest extends ReportedTest {
  testCase: JunitCase
}

const JVM_CLASS = /^(?:[a-z_]\w*\.)+[A-Z][\w$]*$/
const JVM_METHOD = /^[\w$]+(?:\([\w$., [\]]*\))?(?:\[.*\])?$/
const GO_TEST = /^(?:Test|Example|Fuzz|Benchmark)[^a-z\s]\S*$/
const GO_PACKAGE = /^[a-z\d][\w./~-]*$/

const isJvmMethod = ({ owner, name }: JunitCase): boolean =>
  JVM_METHOD.test(name) && (JVM_CLASS.test(owner) || (name.endsWith('()') && /^[\w$]+$/.test(owner)))

/** Only a failure is retried. The rows of a data-driven method, which may share its name, go on after a pass. */
const couldBeRetries = (repeats: JunitTest[]): boolean =>
  repeats.slice(0, -1).every(({ status }) => status === 'failed')

/** Whether cases with one name, host, file and line show any sign of being attempts of one test. */
function areRetries(repeats: [JunitTest, ...JunitTest[]], report: JunitReport, style: JunitStyle | undefined): boolean {
  const [{ testCase }] = repeats
  if (style?.uniqueNames || (GO_TEST.test(testCase.name) && GO_PACKAGE.test(testCase.owner))) return true
  if (repeats.some(repeat => repeat.testCase.retryMark !== testCase.retryMark)) return true
  // Surefire writes its retries inside one case, so its repeated names are rows of data.
  if (report.schema?.includes('surefire')) return false
  return (Boolean(testCase.file && testCase.line) || isJvmMethod(testCase)) && couldBeRetries(repeats)
}

/** Marks the empty cases before a test's last attempt as failed. Only the last one can say what went wrong. */
function failBlankRetries(attempts: JunitTest[]): void {
  const failure = attempts.at(-1)?.failure ?? { kind: 'failure', message: '', excerpt: '' }
  for (const attempt of attempts.slice(0, -1))
    if (attempt.status === 'passed') Object.assign(attempt, { status: 'failed', failure })
}

/**
 * Gives a function that sorts cases with one name into tests. They are attempts of one test only if the report shows a
 * sign of retries. Otherwise they are different tests, and the pass of one must not hide the failure of another.
 */
export function repeatRule(
  report: JunitReport,
  style: JunitStyle | undefined
): (repeats: JunitTest[]) => JunitTest[][] {
  const placeOf = ({ testCase: { suite, file, line } }: JunitTest): string => [suite.hostname, file, line].join('\n')
  let casesBySuite: Map<JunitCase['suite'], JunitCase[]> | undefined
  // An empty case may be a retried failure or a pass. The suite's header counts passes but not retries, which tells
  // them apart.
  const hasUncountedCases = ({ suite }: JunitCase): boolean =>
    suite.tests !== (casesBySuite ??= groupBy(report.cases, testCase => testCase.suite)).get(suite)?.length
  return repeats =>
    [...groupBy(repeats, placeOf).values()].flatMap(samePlace => {
      if (!areRetries(samePlace, report, style)) return samePlace.map(test => [test])
      if (style?.blankRetries && hasUncountedCases(samePlace[0].testCase)) failBlankRetries(samePlace)
      return [samePlace]
    })
}
