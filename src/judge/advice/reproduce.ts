import { OF_MACHINES, type Finding, type Subject, type Verdict } from '../../model/report.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import type { TestCommand } from '../../read/tools/commands.ts'
import { hasPlaceholder, shellLine } from './shell-line.ts'
import { shortLine } from './short-line.ts'
import { entryCommand, testCommand, type FailedTest } from './test-command.ts'

/** A subject's shell lines, which run just this failure and fail if they run nothing. */
export function commandsOf(verdict: Verdict, failed: FailedTest): Pick<Subject, 'command' | 'shortCommand'> {
  // Such a test passes alone, so with no suspects there is no short way to make it fail.
  if (OF_MACHINES.includes(verdict) || (verdict === 'order-dependent' && failed.suspects.length === 0)) return {}
  const ofTest = testCommand(failed)
  if (!ofTest || hasPlaceholder(ofTest)) return {}
  const [command, short] = [shellLine(ofTest), shortLine(ofTest, failed.stallMinutes)]
  return { command, shortCommand: short === command ? undefined : short }
}

/** The next best thing to a `command`: the test's whole entry, or a command in which the user fills in the program. */
export function roughCommand(
  { test, harness, entry, driver }: Pick<Subject, 'test' | 'harness' | 'entry' | 'driver'>,
  { suspects, seed }: Partial<Finding>
): TestCommand | undefined {
  if (!test) return undefined
  const failed = { test, suspects: suspects ?? [], session: { harness, entry, driver, seed } }
  return entryCommand(failed) ?? testCommand(failed)
}

function shownLine(subject: Subject, details: Partial<Finding>): string | undefined {
  const exact = subject.shortCommand ?? subject.command
  if (exact) return exact
  const rough = roughCommand(subject, details)
  return rough && shortLine(rough)
}

/** Commands to show for one subject of a finding: the job's command for the same shard, then the test's. */
export function reproduceCommands(finding: Finding, subject = finding.subjects[0]): string[] {
  if (OF_MACHINES.includes(finding.verdict)) return []
  // A finding's seed, suspects and job command are those of its first subject.
  const details: Partial<Finding> = subject === finding.subjects[0] ? finding : {}
  const ofJob = PROFILES.map(profile => profile.reproduceJob(details.reproduce ?? ''))
  const ofTest = subject && shownLine(subject, details)
  return [...ofJob, ofTest ?? ''].filter(Boolean)
}
