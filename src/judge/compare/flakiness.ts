import type { Thresholds } from '../../model/config.ts'
import type { Counts } from './statistics.ts'

/** What makes a failure look like a flake, for triage and history alike. */

const MOST_EXTRA_TESTS = 2

/** A race hits about as many tests at once as it did before. Many more at once is a breakage. */
export const hitsAboutAsMany = (tests: number, testsBefore: number): boolean => tests - testsBefore <= MOST_EXTRA_TESTS

/** The chance that a test with this record fails so many times in a row. */
export const chanceOfStreak = ({ failures, executions }: Counts, length: number): number =>
  (failures / executions) ** length

/** Whether bad luck is a believable explanation for something that has this chance. */
export const isPlausible = (chance: number, { flakeProbability }: Thresholds): boolean => chance >= flakeProbability
