import { sumOf } from '../../../model/collections.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import { missingAmong, type RunFacts } from '../results.ts'
import { isFinal, type Header, type JunitCase, type JunitReport, type JunitSuite } from './case.ts'

/** Tools count cases, elements or attempts in their headers, so this is the most that any of them could mean. */
const countableFailures = ({ details, status }: JunitCase): number =>
  details?.problems.length || Number(status === 'failed')

/** The failures that some header counts and no case below it shows. One suite's cases do not make up for another's. */
function unnamedFailuresOf({ header, suites, cases }: JunitReport, style: JunitStyle | undefined): number {
  const shown = new Map<JunitSuite | undefined, number>()
  const add = (suite: JunitSuite | undefined, failures: number): void =>
    void shown.set(suite, (shown.get(suite) ?? 0) + failures)
  let named = 0
  cases.forEach(testCase => {
    const failures = countableFailures(testCase)
    named += failures
    if (failures > 0) add(testCase.suite, failures)
  })
  let unnamed = 0
  // Inner suites come first, and hand their count to the suite around them.
  for (const suite of suites.toReversed()) {
    const inside = shown.get(suite) ?? 0
    unnamed += missingAmong(suite.failures ?? 0, inside)
    add(suite.parent, Math.max(suite.failures ?? 0, inside))
  }
  const ofRoot = (header?.failures ?? 0) - (style?.countsOutputAsErrors ? (header?.errors ?? 0) : 0)
  return Math.max(unnamed, ofRoot - named)
}

/** How many more tests some headers count than there are cases. Some tools count skips or retries that have no case. */
function excessOf(headers: Header[], cases: JunitCase[]): number {
  const counted = sumOf(headers, ({ tests }) => tests || 0)
  if (counted <= cases.length) return 0
  const skips = sumOf(headers, header => header.skips)
  const unwrittenSkips = missingAmong(skips, cases.filter(({ status }) => status === 'skipped').length)
  const retries = sumOf(cases, ({ details }) => details?.problems.filter(problem => !isFinal(problem)).length ?? 0)
  return missingAmong(counted, cases.length + unwrittenSkips + retries)
}

/** The tests that the report counts and does not hold. Where both its root and its suites count, both must miss them. */
function missingTestsOf({ header, suites, cases }: JunitReport): number {
  const counting = [header ? [header] : [], suites.filter(suite => !suite.parent)].filter(headers =>
    headers.some(({ tests }) => tests !== undefined)
  )
  return counting.length > 0 ? Math.min(...counting.map(headers => excessOf(headers, cases))) : 0
}

/** Where the counts in a report's headers go beyond its cases. */
export function shortfallOf(report: JunitReport, style?: JunitStyle): RunFacts & { unrun: number } {
  return {
    unnamedFailures: unnamedFailuresOf(report, style) || undefined,
    unrun: style?.countsChecksAsTests ? 0 : missingTestsOf(report)
  }
}
