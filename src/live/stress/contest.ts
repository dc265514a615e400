import { compare } from '../../trends/compare/compare.ts'
import { Tally } from '../../trends/compare/tally.ts'
import { entryOf } from '../../model/collections.ts'
import type { Change, ComparedTest, Comparison } from '../../model/comparison.ts'
import type { Execution, Gap } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import { isFixed, isWorse, stillFails, type RoundCounts } from './sequential.ts'

const ORDER: Change[] = ['worse', 'inconclusive', 'fixed']
const NOT_RUN =
  'It failed before, and was skipped or not seen to run after, which is no pass. Both sides must run it, under the same name.'
const NO_FAILURES: RoundCounts = { onlyBefore: 0, onlyAfter: 0, both: 0 }

const familyKey = (family: string): string => `\n${family}`

/** The tests and the families that failed. Failures within one round may have one cause, so they count once. */
const failedIn = ({ testAttempts }: Execution): Set<string> =>
  new Set(
    testAttempts.filter(({ status }) => status === 'failed').flatMap(({ name }) => [name, familyKey(familyOf(name))])
  )

const shareBefore = ({ before, after }: ComparedTest): number =>
  before.executions / (before.executions + after.executions)

/** A family says no more than its member, where only one has failed. */
function withoutLoneFamilies(tests: ComparedTest[]): ComparedTest[] {
  const isLone = (family: string | undefined): boolean => tests.filter(test => test.family === family).length === 1
  return tests
    .filter(({ test, members }) => members === undefined || !isLone(test))
    .map(test => (test.family !== undefined && isLone(test.family) ? { ...test, family: undefined } : test))
}

/** Two commands that take turns. It gives the result of `compare`, with verdicts that allow for stopping early. */
export class Contest {
  private readonly before = new Tally(false)
  private readonly after = new Tally(false)
  private readonly counts = new Map<string, RoundCounts>()

  addRound(before: Execution, after: Execution): void {
    this.before.add(before)
    this.after.add(after)
    const [earlier, later] = [failedIn(before), failedIn(after)]
    for (const key of new Set([...earlier, ...later])) {
      const counts = entryOf(this.counts, key, () => ({ ...NO_FAILURES }))
      counts[!later.has(key) ? 'onlyBefore' : earlier.has(key) ? 'both' : 'onlyAfter']++
    }
  }

  result(gaps: Gap[]): { comparison: Comparison; isSettled: boolean } {
    const compared = withoutLoneFamilies(compare(this.before, this.after, gaps).tests)
    const rank = ({ verdict, family }: ComparedTest): number => ORDER.indexOf(verdict) + (family ? ORDER.length : 0)
    const tests = compared.map(test => this.judge(test, compared.length)).sort((a, b) => rank(a) - rank(b))
    const verdict = tests.some(test => test.verdict === 'worse') ? 'worse' : (tests[0]?.verdict ?? 'inconclusive')
    const leading = tests.filter(({ family }) => family === undefined)
    const isSettled = verdict === 'worse' || (leading.length > 0 && leading.every(test => this.isSettled(test)))
    return { comparison: { schemaVersion: 1, verdict, tests, gaps }, isSettled }
  }

  private countsOf({ test, members }: ComparedTest): RoundCounts {
    return this.counts.get(members === undefined ? test : familyKey(test)) ?? NO_FAILURES
  }

  private judge(test: ComparedTest, tests: number): ComparedTest {
    const [counts, share] = [this.countsOf(test), shareBefore(test)]
    if (test.before.executions > 0 && isWorse(counts, share, tests))
      return { ...test, verdict: 'worse', reason: 'It fails more often than chance explains.' }
    if (test.after.executions === 0) return { ...test, reason: NOT_RUN, moreExecutions: undefined }
    if (test.verdict === 'inconclusive' || (test.verdict === 'fixed' && isFixed(counts, share))) return test
    const reason =
      test.verdict === 'fixed'
        ? 'It has not failed since, but it failed in too few rounds before to rule out luck.'
        : 'It fails more often, but in too few rounds to rule out chance.'
    return { ...test, verdict: 'inconclusive', reason }
  }

  /** More rounds cannot help a test that `compare` refuses for another reason, as when it no longer runs. */
  private isSettled(test: ComparedTest): boolean {
    const counts = this.countsOf(test)
    if (test.verdict === 'fixed' || stillFails(counts)) return true
    if (test.after.executions === 0) return isFixed(counts, 0.5)
    return isFixed(counts, shareBefore(test)) && test.moreExecutions === undefined
  }
}
