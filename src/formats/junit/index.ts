import type { ResultSource } from '../../output/output.ts'
import { kindOf } from '../../tools/ctest/entry.ts'
import { readEntries, type ReportedEntry } from '../../tools/ctest/reported-entries.ts'
import { xmlFormat, type XmlReader } from '../xml/format.ts'
import { durationOf, statusOf, type Details, type JunitCase, type JunitSuite, type ProblemElement } from './case.ts'
import { toAttempts } from './attempts.ts'

const FINAL = ['failure', 'error']
const PROBLEMS = new Set([...FINAL, 'flakyFailure', 'flakyError', 'rerunFailure', 'rerunError', 'rerun'])
const OUTPUTS = ['system-out', 'system-err']

const detailsOf = (reported: JunitCase): Details => (reported.details ??= { problems: [], outputs: [] })

/** ctest gives each entry its own name as `classname`, and one of these as `status`. */
const CTEST_WORDS = ['run', 'fail', 'notrun', 'disabled']

function toEntry({ name, status, durationMs, details }: JunitCase): ReportedEntry {
  const skip = details?.skipMessage ?? ''
  // An entry that could not start is written as skipped, though ctest counts it as failed.
  const unstarted = kindOf(skip) === 'not-started'
  const reason = unstarted ? skip : (details?.problems[0]?.message ?? '')
  const output = details?.outputs.map(text => text()).join('\n') ?? ''
  return { name, status: unstarted ? 'failed' : status, reason, durationMs, output }
}

/** JUnit XML. Header counts are never read: every tool gets them wrong in its own way. */
function openReader(place: ResultSource): XmlReader {
  const cases: JunitCase[] = []
  const suites: (JunitSuite & { depth: number })[] = []
  const outside: JunitSuite = { name: '', outputs: [] }
  let caseDepth = Infinity
  let rootName: string | undefined
  let lastOwner = ''
  let caseFile: string | undefined
  let caseLine: string | undefined

  function add(classname: string | undefined, name: string): JunitCase {
    const owner =
      classname ||
      suites
        .map(suite => suite.name)
        .filter(Boolean)
        .join('.')
    // Neighbours share one string.
    if (owner !== lastOwner) lastOwner = owner
    const reported: JunitCase = {
      owner: lastOwner,
      name,
      suite: suites.at(-1) ?? outside,
      status: 'passed',
      isEntry: false,
      durationMs: undefined,
      details: undefined
    }
    cases.push(reported)
    return reported
  }

  return {
    textTags: [...PROBLEMS, ...OUTPUTS, 'skipped'],
    open(tag, depth, attribute) {
      if (depth <= caseDepth) caseDepth = Infinity
      while (suites.length > 0 && (suites.at(-1)?.depth ?? 0) >= depth) suites.pop()
      if (tag === 'testcase') {
        const reported = add(attribute('classname') ?? attribute('class'), attribute('name') ?? '')
        const word = attribute('status')
        reported.isEntry = reported.owner === reported.name && CTEST_WORDS.includes(word ?? '')
        reported.status = statusOf(word) ?? statusOf(attribute('result')) ?? 'passed'
        reported.durationMs = durationOf(attribute('time'))
        caseFile = attribute('file')
        caseLine = attribute('line')
        caseDepth = depth
        return undefined
      }
      if (depth === 1) rootName = attribute('name')
      if (tag === 'testsuite') return void suites.push({ name: attribute('name') ?? '', outputs: [], depth })
      const current = caseDepth < depth ? cases.at(-1) : undefined
      if (OUTPUTS.includes(tag)) {
        const { outputs } = current ? detailsOf(current) : (suites.at(-1) ?? outside)
        return text => outputs.push(text)
      }
      if (tag === 'skipped' && current) {
        if (current.status !== 'failed') current.status = 'skipped'
        detailsOf(current).skipMessage = attribute('message')
      }
      if (!PROBLEMS.has(tag)) return undefined
      // A problem outside any case is the suite's own, such as a failure to load.
      const reported = current ?? add(undefined, '')
      const [message = '', type = '', file = current && caseFile, line = current && caseLine] = [
        'message',
        'type',
        'file',
        'line'
      ].map(attribute)
      const problem: ProblemElement = { tag, message, type, file, line: Number(line) || undefined }
      if (FINAL.includes(tag)) reported.status = 'failed'
      detailsOf(reported).problems.push(problem)
      return text => (problem.text = text)
    },
    results: () =>
      cases.length > 0 && cases.every(({ isEntry }) => isEntry) && suites.every(({ outputs }) => outputs.length === 0)
        ? readEntries(cases.map(toEntry), place)
        : toAttempts(cases, place, rootName)
  }
}

export const junit = xmlFormat({ roots: ['testsuites', 'testsuite'], caseTag: 'testcase', open: openReader })
