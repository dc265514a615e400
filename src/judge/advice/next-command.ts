import { safeUrl } from '../../text/plain-text.ts'
import type { Finding } from '../../model/report.ts'
import { objectionTo } from './quarantine-choice.ts'
import { hasPlaceholder, shellLine } from './shell-line.ts'
import { stressLine } from './short-line.ts'
import { replayCommand, testCommand, type FailedTest } from './test-command.ts'

/** A command of flake-triage that takes a finding further. */
export interface NextCommand {
  /** The sentence that names it, where the finding's next step does not yet. */
  sentence?: string
  /** The shell line, if the log shows enough to write it. */
  line?: string
}

const MOST_SUSPECTS = 10

function isolate(failed: FailedTest): NextCommand | undefined {
  const suspects = failed.suspects.slice(0, MOST_SUSPECTS).flatMap(name => ['--suspect', name])
  const start = ['flake-triage', 'isolate', '--test', failed.test, ...suspects, '--']
  const command = replayCommand(failed)
  const line = command && !hasPlaceholder(command) && shellLine({ ...command, words: [...start, ...command.words] })
  return line ? { sentence: '`flake-triage isolate` finds the earlier tests that make it fail.', line } : undefined
}

function stress(failed: FailedTest): NextCommand | undefined {
  const command = testCommand(failed)
  const line = command && !hasPlaceholder(command) && stressLine(command)
  return line ? { sentence: '`flake-triage stress` measures how often it fails.', line } : undefined
}

function quarantine(runUrl: string): NextCommand {
  const words = ['flake-triage', 'quarantine', runUrl, '--file', '.github/flake-triage.yml']
  return {
    sentence: '`flake-triage quarantine` shows the edit that sets it aside until it is fixed.',
    line: safeUrl(runUrl) && shellLine({ words })
  }
}

/** The command that fits a finding. A finding that calls for a fix needs none: its `command` runs the failure. */
export function nextCommandOf(
  finding: Finding,
  failed: FailedTest | undefined,
  runUrl: string
): NextCommand | undefined {
  const { verdict, stack, yours } = finding
  if (verdict === 'order-dependent') return failed && isolate(failed)
  if (verdict !== 'hang' && verdict !== 'flaky') return undefined
  const setAside = finding.subjects.some(subject => !objectionTo(subject, finding)) ? quarantine(runUrl) : undefined
  // With no stack yet, the next step already names `run`, which the subject's own line uses.
  if (verdict === 'hang') return stack ? setAside : { line: finding.subjects[0]?.shortCommand }
  if (!failed) return undefined
  if (failed.suspects.length > 0) return isolate(failed) ?? stress(failed)
  // A flake that the base has just as often is not this change's to measure.
  return !yours && setAside?.line ? setAside : (stress(failed) ?? setAside)
}
