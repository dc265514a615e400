import { toolNamed } from '../../read/tools/index.ts'
import type { Rule } from '../problems/problem.ts'

/** It failed, its program then passed without naming it, and its source can skip it. */
export const silentSkip: Rule = ({ mayHaveSkipped, last }) => {
  const skips = mayHaveSkipped ? toolNamed(last.of?.session.harness)?.silentSkips : undefined
  return (
    skips && {
      verdict: 'unconfirmed',
      reason:
        'It failed, and the run that passed does not name it. It can skip itself, and a skip would look the same.',
      nextStep: `${skips.remedy}, so that the log tells a pass from a skip.`
    }
  )
}
