import { unique } from '../model/collections.ts'
import { list } from '../text/phrases.ts'
import type { Report } from '../model/report.ts'
import type { TestSession } from '../model/tests.ts'
import { traitsOf } from '../read/tools/index.ts'
import type { Supervisor } from './supervisor.ts'

/** Why the triage of a failed command does not show that it ran to its end with only known issues failing. */
function whyNotExcused(
  { findings, gaps, outcome }: Report,
  sessions: TestSession[],
  { stuck, log, unexplainedCode }: Supervisor
): string | undefined {
  const [gap] = gaps
  if (gap) return `It could not read ${gap.what}.`
  if (stuck) return 'A process cannot be killed.'
  if (log.imitated) return 'The command printed lines that look like marks.'
  const subjects = findings.flatMap(({ verdict, subjects }) => subjects.map(subject => ({ verdict, ...subject })))
  const unknown = subjects.flatMap(({ verdict, test }) => (verdict === 'known-issue' ? [] : (test ?? [])))
  if (unknown.length > 0) return `No known issue covers ${list(unique(unknown))}.`
  if (unexplainedCode) return `No test explains the exit code ${unexplainedCode}.`
  const ofCommand = subjects.find(({ test }) => test === null)
  if (ofCommand && ofCommand.verdict !== 'known-issue') return ofCommand.reason
  if (ofCommand || outcome !== 'excused') return 'No test explains why the command failed.'
  // A triage counts the tests of a green base run to rule this out, and `run` has none.
  const stopped = sessions.find(session => session.endsAtFailure && traitsOf(session).stopsByConfig)
  return (
    stopped &&
    `No test ran after the last failure, so the config file of ${stopped.harness} may have stopped it there. If not, put a passing test last.`
  )
}

/** Says whether `--excuse-known` lets a failed command pass, and why. */
export function excuseKnown(report: Report, sessions: TestSession[], supervisor: Supervisor): boolean {
  if (supervisor.cancel.aborted) return false
  const why = whyNotExcused(report, sessions, supervisor)
  supervisor.log.aside(
    why ? `The failure is not excused. ${why}` : 'The command ran to its end, and every failure is a known issue.'
  )
  return why === undefined
}
