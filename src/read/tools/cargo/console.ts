import { errorLinesOf } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import type { LinesPattern, Shortcut } from '../../console/shortcut.ts'
import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { RUST } from '../patterns/languages.ts'
import type { Results } from '../patterns/results.ts'
import type { TestRun } from '../patterns/test-run.ts'

const CAPTURED =
  /^(?!---- .* stdout ----$|failures:$|successes:$|test result: |error: (?:doc)?test failed, to| {3,5}(?:Running|Doc-tests) )/
const UNCAPTURED_PANIC = /^(?!$|test |FAILED$|ok$|thread '|note: run with|failures:$|error: )/

const FAILED_TARGET = /^error: (?:doc)?test failed, to rerun pass (.*)/
const TARGET_OPTION = /--(?:lib|bins|tests|examples|benches|all-targets|doc|(?:bin|test|example|bench)[ =]\S+)(?!\S)/g

/**
 * Whether the script has a single `cargo test`, limited to the program that failed. In a workspace, cargo's hint for a
 * re-run has a `-p`.
 */
function isOnlyTarget(failedTargets: string[], script: string): boolean {
  const [command, ...others] = script.match(/\bcargo (?:\+\S+ )?test\b.*/g) ?? []
  if (!command || others.length > 0 || /[$\\]/.test(command)) return false
  return failedTargets.length === 1 && command.match(TARGET_OPTION)?.join(' ').replace('=', ' ') === failedTargets[0]
}

const manyPasses: LinesPattern = start => String.raw`(?:${start}test [\w:]+ \.\.\. ok\n){1,200}`

function rules(run: TestRun): LineRule[] {
  const { tail } = run.output
  let program = ''
  /** Whether the program has announced its tests. Without that, nothing shows how far it got. */
  let hasHarness = false
  let lastResultAt = 0
  /** The last run that failed. Cargo is taken to have stopped there, unless its closing lines show that it went on. */
  let stoppedAt: Results | undefined
  /** The options that cargo gives to run each failed program again. */
  const failedTargets: string[] = []
  /**
   * The runs whose failure is already recorded. Cargo's own lines go to standard error, so they may come out of order.
   */
  const failedRuns = new Set<Results>()
  /** With `--nocapture`, panics come before the result, by the name of their thread. */
  const panics = new Map<string, string[]>()

  function result(name: string, word: string): void {
    const started = run.running.get(name)
    if (word === 'ok') run.pass(name)
    else if (word === 'ignored') run.skip(name)
    else run.fail(name).lines = panics.get(name) ?? (started ? tail.since(started.from - 1).slice(0, -1) : [])
    panics.delete(name)
    lastResultAt = tail.count
  }

  /** Output of the test may stand between its name and its result. */
  function testLine(label: string, rest: string): boolean {
    const name = label.replace(/ - (?:should panic|compile fail|compile)$/, '')
    const word = /^(ok|FAILED|ignored|bench:)(?:$|[, ])/.exec(rest)?.[1]
    if (word) result(name, word === 'bench:' ? 'ok' : word)
    else run.start(name)
    return true
  }

  function crashed(reason: string): void {
    // A program with a harness of its own, or one that fails after its summary, has no run under way.
    const wasInRun = run.active
    if (!wasInRun) run.begin(program).summary.stoppedEarly = !hasHarness
    failedRuns.add(run.results)
    const printed = errorLinesOf(
      tail.since(lastResultAt).filter(line => !/^(?:test |error: |Caused by| {2}process)/.test(line))
    )
    const thread = printed.map(line => /^thread '(.+)'.* has overflowed/.exec(line)?.[1]).find(Boolean)
    const names = thread ? [thread] : run.running.size > 0 ? [...run.running.keys()] : [program || 'test program']
    for (const name of names)
      Object.assign(run.fail(name, wasInRun || reason.startsWith('signal') ? 'crash' : 'failure'), {
        lines: panics.get(name) ?? printed,
        reason
      })
  }

  const followsFailedTarget = (): boolean => tail.since(tail.count - 4).some(line => FAILED_TARGET.test(line))

  const noteLastResult = (skippedLines: number): void => void (lastResultAt = tail.count + skippedLines)
  const passes: Shortcut = {
    pattern: manyPasses,
    takeLine: (text, from, to) => run.pass(text.slice(from + 'test '.length, to - ' ... ok'.length)),
    skipped: ({ count }) => noteLastResult(count)
  }
  const countedPasses: Shortcut = {
    pattern: manyPasses,
    skipped({ count }) {
      run.results.countPasses(count)
      noteLastResult(count)
    }
  }
  run.shortcut = () => {
    if (!run.isBetweenTests || panics.size > 0) return undefined
    return run.results.countsOnly ? countedPasses : passes
  }
  run.onClose = () => {
    if (stoppedAt && !isOnlyTarget(failedTargets, run.command)) stoppedAt.session.stoppedEarly = true
    const unexplained = failedTargets.length - failedRuns.size
    if (unexplained > 0 && !run.active) run.note({ failed: (run.latest?.summary.failed ?? 0) + unexplained })
  }

  return [
    on(
      /^test (\S.*?) \.\.\.(?: (.*))?$/,
      (name, rest) => (run.active || /^(?:ok|FAILED)$/.test(rest)) && testLine(name, rest)
    ),
    on(
      /^ +(?:Running (?:unittests )?(\S+) \(\S*[\\/]([\w-]{1,200})-[\da-f]{16}(?:\.\w+)?\)|Doc-tests (\S+))$/,
      (file, name, crate) => {
        lastResultAt = tail.count
        hasHarness = false
        program = detach(crate ? `doc-tests ${crate}` : `${name} ${file.replaceAll('\\', '/')}`)
      }
    ),
    on(/^running (\d+) tests?$/, count => {
      run.begin(program).summary.announced = Number(count)
      hasHarness = true
      lastResultAt = tail.count
    }),
    inRun(/^(ok|FAILED)$/, word => run.running.size === 1 && result([...run.running.keys()].join(), word)),
    inRun(/^(\S.*) --- FAILED$/, name => result(name, 'FAILED')),
    inRun(/^test (.+) has been running for over \d+ seconds$/, name => run.start(name)),
    inRun(/^(thread '(.+?)'(?: \(\d+\))? panicked at .*)/, (text, name) => {
      const lines = [detach(text)]
      if (panics.size < 1000) panics.set(detach(name), lines)
      run.collect(lines, UNCAPTURED_PANIC)
    }),
    on(/^---- (.+) stdout ----$/, name => {
      if (!run.active && !name.includes('::')) return false
      // `--show-output` prints that of passing tests too.
      if (run.results.summary.announced !== undefined && !run.results.failureOf(name) && !run.results.isEmpty)
        return run.ignore(CAPTURED)
      const failure = run.fail(name)
      failure.lines = []
      return run.detail(failure, CAPTURED)
    }),
    inRun(/^failures:$/, () => {
      run.follower = text => {
        const isName = /^ {4}\S/.test(text)
        if (isName) run.fail(text.trim())
        return isName
      }
    }),
    on(/^test result: (\w+)\. (\d+ passed.*)/, (word, counts) => {
      if (word !== 'ok') failedRuns.add(run.results)
      const [passed, failed, skipped] = ['passed|measured', 'failed', 'ignored'].map(word => countBefore(word, counts))
      const filteredOut = countBefore('filtered out', counts)
      const filter = filteredOut > 0 ? `${filteredOut} filtered out` : undefined
      run.finish({ passed, failed, skipped, filter, failedOtherwise: word !== 'ok' && !failed })
      lastResultAt = tail.count
      // The log may be cut before cargo says that the program failed.
      if (failed && program !== '' && !program.startsWith('doc-tests ')) stoppedAt = run.latest
    }),
    on(FAILED_TARGET, target => {
      failedTargets.push(detach(target.slice(1, -1)))
      // The doctests of a single package come last.
      stoppedAt = /^.--doc.$/.test(target) ? undefined : run.latest
      return run.latest !== undefined
    }),
    on(/^error: \d+ targets? failed:$/, () => {
      stoppedAt = undefined
      run.ignore(/^ {4}`-.*`$/)
    }),
    on(/^Caused by:$/, () => followsFailedTarget()),
    on(
      /^ {2}process didn't exit successfully: .*\(((?:signal|exit \w+): [^()]*)\)$/,
      reason => (run.active || followsFailedTarget()) && crashed(reason)
    ),
    on(/^note: test exited abnormally; |^all doctests ran in /, () => run.latest !== undefined)
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:running \d+ tests?$|test (?:result: |\S.* \.\.\. (?:ok|FAILED)$)|---- \w+::\S+ stdout ----$| {3,5}(?:Running \S.*-[\da-f]{16}|Doc-tests )|error: (?:(?:doc)?test failed, to|\d+ targets? failed))/,
  rules,
  // A doctest keeps its key when its line moves.
  keyOf: name => name.replace(/ \(line \d+\)$/, ''),
  failures: {
    ...RUST,
    tidy: lines => (RUST.tidy?.(lines) ?? lines).map(line => line.replace(/^test \S+ \.\.\. ?/, ''))
  }
}
