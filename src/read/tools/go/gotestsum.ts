import { groupBy } from '../../../model/collections.ts'
import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import { countBefore, inRun, on, type LineRule } from '../patterns/grammar.ts'
import type { Results } from '../patterns/results.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { describeTimeout, ENDED_PARENT, endOfProgramIn, parentsOf } from './failures.ts'
import type { PackageRun } from './package-run.ts'
import type { FailedTest } from '../patterns/groups.ts'

const BLOCK = /^(?!=== (?:FAIL|SKIP):|=== (?:Failed|Skipped|Errors)$|DONE \d)/

const nameOf = (path: string, test: string): string => (path === '.' ? test : `${path}.${test}`)

/** A failure in the closing list. Its `test` is empty if the package failed outside its tests. */
interface Listed {
  path: string
  test: string
  durationMs: number
  /** Whether the test started and never got a result. */
  unfinished: boolean
  lines: string[]
}

const shortNameOf = ({ path, test }: Listed): string => (test ? nameOf(path, test) : path)

/** gotestsum prints a line for each package or test, and then the failures again with a shortened package path. */
export function gotestsumRules(run: TestRun, tests: PackageRun): LineRule[] {
  /** Whether Go's own lines for packages came first, as they do in the standard formats. */
  const isRepeat = (): boolean => !run.active && tests.sawPackageLine
  let listed: Listed[] = []
  const skipped = new Set<string>()
  /** A run that counted failures and listed none. With `--rerun-fails` it goes on. */
  let unlisted: Results | undefined

  function continueRun(): void {
    if (!run.active && unlisted && unlisted === run.latest) run.resume()
  }

  /** Records a failure of the list. A test that failed in several runs is listed once for each. */
  function record(name: string, { test, durationMs, unfinished, lines }: Listed): FailedTest {
    const { results } = run
    if (results.failureOf(name)?.details) results.retry(name)
    const end = endOfProgramIn(lines) ?? (unfinished ? 'crash' : undefined)
    const failure = Object.assign(results.addFailure(name, end ?? 'failure', durationMs), { lines, details: 1 })
    if (end === 'timeout') describeTimeout(failure, test)
    const leftTestsOut = test === '' ? !lines.includes('PASS') : lines.some(line => ENDED_PARENT.test(line))
    if (end ?? leftTestsOut) run.note({ stoppedEarly: true })
    return failure
  }

  /** `--rerun-fails` runs a test until it no longer fails, so one that failed in fewer than all runs has passed. */
  function notePassedReruns(failures: Map<Listed, FailedTest>, runs: number): void {
    if (runs < 2 || run.results.summary.stoppedEarly) return
    const times = new Map<string, number>()
    for (const { attempt } of failures.values()) times.set(attempt.name, (times.get(attempt.name) ?? 0) + 1)
    for (const [{ path, test }, failure] of failures) {
      const { name } = failure.attempt
      const hasPassed = test !== '' && (times.get(name) ?? runs) < runs && !skipped.has(nameOf(path, test))
      if (hasPassed && !tests.isWithdrawn(failure)) run.results.retry(name)
    }
  }

  /**
   * In the short formats, only the closing list names a failure's package. Some of them also print each failure as it
   * happens.
   */
  function finishShortFormat(runs: number, total: number, counts: string): void {
    const [failed = 0, skips = 0, errors = 0] = ['failure', 'skipped', 'error'].map(word => countBefore(word, counts))
    if (runs > 1) continueRun()
    const { results } = run
    const names = new Set(listed.length >= failed ? listed.map(({ test }) => test) : [])
    for (const failure of results.failures) if (names.has(failure.attempt.name)) tests.withdraw(failure)
    const failures = new Map(listed.map(item => [item, record(shortNameOf(item), item)]))
    tests.endTests({ kind: undefined, stamp: run.stamp, elapsedMs: undefined })
    // An error is a package that did not build, or a re-run that was given up.
    if (errors > 0) run.note({ stoppedEarly: true })
    notePassedReruns(failures, runs)
    run.finish({
      passed: total - failed - skips,
      skipped: skips,
      failedOtherwise: errors > 0 || listed.length < failed
    })
    unlisted = failed > 0 && listed.length === 0 ? results : undefined
  }

  /**
   * In the standard formats the list says which package a failure belongs to. `standard-quiet` names no test before it,
   * and `standard-verbose` mixes the lines of packages that run side by side.
   */
  function finishStandardFormat(runs: number): void {
    const { output } = run
    run.close({ kind: undefined, stamp: run.stamp, elapsedMs: undefined })
    const failed = output.testAttempts.filter(({ failure, session }) => failure && session.harness === run.harness)
    const known = new Set(failed.map(({ key }) => key))
    const parents = new Set(listed.flatMap(({ path, test }) => parentsOf(test).map(parent => nameOf(path, parent))))
    const misplaced = new Set<string>()
    const missing = listed.filter(({ path, test }) => {
      const name = tests.failedPackage(path)
      return name && test && !known.has(`${name}.${test}`) && !parents.has(nameOf(path, test))
    })
    for (const [path, items] of groupBy(missing, item => item.path)) {
      const name = tests.failedPackage(path) ?? path
      run.begin(name)
      notePassedReruns(new Map(items.map(item => [item, record(`${name}.${item.test}`, item)])), runs)
      run.finish()
      if (failed.some(({ key, failure }) => key === name && failure?.message === '')) misplaced.add(name)
      for (const { test } of items)
        for (const other of tests.passedPackages) if (other !== name) misplaced.add(`${other}.${test}`)
    }
    if (misplaced.size > 0)
      output.testAttempts = output.testAttempts.filter(({ key, failure }) => !failure || !misplaced.has(key))
  }

  // A log that stops in the list still names the failures that it got to.
  const { onClose } = run
  run.onClose = end => {
    if (!isRepeat()) for (const item of listed) record(shortNameOf(item), item)
    onClose?.(end)
  }

  return [
    on(
      /^(PASS|FAIL|SKIP) (\S+\.(?:Test|Example|Fuzz)\S*) (\(re-run \d+\) )?\(([\d.]+)s\)$/,
      (word, name, rerun, seconds) => {
        if (rerun) continueRun()
        // The list names the failure again, with its package.
        for (const failure of run.results.failures.slice(-1)) tests.withdraw(failure)
        if (word === 'PASS' && !rerun) run.pass(name, Number(seconds) * 1000)
      }
    ),
    on(/^=== SKIP: (\S*) ?(\S*)/, (path, test) => {
      skipped.add(detach(nameOf(path, test)))
      run.ignore(BLOCK)
    }),
    on(/^=== FAIL: (\S+) (\S*) (?:\(re-run \d+\) )?\((?:([\d.]+)s|(\w+))\)$/, (path, test, seconds, word) => {
      const lines: string[] = []
      const durationMs = Number(seconds) * 1000
      if (!isRepeat()) run.ensureBegun()
      listed.push({ path: detach(path), test: detach(test), durationMs, unfinished: word !== '', lines })
      run.follower = text => {
        if (!BLOCK.test(text)) return false
        if (!/^=== [A-Z]+ /.test(text)) gather(lines, text)
        return true
      }
    }),
    on(/^=== Failed$/, continueRun),
    on(/^=== Skipped$|^[✓✖∅] {2}\S+(?: \(.*\))?$/),
    inRun(/^(?:PASS|FAIL|EMPTY) [\w/-]+$/),
    on(/^DONE (?:(\d+) runs, )?(\d+) tests?(.*) in \S+$/, (runs, total, counts) => {
      if (isRepeat()) finishStandardFormat(Number(runs))
      else finishShortFormat(Number(runs), Number(total), counts)
      listed = []
      skipped.clear()
    })
  ]
}
