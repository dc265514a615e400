import type { FailureKind, Status } from '../model/tests.ts'
import { exceptionFailure } from './failures.ts'
import { unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

const PASSED = ['Passed', 'PassedButRunAborted', 'Completed', 'Warning']
const SKIPPED = ['NotExecuted', 'Inconclusive', 'Pending']
const KINDS: Record<string, FailureKind | undefined> = {
  Timeout: 'timeout',
  Aborted: 'crash',
  NotRunnable: 'not-started'
}
const ABORTED = /test run was (?:aborted|cancell?ed)|test host process crashed|Aborting test run/i

/** The schema's default for a missing outcome is an error. */
const statusOf = ({ attributes: { outcome = 'Error' } }: Element): Status =>
  PASSED.includes(outcome) ? 'passed' : SKIPPED.includes(outcome) ? 'skipped' : 'failed'

const hasFailed = (result: Element): boolean => statusOf(result) === 'failed'

/** Reads `hh:mm:ss.fffffff`. */
function durationOf(duration: string | undefined): number | undefined {
  const seconds = duration?.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) ?? NaN
  return seconds >= 0 ? seconds * 1000 : undefined
}

/** A data-driven test holds its rows, and is a result itself only if it failed when none of them did. */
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
    failure: status === 'failed' ? exceptionFailure(exception(), durationMs, KINDS[outcome]) : undefined
  }
}

/** A failure of the run that no test accounts for, such as a crash of the test host. */
function runFailure(messages: string[], kind: FailureKind): ReportedTest {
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
  const outcomes = descendants(document, 'ResultSummary').map(summary => summary.attributes.outcome ?? '')
  const errors = descendants(document, 'RunInfo').flatMap(info => (hasFailed(info) ? textAt(info, 'Text') : []))
  const aborts = errors.filter(text => ABORTED.test(text))
  const stoppedEarly = aborts.length > 0 || outcomes.some(outcome => /^(?:Aborted|Timeout|Disconnected)$/.test(outcome))
  const counted = sumOf(descendants(document, 'Counters'), 'failed', 'error', 'timeout', 'aborted')
  const named = Math.max(
    descendants(document, 'UnitTestResult').filter(hasFailed).length,
    tests.filter(test => test.failure).length
  )
  if (aborts.length > 0) tests.push(runFailure(aborts, 'crash'))
  else if (named === 0 && errors.length > 0 && outcomes.some(outcome => /^(?:Failed|Error)$/.test(outcome)))
    tests.push(runFailure(errors, 'not-started'))
  const failedUnexplained = outcomes.includes('Failed') && named === 0 && errors.length === 0
  const unnamedFailures = unnamedAmong(Math.max(counted, Number(failedUnexplained)), named)
  return { harness: 'dotnet', tests, facts: { stoppedEarly, unnamedFailures } }
}

/** Visual Studio's TRX, which `dotnet test --logger trx` writes. */
export const trx = treeFormat({
  roots: ['TestRun'],
  // CppUnit's reports have the same root.
  holdsTests: xml => /VisualStudio\/TeamTest|<(?:UnitTestResult|ResultSummary)\b/.test(xml),
  caseTag: 'UnitTestResult',
  attributes: ['id', 'testId', 'testName', 'className', 'outcome', 'duration', 'failed', 'error', 'timeout', 'aborted'],
  textTags: ['Message', 'StackTrace', 'StdOut', 'StdErr', 'DebugTrace', 'Text'],
  read: readRun
})
