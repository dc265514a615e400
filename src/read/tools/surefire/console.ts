import { anyOf } from '../../../text/any-of.ts'
import { detach } from '../../console/lines.ts'
import { afterRun, countAfter, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA, JAVA_SET_UP } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { LEVEL, line, nameOf, TOTALS } from './lines.ts'
import { resultLists } from './result-lists.ts'

const DETAILS = new RegExp(String.raw`^(?!${LEVEL}|Running |Tests run: |Results ?:|\S.*Time elapsed: )`)
/** A line about one test. With no level, it opens with `method(` or `Class `, which spares the tests' output a search. */
const testLine = (rest: string): RegExp =>
  new RegExp(String.raw`^(?:${LEVEL}|(?=[A-Za-z_][\w$.]*(?:[([]| {2}Time| -- Time)))${rest}`)
const SKIPPED_MODULE = String.raw`${LEVEL}\S.* SKIPPED$`
const HELP = String.raw`(?:(?:Please refer to|See) \S|-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information|After correcting)`
const CLOSING = String.raw`-*|BUILD SUCCESS|(?:Total time|Finished at|Final Memory): .*|\S.* SUCCESS \[.*\]`
const OWN_STACK = /^(?:\s+at |Please refer to |See \S|Caused by: org\.apache\.maven\.\S+: There are test failures|$)/

function rules(run: TestRun): LineRule[] {
  let execution = ''
  let testClass = ''
  /** In a parallel build, the modules whose tests overlap are read as one run. */
  let openModules = 0
  /** The classes that had started and not ended at the latest totals. */
  let unfinished: string[] = []
  let listsModules = false

  function totals(total: string, counts: string): void {
    run.ensureBegun(execution)
    const { results } = run
    const [failed = 0, skipped = 0, flakes = 0] = ['Failures|Errors', 'Skipped', 'Flakes'].map(word =>
      countAfter(word, counts)
    )
    run.count({ passed: Number(total) - failed - skipped, failed, skipped })
    openModules = Math.max(0, openModules - 1)
    if (openModules > 0) return
    // The list of flakes may spell a test with parameters in another way than its failure did.
    if (flakes > 0 && results.summary.failed === 0)
      for (const { attempt } of results.failures) results.retry(attempt.name)
    unfinished = [...run.running.keys()]
    run.finish()
  }

  function failUnfinished(kind: 'crash' | 'timeout', reason: string): boolean {
    run.note({ stoppedEarly: true })
    if (unfinished.length === 0) return false
    for (const name of unfinished.splice(0)) run.amend(() => (run.fail(name, kind).reason = reason))
    return true
  }

  const hasFailed = (): boolean => run.output.testAttempts.length > 0

  function stopped(): void {
    if (hasFailed()) run.note({ stoppedEarly: true })
  }

  return [
    on(line(String.raw`Running ([\w$.]+)$`), name => run.active && run.start((testClass = detach(name)))),
    on(
      line(String.raw`Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+, Time elapsed: (?:.* --? in (.+))?`),
      name => {
        run.ensureBegun(execution)
        if (name) testClass = detach(name)
        if (!run.running.delete(name)) run.running.clear()
        run.output.inTest = run.running.size > 0
      }
    ),
    on(testLine(String.raw`(.*) Time elapsed: ([\d.,]+) s(?:ec)? +<<< (?:FAILURE|ERROR)!$`), (printed, seconds) => {
      run.ensureBegun(execution)
      const name = nameOf(printed.replace(/ --$/, '').trim(), testClass)
      const durationMs = Number(seconds.replace(',', '')) * 1000
      run.detail(run.fail(name, name === testClass ? 'not-started' : 'failure', durationMs), DETAILS)
    }),
    on(line(String.raw`--- (?:maven-)?(?:surefire|failsafe)\S* (\(.*\) @ \S+) ---$`), label => {
      execution = detach(label)
    }),
    on(line(' ?T E S T S$'), () => {
      run.ensureBegun(execution)
      openModules++
    }),
    on(new RegExp(`^${LEVEL}(?:Failures|Errors):$`), () => {
      run.ensureBegun(execution)
      run.follower = resultLists(run)
    }),
    on(line('Results ?:$'), () => {
      if (run.active) run.follower = resultLists(run)
      return run.active
    }),
    on(TOTALS, totals),
    inRun(testLine(String.raw`\S.* Time elapsed: [\d.,]+ s(?:ec)?(?: +<<< SKIPPED!)?$`)),
    on(line('(The forked VM terminated without properly saying goodbye)'), reason => failUnfinished('crash', reason)),
    on(line('Failed to execute goal .*: (There was a timeout in the fork)'), reason =>
      failUnfinished('timeout', reason)
    ),
    on(new RegExp(`^${SKIPPED_MODULE}`), stopped),
    // With `-q` there is no list of modules, and this hint alone shows that the build has several.
    on(new RegExp(`^${LEVEL} {0,3}mvn <\\w+> -rf `), () => (listsModules ? hasFailed() : stopped())),
    on(new RegExp(`^${LEVEL}Reactor Summary`), () => {
      listsModules = true
      return run.latest !== undefined
    }),
    afterRun(new RegExp(`^${LEVEL}(?:${CLOSING})$`)),
    // With `-e`, the stack of Maven's own exception follows.
    afterRun(
      /^org\.apache\.maven\.lifecycle\.\w+: Failed to execute goal \S+(?:surefire|failsafe).*: There are test failures/,
      () => run.ignore(OWN_STACK)
    ),
    on(
      new RegExp(
        String.raw`^${LEVEL}(?:Failed to execute goal \S+(?:surefire|failsafe).*: There are test failures|BUILD FAILURE$|\S.* FAILURE \[|${HELP})`
      ),
      hasFailed
    )
  ]
}

export const grammar: Grammar = {
  opens: anyOf([
    anyOf({ before: line('') }, [
      [/ ?T E S T S$/, '[INFO]  T E S T S'],
      [/Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: /, 'Tests run: 4, Failures: 1, Errors: 0, Skipped: 0'],
      [/--- (?:maven-)?(?:surefire|failsafe)/, '[INFO] --- surefire:3.2.5:test (default-test) @ sorter ---'],
      [/BUILD (?:FAILURE|SUCCESS)$/, '[INFO] BUILD FAILURE'],
      [/Reactor Summary/, '[INFO] Reactor Summary for post 1.0:'],
      [/Failed to execute goal /, '[ERROR] Failed to execute goal on project sorter']
    ]),
    anyOf({ before: new RegExp(`^${LEVEL}`) }, [
      [/(?:Failures|Errors):$/, '[ERROR] Failures:'],
      [/\S.* (?:SKIPPED$|FAILURE \[)/, '[INFO] sorter ........ FAILURE [  1.2 s]']
    ])
  ]),
  rules,
  lineStart: new RegExp(`${LEVEL}| ?[A-Za-z_-]`),
  setUp: JAVA_SET_UP,
  failures: JAVA
}
