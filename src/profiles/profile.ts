import type { JobNaming } from '../model/names.ts'
import type { FactRow } from '../model/reading.ts'
import type { ExecutionSummary, Subject } from '../model/report.ts'
import type { Offer } from '../tools/commands.ts'

/** What is known of one project's own CI: its scripts, labels and files. A profile applies wherever its signs appear. */
export interface Profile {
  /** Lines of its logs that tell of the host or the job. */
  facts: readonly FactRow[]
  /** How its jobs are named. */
  jobNames: JobNaming
  /** Whether a job's name marks it as expected to fail, so that its result is ignored. */
  isExpectedToFail(job: string): boolean
  /** The command that a job's log gave to run the job again, quoted anew; empty if it cannot be vouched for. */
  reproduceJob(logged: string): string
  /** The block for its quarantine file, if that covers all the subjects. */
  quarantineOffer(subjects: Subject[], executions: Map<number, ExecutionSummary>): Offer | undefined
}
