import { redact } from '../text/redact.ts'
import type { TestAttempt, TestSession } from '../model/tests.ts'
import type { Position, Subset } from '../read/tools/launch.ts'
import type { LaunchableTool, Listing, TestProgram } from './programs.ts'
import type { Stop } from './stalls.ts'

/** A test program with the tests that it was to run. */
export interface Suite extends TestProgram, Listing, Pick<Subset, 'others' | 'reportSuffix'> {
  /** Whether its results go into an earlier launch's report, so that it writes none. */
  isUnreported?: boolean
}

/** A test program that a stop or a crash cut short. */
export interface Interruption {
  tool: LaunchableTool
  session: TestSession
  /** The results that it printed. */
  attempts: TestAttempt[]
  stop?: Stop
  /** The test that was running, as its tool printed it or else as it lists it. */
  test?: string
  position?: Position
  /** Whether its runner started it anew, so that no test is left. */
  wasRetried: boolean
  /** The time limit of its entry. */
  limitMs?: number
  /** The output that fails its entry. */
  failsOn?: RegExp[]
  /** The entry that has since removed what its tests need. */
  cleanedUpBy?: string
  /** The report that it was to write. */
  reportPath?: string
  /** The program with the tests that had not started. Absent if they cannot be known. */
  rest?: Suite
  /** Whether it has left tests that `rest` cannot name, such as subtests. */
  leavesSomeOut?: boolean
}

/** A console may wrap a long name at any character, and a failed test's name is redacted. */
const plain = (name: string): string => redact(name).replace(/\s+/g, '')

export const listedAs = (name: string, listed: string[]): string | undefined => {
  const wanted = plain(name)
  return listed.includes(name) ? name : listed.find(test => plain(test) === wanted)
}

export const endedItsProgram = (attempt: TestAttempt | undefined): boolean =>
  attempt?.failure?.kind === 'crash' || attempt?.failure?.kind === 'timeout'
