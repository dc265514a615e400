import { byText, groupBy, unique } from '../model/collections.ts'
import type { Change, ComparedTest, Comparison } from '../model/comparison.ts'
import type { Gap } from '../model/execution.ts'
import { familyOf } from '../model/names.ts'
import { count, list, quote } from '../model/phrases.ts'
import { redact } from '../model/secrets.ts'
import { cleanExecutionsNeeded, fisher, rateOf, type Counts } from '../evidence/statistics.ts'
import type { LaneTally, Tally, TestTally } from './tally.ts'

/** One side of a two-sided 5%, to agree with the 95% intervals. */
const LEVEL = 0.025
const ORDER: Change[] = ['worse', 'inconclusive', 'fixed']

interface Side extends Counts {
  skipped: number
  /** Passes that quiet runs may hold. */
  unnamed: number
}

/** One test in one lane. */
interface Cell {
  key: string
  name: string
  before: Side
  after: Side
}

function sideOf(lane: LaneTally | undefined, key: string, { holder }: TestTally): Side {
  const { failures = 0, executions = 0, skipped = 0 } = lane?.tests.get(key) ?? {}
  return { failures, executions, skipped, unnamed: lane?.quietRuns.get(holder) ?? 0 }
}

/** Every member of each family that failed, in the lanes where it did: a pass on another GPU shows no fix. */
function cellsOf(before: Tally, after: Tally): Cell[] {
  return unique([...before.lanes.keys(), ...after.lanes.keys()]).flatMap(lane => {
    const [earlier, later] = [before.lanes.get(lane), after.lanes.get(lane)]
    const tests = [...(earlier?.tests ?? []), ...(later?.tests ?? [])]
    const families = new Set(tests.filter(([, one]) => one.failures > 0).map(([, one]) => familyOf(one.name)))
    const members = new Map(tests.filter(([, one]) => one.standsAlone && families.has(familyOf(one.name))))
    return [...members].map(([key, one]) => ({
      key,
      name: redact(one.name),
      before: sideOf(earlier, key, one),
      after: sideOf(later, key, one)
    }))
  })
}

const sum = (cells: Cell[], valueOf: (cell: Cell) => number): number =>
  cells.reduce((total, cell) => total + valueOf(cell), 0)

const totalOf = (cells: Cell[], side: 'before' | 'after'): Side => ({
  failures: sum(cells, cell => cell[side].failures),
  executions: sum(cells, cell => cell[side].executions),
  skipped: sum(cells, cell => cell[side].skipped),
  unnamed: sum(cells, cell => cell[side].unnamed)
})

/** Takes every quiet run for a pass, which is the reading that is least kind to a verdict. */
const withUnnamed = ({ failures, executions, unnamed }: Side): Counts => ({
  failures,
  executions: executions + unnamed
})

/** The executions after, scaled down if the cells that failed were run less than the rest. */
function exposureOf(cells: Cell[], before: Side, after: Side): number {
  const weighted = sum(cells, cell =>
    cell.before.failures === 0 ? 0 : (cell.before.failures * cell.after.executions) / cell.before.executions
  )
  return Math.min(after.executions, Math.round((weighted / before.failures) * before.executions))
}

function whyMissing(missing: Cell[], cells: Cell[]): string {
  const { skipped, unnamed } = totalOf(missing, 'after')
  const names = unique(missing.map(({ name }) => name))
  const who = cells.length === 1 ? 'It' : list(names.map(quote), 3)
  const where = cells.some(cell => cell.after.executions > 0 && names.includes(cell.name))
    ? ', in a lane that it failed in'
    : ''
  if (skipped > 0) return `${who} failed before and was skipped after${where}, which is no pass.`
  const advice = unnamed > 0 ? ' Those runs do not name their passes: make them verbose, or add their reports.' : ''
  return `${who} failed before and was not seen to run after${where}.${advice}`
}

type Judgement = Pick<ComparedTest, 'verdict' | 'reason' | 'p' | 'moreExecutions'>

function judgeFailing(before: Side, after: Side): Judgement {
  const [more, less] = [fisher(withUnnamed(after), before), fisher(withUnnamed(before), after)]
  if (more < LEVEL) return { verdict: 'worse', reason: 'It fails more often than chance explains.', p: more }
  const reason =
    before.executions === 0
      ? 'It fails after, and was not seen to run before.'
      : before.failures === 0
        ? 'It fails after and did not before, but too rarely to rule out chance.'
        : less < LEVEL
          ? 'It fails less often, but it still fails.'
          : 'It still fails.'
  return { verdict: 'inconclusive', reason, p: less }
}

function judgeClean(cells: Cell[], before: Side, after: Side, unreadable: number): Judgement {
  const exposure = exposureOf(cells, before, after)
  const p = fisher(withUnnamed(before), { failures: 0, executions: exposure })
  const missing = cells.filter(cell => cell.before.failures > 0 && cell.after.executions === 0)
  const short = cleanExecutionsNeeded(withUnnamed(before), LEVEL) - exposure
  const open = { verdict: 'inconclusive', p, ...(short > 0 && { moreExecutions: short }) } as const
  const quiet = before.unnamed > 0 ? ' Runs before that name no passes are taken to have passed it.' : ''
  const more = short > 0 ? ` About ${count(short, 'more clean execution')} would settle it.${quiet}` : ''
  if (missing.length > 0) return { ...open, reason: whyMissing(missing, cells) + more }
  if (short > 0) return { ...open, reason: `It has not failed since, but that may be luck.${more}` }
  if (unreadable > 0)
    return { ...open, reason: `No failure was seen, but ${count(unreadable, 'run')} after could not be read in full.` }
  return { verdict: 'fixed', reason: 'It has stopped failing, for longer than chance explains.', p }
}

function compareCells(test: string, cells: Cell[], unreadable: number): ComparedTest {
  const [before, after] = [totalOf(cells, 'before'), totalOf(cells, 'after')]
  return {
    test,
    before: rateOf(before.failures, before.executions),
    after: rateOf(after.failures, after.executions),
    ...(after.failures > 0 ? judgeFailing(before, after) : judgeClean(cells, before, after, unreadable))
  }
}

const failuresOf = ({ before, after }: Cell | ComparedTest): number => before.failures + after.failures

/** Whether each test and family that failed on either side is fixed. */
export function compare(before: Tally, after: Tally, gaps: Gap[]): Comparison {
  const tests = [...groupBy(cellsOf(before, after), cell => familyOf(cell.name))].flatMap(([family, cells]) => {
    const failing = cells.filter(cell => failuresOf(cell) > 0)
    const own = [...groupBy(failing, cell => cell.key).values()].map(lanes =>
      compareCells(lanes[0].name, lanes, after.unreadable)
    )
    const members = new Set(cells.map(cell => cell.key)).size
    if (members === 1 || own.length === 0) return own
    return [{ ...compareCells(family, cells, after.unreadable), members }, ...own.map(one => ({ ...one, family }))]
  })
  const rank = (one: ComparedTest): number => ORDER.indexOf(one.verdict) + (one.family === undefined ? 0 : ORDER.length)
  tests.sort((a, b) => rank(a) - rank(b) || failuresOf(b) - failuresOf(a) || byText(a.test, b.test))
  const verdict = tests.some(one => one.verdict === 'worse') ? 'worse' : (tests[0]?.verdict ?? 'inconclusive')
  return { schemaVersion: 1, verdict, tests, gaps }
}
