import { withElsewhere } from '../../judge/origin/elsewhere.ts'
import type { OriginQuestion } from '../../judge/origin/questions.ts'
import { withSuspects } from '../../judge/origin/suspects.ts'
import type { Scope } from '../../model/config.ts'
import type { Evidence } from '../../model/execution.ts'
import type { Finding } from '../../model/report.ts'
import type { Collector } from '../collector.ts'
import { findElsewhere } from './other-pulls.ts'
import { SuspectFinder } from './suspects.ts'

/** Looks up where failures came from, with the requests that the verdicts have left. Gives each traced finding anew. */
export async function traceFindings(
  collector: Collector,
  scope: Scope,
  evidence: Evidence,
  questions: OriginQuestion[]
): Promise<Map<Finding, Finding>> {
  const finder = new SuspectFinder(collector)
  const suspects = await Promise.all(questions.map(async ({ commits }) => commits && finder.find(commits)))
  const elsewhere = await findElsewhere(collector, scope, evidence, questions)
  return new Map(
    questions.map((question, index) => {
      const { finding, lead, commits } = question
      const traced = withElsewhere(finding, lead.problem, elsewhere.get(question) ?? [])
      const found = suspects[index]
      return [finding, commits && found ? withSuspects(traced, question, commits, found) : traced]
    })
  )
}
