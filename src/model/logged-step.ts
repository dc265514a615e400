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

/** A line that was printed while no test program ran, whatever its words. */
export interface OtherLine {
  /** A hash of the line without its times, addresses and places in the source. */
  exact: number
  /** The same with its numbers masked too. A zero stays, since it often means that nothing is wrong. */
  shape: number
  /** How often it was printed. */
  count: number
  /** As printed, with any credentials. Empty in a digest, and for a step that ended well. */
  text: string
}

export interface OtherLines {
  lines: OtherLine[]
  /** There were too many to keep them all. */
  overflowed?: boolean
}

/** A script that a package manager said it would run. */
export interface PackageScript {
  /** Not every package manager prints it. */
  name?: string
  /** Empty in a digest. */
  text: string
}

/** The part of a step's output that no test tool printed. */
export interface OtherOutput {
  signs: FailureSign[]
  /** There were too many signs to keep them all. */
  overflowed?: boolean
  /**
   * The lines after the first test program that failed, or else after the last one. Absent for a step that ended well
   * and ran no tests, and in a digest of format 1 or 2.
   */
  afterTests?: OtherLines
  /** The lines before those. Those before the first test program are left out if a failure there would have ended the step. */
  beforeTests?: OtherLines
  /** How long the step went on after the last line of a test tool, if the log tells. */
  afterTestsMs?: number
  packageScripts?: PackageScript[]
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
  /** How long it ran, if the log tells. A digest does not keep it. */
  durationMs?: number
  exitCode?: number
  /** Whether it was stopped from outside, as by a time limit, so that its script did not get to its end. */
  stopped?: boolean
  /** The tools of the test programs that it started, in order. Programs inside an entry are left out. */
  harnesses: string[]
  /** Only a `run:` step has a shell, and its script is absent if the log does not show all of it. A digest keeps neither. */
  script?: string[]
  shell?: string
  /** In a digest: whether its script held only commands that say nothing about a change. */
  harmless?: boolean
}

/** A step's title as it is in every run. Long numbers in a command, such as a run's id, differ from run to run. */
export const stableTitle = (title: string): string => title.replace(/\d{5,}/g, '#')
