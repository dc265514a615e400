import type { JobNaming } from '../../text/names.ts'
import type { Candidate, QuarantinePlan } from '../../model/quarantine-list.ts'
import type { FactRow } from '../../model/reading.ts'
import type { Offer } from '../tools/commands.ts'

export interface YamlFile {
  /** Absolute. */
  path: string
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
  /** The block for its quarantine file, if that covers all the tests. */
  quarantineOffer(candidates: Candidate[]): Offer | undefined
  /** The edit that quarantines the tests in its quarantine file. Undefined for any other file. */
  planQuarantine(file: YamlFile, candidates: Candidate[]): QuarantinePlan | undefined
}
