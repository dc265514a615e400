import type { Status } from '../../model/tests.ts'
import { exceptionFailure } from './failures.ts'
import { withResultWord } from './result-words.ts'
import { durationOf, missingAmong, unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

const isInvalid = ({ attributes: { result, label } }: Element): boolean =>
  result === 'NotRunnable' || label === 'Invalid'

/** Version 3 has `result` and `label`; version 2.5 has `result`; older ones have only `executed` and `success`. */
function statusOf(element: Element): Status {
  const { result, label = '', executed = '', success = '' } = element.attributes
  if (isInvalid(element)) return 'failed'
  if (result === undefined) return /false/i.test(executed) ? 'skipped' : /true/i.test(success) ? 'passed' : 'failed'
  if (/^(?:Passed|Success|Warning)$/i.test(result)) return 'passed'
  const isSkip = /^(?:Skipped|Ignored|Inconclusive)$/i.test(result) && /^(?:Ignored|Explicit|Skipped|)$/.test(label)
  return isSkip ? 'skipped' : 'failed'
}

/** A suite or a run need not give a result of its own. */
const saysFailed = (element: Element): boolean =>
  (element.attributes.result ?? element.attributes.success) !== undefined && statusOf(element) === 'failed'

/** Reads a case, or a suite that failed by itself. */
function toTest(element: Element, assembly: string): ReportedTest {
  const { name = '', fullname = name, classname = '', duration, time, result, label } = element.attributes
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
    failure:
      status === 'failed'
        ? withResultWord(exceptionFailure(exception, durationMs, kind), cause ? 'Failed' : (label ?? result))
        : undefined
  }
}

function testsIn(element: Element, assembly: string): ReportedTest[] {
  if (element.tag === 'test-case') return [toTest(element, assembly)]
  const { type, name = '', site } = element.attributes
  const within = type === 'Assembly' ? (name.split(/[\\/]/).at(-1) ?? '') : assembly
  const tests = element.children.flatMap(inner => testsIn(inner, within))
  if (element.tag !== 'test-suite' || !saysFailed(element)) return tests
  // A suite fails with its cases. It is a failure by itself if it could not load, or in its own tear-down.
  const failedAlone = site === 'TearDown' || !tests.some(test => test.failure)
  return failedAlone ? [...tests, toTest(element, within)] : tests
}

function readRun(document: Element): ReportedRun {
  const tests = testsIn(document, '')
  const stoppedEarly = descendants(document, 'test-run', 'test-suite', 'test-case').some(
    ({ attributes: { result, label } }) => label === 'Cancelled' || result === 'Cancelled'
  )
  const roots = document.children
  const counted = Math.max(sumOf(roots, 'failed', 'failures', 'errors', 'invalid'), Number(roots.some(saysFailed)))
  const unnamedFailures = unnamedAmong(counted, tests.filter(test => test.failure).length)
  const unrun = missingAmong(sumOf(roots, 'total'), tests.length)
  return { harness: 'dotnet', tests, facts: { stoppedEarly, unrun, unnamedFailures } }
}

/** NUnit's results: `test-run` from version 3 on, and `test-results` before. Unity and Pester write them too. */
export const nunit = treeFormat({
  roots: ['test-run', 'test-results', 'test-suite'],
  caseTag: 'test-case',
  attributes: [
    ...['type', 'name', 'fullname', 'classname', 'duration', 'time'],
    ...['result', 'label', 'site', 'executed', 'success', 'total', 'failed', 'failures', 'errors', 'invalid']
  ],
  textTags: ['message', 'stack-trace', 'output', 'command-line'],
  read: readRun
})
