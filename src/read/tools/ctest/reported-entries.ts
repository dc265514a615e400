import { LineSplitter } from '../../console/lines.ts'
import { KeptResults, Output } from '../../console/output.ts'
import type { ResultSource } from '../../console/session.ts'
import { CtestEntry } from './entry.ts'
import { isSkipReason, kindOf } from './reasons.ts'
import type { FailureKind, Harness, Status, TestResults } from '../../../model/tests.ts'
import { IN_STEPS } from '../consoles.ts'

/** An entry as either of ctest's reports gives it, or a program that another test driver ran. */
export interface ReportedEntry {
  name: string
  /** `skipped` stands for any entry that did not run. Its reason says whether that is a failure. */
  status: Status
  /** What ctest calls the failure or skip, such as `Timeout`. Version 3.25 leaves it out for failures. */
  reason: string
  durationMs: number | undefined
  output: string
}

const REMOVED = /(?:The rest|This part) of the test output was removed since it exceeds/
const CRASH_TEXT = /Segmentation|terminate called|Assertion|Aborted|Sanitizer|fault|Fatal|: Failure$|FAILED|\berror\b/im

/**
 * ctest 3.25 writes a timeout like any other failure. It is recognized by a run time just past a round number of
 * seconds, with no error near the end of the output.
 */
function looksTimedOut({ durationMs = 0, output }: ReportedEntry): boolean {
  const seconds = Math.floor(durationMs / 1000)
  const round = seconds >= 1 && (seconds <= 10 || seconds % 5 === 0)
  const lastCase = output.slice(Math.max(output.lastIndexOf('[ RUN      ]'), output.length - 2000, 0))
  return round && durationMs % 1000 < Math.min(500, 100 + seconds) && !CRASH_TEXT.test(lastCase)
}

function kindOfEntry(entry: ReportedEntry): FailureKind | undefined {
  if (entry.status === 'passed') return undefined
  if (entry.status === 'skipped') return isSkipReason(entry.reason) ? undefined : 'not-started'
  return entry.reason === '' && looksTimedOut(entry) ? 'timeout' : kindOf(entry.reason)
}

/** Reads each entry's output with the console readers, to find the cases inside it. The driver's session is the first. */
export function readEntries(entries: ReportedEntry[], place: ResultSource, driver: Harness = 'ctest'): TestResults {
  const parent = new Output(place, new KeptResults(), IN_STEPS)
  const session = parent.begin(driver)
  for (const reported of entries) {
    const entry = new CtestEntry(parent, reported.name)
    const removed = reported.output.search(REMOVED)
    entry.truncated = removed >= 0
    const splitter = new LineSplitter(entry.output)
    splitter.push(reported.output.replaceAll('[NON-XML-CHAR-0x1B]', '\u001b'))
    splitter.end()
    const kind = kindOfEntry(reported)
    const reason = kind === 'timeout' ? 'Timeout' : reported.reason.replace(/^Failed$/, '')
    // The limit on passes that are kept by name applies to each entry, so that no entry is dropped.
    parent.kept.passes = 0
    entry.finish(session, kind ? 'failed' : reported.status, {
      kind,
      stamp: '',
      elapsedMs: reported.durationMs,
      reason
    })
    const recorded = parent.testAttempts.at(-1)
    // An entry that ran no case is recorded as skipped, so that it clears no failure. The totals follow ctest's count.
    if (reported.status === 'passed' && recorded?.status === 'skipped') {
      recorded.counted = false
      session.unnamedPasses++
    }
  }
  Object.assign(session, { finished: true, passed: parent.testAttempts.every(({ status }) => status !== 'failed') })
  if (driver !== 'ctest') for (const inner of parent.sessions) if (inner.entry) inner.driver = driver
  return { testAttempts: parent.testAttempts, sessions: parent.sessions }
}
