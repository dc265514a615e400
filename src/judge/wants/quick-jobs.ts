import { groupBy } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Step } from '../../model/run.ts'

/** Most green jobs are not read. One that took far less time than usual may have run no test, so its log is wanted. */

/** A step is quick if it took at most this share of its shortest time on the base, and saved this much. */
const QUICK_SHARE = 0.5
const LEAST_SAVED_MS = 10_000

interface QuickJob {
  execution: Execution
  /** The names of its quick steps. */
  steps: string[]
  /** The least share of its usual time that one of them took. */
  share: number
}

const msOf = ({ conclusion, startedAt = NaN, completedAt = NaN }: Step): number =>
  conclusion === 'success' ? completedAt - startedAt : NaN

/** GitHub names an unnamed step after its command, so an edit renames it. It is then matched by its position. */
function sameStepIn(onBase: Execution, step: Step, { steps }: Execution): Step[] {
  const namesakes = onBase.steps.filter(({ name }) => name === step.name)
  const inPlace = onBase.steps.length === steps.length ? onBase.steps[steps.indexOf(step)] : undefined
  return namesakes.length === 0 && inPlace && !steps.some(({ name }) => name === inPlace.name) ? [inPlace] : namesakes
}

function asQuickJob(execution: Execution, onBase: Execution[]): QuickJob[] {
  const quick = execution.steps.flatMap(step => {
    const usual = onBase.flatMap(other => sameStepIn(other, step, execution).map(msOf)).filter(ms => ms >= 0)
    const shortestMs = usual.length > 0 ? Math.min(...usual) : NaN
    const share = msOf(step) / shortestMs
    return share <= QUICK_SHARE && shortestMs - msOf(step) >= LEAST_SAVED_MS ? { name: step.name, share } : []
  })
  const share = Math.min(...quick.map(step => step.share))
  return quick.length > 0 ? [{ execution, steps: quick.map(({ name }) => name), share }] : []
}

/** The quickest come first. */
export function quickJobsAmong(executions: Execution[], base: RunEvidence[]): QuickJob[] {
  const onBase = groupBy(
    base.flatMap(run => run.executions),
    ({ job }) => job
  )
  return executions
    .flatMap(execution => asQuickJob(execution, onBase.get(execution.job) ?? []))
    .sort((a, b) => a.share - b.share)
}
