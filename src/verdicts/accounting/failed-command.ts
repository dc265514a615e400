import { namesChecks } from '../../evidence/kinds-of-work.ts'
import type { ScriptCommand } from '../../evidence/script/commands.ts'
import { isBuild, purposeOf } from '../../evidence/script/purpose.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import type { TestSession } from '../../model/tests.ts'

/** A log does not say which command of a script started a test program. This finds the likeliest. */

/** The test programs that a step's script started, in order. */
export const sessionsOf = ({ title }: LoggedStep, sessions: TestSession[]): TestSession[] =>
  sessions.filter(
    ({ origin, source, entry, restarted }) => origin === 'log' && source === title && entry === undefined && !restarted
  )

const mentionsTests = (command: ScriptCommand): boolean => /test|spec/i.test(purposeOf(command))

const startsProgram = ({ words }: ScriptCommand, program: string | undefined): boolean =>
  words.some(word => word.replace(/^.*\/|-?\d+$/g, '') === program)

/** The package or file that a session ran, for a tool that runs many with one command. Empty for other tools. */
const partOf = ({ scope, source }: TestSession): string => scope.slice(source.length + 1).replace(/^run \d+$/, '')

/** The tool of each test command that ran. The further packages or files of one command add none. */
function programsStarted(sessions: TestSession[]): string[] {
  const isFurtherPart = (session: TestSession, previous: TestSession | undefined): boolean =>
    session.harness === previous?.harness && session.scope !== previous.scope && partOf(session) !== ''
  return sessions.filter((session, index) => !isFurtherPart(session, sessions[index - 1])).map(({ harness }) => harness)
}

/** Whether a command names the packages or files that it runs, and all of them ran before the last one. */
function ranOnlyEarlierParts({ words }: ScriptCommand, sessions: TestSession[]): boolean {
  // A variable or a substitution counts as a path that no session has.
  const paths = words.slice(1).filter(word => !word.startsWith('-') && /[./$*]|^(?:OUTPUT|VALUE)$/.test(word))
  return (
    paths.length > 0 &&
    paths.every(path => {
      const folder = path.replace(/^\.\/|\/?\.\.\.$|\/$/g, '')
      const lastRun = sessions.findLastIndex(session => `/${partOf(session)}/`.includes(`/${folder}/`))
      return folder !== '' && lastRun >= 0 && lastRun < sessions.length - 1
    })
  )
}

/** The command that started the last of these sessions. */
export function commandOfLast(sessions: TestSession[], work: ScriptCommand[]): ScriptCommand | undefined {
  const programs = programsStarted(sessions)
  const program = programs.at(-1)
  const byName = work.filter(command => startsProgram(command, program))
  const running = work.filter(command => !isBuild(command))
  const candidates =
    [
      // A build tool starts tests with one of its subcommands.
      byName.filter(({ words }) => words.includes('test')),
      byName,
      running.filter(command => mentionsTests(command) || command.words[0]?.includes('/')),
      work.filter(mentionsTests),
      work.filter(command => namesChecks(purposeOf(command))),
      running,
      work.slice(-1)
    ].find(({ length }) => length > 0) ?? []
  const started = byName.length > 0 ? programs.filter(other => other === program).length : programs.length
  const earliest = candidates.findIndex(command => !ranOnlyEarlierParts(command, sessions))
  return candidates[Math.min(Math.max(1, started, earliest + 1), candidates.length) - 1]
}
