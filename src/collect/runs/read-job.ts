import { setTimeout as sleep } from 'node:timers/promises'
import { hasStatus } from '../../github/failures.ts'
import { stopOf } from '../executions/causes.ts'
import { noReadings, type Readings } from '../executions/execution.ts'
import { readLog } from '../../read/logs/read-log.ts'
import { memoize } from '../../model/collections.ts'
import type { Job } from '../../model/run.ts'
import { SharedNames } from '../../read/console/shared-names.ts'
import type { Source } from '../sources/source.ts'
import type { Collector } from '../collector.ts'

const sharedNamesOf = memoize<Source, SharedNames>(() => new SharedNames())

/** Does the work, and again after each pause for as long as it gets 404. */
async function untilFound<T>(work: () => Promise<T>, [pause, ...later]: number[]): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (pause === undefined || !hasStatus(error, 404)) throw error
    await sleep(pause)
    return untilFound(work, later)
  }
}

/**
 * Reads a job's log and, where the log cannot say how it ended, its annotations. `label` names the job in gaps.
 * A log that is not there yet is asked for again after each of the `pauses`.
 */
export async function readJob(
  { source, config, gaps }: Collector,
  job: Job,
  label: string,
  pauses: number[]
): Promise<Readings> {
  const readings = noReadings()
  const readAnnotations = async (): Promise<void> => {
    readings.annotations = (await gaps.around(`the annotations of ${label}`, () => source.annotations(job))) ?? []
  }
  const red = job.conclusion !== 'success'
  const stepFailed = job.conclusion === 'failure' && job.steps.some(step => step.conclusion === 'failure')
  // Only an annotation tells a job's timeout from fail-fast, or shows that a runner was lost.
  if (red && !stepFailed) await readAnnotations()

  const started = job.steps.length > 0 || job.runner !== ''
  if (!started || stopOf(job, readings.annotations, []) === 'fail-fast') return readings
  readings.log = await gaps.around(`the log of ${label}`, () =>
    untilFound(
      () => source.log(job, bytes => readLog(bytes, { ...config, sharedNames: sharedNamesOf(source) })),
      pauses
    )
  )
  if (stepFailed && readings.log?.shape !== 'whole') await readAnnotations()
  return readings
}
