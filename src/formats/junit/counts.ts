import { sumOf } from '../../model/collections.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import { missingAmong, type RunFacts } from '../results.ts'
import { isFinal, type JunitCase, type JunitReport, type JunitSuite } from './case.ts'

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

/** The tests that the report counts and does not hold. Some tools count skips or retries that have no case. */
function missingTestsOf({ header, suites, cases }: JunitReport): number {
  const headers = header?.tests === undefined ? suites.filter(suite => !suite.parent) : [header]
  const counted = sumOf(headers, ({ tests }) => tests || 0)
  if (counted <= cases.length) return 0
  const skipped = cases.filter(({ status }) => status === 'skipped').length
  const unwrittenSkips = missingAmong(
    sumOf(headers, ({ skips }) => skips),
    skipped
  )
  return missingAmong(
    counted,
    unwrittenSkips +
      sumOf(cases, ({ details }) => 1 + (details?.problems.filter(problem => !isFinal(problem)).length ?? 0))
  )
}

/** Where the counts in a report's headers go beyond its cases. */
export function shortfallOf(report: JunitReport, style?: JunitStyle): RunFacts & { unrun: number } {
  return {
    unnamedFailures: unnamedFailuresOf(report, style) || undefined,
    unrun: style?.countsChecksAsTests ? 0 : missingTestsOf(report)
  }
}
