import type { Location } from './tests.ts'

/** A line outside every test tool's own output that looks like a failure. Lines that differ only in values are one sign. */
export interface FailureSign {
  /** Of the line with its values masked. */
  hash: number
  /** The first such line. Empty in a digest, which keeps only hashes. */
  text: string
  /** How many faults it stands for: the number that it states, or how many such lines point at source code, or 1. */
  count: number
  /** The line's numbers, if it says that a threshold was missed. */
  values?: number[]
  /** It only repeats that something has failed, as a build tool does on its way out. */
  echo?: boolean
  location?: Location
}

/** The part of a step's output that no test tool printed. */
export interface OtherOutput {
  signs: FailureSign[]
  /** There were too many signs to keep them all. */
  overflowed?: boolean
  /** Hashes of the first lines after the last test program ended, which show that further commands ran. */
  afterTests: number[]
  /** The scripts that a package manager said it would run, if the step failed. A digest does not keep them. */
  packageScripts?: string[]
  /** If the step is part of a composite action and failed, the names of the parts that were skipped after it. */
  skippedParts?: string[]
}

/** What the accounting knows of one step from its log. */
export interface LoggedStep extends OtherOutput {
  /** The first line of its script, or the action that it uses. The same step has the same title in other runs. */
  title: string
  /** Its name in the job's record, where that is known. */
  name?: string
  failed: boolean
  exitCode?: number
  /** The tools of the test programs that it started, in order. Programs inside an entry are left out. */
  harnesses: string[]
  /** Its script and shell, if it failed. A digest does not keep them. */
  script?: string[]
  shell?: string
}

/** A step's title as it is in every run. Long numbers in a command, such as a run's id, differ from run to run. */
export const stableTitle = (title: string): string => title.replace(/\d{5,}/g, '#')
