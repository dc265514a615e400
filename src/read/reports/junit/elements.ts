import { sumOf } from '../../../model/collections.ts'
import { statusOfWord } from '../result-words.ts'
import { durationOf } from '../results.ts'
import type { Attributes, CaseRun } from '../xml/plain-cases.ts'
import type { TextReceiver, Visitor } from '../xml/walk.ts'
import {
  isFinal,
  type Details,
  type ForEachCase,
  type Header,
  type JunitCase,
  type JunitReport,
  type JunitSuite,
  type ProblemElement
} from './case.ts'

const PROBLEM_TAGS = ['failure', 'error', 'flakyFailure', 'flakyError', 'rerunFailure', 'rerunError', 'rerun']
const OUTPUT_TAGS = ['system-out', 'system-err']
/** PHPUnit's `warning` is no failure, and no pass either. */
const SKIP_TAGS = ['skipped', 'skip', 'ignored', 'disabled', 'pending', 'warning']
/** The children of a case that are known to leave its result as it is. Any other fails it. */
const NEUTRAL_TAGS = new Set([
  ...['properties', 'property', 'attachments', 'attachment', 'artifacts', 'links', 'tags', 'description'],
  ...['parameters', 'metadata', 'stdout', 'stderr', 'output', 'log', 'passed', 'success']
])
const RETRY_PROPERTY = /^(?:retry|retries|attempt|rerun|flaky)/i

/** ctest gives each entry its own name as `classname`, and one of these as `status`. */
const CTEST_STATUSES = ['run', 'fail', 'notrun', 'disabled']

const detailsOf = (testCase: JunitCase): Details => (testCase.details ??= { problems: [], outputs: [] })

function headerOf(attribute: Attributes): Header {
  const [tests, failures, errors, word] = ['tests', 'failures', 'errors', 'status'].map(attribute)
  const counted = (failures ?? errors) ? (Number(failures) || 0) + (Number(errors) || 0) : undefined
  return {
    tests: tests ? Number(tests) : undefined,
    failures: !counted && word && statusOfWord(word) === 'failed' ? 1 : counted,
    skips: sumOf(['skipped', 'skips', 'disabled', 'ignored'], name => Number(attribute(name)) || 0)
  }
}

/** A `status` or `result` attribute can only make a case's result worse. */
function noteWord(testCase: JunitCase, word: string | undefined): void {
  const status = word ? statusOfWord(word) : 'passed'
  if (status === 'failed') fail(testCase, word)
  else if (testCase.status === 'passed') testCase.status = status
}

function fail(testCase: JunitCase, word: string | undefined): void {
  testCase.status = 'failed'
  detailsOf(testCase).resultWord ??= word
}

/** Gathers the cases of a JUnit report as its elements go by. */
export class JunitElements implements Visitor {
  readonly textTags = [...PROBLEM_TAGS, ...OUTPUT_TAGS, 'skipped']
  protected readonly report: JunitReport = {
    name: undefined,
    timestamp: undefined,
    schema: undefined,
    header: undefined,
    suites: [],
    cases: []
  }
  /** The suites that enclose the current element, outermost first. */
  private readonly suites: (JunitSuite & { depth: number })[] = []
  private readonly noSuite: JunitSuite = {
    name: '',
    path: [],
    tests: undefined,
    failures: undefined,
    skips: 0,
    outputs: []
  }
  /** The cases in their order. A run of plain ones stays text until it is asked for. */
  private readonly parts: (JunitCase | ForEachCase)[] = []
  /** The case that was opened last, and its depth for as long as it encloses the current element. */
  private lastCase: JunitCase | undefined
  private caseDepth = Infinity
  /** Neighbouring cases share these strings, which saves memory. */
  private lastOwner = ''
  private lastFile: string | undefined

  open(tag: string, depth: number, attribute: Attributes): TextReceiver | void {
    this.leaveDeeperElements(depth)
    if (tag === 'testcase') return this.openCase(depth, attribute)
    if (depth === 1) this.openRoot(tag, attribute)
    if (tag === 'testsuite') return this.openSuite(depth, attribute)
    const testCase = this.caseDepth < depth ? this.lastCase : undefined
    if (PROBLEM_TAGS.includes(tag)) return this.openProblem(tag, testCase, attribute)
    if (OUTPUT_TAGS.includes(tag)) {
      const { outputs } = testCase ? detailsOf(testCase) : this.suite
      return text => outputs.push(text)
    }
    if (tag === 'property') this.openProperty(testCase, attribute)
    if (!testCase || (depth > this.caseDepth + 1 && tag !== 'skipped') || NEUTRAL_TAGS.has(tag)) return
    if (SKIP_TAGS.includes(tag)) this.openSkip(testCase, attribute)
    else fail(testCase, `<${tag}>`)
  }

  openRun(depth: number, run: CaseRun): void {
    this.leaveDeeperElements(depth)
    this.caseDepth = Infinity
    const { suite } = this
    this.parts.push(visit => run(attribute => visit(this.caseOf(attribute, suite))))
  }

  protected readonly forEachCase: ForEachCase = visit =>
    this.parts.forEach(part => (typeof part === 'function' ? part(visit) : visit(part)))

  private get suite(): JunitSuite {
    return this.suites.at(-1) ?? this.noSuite
  }

  private leaveDeeperElements(depth: number): void {
    if (depth <= this.caseDepth) this.caseDepth = Infinity
    while ((this.suites.at(-1)?.depth ?? 0) >= depth) this.suites.pop()
  }

  private openRoot(tag: string, attribute: Attributes): void {
    this.report.name = attribute('name')
    this.report.timestamp = attribute('timestamp')
    this.report.schema = attribute('xsi:noNamespaceSchemaLocation')
    if (tag === 'testsuites') this.report.header = { ...headerOf(attribute), errors: Number(attribute('errors')) || 0 }
  }

  private openSuite(depth: number, attribute: Attributes): void {
    const [name = '', hostname, parent] = [attribute('name'), attribute('hostname'), this.suites.at(-1)]
    const path = [...(parent?.path ?? []), name]
    const suite = { name, hostname, path, parent, hasProperties: false, ...headerOf(attribute), outputs: [], depth }
    this.suites.push(suite)
    this.report.suites.push(suite)
  }

  private openCase(depth: number, attribute: Attributes): void {
    this.addCase(this.caseOf(attribute, this.suite))
    this.caseDepth = depth
  }

  private addCase(testCase: JunitCase): JunitCase {
    this.parts.push(testCase)
    return (this.lastCase = testCase)
  }

  private caseOf(attribute: Attributes, suite: JunitSuite): JunitCase {
    const testCase = this.newCase(attribute('classname') ?? attribute('class') ?? '', attribute('name') ?? '', suite)
    const status = attribute('status')
    testCase.isEntry = testCase.owner === testCase.name && CTEST_STATUSES.includes(status ?? '')
    noteWord(testCase, status)
    noteWord(testCase, attribute('result'))
    if (testCase.isEntry && status === 'disabled') testCase.skipReason = 'Disabled'
    testCase.durationMs = durationOf(attribute('time'))
    const file = attribute('file')
    testCase.file = file === this.lastFile ? this.lastFile : (this.lastFile = file)
    testCase.line = Number(attribute('line')) || undefined
    testCase.timestamp = attribute('timestamp')
    testCase.retryMark = attribute('retry') ?? attribute('retries') ?? attribute('attempt') ?? attribute('flaky')
    return testCase
  }

  private openSkip(testCase: JunitCase, attribute: Attributes): void {
    const first = testCase.status !== 'failed'
    if (first) testCase.status = 'skipped'
    testCase.skipReason ??= attribute('message') ?? ''
    detailsOf(testCase).skip = { type: attribute('type') ?? '', first }
  }

  private openProperty(testCase: JunitCase | undefined, attribute: Attributes): void {
    if (!testCase) return void (this.suite.hasProperties = true)
    const name = attribute('name') ?? ''
    ;(testCase.properties ??= []).push(name)
    if (RETRY_PROPERTY.test(name)) testCase.retryMark = attribute('value') ?? name
  }

  private openProblem(tag: string, enclosing: JunitCase | undefined, attribute: Attributes): TextReceiver {
    // A problem outside any case is the suite's own, such as a failure to load.
    const testCase = enclosing ?? this.addCase(this.newCase('', '', this.suite))
    const problem: ProblemElement = {
      tag,
      message: attribute('message') ?? '',
      type: attribute('type') ?? '',
      file: attribute('file') ?? testCase.file,
      line: Number(attribute('line') ?? testCase.line) || undefined,
      text: undefined
    }
    if (isFinal(problem)) testCase.status = 'failed'
    // These are the further attempts of a test that never passed.
    else if (tag === 'rerunFailure' || tag === 'rerunError') fail(testCase, `<${tag}>`)
    const details = detailsOf(testCase)
    // `push` would reserve room for 16 more, and nearly every case has a single problem.
    if (details.problems.length === 0) details.problems = [problem]
    else details.problems.push(problem)
    return text => (problem.text = text)
  }

  private newCase(classname: string, name: string, suite: JunitSuite): JunitCase {
    const owner = classname.trim() || suite.path.filter(Boolean).join('.')
    if (owner !== this.lastOwner) this.lastOwner = owner
    // Every field is set here, so that all cases have one shape.
    return {
      owner: this.lastOwner,
      name: name.trim(),
      suite,
      status: 'passed',
      isEntry: false,
      durationMs: undefined,
      file: undefined,
      line: undefined,
      timestamp: undefined,
      retryMark: undefined,
      properties: undefined,
      skipReason: undefined,
      details: undefined,
      count: 1
    }
  }
}
