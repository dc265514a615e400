import type { Status } from '../../model/tests.ts'
import { catch2Failure } from '../tools/catch2/junit.ts'
import { linesOf } from './failures.ts'
import { durationOf, missingAmong, unnamedAmong, type ReportedRun, type ReportedTest } from './results.ts'
import { child, descendants, sumOf, textAt, treeFormat, type Element } from './xml/tree.ts'

/** How the console introduces the text of each element. */
const INTRODUCTIONS: Record<string, string | undefined> = {
  Exception: 'due to unexpected exception with message:',
  FatalErrorCondition: 'due to a fatal error condition:',
  Failure: 'explicitly with message:'
}

const indented = (element: Element | undefined): string => `  ${textAt(element).trim()}`

const isFailedAssertion = ({ tag, attributes }: Element): boolean =>
  tag === 'Expression' ? attributes.success === 'false' : INTRODUCTIONS[tag] !== undefined

/** A failed assertion in the words of the console, so that a log and a report give the same message. */
function asPrinted(assertion: Element, notes: Element[]): string[] {
  const { filename = '', line, type } = assertion.attributes
  const lines = line ? [`${filename}:${line}: FAILED:`] : []
  const original = textAt(assertion, 'Original').trim()
  if (original) lines.push(type ? `  ${type}( ${original} )` : `  ${original}`)
  const cause = [assertion, ...assertion.children].find(({ tag }) => INTRODUCTIONS[tag])
  const expanded = child(assertion, 'Expanded')
  if (expanded && textAt(expanded).trim() !== original) lines.push('with expansion:', indented(expanded))
  if (cause) lines.push(INTRODUCTIONS[cause.tag] ?? '')
  else if (notes.length > 0) lines.push(notes.length === 1 ? 'with message:' : 'with messages:')
  return [...lines, ...notes.map(indented), ...(cause ? [indented(cause)] : [])]
}

/** The failed assertions of a case or a section. The `Info` elements before an assertion belong to it. */
function failedAssertions(parent: Element): string[] {
  let notes: Element[] = []
  return parent.children.flatMap(element => {
    if (element.tag === 'Info') {
      notes.push(element)
      return []
    }
    const lines = isFailedAssertion(element) ? asPrinted(element, notes) : []
    notes = []
    return element.tag === 'Section' ? failedAssertions(element) : lines
  })
}

function statusOf(testCase: Element): Status {
  const { success, skips } = child(testCase, 'OverallResult')?.attributes ?? {}
  if (success !== 'true') return 'failed'
  const failedAsAllowed =
    /\[!(?:may|should)fail\]/.test(testCase.attributes.tags ?? '') && failedAssertions(testCase).length > 0
  return failedAsAllowed || Number(skips) > 0 ? 'skipped' : 'passed'
}

function toTest(testCase: Element): ReportedTest {
  const { name = '' } = testCase.attributes
  const status = statusOf(testCase)
  const durationMs = durationOf(child(testCase, 'OverallResult')?.attributes.durationInSeconds)
  const failure = status === 'failed' ? catch2Failure(linesOf(failedAssertions(testCase).join('\n'))) : undefined
  return { key: name, name, group: '', status, durationMs, failure }
}

function readRun(document: Element): ReportedRun {
  const seed = document.children[0]?.attributes['rng-seed'] ?? descendants(document, 'Randomness')[0]?.attributes.seed
  const stoppedEarly = descendants(document, 'FatalErrorCondition').length > 0
  const tests = descendants(document, 'TestCase').map(toTest)
  const totalsOf = (tag: string): Element[] => document.children.flatMap(root => child(root, tag) ?? [])
  const [cases, assertions] = [totalsOf('OverallResultsCases'), totalsOf('OverallResults')]
  const counted = Math.max(sumOf(cases, 'failures'), Math.min(sumOf(assertions, 'failures'), 1))
  const unnamedFailures = unnamedAmong(counted, tests.filter(test => test.failure).length)
  const unrun = missingAmong(sumOf(cases, 'successes', 'failures', 'expectedFailures', 'skips'), tests.length)
  const facts = { seed: seed ? Number(seed) : undefined, stoppedEarly, unrun, unnamedFailures }
  return { harness: 'catch2', tests, facts }
}

/** What Catch2 writes with `--reporter xml`: `Catch2TestRun` from version 3 on, and `Catch` before. */
export const catch2Xml = treeFormat({
  roots: ['Catch2TestRun', 'Catch'],
  caseTag: 'TestCase',
  attributes: [
    ...['name', 'tags', 'filename', 'line', 'type', 'success', 'durationInSeconds', 'rng-seed', 'seed'],
    ...['successes', 'failures', 'expectedFailures', 'skips']
  ],
  textTags: [...Object.keys(INTRODUCTIONS), 'Original', 'Expanded', 'Info', 'Warning', 'Skip', 'StdOut', 'StdErr'],
  read: readRun
})
