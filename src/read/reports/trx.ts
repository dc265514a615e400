import type { FailureKind, Status } from '../../model/tests.ts'
import { exceptionFailure } from './failures.ts'
import { withResultWord } from './result-words.ts'
import { missingAmong, unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

const PASSED = ['Passed', 'PassedButRunAborted']
const SKIPPED = ['NotExecuted', 'Inconclusive']
const KINDS: Record<string, FailureKind | undefined> = {
  Timeout: 'timeout',
  Aborted: 'crash',
  NotRunnable: 'not-started',
  Pending: 'not-started'
}
/** The outcomes of a run that got to its end. */
const FINISHED = ['Completed', 'Passed', 'Failed', 'Warning', 'Inconclusive']
const FAILURE_COUNTERS = ['failed', 'error', 'timeout', 'aborted', 'notRunnable', 'disconnected']
const UNFINISHED_COUNTERS = ['passedButRunAborted', 'inProgress', 'pending']

/** Errors of the run that only repeat that a test failed: xUnit.net's, and exit code 2 of Microsoft.Testing.Platform. */
const REPEATS_A_FAILURE = /^\[xUnit\.net [\d:.]+\] .* \[FAIL\]$|^Exit code indicates failure: '2'\./
const CRASHED = /\b(?:abort|cancel|crash)/i

/** The schema's default for a missing outcome is an error. */
const statusOf = ({ attributes: { outcome = 'Error' } }: Element): Status =>
  PASSED.includes(outcome) ? 'passed' : SKIPPED.includes(outcome) ? 'skipped' : 'failed'

const hasFailed = (result: Element): boolean => statusOf(result) === 'failed'

/** Reads `hh:mm:ss.fffffff`. */
function durationOf(duration: string | undefined): number | undefined {
  const seconds = duration?.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) ?? NaN
  return seconds >= 0 ? seconds * 1000 : undefined
}

/**
 * A data-driven test holds a result for each row. The test itself counts only if it failed and none of its rows did.
 */
function resultsIn(parent: Element | undefined): Element[] {
  return (parent?.children ?? []).flatMap(result => {
    const rows = resultsIn(child(result, 'InnerResults'))
    return rows.length === 0 || (hasFailed(result) && !rows.some(hasFailed)) ? [...rows, result] : rows
  })
}

function toTest(result: Element, className = ''): ReportedTest {
  const { testName = '', outcome = '', duration } = result.attributes
  const status = statusOf(result)
  const durationMs = durationOf(duration)
  const error = child(result, 'Output', 'ErrorInfo')
  const exception = (): { message: string; trace: string } => ({
    message: textAt(error, 'Message') || textAt(result, 'Output', 'StdErr'),
    trace: textAt(error, 'StackTrace')
  })
  return {
    // `dotnet test` prints `testName`, which holds the class for some frameworks and not for others.
    key: testName,
    name: className && !testName.startsWith(className) ? `${className}.${testName}` : testName,
    group: className,
    status,
    durationMs,
    failure:
      status === 'failed'
        ? withResultWord(exceptionFailure(exception(), durationMs, KINDS[outcome]), error ? 'Failed' : outcome)
        : undefined
  }
}

/** A failure of the run that no test accounts for, such as a crash of the test host. */
function runFailure(messages: string[]): ReportedTest {
  const kind = messages.some(message => CRASHED.test(message)) ? 'crash' : 'not-started'
  const failure = exceptionFailure({ message: messages.join('\n'), trace: '' }, undefined, kind)
  return { key: '(test run)', name: '(test run)', group: '', status: 'failed', durationMs: undefined, failure }
}

function readRun(document: Element): ReportedRun {
  const classNames = new Map(
    descendants(document, 'UnitTest').map(definition => [
      definition.attributes.id,
      // An assembly's name may follow the class.
      child(definition, 'TestMethod')?.attributes.className?.split(',')[0]
    ])
  )
  const tests = document.children
    .flatMap(run => resultsIn(child(run, 'Results')))
    .map(result => toTest(result, classNames.get(result.attributes.testId)))
  const results = descendants(document, 'UnitTestResult')
  const named = Math.max(results.filter(hasFailed).length, tests.filter(test => test.failure).length)
  const outcomes = descendants(document, 'ResultSummary').map(summary => summary.attributes.outcome ?? '')
  const counters = descendants(document, 'Counters')
  const errors = descendants(document, 'RunInfo')
    .flatMap(info => (info.attributes.outcome !== 'Warning' && hasFailed(info) ? textAt(info, 'Text').trim() : []))
    .filter(text => named === 0 || !REPEATS_A_FAILURE.test(text))
  // Errors are worded in the machine's language, so any of them may say that the run was aborted.
  const stoppedEarly =
    errors.length > 0 ||
    outcomes.length === 0 ||
    outcomes.some(outcome => !FINISHED.includes(outcome)) ||
    sumOf(counters, ...UNFINISHED_COUNTERS) > 0 ||
    results.some(result => result.attributes.outcome === 'PassedButRunAborted')
  const counted = Math.max(
    sumOf(counters, ...FAILURE_COUNTERS),
    Number(outcomes.includes('Failed') && errors.length === 0)
  )
  const unrun = missingAmong(sumOf(counters, 'total'), Math.max(results.length, tests.length))
  if (errors.length > 0) tests.push(runFailure(errors))
  return { harness: 'dotnet', tests, facts: { stoppedEarly, unrun, unnamedFailures: unnamedAmong(counted, named) } }
}

/** Visual Studio's TRX, which `dotnet test --logger trx` writes. */
export const trx = treeFormat({
  roots: ['TestRun'],
  // CppUnit's reports have the same root.
  holdsTests: xml => /VisualStudio\/TeamTest|<(?:UnitTestResult|ResultSummary)\b/.test(xml),
  caseTag: 'UnitTestResult',
  attributes: [
    'id',
    'testId',
    'testName',
    'className',
    'outcome',
    'duration',
    'total',
    ...FAILURE_COUNTERS,
    ...UNFINISHED_COUNTERS
  ],
  textTags: ['Message', 'StackTrace', 'StdOut', 'StdErr', 'DebugTrace', 'Text'],
  read: readRun
})
