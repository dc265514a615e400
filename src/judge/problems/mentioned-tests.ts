import type { Subject } from '../../model/report.ts'
import type { Judged, Problem } from './problem.ts'

/** The names in a failed step's plain `FAIL: name` lines. No verdict rests on them. */
export const mentionedTestsOf = ({ cause, step, last }: Problem): string[] =>
  last.execution.causes.find(other => other.kind === cause && other.step === step)?.failure.mentionedTests ?? []

/** Shows a job that blocks under those names. A milder verdict is about the step, and must not seem to clear a test. */
export function underMentionedNames(subject: Subject, lead: Judged | undefined): Subject[] {
  const names = lead?.ruling.verdict === 'unconfirmed' && subject.test === null ? mentionedTestsOf(lead.problem) : []
  return names.length === 0 ? [subject] : names.map(test => ({ ...subject, test, isOnlyMentioned: true }))
}
