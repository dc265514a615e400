import { unique } from '../../model/collections.ts'
import { lanesOf } from '../compare/base.ts'
import type { Execution } from '../../model/execution.ts'
import type { Context, Problem } from './problem.ts'
import { tierOf } from '../compare/lanes/tier.ts'

const ranAllItsTests = ({ green, causes, sessions }: Execution): boolean =>
  sessions.length > 0 &&
  (green ||
    (causes.length === 0 &&
      sessions.every(({ finished, unrun, stoppedEarly }) => finished && unrun === 0 && !stoppedEarly)))

/**
 * Whether the base has removed or disabled a test since it last failed there. The base is then healthy, and the change
 * has brought the test back. A base run of another tier, which never ran the test, says nothing.
 */
export function baseDroppedTest({ test, base, lane }: Problem, { evidence }: Context): boolean {
  const lastRan = base.findIndex(({ state }) => state !== 'silent')
  const view = base[lastRan]
  if (test === null || view?.state !== 'failing') return false
  const tiers = unique(view.failures.map(({ execution }) => execution)).map(execution => tierOf(view.run, execution))
  return evidence.base.slice(0, lastRan).some(newer => {
    const latestOfEachJob = [
      ...new Map(
        lanesOf(newer)
          .get(lane)
          ?.map(execution => [execution.job, execution])
      ).values()
    ]
    const isSameTier = latestOfEachJob.some(execution => tiers.includes(tierOf(newer.run, execution)))
    return isSameTier && latestOfEachJob.every(ranAllItsTests)
  })
}
