import { unique } from '../../model/collections.ts'
import { count, list, quote } from '../../text/phrases.ts'
import { covers } from '../rules/known-issue.ts'
import type { Context, Problem } from '../problems/problem.ts'

/** What a reader should know that is no finding and no gap. */
export function notesOf(problems: Problem[], { config, today, evidence, lanes }: Context): string[] {
  const stale = config.knownIssues.flatMap(entry => {
    const name = `The known issue ${quote(entry.ticket)}`
    if (entry.expiry < today) return `${name} expired on ${entry.expiry} and excuses nothing; renew or remove it.`
    return problems.some(problem => covers(entry, problem))
      ? []
      : `${name} is unused: it matched no failure in this run.`
  })
  const latest = evidence.base.find(({ run }) => run.workflowId === evidence.run.workflowId)
  const missing = unique(latest?.executions.map(({ lane }) => lane) ?? []).filter(
    lane => !lanes.has(lane) && !/triage/i.test(lane)
  )
  const isKnown = (problem: Problem): boolean =>
    config.knownIssues.some(entry => entry.expiry >= today && covers(entry, problem))
  const needsBase = problems.some(problem => problem.stillFailing && !isKnown(problem))
  const skipped = evidence.skippedArtifacts
  return [
    ...stale,
    ...(evidence.baseNote && needsBase ? [evidence.baseNote] : []),
    ...(missing.length > 0
      ? [
          `The base branch runs ${count(missing.length, 'kind')} of job that this run did not: ${list(missing.map(quote), 8)}.`
        ]
      : []),
    ...(skipped.length > 0
      ? [
          `${count(skipped.length, 'artifact')} not downloaded: ${list(skipped.map(quote), 8)}. Name any that hold test reports in \`artifacts\`.`
        ]
      : [])
  ]
}
