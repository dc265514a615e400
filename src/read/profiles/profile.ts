import type { JobNaming } from '../../text/names.ts'
import type { Execution } from '../../model/execution.ts'
import type { Logs } from '../../model/quarantine-list.ts'
import type { Exclusion, QuarantineFacts, Subject } from '../../model/report.ts'
import type { FactRow } from '../../model/reading.ts'
import type { Offer } from '../tools/commands.ts'

export interface YamlFile {
  /** As the user gave it. */
  path: string
  fullPath: string
  text: string
  data: unknown
}

/** What is known of one project's own CI: its scripts, labels and files. A profile applies wherever its signs appear. */
export interface Profile {
  /** Lines of its logs that tell of the host or the job. */
  facts: readonly FactRow[]
  /** How its jobs are named. */
  jobNames: JobNaming
  /** The exact names of its steps that only prepare the machine. */
  setUpSteps: readonly string[]
  /** Whether a job's name marks it as expected to fail, so that its result is ignored. */
  isExpectedToFail(job: string): boolean
  /** Whether a command is the project's own driver that ends with its tests, and with their result. */
  runsOnlyTests(argv: string[]): boolean
  /** The group of closely related libraries that a lower-case word of a job's name belongs to, if it names one. */
  libraryGroupOf(word: string): string | undefined
  /** The command that a job's log gave to run the job again, quoted anew; empty if it cannot be vouched for. */
  reproduceJob(logged: string): string
  /** Where its file of exclusions can leave out a test that failed in an execution. Undefined if the file has no say. */
  exclusionOf(
    subject: Subject,
    execution: Execution,
    logs: Logs
  ): Pick<QuarantineFacts, 'exclusion' | 'objection'> | undefined
  /** The block for that file. */
  exclusionOffer(tests: { test: string; exclusion: Exclusion }[]): Offer
}
