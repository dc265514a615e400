import { withElsewhere } from '../../judge/origin/elsewhere.ts'
import type { Judgement } from '../../judge/judge.ts'
import { withTicket } from '../../judge/origin/tickets.ts'
import { withSuspects } from '../../judge/origin/suspects.ts'
import type { Scope } from '../../model/config.ts'
import type { Evidence } from '../../model/execution.ts'
import type { Finding } from '../../model/report.ts'
import type { Collector } from '../collector.ts'
import { findElsewhere } from './other-pulls.ts'
import { SuspectFinder } from './suspects.ts'

/** Looks up where failures came from, and their tickets, with the requests that the verdicts have left. */
export async function traceFindings(
  collector: Collector,
  scope: Scope,
  evidence: Evidence,
  { report, questions }: Judgement
): Promise<Finding[]> {
  // Most repositories keep no tickets, so a token that may not read issues is no gap.
  const tickets = collector.source.openTickets().catch(() => [])
  const finder = new SuspectFinder(collector)
  const ranked = Promise.all(questions.map(async ({ commits }) => commits && finder.find(commits)))
  const [suspects, elsewhere] = await Promise.all([
    ranked,
    findElsewhere(collector, scope, evidence, questions, ranked)
  ])
  const traced = new Map(
    questions.map((question, index) => {
      const { finding, lead, commits } = question
      const listed = withElsewhere(finding, lead.problem, elsewhere.get(question) ?? [])
      const found = suspects[index]
      return [finding, commits && found ? withSuspects(listed, question, commits, found) : listed]
    })
  )
  const open = await tickets
  return report.findings.map(finding => withTicket(traced.get(finding) ?? finding, open))
}
