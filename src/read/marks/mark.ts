import { unique } from '../../model/collections.ts'

/** The lines that `flake-triage run` writes into a log, so that a later triage knows what it did. */

export const MARK_PREFIX = '[flake-triage] '
export const STACK_PREFIX = `${MARK_PREFIX}| `
const FIELD = / (\w+)=("(?:[^"\\]|\\.)*"|\d+)/y

/** Old logs are read with later releases, so a kind or a field keeps its meaning for good. */
export type MarkKind =
  /** Nothing has advanced for `idleMs`. Stack lines follow. */
  | 'stalled'
  /** The stalled processes with this `id` were stopped. */
  | 'stopped'
  /** The stalled test with this `id` went on as a debugger attached. It has hung all the same. */
  | 'woke'
  /** This `test` was running in the worker that the stop with this `id` ended. More stack lines may follow. */
  | 'hung'
  /** A test program was cut short, by the stop with this `id` or else by a crash. More stack lines may follow. */
  | 'interrupted'
  /** A test of the last interrupted program failed, and the program did not get to name it. */
  | 'failed'
  /** The program that ran this `test` was started by this `command`. */
  | 'program'
  /** The script ended at the last interruption, before commands that may check the change. */
  | 'unfinished'
  /** The last interruption was in the last work of the script that this `command` runs. */
  | 'last'
  /** The command names a script whose name could be that of a compiled test program, or `entry` is a script. */
  | 'wrapped'
  /** The command went on after an interruption, and may have cleaned up what the resumed tests need. */
  | 'outlived'
  /** Until `ended`, the output is of the tests that the interruption with this `id` left. */
  | 'resuming'
  /** Until `ended`, the output is of the tests that did not pass after this `test` met a GPU error that sticks. */
  | 'poisoned'
  /** Until `ended`, the output is of one failed test, retried alone. */
  | 'alone'
  /** Until `ended`, the output is of the whole command, retried. */
  | 'again'
  | 'ended'
  /** The last retry was not the same experiment as the first run, so its passes do not count. */
  | 'differed'
  /** The failure stands whatever passed after it, so `run` ends with this `code`. */
  | 'stands'
  /** The command itself printed lines that look like marks. */
  | 'imitated'

export interface Mark {
  kind: MarkKind
  id?: number
  tool?: string
  entry?: string
  test?: string
  /** The name of the failure that the tool printed in place of that test's, such as its package. */
  standIn?: string
  /** A line of shell. */
  command?: string
  idleMs?: number
  /** How many tests had not started. Absent if that is not known. */
  left?: number
  /** How many tests had finished and how many of them passed, for a tool that does not name them. */
  finished?: number
  passed?: number
  code?: number
}

const KINDS =
  /^(?:stalled|stopped|woke|hung|interrupted|failed|program|unfinished|last|wrapped|outlived|resuming|poisoned|alone|again|ended|differed|stands|imitated)(?=$| \w+=)/
const TEXT_FIELDS = ['tool', 'entry', 'test', 'standIn', 'command']
const NUMBER_FIELDS = ['id', 'idleMs', 'left', 'finished', 'passed', 'code']

/** How the lines begin that say at a glance where a hang is, in the order in which they lead its stack. */
export const LEADS = { kernel: 'GPU kernel: ', test: "The test's own frame: " }

export const leadsFirst = (stack: string[]): string[] => [
  ...Object.values(LEADS).flatMap(lead => unique(stack.filter(line => line.startsWith(lead)))),
  ...stack.filter(line => !Object.values(LEADS).some(lead => line.startsWith(lead)))
]

export const readStackLine = (line: string): string | undefined =>
  line.startsWith(STACK_PREFIX) ? line.slice(STACK_PREFIX.length) : undefined

/** Undefined for a note, and for a mark that is damaged. */
export function readMark(line: string): Mark | undefined {
  const text = line.slice(MARK_PREFIX.length)
  const kind = KINDS.exec(text)?.[0] as MarkKind | undefined
  if (!kind) return undefined
  const fields: Record<string, unknown> = {}
  FIELD.lastIndex = kind.length
  try {
    for (let match; (match = FIELD.exec(text));) {
      const [, name = '', written = ''] = match
      if ((written.startsWith('"') ? TEXT_FIELDS : NUMBER_FIELDS).includes(name)) fields[name] = JSON.parse(written)
    }
  } catch {
    return undefined
  }
  return { ...fields, kind }
}
