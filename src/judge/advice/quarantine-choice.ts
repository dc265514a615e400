import { memoize } from '../../model/collections.ts'
import type { Candidate, Refusal } from '../../model/quarantine-list.ts'
import type { Finding, Report, Subject, Verdict } from '../../model/report.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { isIntact } from './shell-line.ts'

/** The verdicts whose tests `flake-triage quarantine` sets aside. */
export const QUARANTINED: Verdict[] = ['hang', 'flaky']
/** A test with one of these verdicts, in any job, may have been broken by the change. */
const REAL_FAILURES: Verdict[] = ['regression', 'order-dependent', 'unconfirmed']
/** More tests than this with one cause are a fault to fix, not to hide. */
const MOST_TESTS = 25

const testCountOf = memoize(({ subjects }: Finding) => new Set(subjects.map(({ test }) => test)).size)

const realFailuresOf = memoize(
  ({ findings }: Report) =>
    new Map(
      findings
        .filter(({ verdict }) => REAL_FAILURES.includes(verdict))
        .flatMap(({ verdict, subjects }) => subjects.map(({ test }) => [test, verdict] as const))
    )
)

const executionsOf = memoize((report: Report) => new Map(report.executions.map(execution => [execution.id, execution])))

/** Why a subject must not be quarantined, as far as its finding shows. */
export function objectionTo({ test, harness, isSuite }: Subject, finding: Finding): string | undefined {
  if (test === null) return 'the log names no test'
  if (isSuite || toolNamed(harness)?.commands?.isWholeSuite?.(test))
    return 'it is a whole suite, and the log does not name the case'
  if (finding.verdict === 'flaky' && finding.yours && !finding.isNew) return 'it fails more often than on the base'
  if (!isIntact(test)) return 'the log does not show its exact name'
  if (test.includes('*')) return 'the star in its name would match other tests too'
  return testCountOf(finding) > MOST_TESTS ? `more than ${MOST_TESTS} tests share its cause` : undefined
}

/** Splits the subjects of some findings into those that may be quarantined and those that must not be. */
export function chooseTests(findings: Finding[], report: Report): { candidates: Candidate[]; refusals: Refusal[] } {
  const candidates: Candidate[] = []
  const refusals: Refusal[] = []
  for (const finding of findings) {
    for (const subject of finding.subjects) {
      const test = subject.test ?? subject.job
      const real = realFailuresOf(report).get(subject.test)
      const why = objectionTo(subject, finding) ?? (real && `it also has the verdict ${real}`)
      const failed = subject.executions.findLast(({ result }) => result === 'failed' || result === 'retried')
      if (why) refusals.push({ test, why })
      else candidates.push({ test, subject, finding, execution: failed && executionsOf(report).get(failed.id) })
    }
  }
  return { candidates, refusals }
}
