import type { SuspectCommit } from '../../model/commits.ts'
import type { Finding } from '../../model/report.ts'
import { bisectCommand } from '../advice/bisect-command.ts'
import { failedTestOf } from '../findings/findings.ts'
import type { CommitQuestion, OriginQuestion } from './questions.ts'

/** Adds the suspects to a finding, and the line that settles it, for the range of the code that the job checked out. */
export function withSuspects(
  finding: Finding,
  { lead }: OriginQuestion,
  { ranges }: CommitQuestion,
  suspects: SuspectCommit[]
): Finding {
  const range = ranges.find(({ repository }) => repository === suspects[0]?.repository) ?? ranges.at(-1)
  const command = range && bisectCommand(range, failedTestOf(lead), lead.problem.last.execution)
  return {
    ...finding,
    suspectCommits: suspects.length > 0 ? suspects : undefined,
    bisect: range && command ? { repository: range.repository, command } : undefined
  }
}
