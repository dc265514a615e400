import { saysNoGpu } from '../../judge/facts/results.ts'
import { programOf } from '../../judge/facts/totals.ts'
import { NameSet } from '../../model/name-set.ts'
import type { StepOutput } from '../../model/reading.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { unpacked } from '../../read/console/unpack.ts'
import { areDistinct, numberOf } from '../../text/hash.ts'
import type { LocalReadings } from '../executions/local-execution.ts'

/**
 * The passes of a log that is compared with nothing are read packed. Rules ask for their names and times only after a
 * retry, a hang or the like, so in the usual log they are only counted.
 */

const ranToItsEnd = ({ finished, unrun, stoppedEarly }: TestSession): boolean =>
  finished && unrun === 0 && !stoppedEarly

const isPlain = ({ failure, counted, laterPasses }: TestAttempt): boolean =>
  failure ? failure.kind === 'failure' && !saysNoGpu(failure) : counted || !laterPasses

/** Whether no program ran a test twice, and no test that failed has passed anywhere. */
function holdsNoRetry(testAttempts: TestAttempt[]): boolean {
  const failed = new NameSet()
  for (const { key, status } of testAttempts) if (status === 'failed') failed.add(key)
  const tests: number[] = []
  for (const { key, status, session, laterPasses } of testAttempts) {
    const program = numberOf(programOf(session))
    if (status === 'passed' && failed.has(key)) return false
    tests.push(numberOf(key, program))
    for (const laterKey of laterPasses?.names().map(name => laterPasses.keyOf(name)) ?? []) {
      if (failed.has(laterKey)) return false
      tests.push(numberOf(laterKey, program))
    }
  }
  return areDistinct(tests)
}

/** A step that ended well despite a failure may have retried it without naming the pass. */
const endedPlainly = ({ ending, stall, testAttempts }: StepOutput): boolean =>
  !stall &&
  (ending === 'failed' ||
    ending === 'open' ||
    (ending === 'ok' && testAttempts.every(({ status }) => status !== 'failed')))

function needsOnlyCounts(steps: StepOutput[]): boolean {
  const testAttempts = steps.flatMap(step => step.testAttempts)
  return (
    steps.every(step => endedPlainly(step) && step.sessions.every(ranToItsEnd)) &&
    testAttempts.every(isPlain) &&
    holdsNoRetry(testAttempts)
  )
}

/** Counts the packed passes of the logs, or unpacks them if a rule may ask for them. */
export function countOrUnpackPasses({ logs, reports }: LocalReadings): void {
  const steps = logs.flatMap(({ log }) => log.sections)
  if (!steps.some(({ testAttempts }) => testAttempts.some(({ laterPasses }) => laterPasses))) return
  const isCounted = logs.length === 1 && reports.length === 0 && needsOnlyCounts(steps)
  for (const step of steps) {
    if (!isCounted) step.testAttempts = unpacked(step.testAttempts)
    else for (const { session, laterPasses } of step.testAttempts) session.unnamedPasses += laterPasses?.count ?? 0
  }
}
