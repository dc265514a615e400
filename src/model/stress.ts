import type { Gap } from './execution.ts'
import type { Rate } from './history.ts'

/** How the tests of a round are run. What is left out is as the command has it. */
export interface Conditions {
  /** How many shards run side by side. */
  shards?: number
  /** The seed of the order, or a new one in each round. */
  shuffle?: number | 'random'
  /** Whether other threads keep every core busy. */
  load?: boolean
  oneCore?: boolean
}

/** A test, or the tests whose failures have one cause. Its interval allows for failures that come in bursts. */
export interface TestRate extends Rate {
  test: string
  failingRounds: number
  /** For a family, the number of its members. */
  members?: number
  /** For a family, its members that failed, the most often first. */
  failed?: { test: string; failures: number; executions: number }[]
}

/** How often the tests of one command fail. Later versions of schema 1 may add fields. */
export interface Rates {
  schemaVersion: 1
  rounds: number
  /** Whether it stopped because every rate was known well enough. */
  settled: boolean
  /** The tests that failed. */
  tests: TestRate[]
  gaps: Gap[]
}

/** The result of `--changed`. */
export interface ChangedRates extends Rates {
  /** The tests that were added or edited. */
  changed: string[]
  /** How many results they had, without skips. */
  executions: number
}

/** What came of the rounds under some conditions. */
export interface Trial {
  conditions: Conditions
  rounds: number
  failingRounds: number
  seconds: number
}

/** The result of `--provoke`. `tests` are those that failed under the best conditions. */
export interface Provocation extends Rates {
  /** The best first. */
  trials: Trial[]
  /** The `stress` command that fails most often. Absent if nothing failed. */
  command?: string
  /** A shell line for one of its rounds that failed, if that takes no more than a shell. */
  failedLaunch?: string
}
