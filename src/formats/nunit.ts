import type { Status } from '../model/tests.ts'
import { exceptionFailure } from './failures.ts'
import { durationOf, unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

const isInvalid = ({ attributes: { result, label } }: Element): boolean =>
  result === 'NotRunnable' || label === 'Invalid'

/** Version 3 has `result` and `label`; version 2.5 has `result`; older ones have only `executed` and `success`. */
function statusOf(element: Element): Status {
  const { result, executed = '', success = '' } = element.attributes
  if (isInvalid(element)) return 'failed'
  if (result === undefined) return /false/i.test(executed) ? 'skipped' : /false/i.test(success) ? 'failed' : 'passed'
  if (/^(?:Passed|Success|Warning)$/i.test(result)) return 'passed'
  return /^(?:Skipped|Ignored|Inconclusive)$/i.test(result) ? 'skipped' : 'failed'
}

const hasFailed = (element: Element): boolean => statusOf(element) === 'failed'

/** Reads a case, or a suite that failed by itself. */
function toTest(element: Element, assembly: string): ReportedTest {
  const { name = '', fullname = name, classname = '', duration, time } = element.attributes
  const status = statusOf(element)
  const durationMs = durationOf(duration ?? time)
  const cause = child(element, 'failure') ?? child(element, 'reason')
  const kind = isInvalid(element) ? 'not-started' : 'failure'
  const exception = { message: textAt(cause, 'message'), trace: textAt(cause, 'stack-trace') }
  return {
    // `dotnet test` prints a case's short name.
    key: element.tag === 'test-case' ? name : fullname,
    name: fullname,
    group: `${assembly} ${classname}`.trim(),
    status,
    durationMs,
    failure: status === 'failed' ? exceptionFailure(exception, durationMs, kind) : undefined
  }
}

function testsIn(element: Element, assembly: string): ReportedTest[] {
  if (element.tag === 'test-case') return [toTest(element, assembly)]
  const { type, name = '', site } = element.attributes
  const within = type === 'Assembly' ? (name.split(/[\\/]/).at(-1) ?? '') : assembly
  const tests = element.children.flatMap(inner => testsIn(inner, within))
  if (element.tag !== 'test-suite' || !hasFailed(element)) return tests
  // A suite fails with its cases. It is a failure by itself if it could not load, or in its own tear-down.
  const hasCause = child(element, 'failure') !== undefined || child(element, 'reason') !== undefined
  const failedAlone = site === 'TearDown' || (hasCause && !tests.some(test => test.failure))
  return failedAlone ? [...tests, toTest(element, within)] : tests
}

function readRun(document: Element): ReportedRun {
  const tests = testsIn(document, '')
  const stoppedEarly = descendants(document, 'test-run', 'test-suite', 'test-case').some(
    ({ attributes: { result, label } }) => label === 'Cancelled' || result === 'Cancelled'
  )
  const counted = sumOf(document.children, 'failed', 'failures', 'errors')
  const unnamedFailures = unnamedAmong(counted, tests.filter(test => test.failure).length)
  return { harness: 'dotnet', tests, facts: { stoppedEarly, unnamedFailures } }
}

/** NUnit's results: `test-run` from version 3 on, and `test-results` before. Unity and Pester write them too. */
export const nunit = treeFormat({
  roots: ['test-run', 'test-results', 'test-suite'],
  caseTag: 'test-case',
  attributes: [
    ...['type', 'name', 'fullname', 'classname', 'duration', 'time'],
    ...['result', 'label', 'site', 'executed', 'success', 'failed', 'failures', 'errors']
  ],
  textTags: ['message', 'stack-trace', 'output', 'command-line'],
  read: readRun
})
