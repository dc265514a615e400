import type { Failure, Status } from '../../model/tests.ts'
import { exceptionFailure } from './failures.ts'
import { withResultWord } from './result-words.ts'
import { durationOf, missingAmong, unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

/** `NotRun` is an explicit test that nobody asked for. */
function statusOf(element: Element): Status {
  const { result } = element.attributes
  if (result === 'Skip' || result === 'NotRun') return 'skipped'
  return result === 'Pass' && !child(element, 'failure') ? 'passed' : 'failed'
}

function failureOf(element: Element, durationMs: number | undefined): Failure {
  const failure = child(element, 'failure')
  const exception = { message: textAt(failure, 'message'), trace: textAt(failure, 'stack-trace') }
  return withResultWord(exceptionFailure(exception, durationMs), failure ? 'Fail' : element.attributes.result)
}

/** Reads a `test`, or an `error`, which is a failure outside any test such as a fixture's clean-up. */
function toTest(element: Element, assembly: string): ReportedTest {
  const { name = '', type = '', time } = element.attributes
  const isError = element.tag === 'error'
  const status = isError ? 'failed' : statusOf(element)
  const durationMs = durationOf(time)
  const key = isError ? `${name || assembly} (${type})` : name
  const failure = status === 'failed' ? failureOf(element, durationMs) : undefined
  return { key, name: key, group: `${assembly} ${type}`, status, durationMs, failure }
}

function readRun(document: Element): ReportedRun {
  const assemblies = descendants(document, 'assembly')
  const tests = assemblies.flatMap(assembly => {
    const fileName = assembly.attributes.name?.split(/[\\/]/).at(-1) ?? ''
    return descendants(assembly, 'test', 'error').map(element => toTest(element, fileName))
  })
  const stoppedEarly = descendants(document, 'error').some(error => error.attributes.type === 'fatal')
  const unnamedFailures = unnamedAmong(sumOf(assemblies, 'failed', 'errors'), tests.filter(test => test.failure).length)
  const unrun = missingAmong(sumOf(assemblies, 'total'), tests.length)
  return { harness: 'dotnet', tests, facts: { stoppedEarly, unrun, unnamedFailures } }
}

/** xUnit.net's results: `assemblies` from version 2 on, and one `assembly` before. */
export const xunitNet = treeFormat({
  roots: ['assemblies', 'assembly'],
  // Windows manifests and Maven's assembly descriptors have the same root. A file that is cut short may have been any of them.
  holdsTests: xml => /<assemblies[\s/>]|<test\s|\stest-framework=/.test(xml) || !/<\/assembly>|\/>\s*$/.test(xml),
  caseTag: 'test',
  attributes: ['name', 'type', 'result', 'time', 'total', 'failed', 'errors'],
  textTags: ['message', 'stack-trace', 'output', 'reason'],
  read: readRun
})
