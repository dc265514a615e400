import { workOfFailedJob } from '../work/failed-job.ts'
import { jobsLeftOut } from '../work/jobs.ts'
import { unvouched, type WorkNode } from '../work/node.ts'
import { unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { list } from '../../text/phrases.ts'
import type { Context } from '../problems/problem.ts'
import { failedJobOf, type Doubt, type RedJob } from './doubt.ts'
import { lastGreenOfSkippedJobs } from '../wants/last-green.ts'
import type { Wants } from '../wants/wants.ts'

/** An excuse needs every piece of the planned work to have run, or to be harmless. */

const EXCUSE_KNOWN = 'start the tests with `flake-triage run --excuse-known`'

function doubtAbout(work: WorkNode[], isKnownIssue = false): Doubt | undefined {
  const nodes = work.flatMap(unvouched)
  const [first] = nodes
  if (!first) return undefined
  const untested = list(unique(nodes.map(({ name }) => name)), 3)
  const effect =
    first.state === 'skipped' ? `it kept ${untested} from running` : `it is not known what became of ${untested}`
  // `run` goes on only after a test program that has got to its end.
  const remedy =
    isKnownIssue && /^the (?:command|step) /.test(first.name) && first.state === 'skipped' ? EXCUSE_KNOWN : first.remedy
  return {
    reason: [`The failure is not yours, but ${effect}, so nothing vouches for your change there.`, first.doubt ?? []]
      .flat()
      .join(' '),
    nextStep: remedy
      ? `To get a result for ${first.name}, ${remedy}. Or fix or filter out the old failure.`
      : 'Get that work to run: fix or filter out the old failure, or let the job go on after it.',
    groupBy: `untested ${untested.replace(/[\d,]+/g, '')}`,
    untested
  }
}

export const untestedInJob = (job: RedJob): Doubt | undefined =>
  doubtAbout(
    [workOfFailedJob(failedJobOf(job))],
    job.failures.every(({ ruling }) => ruling.verdict === 'known-issue')
  )

export const untestedJobs = (red: Execution[], { evidence }: Context): Doubt | undefined =>
  doubtAbout(jobsLeftOut(red, evidence))

untestedJobs.wants = { lastLogs: lastGreenOfSkippedJobs } satisfies Wants
