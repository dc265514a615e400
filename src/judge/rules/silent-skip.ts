import { toolNamed } from '../../read/tools/index.ts'
import type { Rule } from '../problems/problem.ts'

/** The test failed, and a later run passed without naming it. Its source can skip it, so that may have been no pass. */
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
