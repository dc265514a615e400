import { groupBy } from '../../model/collections.ts'
import type { Failure, Status } from '../../model/tests.ts'
import { exceptionFailure } from './failures.ts'
import { withResultWord } from './result-words.ts'
import { missingAmong, unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

const durationOf = ({ attributes }: Element): number | undefined =>
  Number(attributes['duration-ms']) >= 0 ? Number(attributes['duration-ms']) : undefined

/** A set-up or tear-down method. */
const isConfiguration = ({ attributes }: Element): boolean => attributes['is-config'] === 'true'

/** A failed attempt that was retried is written as a skip with this mark. */
const wasRetried = ({ attributes }: Element): boolean => attributes.retried === 'true'

const statusOf = (method: Element): Status =>
  method.attributes.status === 'PASS'
    ? 'passed'
    : method.attributes.status === 'SKIP' && !wasRetried(method)
      ? 'skipped'
      : 'failed'

/**
 * A skip that the test did not ask for. It has the exception of the data provider or method that it depends on, or, in
 * older versions, none.
 */
function wasKeptFromRunning(method: Element, anyFailed: boolean): boolean {
  if (statusOf(method) !== 'skipped') return false
  const exception = child(method, 'exception')
  return exception ? !exception.attributes.class?.endsWith('SkipException') : anyFailed
}

function failureOf(method: Element): Failure {
  const exception = child(method, 'exception')
  const message = textAt(exception, 'message').trim() || (exception?.attributes.class ?? '')
  const trace = (textAt(exception, 'full-stacktrace') || textAt(exception, 'short-stacktrace')).trim()
  return exceptionFailure({ message, trace }, durationOf(method))
}

function toTest(method: Element, className: string, group: string, retries: Element[]): ReportedTest {
  const { name = '', status: word } = method.attributes
  const status = statusOf(method)
  const key = `${className}.${name}`
  const failure =
    status === 'failed' ? withResultWord(failureOf(method), wasRetried(method) ? 'FAIL' : word) : undefined
  const earlierFailures = retries.length > 0 ? retries.map(failureOf) : undefined
  return { key, name: key, group, status, durationMs: durationOf(method), failure, earlierFailures }
}

/** Equal for the attempts of one method with one row of data. */
const invocationOf = (method: Element): string =>
  [method.attributes.signature ?? method.attributes.name, ...descendants(method, 'value').map(value => textAt(value))]
    .map(part => part?.trim())
    .join('\n')

function testsOfClass(testClass: Element, group: string): ReportedTest[] {
  const methods = descendants(testClass, 'test-method').filter(
    method => !isConfiguration(method) || (statusOf(method) === 'failed' && !wasRetried(method))
  )
  return [...groupBy(methods, invocationOf).values()].flatMap(attempts => {
    const finals = attempts.filter(attempt => !wasRetried(attempt))
    const retries = attempts.filter(wasRetried)
    // With no final attempt, the last retry is the result.
    const results = finals.length > 0 ? finals : retries.splice(-1)
    const className = testClass.attributes.name ?? ''
    return results.map((method, index) => toTest(method, className, group, index === 0 ? retries : []))
  })
}

function readRun(document: Element): ReportedRun {
  // One class may run in several `test` elements, such as one for each browser.
  const tests = descendants(document, 'test').flatMap(test =>
    descendants(test, 'class').flatMap(testClass => testsOfClass(testClass, test.attributes.name ?? ''))
  )
  const failed = tests.filter(test => test.failure).length
  const methods = descendants(document, 'test-method').filter(method => !isConfiguration(method))
  const unrun =
    methods.filter(method => wasKeptFromRunning(method, failed > 0)).length +
    missingAmong(sumOf(document.children, 'passed', 'failed', 'skipped'), methods.length)
  const unnamedFailures = unnamedAmong(sumOf(document.children, 'failed'), failed)
  return { harness: 'testng', tests, facts: { unrun, unnamedFailures } }
}

/** TestNG's `testng-results.xml`. */
export const testng = treeFormat({
  roots: ['testng-results'],
  caseTag: 'test-method',
  attributes: [
    'name',
    'signature',
    'status',
    'is-config',
    'retried',
    'duration-ms',
    'class',
    'passed',
    'failed',
    'skipped'
  ],
  textTags: ['message', 'full-stacktrace', 'short-stacktrace', 'value', 'line'],
  read: readRun
})
