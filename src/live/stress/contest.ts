import { fisher, wilson } from '../../judge/compare/statistics.ts'
import { groupBy } from '../../model/collections.ts'
import type { Change, ComparedTest, Comparison } from '../../model/comparison.ts'
import type { Execution, Gap } from '../../model/execution.ts'
import { compare } from '../../trends/compare/compare.ts'
import { Tally } from '../../trends/compare/tally.ts'
import { RoundFailures } from './round-failures.ts'
import {
  designEffect,
  independentCounts,
  isFixed,
  isWorse,
  roundCounts,
  stillFails,
  type RoundCounts
} from './sequential.ts'
import { Units } from './units.ts'

const ORDER: Change[] = ['worse', 'inconclusive', 'fixed']
const NOT_RUN =
  'It failed before, and was skipped or not seen to run after, which is no pass. Both sides must run it, under the same name.'
/** The part of the chance of a false `worse` that is kept for single members of families. */
const FOR_MEMBERS = 0.2

const shareBefore = ({ before, after }: ComparedTest): number =>
  before.executions / (before.executions + after.executions)

/** A family says no more than its member, where only one has failed. */
function withoutLoneFamilies(tests: ComparedTest[]): ComparedTest[] {
  const byFamily = groupBy(tests, ({ family }) => family)
  const isLone = (family: string): boolean => byFamily.get(family)?.length === 1
  return tests
    .filter(({ test, members }) => members === undefined || !isLone(test))
    .map(test => (test.family !== undefined && isLone(test.family) ? { ...test, family: undefined } : test))
}

/** Widens the intervals, and raises `p`, for failures that come in bursts. */
function allowingForBursts(test: ComparedTest, byRoundBefore: number[], byRoundAfter: number[]): ComparedTest {
  const { before, after, verdict } = test
  const effect = Math.max(designEffect(byRoundBefore, before.executions), designEffect(byRoundAfter, after.executions))
  if (effect === 1) return test
  const [earlier, later] = [independentCounts(before, effect), independentCounts(after, effect)]
  return {
    ...test,
    before: { ...before, ...wilson(earlier.failures, earlier.executions) },
    after: { ...after, ...wilson(later.failures, later.executions) },
    p: Math.max(test.p, verdict === 'worse' ? fisher(later, earlier) : fisher(earlier, later))
  }
}

function judged(test: ComparedTest, counts: RoundCounts, portion: number, advice: string): ComparedTest {
  const share = shareBefore(test)
  if (test.before.executions > 0 && isWorse(counts, share, portion))
    return { ...test, verdict: 'worse', reason: 'It fails more often than chance explains.' }
  if (test.after.executions === 0) return { ...test, reason: `${NOT_RUN} ${advice}`.trim(), moreExecutions: undefined }
  if (test.verdict === 'inconclusive' || (test.verdict === 'fixed' && isFixed(counts, share))) return test
  const reason =
    test.verdict === 'fixed'
      ? 'It has not failed since, but it failed in too few rounds before to rule out luck.'
      : 'It fails more often, but in too few rounds to rule out chance.'
  return { ...test, verdict: 'inconclusive', reason }
}

/** More rounds cannot help a test that `compare` refuses for another reason, as when it no longer runs. */
function isSettled(test: ComparedTest, counts: RoundCounts): boolean {
  if (test.verdict === 'fixed' || stillFails(counts)) return true
  if (test.after.executions === 0) return isFixed(counts, 0.5)
  return isFixed(counts, shareBefore(test)) && test.moreExecutions === undefined
}

/** Two commands that take turns. It gives the result of `compare`, with verdicts that allow for stopping early. */
export class Contest {
  private readonly before = { tally: new Tally(false), failures: new RoundFailures() }
  private readonly after = { tally: new Tally(false), failures: new RoundFailures() }
  private readonly units = new Units()

  addRound(before: Execution, after: Execution): void {
    for (const counter of [this.before.tally, this.before.failures, this.units]) counter.add(before)
    for (const counter of [this.after.tally, this.after.failures, this.units]) counter.add(after)
  }

  /** `advice` says how the second command could be made to name its passes. */
  result(gaps: Gap[], advice = ''): { comparison: Comparison; isSettled: boolean } {
    const compared = withoutLoneFamilies(compare(this.before.tally, this.after.tally, gaps, this.units.namer()).tests)
    const byFamily = groupBy(compared, ({ family }) => family)
    const leaders = byFamily.get(undefined)?.length ?? 0
    const members = compared.length - leaders
    const results = compared.map(test => {
      const names = (test.members === undefined ? [test] : (byFamily.get(test.test) ?? [])).map(member => member.test)
      const [before, after] = [this.before.failures.of(names), this.after.failures.of(names)]
      const counts = roundCounts(before, after, shareBefore(test))
      const portion = test.family ? FOR_MEMBERS / members : (members > 0 ? 1 - FOR_MEMBERS : 1) / leaders
      const result = judged(allowingForBursts(test, before, after), counts, portion, advice)
      // A member that would be worse if it stood alone gets the rounds to show it.
      return { test: result, isOpen: test.family ? isWorse(counts, shareBefore(test), 1) : !isSettled(result, counts) }
    })
    const rank = ({ verdict, family }: ComparedTest): number => ORDER.indexOf(verdict) + (family ? ORDER.length : 0)
    const tests = results.map(({ test }) => test).sort((a, b) => rank(a) - rank(b))
    const verdict = tests.some(test => test.verdict === 'worse') ? 'worse' : (tests[0]?.verdict ?? 'inconclusive')
    return {
      comparison: { schemaVersion: 1, verdict, tests, gaps },
      isSettled: verdict === 'worse' || (leaders > 0 && !results.some(({ isOpen }) => isOpen))
    }
  }
}
