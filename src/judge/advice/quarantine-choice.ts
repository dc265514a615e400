import { memoize } from '../../model/collections.ts'
import type { Refusal } from '../../model/quarantine-list.ts'
import type { Finding, Report, Subject, Verdict } from '../../model/report.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { familyOf } from '../../text/names.ts'
import { isIntact } from './shell-line.ts'

/** A test of a run that may be quarantined. */
export interface Candidate {
  test: string
  subject: Subject
  finding: Finding
}

const CHOOSE = '--test sets it aside'

/** Why `flake-triage quarantine` leaves the findings of each verdict alone. It sets only hangs and flakes aside unasked. */
const LEFT_ALONE: Record<Verdict, string | undefined> = {
  hang: undefined,
  flaky: undefined,
  regression: `it is a regression, which calls for a fix; ${CHOOSE} all the same`,
  'order-dependent': 'it fails after other tests, and `flake-triage isolate` finds those',
  'over-budget': 'its job needs more time, and no test is at fault',
  environment: `it follows the hardware or one machine, so a person must decide; ${CHOOSE}`,
  unconfirmed: `nothing shows that it is a flake; ${CHOOSE} all the same`,
  'slow-runner': 'its runner was slow, and no test is at fault',
  infrastructure: 'a machine or a service failed, and no test is at fault',
  'rate-limit': 'a service refused a request, and no test is at fault',
  preexisting: `it fails steadily on the base too; ${CHOOSE}`,
  'known-issue': 'a known issue excuses it already'
}

/** A test with one of these verdicts, in any job, may have been broken by the change. */
const REAL_FAILURES: Verdict[] = ['regression', 'order-dependent', 'unconfirmed']
/** More tests than this with one cause are a fault to fix, not to hide. */
const MOST_TESTS = 25

/** Whether to quarantine a failure that follows the hardware is for a person to decide, so only offers cover it. */
export const isOffered = ({ verdict }: Finding): boolean => !LEFT_ALONE[verdict] || verdict === 'environment'

const testCountOf = memoize(({ subjects }: Finding) => new Set(subjects.map(({ test }) => test)).size)

const realFailuresOf = memoize(
  ({ findings }: Report) =>
    new Map(
      findings
        .filter(({ verdict }) => REAL_FAILURES.includes(verdict))
        .flatMap(({ verdict, subjects }) => subjects.map(({ test }) => [test, verdict] as const))
    )
)

/** Why no entry can name just this subject, if none can. */
export function objectionToName({ test, harness, isSuite, isOnlyMentioned }: Subject): string | undefined {
  if (test === null) return 'the log names no test'
  if (isOnlyMentioned) return 'no known test tool gave its result'
  if (isSuite || toolNamed(harness)?.commands?.isWholeSuite?.(test))
    return 'it is a whole suite, and the log does not name the case'
  if (!isIntact(test)) return 'the log does not show its exact name'
  return test.includes('*') ? 'the star in its name would match other tests too' : undefined
}

/** Why a subject must not be quarantined unasked, as far as its finding shows. */
export function objectionTo(subject: Subject, finding: Finding): string | undefined {
  const objection = objectionToName(subject)
  if (objection) return objection
  if (finding.verdict === 'flaky' && finding.yours && !finding.isNew) return 'it fails more often than on the base'
  return testCountOf(finding) > MOST_TESTS ? `more than ${MOST_TESTS} tests share its cause` : undefined
}

export function objectionInRun(subject: Subject, finding: Finding, report: Report): string | undefined {
  const real = realFailuresOf(report).get(subject.test)
  return objectionTo(subject, finding) ?? (real && `it also has the verdict ${real}`)
}

export interface Choice {
  candidates: Candidate[]
  refusals: Refusal[]
}

/** Splits every subject of a report into those that `whyNot` has nothing against, and the rest. */
function choose({ findings }: Report, whyNot: (subject: Subject, finding: Finding) => string | undefined): Choice {
  const choice: Choice = { candidates: [], refusals: [] }
  for (const finding of findings) {
    for (const subject of finding.subjects) {
      const [test, why] = [subject.test ?? subject.job, whyNot(subject, finding)]
      if (why) choice.refusals.push({ test, why })
      else choice.candidates.push({ test, subject, finding })
    }
  }
  return choice
}

export const hangsAndFlakes = (report: Report): Choice =>
  choose(report, (subject, finding) => LEFT_ALONE[finding.verdict] ?? objectionInRun(subject, finding, report))

/** The failures that a person names, whatever their verdicts. */
export const namedFailures = (report: Report, isNamed: (subject: Subject) => boolean): Choice =>
  choose(report, subject => (isNamed(subject) ? objectionToName(subject) : 'it was not asked for'))

/** The pattern for the other parameters of a case, or else for its suite. They often hang for the same reason. */
export const siblingsOf = (test: string): string =>
  familyOf(test) === test ? test.replace(/[^.]*$/, '*') : familyOf(test)
