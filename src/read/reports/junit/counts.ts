import { sumOf } from '../../../model/collections.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import { missingAmong, type RunFacts } from '../results.ts'
import { isFinal, type Header, type JunitCase, type JunitReport, type JunitSuite } from './case.ts'

/**
 * The most failures that a header could count for this case. Some tools count failed cases, and others each element or
 * attempt.
 */
const countableFailures = ({ details, status }: JunitCase): number =>
  details?.problems.length || Number(status === 'failed')

/** How many failures the headers count beyond those that the cases show. It is worked out for each suite separately. */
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
  const held = sumOf(cases, ({ count }) => count)
  if (counted <= held) return 0
  const skips = sumOf(headers, header => header.skips)
  const unwrittenSkips = missingAmong(skips, cases.filter(({ status }) => status === 'skipped').length)
  const retries = sumOf(cases, ({ details }) => details?.problems.filter(problem => !isFinal(problem)).length ?? 0)
  return missingAmong(counted, held + unwrittenSkips + retries)
}

/**
 * How many tests the report counts but does not hold. If both the root and the suites have counts, the smaller
 * shortfall is used.
 */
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
