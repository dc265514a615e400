import { hasFailedTest } from '../../facts/observe.ts'
import type { Execution, RunEvidence } from '../../../model/execution.ts'
import { groupBy, memoize } from '../../../model/collections.ts'
import type { StepOutput } from '../../../model/reading.ts'
import type { Run } from '../../../model/run.ts'
import { USUAL_VARIANT, variantsIn } from '../../../read/logs/variant-names.ts'
import { plainFailure } from '../../facts/results.ts'

/** Jobs of one name may be built in several ways, as a release and an ASAN nightly are. Each way is a lane of its own. */

/** The title of such a run is that of a commit or pull request, unless the workflow sets one. */
const HAS_AUTHORS_TITLE = /^(?:push|pull_request|merge_group|issue|discussion|release)/
const LISTED_VALUES = /^([^()]+)\((.*)\)$/

/** Each variant that a log's steps ask for, with the position of the first step that does. */
export function variantsOfLog(sections: StepOutput[]): Record<string, number> {
  const steps = sections.filter(({ title }) => title !== '')
  const all = steps.flatMap(({ variants = [] }, position) => variants.map(variant => [variant, position] as const))
  return Object.fromEntries(all.reverse())
}

/** A commit may be about ASAN and be built as usual. Its title counts only if the other run's has the same form. */
function variantsOfTitle({ title = '', event }: Run, other: Run): string[] {
  if (!HAS_AUTHORS_TITLE.test(event)) return variantsIn(title)
  const [, start, values = ''] = LISTED_VALUES.exec(title) ?? []
  return start !== undefined && other.title?.startsWith(`${start}(`) ? variantsIn(values) : []
}

/** How many steps its log shows before the job stopped. A setting of a later step would not be seen. */
function stepsSeen({ variants, green, loggedSteps = [] }: Execution): number {
  if (!variants) return 0
  const failedAt = loggedSteps.filter(({ title }) => title !== '').findIndex(({ failed }) => failed)
  return green ? Infinity : failedAt < 0 ? loggedSteps.length - 1 : failedAt + 1
}

interface Build {
  execution: Execution
  /** The variants that its run's title gives. */
  titled: string[]
}

const variantsInName = memoize(({ job }: Execution) => variantsIn(job))

/** Whether the first build has a variant that the second is known to lack. */
function hasFurtherVariant({ execution, titled }: Build, other: Build): boolean {
  const { variants = {} } = other.execution
  const ofOther = new Set([
    USUAL_VARIANT,
    ...other.titled,
    ...variantsInName(other.execution),
    ...Object.keys(variants)
  ])
  const comparable = Object.entries(execution.variants ?? {}).filter(([, step]) => step < stepsSeen(other.execution))
  return [...titled, ...comparable.map(([variant]) => variant)].some(variant => !ofOther.has(variant))
}

/** An old digest does not say how its job was built, so its failures count as unread. */
const withFailuresUnread = (execution: Execution): Execution => ({
  ...execution,
  logRead: false,
  loggedSteps: undefined,
  testAttempts: [],
  sessions: [],
  causes: execution.green ? [] : [{ kind: 'unread', step: '', failure: plainFailure('') }]
})

/** The executions of a base run, without those that were built in another way than the target's of their lane. */
export function inSameVariant(base: RunEvidence, target: RunEvidence): Execution[] {
  const lanes = groupBy(target.executions, ({ lane }) => lane)
  const [baseTitle, targetTitle] = [variantsOfTitle(base.run, target.run), variantsOfTitle(target.run, base.run)]
  return base.executions.flatMap(execution => {
    const inLane = lanes.get(execution.lane) ?? []
    const sameJob = inLane.filter(({ job }) => job === execution.job)
    const targetJobs = sameJob.length > 0 ? sameJob : inLane
    const build = { execution, titled: baseTitle }
    const differs = (targetJob: Execution): boolean => {
      const other = { execution: targetJob, titled: targetTitle }
      return hasFurtherVariant(build, other) || hasFurtherVariant(other, build)
    }
    const read = targetJobs.filter(({ variants }) => variants)
    if ((read.length > 0 ? read : targetJobs).some(differs)) return []
    const isUnproved =
      execution.logRead && !execution.variants && read.some(({ variants = {} }) => Object.keys(variants).length > 0)
    const hasFailures = (): boolean => !execution.green || hasFailedTest(execution)
    return isUnproved && hasFailures() ? withFailuresUnread(execution) : execution
  })
}
