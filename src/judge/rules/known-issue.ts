import type { KnownIssue } from '../../model/config.ts'
import { matchesJob, matchesFailure, matchesTest } from '../facts/known-issues.ts'
import { quote } from '../../text/phrases.ts'
import type { Rule, Problem } from '../problems/problem.ts'

/** An entry covers a problem only if it covers each of its failures. */
export const covers = (issue: KnownIssue, problem: Problem): boolean =>
  problem.cause !== 'pace' &&
  problem.cause !== 'unread' &&
  matchesTest(issue, problem.test) &&
  // A step's message is about one failure, and says nothing of the other tests that it names.
  problem.failures.every(({ failure }) => (failure.mentionedTests?.length ?? 0) <= 1) &&
  matchesJob(issue, problem) &&
  problem.failures.every(({ failure }) => matchesFailure(issue, failure))

/** A failure with a ticket, until the entry expires. */
export const knownIssue: Rule = (problem, { config, today }) => {
  const entry = config.knownIssues.find(issue => issue.expiry >= today && covers(issue, problem))
  return (
    entry && {
      verdict: 'known-issue',
      reason: `It matches the known issue ${quote(entry.ticket)}, which is excused until ${entry.expiry}.`,
      nextStep: 'Nothing for this change; the ticket tracks it.',
      groupBy: entry.ticket
    }
  )
}
