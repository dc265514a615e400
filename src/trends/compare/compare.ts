import { byText, groupBy, unique, sumOf } from '../../model/collections.ts'
import type { Change, ComparedTest, Comparison } from '../../model/comparison.ts'
import type { Gap } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import { count, list, quote } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { cleanExecutionsNeeded, fisher, rateOf, type Counts } from '../../judge/compare/statistics.ts'
import type { LaneTally, Tally, TestTally } from './tally.ts'

/** One side of a two-sided 5%, to agree with the 95% intervals. */
const SIGNIFICANCE = 0.025
const MOST_NAMED = 3
const ORDER: Change[] = ['worse', 'inconclusive', 'fixed']

interface Side extends Counts {
  skipped: number
  /** Passes that quiet runs may hold. */
  unnamed: number
}

/** One test in one lane. */
interface TestInLane {
  key: string
  name: string
  before: Side
  after: Side
  /** The names of tests that ran before its failures and no longer run before it. Empty if they were not named. */
  leftOut?: string[]
}

function sideOf(lane: LaneTally | undefined, key: string, { program }: TestTally): Side {
  const { failures = 0, executions = 0, skipped = 0 } = lane?.tests.get(key) ?? {}
  return { failures, executions, skipped, unnamed: lane?.quietRuns.get(program) ?? 0 }
}

function leftOutOf(key: string, earlier: LaneTally | undefined, later: LaneTally | undefined): string[] | undefined {
  const { failures = 0, executions = 0 } = later?.tests.get(key) ?? {}
  if (!earlier || !later || failures > 0 || executions === 0) return undefined
  return earlier.orders
    .leftOutBy(later.orders, key)
    ?.slice(-MOST_NAMED)
    .map(other => redact(earlier.tests.get(other)?.name ?? other))
}

/** Every member of each family that failed, in the lanes where it did: a pass on another GPU shows no fix. */
function testsInLanes(before: Tally, after: Tally, unitOf: (test: string) => string): TestInLane[] {
  return unique([...before.lanes.keys(), ...after.lanes.keys()]).flatMap(lane => {
    const [earlier, later] = [before.lanes.get(lane), after.lanes.get(lane)]
    const tests = [...(earlier?.tests ?? []), ...(later?.tests ?? [])]
    const families = new Set(tests.filter(([, tally]) => tally.failures > 0).map(([, tally]) => unitOf(tally.name)))
    const members = new Map(tests.filter(([, tally]) => tally.standsAlone && families.has(unitOf(tally.name))))
    return [...members].map(([key, tally]) => ({
      key,
      name: redact(tally.name),
      before: sideOf(earlier, key, tally),
      after: sideOf(later, key, tally),
      leftOut: leftOutOf(key, earlier, later)
    }))
  })
}

const totalOf = (tests: TestInLane[], side: 'before' | 'after'): Side => ({
  failures: sumOf(tests, test => test[side].failures),
  executions: sumOf(tests, test => test[side].executions),
  skipped: sumOf(tests, test => test[side].skipped),
  unnamed: sumOf(tests, test => test[side].unnamed)
})

/** Counts every quiet run as a pass, which is the cautious reading. */
const withUnnamed = ({ failures, executions, unnamed }: Side): Counts => ({
  failures,
  executions: executions + unnamed
})

/** The number of executions after, scaled down if the tests that failed were run less often than the rest. */
function exposureOf(tests: TestInLane[], before: Side, after: Side): number {
  const weighted = sumOf(tests, test =>
    test.before.failures === 0 ? 0 : (test.before.failures * test.after.executions) / test.before.executions
  )
  return Math.min(after.executions, Math.round((weighted / before.failures) * before.executions))
}

function whyMissing(missing: TestInLane[], tests: TestInLane[]): string {
  const { skipped, unnamed } = totalOf(missing, 'after')
  const names = unique(missing.map(({ name }) => name))
  const who = tests.length === 1 ? 'It' : list(names.map(quote), 3)
  const where = tests.some(test => test.after.executions > 0 && names.includes(test.name))
    ? ', in a job that it failed in'
    : ''
  if (skipped > 0) return `${who} failed before and was skipped after${where}, which is no pass.`
  const advice = unnamed > 0 ? ' Those runs do not name their passes: make them verbose, or add their reports.' : ''
  return `${who} failed before and was not seen to run after${where}.${advice}`
}

type Judgement = Pick<ComparedTest, 'verdict' | 'reason' | 'p' | 'moreExecutions'>

/** For tests that fail after the change. */
function judgeFailing(before: Side, after: Side): Judgement {
  const [pWorse, pBetter] = [fisher(withUnnamed(after), before), fisher(withUnnamed(before), after)]
  if (pWorse < SIGNIFICANCE) return { verdict: 'worse', reason: 'It fails more often than chance explains.', p: pWorse }
  const reason =
    before.executions === 0
      ? 'It fails after, and was not seen to run before.'
      : before.failures === 0
        ? 'It fails after and did not before, but too rarely to rule out chance.'
        : pBetter < SIGNIFICANCE
          ? 'It fails less often, but it still fails.'
          : 'It still fails.'
  return { verdict: 'inconclusive', reason, p: pBetter }
}

/** For tests that failed only before. `unreadable` is the number of runs after that could not be read in full. */
function judgeClean(tests: TestInLane[], before: Side, after: Side, unreadable: number): Judgement {
  const exposure = exposureOf(tests, before, after)
  const p = fisher(withUnnamed(before), { failures: 0, executions: exposure })
  const missing = tests.filter(test => test.before.failures > 0 && test.after.executions === 0)
  const runsLacking = cleanExecutionsNeeded(withUnnamed(before), SIGNIFICANCE) - exposure
  const inconclusive = { verdict: 'inconclusive', p, ...(runsLacking > 0 && { moreExecutions: runsLacking }) } as const
  const quiet = before.unnamed > 0 ? ' Runs before that name no passes are taken to have passed it.' : ''
  const more = runsLacking > 0 ? ` About ${count(runsLacking, 'more clean run')} would settle it.${quiet}` : ''
  if (missing.length > 0) return { ...inconclusive, reason: whyMissing(missing, tests) + more }
  const leftOut = tests.find(test => test.leftOut)?.leftOut
  if (leftOut) {
    const examples = leftOut.length > 0 ? `, such as ${list(leftOut.map(quote))},` : ''
    const reason = `Tests that ran before its failures in the same process${examples} no longer run before it, and they may be what made it fail. Run the same tests in the same order.`
    return { verdict: 'inconclusive', p, reason }
  }
  if (runsLacking > 0) return { ...inconclusive, reason: `It has not failed since, but that may be luck.${more}` }
  if (unreadable > 0)
    return {
      ...inconclusive,
      reason: `No failure was seen, but ${count(unreadable, 'run')} after could not be read in full.`
    }
  return { verdict: 'fixed', reason: 'It has stopped failing, for longer than chance explains.', p }
}

function compareTests(name: string, tests: TestInLane[], unreadable: number): ComparedTest {
  const [before, after] = [totalOf(tests, 'before'), totalOf(tests, 'after')]
  return {
    test: name,
    before: rateOf(before.failures, before.executions),
    after: rateOf(after.failures, after.executions),
    ...(after.failures > 0 ? judgeFailing(before, after) : judgeClean(tests, before, after, unreadable))
  }
}

const failuresOf = ({ before, after }: TestInLane | ComparedTest): number => before.failures + after.failures

/** Whether each test and family that failed on either side is fixed. `unitOf` names a test's family. */
export function compare(before: Tally, after: Tally, gaps: Gap[], unitOf = familyOf): Comparison {
  const results = [...groupBy(testsInLanes(before, after, unitOf), test => unitOf(test.name))].flatMap(
    ([family, tests]) => {
      const failing = tests.filter(test => failuresOf(test) > 0)
      const eachTest = [...groupBy(failing, test => test.key).values()].map(lanes =>
        compareTests(lanes[0].name, lanes, after.unreadable)
      )
      const members = new Set(tests.map(test => test.key)).size
      if (members === 1 || eachTest.length === 0) return eachTest
      return [
        { ...compareTests(family, tests, after.unreadable), members },
        ...eachTest.map(compared => ({ ...compared, family }))
      ]
    }
  )
  // A family decides for its members, so those come last and never give the top verdict unless they are worse.
  const rank = (compared: ComparedTest): number =>
    ORDER.indexOf(compared.verdict) + (compared.family === undefined ? 0 : ORDER.length)
  results.sort((a, b) => rank(a) - rank(b) || failuresOf(b) - failuresOf(a) || byText(a.test, b.test))
  const verdict = results.some(compared => compared.verdict === 'worse')
    ? 'worse'
    : (results[0]?.verdict ?? 'inconclusive')
  return { schemaVersion: 1, verdict, tests: results, gaps }
}
