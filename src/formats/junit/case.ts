import type { Status } from '../../model/tests.ts'
import type { LazyText } from '../xml/walk.ts'

/** A `failure`, `error` or retry element. */
export interface ProblemElement {
  tag: string
  message: string
  type: string
  file?: string
  line?: number
  text?: LazyText
}

/** The child elements of a case. Most cases have none. */
export interface Details {
  problems: ProblemElement[]
  skipMessage?: string
  outputs: LazyText[]
}

export interface JunitSuite {
  name: string
  outputs: LazyText[]
}

export interface JunitCase {
  /** The `classname`, or the enclosing suites in place of an empty one. */
  owner: string
  name: string
  suite: JunitSuite
  status: Status
  /** Whether it is written as ctest writes an entry. */
  isEntry: boolean
  durationMs: number | undefined
  details: Details | undefined
}

const FAILED_WORDS = /^(?:fail|error|broken|timeout|timedout|crash)/i
const SKIPPED_WORDS = /^(?:skip|disabled|notrun|not_run|ignored|pending|suppressed|todo)/i

/** What a `status` or `result` attribute says, where a tool writes no child element. */
export function statusOf(word: string | undefined): Status | undefined {
  if (word === undefined || word === 'run' || word === 'completed') return undefined
  return FAILED_WORDS.test(word) ? 'failed' : SKIPPED_WORDS.test(word) ? 'skipped' : undefined
}

/** Times come as `2,503.1`, as `0,25`, and negative. */
export function durationOf(time: string | undefined): number | undefined {
  if (!time) return undefined
  const seconds = Number(time.includes(',') ? time.replaceAll(',', time.includes('.') ? '' : '.') : time)
  return seconds >= 0 && seconds < Infinity ? seconds * 1000 : undefined
}
