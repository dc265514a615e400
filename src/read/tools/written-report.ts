import { groupBy } from '../../model/collections.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { inert } from '../../text/plain-text.ts'
import { redact } from '../../text/redact.ts'

/** The JUnit report that `flake-triage run` writes for a program that ended before it wrote one. */

/** How a tool names things in its JUnit report, so that every reader takes a test there for the same test. */
export interface ReportNames {
  root: string
  caseOf(test: string): { suite: string; classname: string; name: string }
}

export type ReportedTest = Pick<TestAttempt, 'name' | 'status' | 'durationMs' | 'failure'>

const escaped = (text: string): string =>
  inert(redact(text)).replace(/[&<>"\n\ufffe\uffff]/g, character =>
    character > '\u00ff' ? '' : `&#${character.charCodeAt(0)};`
  )

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value))}"`)
    .join('')

function resultOf({ status, failure }: ReportedTest): string {
  if (status !== 'failed') return status === 'skipped' ? '<skipped/>' : ''
  const { kind, message = '', excerpt = '' } = failure ?? {}
  const type = kind === 'timeout' ? 'Test timeout' : ''
  return `<failure${attributes({ type, message })}>${escaped(excerpt || message)}</failure>`
}

const countsOf = (tests: ReportedTest[]): Record<string, number> => ({
  tests: tests.length,
  failures: tests.filter(({ status }) => status === 'failed').length
})

export function testcaseOf(test: ReportedTest, names: ReportNames): string {
  const { classname, name } = names.caseOf(test.name)
  const time = ((test.durationMs ?? 0) / 1000).toFixed(3)
  return `<testcase${attributes({ classname, name, time })}>${resultOf(test)}</testcase>`
}

export function junitReport(tests: ReportedTest[], names: ReportNames): string {
  const suites = groupBy(tests, ({ name }) => names.caseOf(name).suite)
  const lines = [...suites].flatMap(([suite, members]) => [
    `  <testsuite${attributes({ name: suite, ...countsOf(members) })}>`,
    ...members.map(test => `    ${testcaseOf(test, names)}`),
    '  </testsuite>'
  ])
  const root = `<testsuites${attributes({ name: names.root, ...countsOf(tests) })}>`
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...lines, '</testsuites>', ''].join('\n')
}
