import { OF_MACHINES, type Finding, type Subject, type Verdict } from '../../model/report.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { hasPlaceholder, shellLine } from './shell-line.ts'
import { entryCommand, testCommand, type FailedTest } from './test-command.ts'

/** The `command` of a subject: one shell line that runs just this failure, and fails if it runs nothing. */
export function commandOf(verdict: Verdict, failed: FailedTest): string | undefined {
  // Such a test passes alone, so with no suspects there is no short way to make it fail.
  if (OF_MACHINES.includes(verdict) || (verdict === 'order-dependent' && failed.suspects.length === 0)) return undefined
  const command = testCommand(failed)
  return command && !hasPlaceholder(command) ? shellLine(command) : undefined
}

/** The next best thing to a `command`: the test's whole entry, or a line in which the user fills in the program. */
export function roughCommand(
  { test, harness, entry, driver }: Pick<Subject, 'test' | 'harness' | 'entry' | 'driver'>,
  { suspects, seed }: Partial<Finding>
): string | undefined {
  if (!test) return undefined
  const failed = { test, suspects: suspects ?? [], session: { harness, entry, driver, seed } }
  const command = entryCommand(failed) ?? testCommand(failed)
  return command && shellLine({ ...command, unset: undefined, ranMark: undefined })
}

/** Commands to show for one subject of a finding: the job's command for the same shard, then the test's. */
export function reproduceCommands(finding: Finding, subject = finding.subjects[0]): string[] {
  if (OF_MACHINES.includes(finding.verdict)) return []
  // A finding's seed, suspects and job command are those of its first subject.
  const details: Partial<Finding> = subject === finding.subjects[0] ? finding : {}
  const ofJob = PROFILES.map(profile => profile.reproduceJob(details.reproduce ?? ''))
  const ofTest = subject && (subject.command ?? roughCommand(subject, details))
  return [...ofJob, ofTest ?? ''].filter(Boolean)
}
