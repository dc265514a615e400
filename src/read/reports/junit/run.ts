import { joinFailures } from '../../console/describe.ts'
import { TOOLS } from '../../tools/index.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import { withResultWord } from '../result-words.ts'
import type { ReportedRun } from '../results.ts'
import { isFinal, type JunitCase, type JunitReport, type ProblemElement } from './case.ts'
import { shortfallOf } from './counts.ts'
import { FailureMaker } from './failure.ts'
import { repeatRule, type JunitTest } from './repeats.ts'
import type { Tool } from '../../tools/tool.ts'

/** The `harness` of a report that no known tool wrote. */
const UNKNOWN_TOOL = 'junit'

export function keyOf(testCase: JunitCase, style: JunitStyle | undefined): string {
  const { owner, name } = testCase
  return style?.keyOf?.(testCase) ?? (owner === name ? name : owner && name ? `${owner}.${name}` : owner || name)
}

/** Suites that share a classname, such as one for each browser, hold different tests. */
export const groupOf = (testCase: JunitCase, style: JunitStyle | undefined): string =>
  style?.scopeOf?.(testCase) ?? (style?.uniqueNames ? '' : testCase.suite.name)

/** PHPUnit 9 writes a risky test, such as one with no assertion, as an error. Its console counts no failure. */
const isOnlyRisky = (problems: ProblemElement[]): boolean =>
  problems.length > 0 && problems.every(({ type }) => type === 'PHPUnit\\Framework\\RiskyTestError')

/** Whether a case that is written with a failure is one that the tool itself does not count as failed. */
function isAllowedToFail({ details, suite, skipReason = '' }: JunitCase): boolean {
  if (!details || details.resultWord !== undefined) return false
  const { skip, problems } = details
  if (!skip) return isOnlyRisky(problems)
  // Catch2's [!mayfail], the todo of node:test, and a pending spec of Karma's, which only the header tells apart.
  return skipReason.includes('!mayfail') || skip.type === 'todo' || (skip.first && suite.failures === 0)
}

/** pytest writes an error in tear-down as a second case, after the one with the test's own failure. */
const isTearDownError = ({ details }: JunitCase): boolean =>
  details?.problems[0]?.message.startsWith('failed on teardown') ?? false

function toTest(testCase: JunitCase, style: JunitStyle | undefined, failures: FailureMaker): JunitTest {
  const key = keyOf(testCase, style)
  const test: JunitTest = {
    key,
    name: key || '(unnamed test)',
    group: groupOf(testCase, style),
    status: isAllowedToFail(testCase) ? 'skipped' : testCase.status,
    durationMs: testCase.durationMs,
    failure: undefined,
    earlierFailures: undefined,
    count: testCase.count,
    testCase
  }
  const problems = testCase.details?.problems
  if (test.status === 'failed') {
    const finals = problems?.filter(isFinal) ?? []
    const failure = failures.of(testCase, finals)
    test.failure = finals.length > 0 ? failure : withResultWord(failure, testCase.details?.resultWord)
  }
  if (problems && !problems.every(isFinal))
    test.earlierFailures = problems.filter(problem => !isFinal(problem)).map(retry => failures.of(testCase, [retry]))
  return test
}

/** A test with no message that failed only through its subtests still counts as failed, but is no finding. */
function dropFailuresOfParents(tests: JunitTest[], style: JunitStyle): void {
  const failed = tests.filter(test => test.failure)
  const parents = new Set(
    failed.flatMap(
      ({ testCase: { owner, name } }) => style.parentsOf?.(name).map(parent => `${owner}\n${parent}`) ?? []
    )
  )
  for (const test of failed)
    if (test.failure?.message === '' && parents.has(`${test.testCase.owner}\n${test.testCase.name}`))
      test.failure = undefined
}

export const writerOf = (report: JunitReport, first = report.cases[0]): Tool | undefined =>
  TOOLS.find(({ junit }) => junit?.wrote(first, report.name))

/** Reads the cases of a JUnit report in the style of the tool that wrote it. */
export function toRun(report: JunitReport, tool: Tool | undefined): ReportedRun<JunitTest> {
  const style = tool?.junit
  const failures = new FailureMaker(style)
  const tests: JunitTest[] = []
  const facts = shortfallOf(report, style)
  report.cases.forEach(testCase => {
    if (style?.marksInterruption?.(testCase)) {
      facts.stoppedEarly = true
      return
    }
    const test = toTest(testCase, style, failures)
    if (style?.wasNotRun?.(testCase, report.timestamp)) {
      test.status = 'skipped'
      facts.unrun++
    }
    const previous = tests.at(-1)
    if (test.failure && previous?.failure && previous.key === test.key && isTearDownError(testCase))
      previous.failure = joinFailures(previous.failure, test.failure)
    else tests.push(test)
  })
  if (style?.parentsOf) dropFailuresOfParents(tests, style)
  return {
    harness: tool?.name ?? UNKNOWN_TOOL,
    tests,
    facts,
    nameOf: ({ testCase }) => style?.nameOf?.(testCase),
    sortRepeats: repeatRule(report, style)
  }
}
