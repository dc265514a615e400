import type { TestSession } from '../../../model/tests.ts'
import { anyOf } from '../../../text/any-of.ts'
import { detach } from '../../console/lines.ts'
import { countsIn } from '../patterns/counts.ts'
import { on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA, JAVA_SET_UP } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'
import type { Group } from '../patterns/groups.ts'

const TEST_TASK =
  /:(?:test|(?!compile|process|lint|checkstyle|pmd|spotbugs|detekt|ktlint|kapt|ksp|assemble|generate|merge|package|bundle|java|pre)\w+Test)$/
/** The outcomes of a task that ran, or whose result was still valid. */
const RAN = /^(?:|FAILED|UP-TO-DATE|FROM-CACHE)$/
// prettier-ignore
const CLOSING = anyOf({ before: /^/ }, [
  [/\d+ actionable tasks?: /, '5 actionable tasks: 5 executed'],
  [/Configuration cache entry |Consider enabling configuration cache /, 'Configuration cache entry stored.'],
  [/Deprecated Gradle features were used /, 'Deprecated Gradle features were used in this build.'],
  [/You can use '--warning-mode all' /, "You can use '--warning-mode all' to show the warnings."],
  [/(?:For more on this, please refer to|See) https:\/\/docs\.gradle\.org\//, 'See https://docs.gradle.org/8.5/userguide/'],
  [/\[Incubating\] Problems report /, '[Incubating] Problems report is available at: problems.html'],
  [/Publishing [Bb]uild [Ss]can|https:\/\/\S+\/s\/\w{13}$/, 'Publishing build scan...'],
  [/Stopped \d+ worker daemon/, 'Stopped 1 worker daemon(s).']
])
const REASON = /^ *> (?!Task :)/
const INDENTED = /^(?: {4}|\t|$)/
const LOGGER_DETAILS = /^(?: {2}(?!Test | *[✔✘] |\d+ (?:passing|failing)|\w+\(.*\) [A-Z]{6})|$)/
/** Without `exceptionFormat = 'full'`, Gradle prints only the type of an exception and where it was thrown. */
const SHORT_FORM = /^\s*((?:Caused by: )?[\w.$]+) at (\w+\.\w+):(\d+)$/

/** `Class.method`. The console leaves out the package of most classes, so no name has it. */
export const nameOf = (testClass: string, method: string): string =>
  `${testClass.replace(/^(?:[a-z_][\w]*\.)+(?=[A-Z])/, '')}.${method.replace(/\(\)$/, '')}`

/** A name opens with its task, unless that is the `test` task of the root project. */
export const withoutTask = (name: string): string => name.replace(/^:\S+ /, '')

function nameOfPath(path: string): string {
  const [first = '', ...rest] = path
    .split(' > ')
    .filter(part => !/^Gradle (?:suite|test|Test (?:Run|Executor).*)$/.test(part))
  if (rest.length > 0) return nameOf(first, rest.join(' > '))
  const [, testClass = '', method = first] = /^((?:\w+\.)*[A-Z][\w$]*)\.(.*)/.exec(first) ?? []
  return nameOf(testClass, method)
}

function rules(run: TestRun): LineRule[] {
  const { tail } = run.output
  let task = ''
  let hasSubprojects = false
  /** The tasks in which a test failed. */
  const failedTests = new Set<string>()
  let failedSession: TestSession | undefined
  /** The test tasks that ran, or whose result was still valid. */
  const testTasks = new Map<string, Group>()
  /** The test-logger plug-in prints a class once, above its tests. */
  let loggerClass = ''
  let loggerReadUpTo = 0

  function result(test: string, word: string, details: RegExp): void {
    const name = task === '' || task === ':test' ? test : `${task} ${test}`
    const { results } = run
    if (task) results.enter(task)
    if (word === 'FAILED') failedTests.add(task)
    if (word === 'STARTED') run.start(name)
    else if (word === 'SKIPPED') run.skip(name)
    else if (word === 'PASSED') run.pass(name)
    // A plug-in and Gradle itself may both print the failure.
    else if (loggerClass && results.failureOf(name)) run.ignore(details)
    else
      run.detail(
        run.fail(name, /\.(?:initializationError|classMethod)$/.test(name) ? 'not-started' : 'failure'),
        details
      )
  }

  function loggerResult(method: string, word: string): boolean {
    loggerClass = tail.since(loggerReadUpTo).findLast(line => /^(?:[a-z]\w*\.)+[A-Z][\w$]*$/.test(line)) ?? loggerClass
    loggerReadUpTo = tail.count
    if (loggerClass) result(nameOf(loggerClass, method), word, LOGGER_DETAILS)
    return loggerClass !== ''
  }

  function enterTask(path: string, outcome: string): boolean {
    task = detach(path)
    hasSubprojects ||= path.lastIndexOf(':') > 0
    if (!TEST_TASK.test(path) || !RAN.test(outcome)) return false
    // Gradle's verdict goes to standard error, so a runner may show it before the task's.
    if (run.active || outcome !== 'FAILED' || !run.latest) testTasks.set(task, run.results.enter(task))
    return true
  }

  function endBuild(outcome: string): boolean {
    if (!run.active) return false
    const failed = outcome === 'FAILED'
    // Gradle counts tests only when some fail, so a task that passes stands for one.
    for (const group of testTasks.values()) {
      const passed = !failed && group.keys.size === 0
      if (passed || (group.failures.size > 0 && group.keys.size === group.failures.size))
        group.unnamed = { passed: Number(passed), uncounted: passed }
    }
    const hasFailures = run.results.failures.length > 0
    if (failed) failedSession = run.results.session
    if (run.running.size > 0) run.note({ stoppedEarly: true })
    run.finish({ failedOtherwise: failed && !hasFailures })
    testTasks.clear()
    return hasFailures || !failed
  }

  run.onClose = () => {
    // Gradle does not say which tasks a failure kept from running.
    const commands = run.command.match(/gradle.*(?:\\\n.*)*/g)?.join(' ') ?? ''
    const onlyTests = !hasSubprojects && /\btest\b/.test(commands) && !/\b(?:build|check|\w+Test)\b/.test(commands)
    if (failedSession && !onlyTests && !commands.includes('--continue')) failedSession.stoppedEarly = true
  }

  return [
    on(/^> Task (:\S+)(?: ([A-Z-]+))?$/, enterTask),
    on(/^((?:[\w$.][^>]{0,300} > |(?:[a-z]\w*\.)+[A-Z][\w$]*\.).*) (PASSED|FAILED|SKIPPED|STARTED)$/, (path, word) =>
      /^Gradle (?:suite|Test [^>]*)(?: > Gradle [^>]*)?$/.test(path) ? true : result(nameOfPath(path), word, INDENTED)
    ),
    on(/^\S.* STANDARD_(?:OUT|ERROR)$/, () => run.ignore(INDENTED)),
    // The plug-in's parallel theme names the class on each line, and its Mocha theme uses marks.
    on(/^((?:[a-z]\w*\.)+[A-Z][\w$]*) (?:Test )?(\S.*) FAILED(?: \([\d. hms]+\))?$/, (testClass, method) =>
      result(nameOf(testClass, method), 'FAILED', LOGGER_DETAILS)
    ),
    on(/^ {2,8}✘ (.+?)(?: \([\d. hms]+\))?$/, method => loggerResult(method, 'FAILED')),
    on(/^ {2}(\w+\(.*\)) (FAILED)(?: \([\d. hms]+\))?$/, loggerResult),
    on(/^ {2}Test (.+) (PASSED|FAILED|SKIPPED)(?: \([\d. hms]+\))?$/, loggerResult),
    on(/^ {2}\d+ (?:passing \(|pending$|failing$)/, () => loggerClass !== ''),
    on(/^(\d+) tests? completed, (\d+ failed.*)/, (total, counts) => {
      run.count(countsIn(`${total} tests, ${counts}`, { total: 'tests', failed: 'failed', skipped: 'skipped' }))
    }),
    on(/^Execution failed for task '(:[^']+)'/, path => failedTests.has(path) || run.errorOutsideTests(REASON)),
    on(/^(?:> )?There were failing tests\. See /),
    on(
      /^> (?:Process 'Gradle Test Executor \d+' finished with|Test process encountered an unexpected|Timeout has been exceeded)/,
      () => {
        run.note({ stoppedEarly: true })
        return run.errorOutsideTests()
      }
    ),
    on(
      /^(?:FAILURE: Build (?:failed with an exception|completed with \d+ failures)\.|\* What went wrong:|\* Get more help at .*)$/,
      () => failedTests.size > 0
    ),
    on(
      /^\* Try:$/,
      () => failedTests.size > 0 && run.ignore(/^(?:> )?(?:Run with --|Get more help at |Check common problems )/)
    ),
    on(CLOSING, () => run.latest !== undefined),
    on(/^BUILD (SUCCESSFUL|FAILED) in /, endBuild)
  ]
}

export const grammar: Grammar = {
  // prettier-ignore
  opens: anyOf({ before: /^/ }, [
    [/> Task :/, '> Task :test'],
    [/(?:[A-Z][\w$]*|[a-z]\w*\.[\w$.]+)(?: > .*|\[.*\])? (?:PASSED|FAILED|SKIPPED|STARTED)$/, 'SorterTest > sortsParcels() FAILED'],
    [/Gradle (?:suite|Test)/, 'Gradle Test Executor 1 started executing tests.'],
    [/\d+ tests? completed, \d/, '4 tests completed, 1 failed'],
    [/ {2}(?:Test \S.*|\w+\(.*\)) FAILED/, '  Test sortsParcels() FAILED'],
    [/ {4}✘ \w/, '    ✘ sortsParcels()'],
    [/[a-z]\w*\.[\w$.]+ \S.* FAILED/, 'post.SorterTest sortsParcels() FAILED']
  ]),
  rules,
  keyOf: withoutTask,
  setUp: JAVA_SET_UP,
  failures: {
    ...JAVA,
    frame: /^\s*at test\((\w+\.\w+):(\d+)\)$/,
    tidy: lines => lines.flatMap(line => line.replace(SHORT_FORM, '$&\n    at test($2:$3)').split('\n'))
  }
}
