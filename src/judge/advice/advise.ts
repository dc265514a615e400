import type { Finding } from '../../model/report.ts'
import { nextCommandOf } from './next-command.ts'
import { commandsOf } from './reproduce.ts'
import type { FailedTest } from './test-command.ts'

/** A broken build can fail thousands of tests, and a command for each would swell the report. */
const MOST_COMMANDS = 100

/** Adds the commands to a finding. `failedTests` has an item for each subject, undefined where that is a job. */
export function withAdvice(finding: Finding, failedTests: (FailedTest | undefined)[], runUrl: string): Finding {
  const subjects = finding.subjects.map((subject, index) => {
    const failed = failedTests[index]
    if (!failed) return subject
    const { command, shortCommand } = index < MOST_COMMANDS ? commandsOf(finding.verdict, failed) : {}
    return { ...subject, isSuite: failed.isSuite || undefined, driver: failed.session.driver, command, shortCommand }
  })
  const next = nextCommandOf({ ...finding, subjects }, failedTests[0], runUrl)
  return {
    ...finding,
    subjects,
    command: subjects[0]?.command,
    nextStep: next?.sentence ? `${finding.nextStep} ${next.sentence}` : finding.nextStep,
    nextCommand: next?.line
  }
}
