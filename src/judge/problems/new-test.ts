import { lanesOf } from '../compare/base.ts'
import { recentBaseRuns } from './past.ts'
import type { Context, Problem } from './problem.ts'

/** Whether a green base run of the lane lacks this test, which means that the change added it. */
export const isNewTest = ({ base, lane }: Problem, { evidence }: Context): boolean =>
  base.every(({ state }) => state === 'silent') &&
  recentBaseRuns(evidence).some(run =>
    lanesOf(run)
      .get(lane)
      ?.some(({ green }) => green)
  )
