import { detach } from '../../output/lines.ts'
import { countBefore, inRun, on, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'
import type { PackageRun } from './package-run.ts'

const BLOCK = /^(?!=== |DONE \d)/

const nameOf = (path: string, test: string): string => (path === '.' ? test : `${path}.${test}`)

/** gotestsum prints a line for each package or test, and then the failures again with a shortened package path. */
export function gotestsumRules(run: TestRun, tests: PackageRun): LineRule[] {
  /** Whether Go's own lines for packages came first, as they do in the standard formats. */
  const isRepeat = (): boolean => !run.active && tests.sawPackageLine
  /** The tests that the summary has listed so far, without their packages. */
  let listed: string[] = []

  /** Some formats print a failure with no package as it happens. A whole summary has it again, once for each package. */
  function withdrawEarlierCopies(): void {
    const names = new Set(listed)
    for (const failure of run.results.failures)
      if (failure.details === 0 && names.has(failure.attempt.name)) run.results.withdraw(failure)
  }

  return [
    on(
      /^(PASS|FAIL|SKIP) (\S+\.(?:Test|Example|Fuzz)\S*) (?:\(re-run \d+\) )?\(([\d.]+)s\)$/,
      (word, name, seconds) => {
        // The summary names the failure again, with its package.
        for (const failure of run.results.failures.slice(-1)) run.results.withdraw(failure)
        if (word === 'PASS') run.pass(name, Number(seconds) * 1000)
      }
    ),
    on(/^=== SKIP: /, () => run.ignore(BLOCK)),
    on(/^=== FAIL: (\S+) (\S*) (?:\(re-run \d+\) )?\((?:([\d.]+)s|\w+)\)$/, (path, test, seconds) => {
      if (isRepeat()) return run.ignore(BLOCK)
      listed.push(detach(test))
      const name = test ? nameOf(path, test) : path
      run.detail(run.fail(name, 'failure', Number(seconds) * 1000), BLOCK)
    }),
    on(/^=== Failed$/, () => {
      listed = []
    }),
    on(/^=== Skipped$|^[✓✖∅] {2}\S+(?: \(.*\))?$/),
    inRun(/^(?:PASS|FAIL|EMPTY) [\w/-]+$/),
    on(/^DONE (?:\d+ runs, )?(\d+) tests?(.*) in \S+$/, (total, counts) => {
      if (isRepeat()) return
      const [failed = 0, skipped = 0] = ['failure', 'skipped'].map(word => countBefore(word, counts))
      const named = run.results.failures.filter(({ details }) => details > 0).length
      tests.endTests({ kind: undefined, stamp: run.stamp, elapsedMs: undefined })
      if (listed.length >= failed) withdrawEarlierCopies()
      listed = []
      run.finish({
        passed: Number(total) - failed - skipped,
        skipped,
        failedOtherwise: countBefore('error', counts) > 0 || (failed > 0 && named === 0)
      })
    })
  ]
}
