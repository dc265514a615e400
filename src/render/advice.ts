import { quarantineOffers } from '../advice/quarantine.ts'
import { reproduceCommands } from '../advice/reproduce.ts'
import type { Finding, Report, Subject } from '../model/report.ts'

/** The texts that a reader can paste. The page's script must not import this file, which loads every test tool. */

export interface Snippet {
  /** A sentence without its final colon. Text from logs and reports is between backticks. */
  title: string
  language: string
  text: string
  note?: string
}

export interface Advice {
  /** The shell line that runs the finding's first test. */
  command?: string
  /** Further commands and notes, the most useful first. */
  more: Snippet[]
  quarantine: Snippet[]
}

export function adviceOf(finding: Finding, report: Report): Advice {
  const commands = reproduceCommands(finding)
  const command = finding.command ?? commands.at(-1)
  return {
    command,
    more: commands
      .filter(text => text !== command)
      .map(text => ({ title: 'To run the whole job again', language: 'sh', text })),
    quarantine: quarantineOffers(finding, report)
  }
}

/** The shell line that runs any test of a finding. The finding's seed and suspects belong to its first test only. */
export function commandOf(subject: Subject, finding: Finding): string | undefined {
  if (subject === finding.subjects[0]) return finding.command ?? reproduceCommands(finding).at(-1)
  const unset = { command: undefined, reproduce: undefined, seed: undefined }
  return reproduceCommands({ ...finding, ...unset, subjects: [subject], suspects: [] }).at(-1)
}
