import type { CommitRange, FailureNames } from '../../model/commits.ts'
import type { Finding } from '../../model/report.ts'
import { isProposal } from '../../model/run.ts'
import type { BaseView } from '../compare/base.ts'
import { failedIn, passedIn, rangesBetween, type Tested } from '../compare/tested-code.ts'
import { newestBaseView } from '../findings/wording.ts'
import type { Context, Judged } from '../problems/problem.ts'

/** What is worth looking up once the verdicts stand, to trace a failure to where it came from. No verdict depends on it. */

export interface CommitQuestion {
  ranges: CommitRange[]
  names: FailureNames
  /** A pull request's own commits are no news to its author, so its range counts only if it moves a submodule. */
  onlyIfBump: boolean
}

export interface OriginQuestion {
  finding: Finding
  /** The problem that describes the finding. */
  lead: Judged
  /** The time from which other pull requests' runs may show the same failure. Absent if they are not asked. */
  elsewhereSince?: number
  commits?: CommitQuestion
}

/** Only the first findings are traced, since each costs requests. */
const MOST_QUESTIONS = 5
/** How far back other pull requests are looked at if no base run has the test. */
const WITHOUT_BASE_MS = 7 * 86_400_000
/** The verdicts of a failure that a commit, rather than a machine, has probably brought. */
const FROM_A_COMMIT: Finding['verdict'][] = ['regression', 'order-dependent', 'hang', 'unconfirmed']

function namesOf({ problem: { test, job, last } }: Judged): FailureNames {
  const { location, trail = [] } = last.failure
  return {
    test,
    owners: [job, last.of?.session.entry ?? ''],
    files: [...(location ? [location] : []), ...trail].map(({ file }) => file)
  }
}

function commitQuestionOf(finding: Finding, lead: Judged, { evidence: { run } }: Context): CommitQuestion | undefined {
  const { problem, ruling } = lead
  const ask = (good: BaseView, bad: Tested, onlyIfBump: boolean): CommitQuestion | undefined => {
    const ranges = rangesBetween(passedIn(good), bad)
    return ranges.length > 0 ? { ranges, names: namesOf(lead), onlyIfBump } : undefined
  }
  if (ruling.brokeBetween) return ask(ruling.brokeBetween[0], failedIn(ruling.brokeBetween[1]), false)
  // A flake may have passed by luck since it came, so its range starts at the oldest run that was compared.
  const good = finding.isNew
    ? problem.base.findLast(({ state }) => state === 'passing')
    : FROM_A_COMMIT.includes(finding.verdict) && problem.stillFailing && newestBaseView(problem.base)
  return good && good.state === 'passing'
    ? ask(good, { run, checkouts: problem.last.execution.checkouts }, isProposal(run))
    : undefined
}

function elsewhereSinceOf(finding: Finding, { problem }: Judged, { evidence: { run } }: Context): number | undefined {
  const hasOwnText = problem.test !== null || problem.cause === 'build' || problem.cause === 'step'
  if (!isProposal(run) || finding.outcome !== 'blocking' || !hasOwnText) return undefined
  return newestBaseView(problem.base)?.run.createdAt ?? run.createdAt - WITHOUT_BASE_MS
}

/** `leads` has the describing problem of each finding. A run that passed raises no question, and neither do local files. */
export function originQuestions(findings: Finding[], leads: Judged[], context: Context): OriginQuestion[] {
  const questions: OriginQuestion[] = []
  if (context.evidence.run.id === 0 || findings[0]?.outcome === 'passed') return questions
  for (const [index, finding] of findings.entries()) {
    const lead = leads[index]
    if (questions.length === MOST_QUESTIONS) break
    if (!lead || finding.untested) continue
    const [elsewhereSince, commits] = [
      elsewhereSinceOf(finding, lead, context),
      commitQuestionOf(finding, lead, context)
    ]
    if (elsewhereSince !== undefined || commits) questions.push({ finding, lead, elsewhereSince, commits })
  }
  return questions
}
