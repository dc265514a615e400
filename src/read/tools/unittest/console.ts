import { countsIn } from '../patterns/counts.ts'
import { afterRun, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const RULE = '='.repeat(70)
const DETAILS = /^(?!={70}$|Ran \d+ tests? in )/
const OUTCOME = '(ok|FAIL|ERROR|skipped|expected failure|unexpected success)(?: [\'"(].*)?$'
const SET_UP = /^(?:setUp|tearDown)(?:Class|Module)$/

/** `module.Class.method`. Python 3.11 and later repeat the method inside the brackets. */
function nameOf(method: string, place: string): string {
  if (place.startsWith('unittest.loader.')) return place.replace(/^unittest\.loader\.\w+\.?/, '') || method
  return SET_UP.test(method) || place.endsWith(`.${method}`) ? place : `${place}.${method}`
}

/** The first line of a test's docstring stands above the dashes that open its traceback. */
const withoutDocstrings = (lines: string[]): string[] =>
  lines.filter((line, index) => !/^-{70}$/.test(line) && !(/^-{70}$/.test(lines[index + 1] ?? '') && lines[index + 2]))

/** nose adds what the test printed and logged. */
function withoutCaptured(lines: string[]): string[] {
  const start = lines.findIndex(line => /^-+ >> begin captured /.test(line))
  return start < 0 ? lines : lines.slice(0, start)
}

function rules(run: TestRun): LineRule[] {
  let ran = 0

  function outcome(word: string): boolean {
    const [name] = run.running.keys()
    if (name === undefined) return false
    if (word === 'ok') run.pass(name)
    else if (word === 'skipped' || word === 'expected failure') run.skip(name)
    else run.fail(name, word === 'unexpected success' ? 'unexpected-pass' : 'failure')
    return true
  }

  function started(method: string, place: string, rest: string): void {
    // A test with subtests may end with no word of its own.
    run.running.clear()
    run.start(nameOf(method, place))
    const word = new RegExp(`\\.\\.\\. ${OUTCOME}`).exec(rest)?.[1]
    if (word) outcome(word)
  }

  function details(word: string, method: string, place: string, subtest: string): boolean {
    if (run.previousLine !== RULE) return false
    if (!run.active) run.noteLastMark()
    run.running.clear()
    const failure = run.fail(nameOf(method, place), word === 'UNEXPECTED SUCCESS' ? 'unexpected-pass' : 'failure')
    if (SET_UP.test(method) || place.startsWith('unittest.loader.')) failure.kind = 'not-started'
    // A class has one name for both of its hooks.
    failure.inTearDown = method.startsWith('tearDown') && failure.inTearDown !== false
    if (subtest) failure.lines.push(`In subtest${subtest}`, '')
    run.detail(failure, DETAILS)
    return true
  }

  /** nose names a test by its dotted path or its docstring, and lets a plug-in choose the word before it. */
  function noseDetails(): boolean {
    const { tail } = run.output
    const [rule, heading = ''] = tail.since(Math.max(0, tail.count - 3))
    const name = /^(?:FAIL|ERROR|\w+Error): (.+)/.exec(heading)?.[1]
    if (rule !== RULE || name === undefined) return false
    run.running.clear()
    run.detail(run.fail(name, name.startsWith('Failure: ') ? 'not-started' : 'failure'), DETAILS)
    return true
  }

  function summary(word: string, counts: string): void {
    const words = { failed: 'failures|errors|unexpected successes', skipped: 'skipped|SKIP|expected failures' }
    const { failed, skipped, unknown } = countsIn(counts, words)
    // Each failed subtest counts as a failure, and its test runs once.
    const failedTests = run.results.failures.length || failed
    const failedOtherwise = word !== 'OK' && failed === 0
    run.finish({ passed: ran - failedTests - skipped - unknown, failed, skipped, unknown, failedOtherwise })
  }

  return [
    on(/^(test\w*|runTest) \(([\w.]+)\)($| \.\.\..*)/, started),
    on(/^(FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (\S+) \(([\w.<>]+)\)(.*)/, details),
    on(/^={70}$/, () => false),
    on(/^-{70}$/, noseDetails),
    inRun(/^ {2}test\w* \([\w.]+\) .* \.\.\. (?:FAIL|ERROR)$/),
    inRun(new RegExp(`^(?:.* \\.\\.\\. )?${OUTCOME}`), outcome),
    on(/^Ran (\d+) tests? in [\d.]+s$/, count => {
      run.ensureBegun()
      ran = Number(count)
    }),
    inRun(/^(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/, summary),
    afterRun(/^(?:(?:Destroying|Preserving) test database for alias |Used shuffle seed: |Generating XML reports\.)/)
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:={70}$|test\w* \([\w.]+\)(?:$| \.\.\.)|(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: \S+ \([\w.<>]+\)|Ran \d+ tests? in [\d.]+s$)/,
  rules,
  setUp: /^ {2}File ".*, in (?:asyncSetUp|setUp(?:Class|Module|TestData)?)$/,
  failures: {
    tidy: lines => withoutDocstrings(withoutCaptured(lines)),
    // A message is made of the last traceback, so the errors of earlier subtests must agree too.
    context: lines => lines.filter(line => /^(?:In subtest|[\w.]+(?:Error|Exception)\b)/.test(line)).slice(0, -1)
  }
}
