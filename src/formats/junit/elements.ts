import { durationOf, statusOf } from '../results.ts'
import type { Attributes, TextReceiver, Visitor } from '../xml/walk.ts'
import {
  isFinal,
  type Details,
  type Header,
  type JunitCase,
  type JunitReport,
  type JunitSuite,
  type ProblemElement
} from './case.ts'

const PROBLEM_TAGS = ['failure', 'error', 'flakyFailure', 'flakyError', 'rerunFailure', 'rerunError', 'rerun']
const OUTPUT_TAGS = ['system-out', 'system-err']
const RETRY_PROPERTY = /^(?:retry|retries|attempt|rerun|flaky)/i

/** ctest gives each entry its own name as `classname`, and one of these as `status`. */
const CTEST_STATUSES = ['run', 'fail', 'notrun', 'disabled']

const detailsOf = (testCase: JunitCase): Details => (testCase.details ??= { problems: [], outputs: [] })

function headerOf(attribute: Attributes): Header {
  const [tests, failures, errors] = ['tests', 'failures', 'errors'].map(attribute)
  return {
    tests: tests ? Number(tests) : undefined,
    failures: (failures ?? errors) ? (Number(failures) || 0) + (Number(errors) || 0) : undefined
  }
}

/** Gathers the cases of a JUnit report as its elements go by. */
export class JunitElements implements Visitor {
  readonly textTags = [...PROBLEM_TAGS, ...OUTPUT_TAGS, 'skipped']
  protected readonly report: JunitReport = {
    name: undefined,
    timestamp: undefined,
    schema: undefined,
    countedFailures: 0,
    cases: []
  }
  /** The suites that enclose the current element, outermost first. */
  private readonly suites: (JunitSuite & { depth: number })[] = []
  private readonly noSuite: JunitSuite = { name: '', path: [], tests: undefined, failures: undefined, outputs: [] }
  private failuresOfSuites = 0
  /** The depth of the case that encloses the current element. */
  private caseDepth = Infinity
  /** Neighbouring cases share these strings, which saves memory. */
  private lastOwner = ''
  private lastFile: string | undefined

  open(tag: string, depth: number, attribute: Attributes): TextReceiver | void {
    if (depth <= this.caseDepth) this.caseDepth = Infinity
    while ((this.suites.at(-1)?.depth ?? 0) >= depth) this.suites.pop()
    if (tag === 'testcase') return this.openCase(depth, attribute)
    if (depth === 1) this.openRoot(attribute)
    if (tag === 'testsuite') return this.openSuite(depth, attribute)
    const testCase = this.caseDepth < depth ? this.report.cases.at(-1) : undefined
    if (PROBLEM_TAGS.includes(tag)) return this.openProblem(tag, testCase, attribute)
    if (OUTPUT_TAGS.includes(tag)) {
      const { outputs } = testCase ? detailsOf(testCase) : (this.suites.at(-1) ?? this.noSuite)
      return text => outputs.push(text)
    }
    if (testCase && tag === 'skipped') this.openSkip(testCase, attribute)
    if (tag === 'property') this.openProperty(testCase, attribute)
  }

  private openRoot(attribute: Attributes): void {
    this.report.name = attribute('name')
    this.report.timestamp = attribute('timestamp')
    this.report.schema = attribute('xsi:noNamespaceSchemaLocation')
    // gotestsum counts any line of standard error among the root's `errors`, so those are left out.
    this.report.countedFailures = Number(attribute('failures')) || 0
  }

  private openSuite(depth: number, attribute: Attributes): void {
    const { tests, failures } = headerOf(attribute)
    if (this.suites.length === 0) this.failuresOfSuites += failures ?? 0
    this.report.countedFailures = Math.max(this.report.countedFailures, this.failuresOfSuites)
    const [name = '', hostname] = [attribute('name'), attribute('hostname')]
    const path = [...(this.suites.at(-1)?.path ?? []), name]
    this.suites.push({ name, hostname, path, hasProperties: false, tests, failures, outputs: [], depth })
  }

  private openCase(depth: number, attribute: Attributes): void {
    const testCase = this.addCase(attribute('classname') ?? attribute('class') ?? '', attribute('name') ?? '')
    const status = attribute('status')
    testCase.isEntry = testCase.owner === testCase.name && CTEST_STATUSES.includes(status ?? '')
    testCase.status = statusOf(status) ?? statusOf(attribute('result')) ?? 'passed'
    testCase.durationMs = durationOf(attribute('time'))
    const file = attribute('file')
    testCase.file = file === this.lastFile ? this.lastFile : (this.lastFile = file)
    testCase.line = Number(attribute('line')) || undefined
    testCase.timestamp = attribute('timestamp')
    testCase.retryMark = attribute('retry') ?? attribute('retries') ?? attribute('attempt') ?? attribute('flaky')
    this.caseDepth = depth
  }

  private openSkip(testCase: JunitCase, attribute: Attributes): void {
    const first = testCase.status !== 'failed'
    if (first) testCase.status = 'skipped'
    detailsOf(testCase).skip = { message: attribute('message') ?? '', type: attribute('type') ?? '', first }
  }

  private openProperty(testCase: JunitCase | undefined, attribute: Attributes): void {
    if (!testCase) return void ((this.suites.at(-1) ?? this.noSuite).hasProperties = true)
    const name = attribute('name') ?? ''
    ;(testCase.properties ??= []).push(name)
    if (RETRY_PROPERTY.test(name)) testCase.retryMark = attribute('value') ?? name
  }

  private openProblem(tag: string, enclosing: JunitCase | undefined, attribute: Attributes): TextReceiver {
    // A problem outside any case is the suite's own, such as a failure to load.
    const testCase = enclosing ?? this.addCase('', '')
    const problem: ProblemElement = {
      tag,
      message: attribute('message') ?? '',
      type: attribute('type') ?? '',
      file: attribute('file') ?? testCase.file,
      line: Number(attribute('line') ?? testCase.line) || undefined,
      text: undefined
    }
    if (isFinal(problem)) testCase.status = 'failed'
    const details = detailsOf(testCase)
    // `push` would reserve room for 16 more, and nearly every case has a single problem.
    if (details.problems.length === 0) details.problems = [problem]
    else details.problems.push(problem)
    return text => (problem.text = text)
  }

  private addCase(classname: string, name: string): JunitCase {
    const owner = classname.trim() || this.suites.flatMap(suite => suite.name || []).join('.')
    if (owner !== this.lastOwner) this.lastOwner = owner
    // Every field is set here, so that all cases have one shape.
    const testCase: JunitCase = {
      owner: this.lastOwner,
      name: name.trim(),
      suite: this.suites.at(-1) ?? this.noSuite,
      status: 'passed',
      isEntry: false,
      durationMs: undefined,
      file: undefined,
      line: undefined,
      timestamp: undefined,
      retryMark: undefined,
      properties: undefined,
      details: undefined
    }
    this.report.cases.push(testCase)
    return testCase
  }
}
