import { quarantineOffers } from '../judge/advice/quarantine.ts'
import { reproduceCommands } from '../judge/advice/reproduce.ts'
import type { Finding, Report, Subject } from '../model/report.ts'
import { quote } from '../text/phrases.ts'

/** The texts that a reader can paste. The page's script must not import this file, which loads every test tool. */

export interface Snippet {
  /** A sentence without its final colon. Text from logs and reports is between backticks. */
  title: string
  language: string
  text: string
  note?: string
}

export interface Advice {
  /** The shell line to show under the next step: the command that it names, or else the one that runs the failure. */
  command?: string
  /** The line that settles which of the suspect commits it was. */
  bisect?: Snippet
  /** The other commands, for views that can keep them out of sight. */
  more: Snippet[]
  quarantine: Snippet[]
}

/** The shell line that comes closest to running just this subject. */
export const commandOf = (subject: Subject, finding: Finding): string | undefined =>
  reproduceCommands(finding, subject).at(-1)

/** The blocks that set just this subject aside. */
export const quarantineOf = (subject: Subject, finding: Finding, report: Report): Snippet[] =>
  quarantineOffers(finding, report, [subject])

export function adviceOf(finding: Finding, report: Report): Advice {
  const commands = reproduceCommands(finding)
  const { bisect, nextCommand } = finding
  const [ofTest, ofJob] = [commands.at(-1), commands.slice(0, -1)]
  const shell = (title: string, text: string): Snippet => ({ title, language: 'sh', text })
  return {
    command: nextCommand ?? ofTest,
    bisect: bisect && shell(`To find the commit, in a clone of ${quote(bisect.repository)}`, bisect.command),
    more: [
      ...(ofTest && nextCommand && nextCommand !== ofTest ? [shell('To run it once', ofTest)] : []),
      ...ofJob.map(text => shell("To run the job's tests as CI did", text))
    ],
    quarantine: quarantineOffers(finding, report)
  }
}
