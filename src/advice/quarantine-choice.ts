import type { Finding, Report, Subject, Verdict } from '../model/report.ts'
import { toolNamed } from '../tools/index.ts'
import { isIntact } from './shell-line.ts'

/** A subject that is a test. */
export type TestSubject = Subject & { test: string }

/** More tests than this with one cause are a fault to fix, not to hide. */
const MOST_TESTS = 25
/** A test with one of these verdicts, in any job, may be broken by the change. */
const REAL_FAILURES: Verdict[] = ['regression', 'order-dependent', 'unconfirmed']

const testsOf = ({ subjects }: Finding): TestSubject[] =>
  subjects.filter((subject): subject is TestSubject => subject.test !== null)

/** Why a test must not be quarantined, if there is a reason in the finding itself. */
function objectionTo({ test, harness }: TestSubject, finding: Finding): string | undefined {
  if (toolNamed(harness)?.commands?.isWholeSuite?.(test))
    return 'it is a whole suite, and the log does not name the case'
  if (!isIntact(test)) return 'the log does not show its exact name'
  const tooMany =
    finding.subjects.length > MOST_TESTS && new Set(testsOf(finding).map(({ test }) => test)).size > MOST_TESTS
  return tooMany ? `more than ${MOST_TESTS} tests share its cause, which calls for a fix` : undefined
}

/** Whether `flake-triage quarantine` has something to do for a finding. */
export const canQuarantine = (finding: Finding): boolean =>
  ['hang', 'flaky'].includes(finding.verdict) &&
  testsOf(finding)
    .slice(0, MOST_TESTS)
    .some(subject => !objectionTo(subject, finding))
