import { lanesOf } from '../compare/base.ts'
import { recentBaseRuns } from './past.ts'
import type { Context, Problem } from './problem.ts'

/** Whether the base ran the lane to a green end without this test, so that the change brought the test. */
export const isNewTest = ({ base, lane }: Problem, { evidence }: Context): boolean =>
  base.every(({ state }) => state === 'silent') &&
  recentBaseRuns(evidence).some(run =>
    lanesOf(run)
      .get(lane)
      ?.some(({ green }) => green)
  )
