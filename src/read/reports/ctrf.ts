import { sumOf } from '../../model/collections.ts'
import { messageOf, Unreadable } from '../../text/errors.ts'
import { redact } from '../../text/redact.ts'
import type { Failure, Status } from '../../model/tests.ts'
import { namesOf } from './ctrf-names.ts'
import { exceptionFailure } from './failures.ts'
import type { ReportFormat } from './format.ts'
import { statusOfWord, withResultWord } from './result-words.ts'
import { missingAmong, toResults, unnamedAmong, type ReportedTest } from './results.ts'

/** Reporters follow several versions of the schema, so each field is checked where it is read. */
type Fields = Record<string, unknown>

/** A report may claim any number of retries without describing them, so the number is capped. */
const MOST_UNDESCRIBED_RETRIES = 10

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {})
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')
const numberOf = (value: unknown): number | undefined => (typeof value === 'number' && value >= 0 ? value : undefined)

/** `other` stands for any result that CTRF has no word for. It is a skip only if the tool's own word is one. */
function statusIn({ status, rawStatus }: Fields): Status {
  const word = textOf(status).trim().toLowerCase()
  if (word === 'passed') return 'passed'
  return statusOfWord(word === 'other' ? textOf(rawStatus) : word) === 'skipped' ? 'skipped' : 'failed'
}

function failureOf(attempt: Fields, test: Fields): Failure {
  const exception = { message: textOf(attempt.message), trace: textOf(attempt.trace) }
  const failure = exceptionFailure(exception, numberOf(attempt.duration))
  const [file, line] = [textOf(test.filePath), numberOf(attempt.line)]
  return !failure.location && file && line ? { ...failure, location: { file: redact(file), line } } : failure
}

/** `retryAttempts` may or may not end with the final attempt. Older reports give only a count, or `flaky`. */
function earlierFailuresOf(test: Fields, status: Status): Failure[] {
  const failed = listOf(test.retryAttempts)
    .map(fieldsOf)
    .filter(attempt => statusIn(attempt) === 'failed')
  const retries = numberOf(test.retries) || Number(test.flaky === true)
  if (failed.length > 0) return failed.slice(0, retries || undefined).map(attempt => failureOf(attempt, test))
  if (status === 'skipped') return []
  return Array.from({ length: Math.min(retries, MOST_UNDESCRIBED_RETRIES) }, () => failureOf(test, test))
}

function toTest(test: Fields, tool: string): ReportedTest {
  const title = textOf(test.name).trim() || '(unnamed test)'
  const { key, name } = namesOf(tool, title, [test.suite].flat().map(textOf).filter(Boolean))
  const status = statusIn(test)
  const earlierFailures = earlierFailuresOf(test, status)
  return {
    key,
    name,
    group: [test.filePath, test.suite, test.browser, test.device].flat().map(textOf).filter(Boolean).join(' '),
    status,
    durationMs: numberOf(test.duration),
    failure: status === 'failed' ? withResultWord(failureOf(test, test), textOf(test.status)) : undefined,
    earlierFailures: earlierFailures.length > 0 ? earlierFailures : undefined
  }
}

function parse(text: string): Fields {
  try {
    return fieldsOf(JSON.parse(text))
  } catch (error) {
    // The parser quotes a piece of the text, which is too short to be redacted.
    throw new Unreadable(`its JSON cannot be read: ${messageOf(error).replace(/, [^]*is not valid JSON$/, '')}`)
  }
}

/** The Common Test Report Format, which is JSON. Early reporters leave `reportFormat` out. */
export const ctrf: ReportFormat = {
  recognizes: ({ root, text }) =>
    root === undefined &&
    (/"reportFormat"\s*:\s*"CTRF"/.test(text) ||
      [/"results"\s*:\s*\{/, /"tool"\s*:\s*\{/, /"tests"\s*:\s*\[/].every(field => field.test(text))),
  read({ text }, source) {
    const results = fieldsOf(parse(text).results)
    if (!Array.isArray(results.tests)) throw new Unreadable('it has no list of tests at results.tests')
    const reported = results.tests.map(fieldsOf)
    const tests = reported.map(test => toTest(test, textOf(fieldsOf(results.tool).name)))
    const summary = fieldsOf(results.summary)
    // Some reporters count each attempt as a test.
    const attempts = sumOf(tests, test => 1 + (test.earlierFailures?.length ?? 0))
    const facts = {
      stoppedEarly: reported.some(({ rawStatus }) => rawStatus === 'interrupted'),
      unrun: missingAmong(numberOf(summary.tests) ?? 0, attempts),
      unnamedFailures: unnamedAmong(numberOf(summary.failed) ?? 0, tests.filter(test => test.failure).length)
    }
    return { cut: false, ...toResults({ harness: 'ctrf', tests, facts }, source) }
  }
}
