import { detach } from '../../output/lines.ts'
import { countAfter, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** Maven's level, after a time and a thread if its logger is set to show them. A browser's copy spells it `Error:`. */
const LEVEL = String.raw`(?:[\d:.,]{1,16} )?(?:\[[\w-]{1,30}\] )?(?:\[(?:INFO|ERROR|WARN(?:ING)?)\]|Error: |Warning: ) ?`
/** Versions before 2.20 print no level. */
const line = (rest: string): RegExp => new RegExp(`^(?:${LEVEL})?${rest}`)
const DETAILS = new RegExp(String.raw`^(?!${LEVEL}|Running |Tests run: |Results ?:|\S.*Time elapsed: )`)
const TOTALS = line(String.raw`Tests run: (\d+)(, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?)$`)
const RESULTS_LINE = line('(.*)')
const SKIPPED_MODULE = String.raw`${LEVEL}\S.* SKIPPED$`
const HELP = String.raw`(?:(?:Please refer to|See) \S|-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information|After correcting|  mvn <)`

/** Surefire spells a test as `method(Class)`, as `Class.method` or as a bare method, by its version and provider. */
function nameOf(printed: string, testClass: string): string {
  const [, method, owner] = /^(.+)\(((?:[\w$]+\.)+[A-Z][\w$]*|[A-Z]\w*(?:Test|IT)\w*)\)$/.exec(printed) ?? []
  if (method && owner) return method.startsWith(`${owner}.`) ? method : `${owner}.${method}`
  if (printed === '' || printed === testClass) return testClass
  const isQualified = /^(?:[a-z][\w$]*\.)+[A-Z]/.test(printed) || printed.startsWith(`${testClass}.`)
  return isQualified || !testClass ? printed : `${testClass}.${printed}`
}

/** Reads the lists under `Results:`. They tell of reruns, and name the failures whose lines were not seen. */
function resultLists(run: TestRun): (text: string) => boolean {
  const isComplete = run.results.failures.length > 0
  let list = ''
  let test = ''
  return text => {
    if (TOTALS.test(text) || /BUILD (?:FAILURE|SUCCESS)/.test(text)) return false
    const rest = RESULTS_LINE.exec(text)?.[1] ?? ''
    const [, attempt, outcome] = /^ *Run (\d+): (.*)/.exec(rest) ?? []
    const [, listed, message = ''] = /^ {1,3}([\w$.]+\.[^\s:]+)(?::\d+\S*)? ?(.*)/.exec(rest) ?? []
    const earlier = run.results.failureOf(test)
    if (/^(?:Failures|Errors|Flakes|Failed tests|Tests in error|Flaked tests):/.test(rest)) list = rest
    else if (attempt && earlier && Number(attempt) > 1) {
      // Under the other headings, a pass is that of another test with the same name.
      if (outcome === 'PASS' && !list.startsWith('Flake')) return true
      run.results.retry(test)
      if (outcome !== 'PASS') run.fail(test).lines = earlier.lines
    } else if (listed && !isComplete) run.fail(listed).lines.push(detach(message))
    else if (/^\S/.test(rest) && !attempt) test = nameOf(rest, '')
    return true
  }
}

function rules(run: TestRun): LineRule[] {
  let execution = ''
  let testClass = ''
  /** The classes that had started and not ended at the latest totals. */
  let unfinished: string[] = []

  function ensureRun(): void {
    if (!run.active) run.begin(execution)
  }

  function failUnfinished(kind: 'crash' | 'timeout', reason: string): boolean {
    if (unfinished.length === 0) return false
    run.resume()
    for (const name of unfinished.splice(0)) run.fail(name, kind).reason = reason
    run.finish({ stoppedEarly: true })
    return true
  }

  return [
    on(line(String.raw`Running ([\w$.]+)$`), name => run.active && run.start((testClass = detach(name)))),
    on(
      line(String.raw`Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+, Time elapsed: (?:.* --? in (.+))?`),
      name => {
        ensureRun()
        if (name) testClass = detach(name)
        if (!run.running.delete(name)) run.running.clear()
        run.output.inTest = run.running.size > 0
      }
    ),
    on(
      line(String.raw`(.*?) (?:--| )? ?Time elapsed: ([\d.,]+) s(?:ec)? +<<< (?:FAILURE|ERROR)!$`),
      (printed, seconds) => {
        ensureRun()
        const name = nameOf(printed.trim(), testClass)
        const durationMs = Number(seconds.replace(',', '')) * 1000
        run.detail(run.fail(name, name === testClass ? 'not-started' : 'failure', durationMs), DETAILS)
      }
    ),
    on(
      line(String.raw`--- (?:maven-)?(?:surefire|failsafe)\S* (\(.*\) @ \S+) ---$`),
      label => void (execution = detach(label))
    ),
    on(line(' ?T E S T S$'), () => run.begin(execution)),
    on(line('Results ?:$'), () => run.active && void (run.follower = resultLists(run))),
    on(TOTALS, (total, counts) => {
      ensureRun()
      const [failed = 0, skipped = 0] = ['Failures|Errors', 'Skipped'].map(word => countAfter(word, counts))
      unfinished = [...run.running.keys()]
      run.finish({ passed: Number(total) - failed - skipped, failed, skipped })
    }),
    inRun(line(String.raw`\S.* Time elapsed: [\d.,]+ s(?:ec)?(?: +<<< SKIPPED!)?$`)),
    on(line('(The forked VM terminated without properly saying goodbye)'), reason => failUnfinished('crash', reason)),
    on(line('Failed to execute goal .*: (There was a timeout in the fork)'), reason =>
      failUnfinished('timeout', reason)
    ),
    on(new RegExp(`^${SKIPPED_MODULE}`), () => run.note({ stoppedEarly: run.output.testAttempts.length > 0 })),
    on(
      line(
        String.raw`(?:Failed to execute goal \S+(?:surefire|failsafe).*: There are test failures|BUILD FAILURE$|\S.* FAILURE \[|${HELP})`
      ),
      () => run.output.testAttempts.length > 0
    )
  ]
}

export const grammar: Grammar = {
  harness: 'surefire',
  opens: line(
    String.raw`(?: ?T E S T S$|Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: |--- (?:maven-)?(?:surefire|failsafe)|BUILD FAILURE$|Failed to execute goal )|^${LEVEL}\S.* (?:SKIPPED$|FAILURE \[)`
  ),
  rules,
  stopOption: /skipAfterFailureCount/,
  failures: JAVA
}
