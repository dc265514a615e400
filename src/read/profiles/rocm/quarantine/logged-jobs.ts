import { groupBy, memoize, unique } from '../../../../model/collections.ts'
import type { Execution } from '../../../../model/execution.ts'
import type { TestAttempt, TestSession } from '../../../../model/tests.ts'
import { startsBuiltProgram } from '../../../tools/commands.ts'
import { commands as ctest } from '../../../tools/ctest/commands.ts'
import { jobNames } from '../job-names.ts'
import { covers, filterOf, LABEL_PREFIX, SYSTEMS, type Filter } from './selection.ts'

/** What the log of a job shows of the entries that TheRock's runner selected. */

export interface LoggedEntry {
  /** Absent for a test program that ctest did not start. */
  name?: string
  /** The program's name and the category's, if it is named as the entries of a test_categories.yaml are. */
  stem?: string
  /** Its GPU label, without the prefix. */
  label?: string
  /** Whether a script starts the program. Absent if the log does not show the command. */
  hasDriver?: boolean
  filter?: Filter
  /** Its GoogleTest cases. */
  tests: string[]
}

export interface LoggedJob {
  execution: Execution
  gpu?: string
  os?: string
  entries: LoggedEntry[]
}

const ENTRY_NAME = /^(.+?)(?:_(gfx[\da-fX]+))?_suite$/
const FILTER_FLAG = '--gtest_filter='
/** Stands for the middle of a line that was too long to keep. */
const CLIPPED = ' … '

/** The family that the runner knows a GPU by, as in gfx120X for gfx1201 and for gfx120X-all. */
export function familyNamed(gpu: string): string | undefined {
  const family = jobNames.gpuFamily(gpu).replace(/x$/, 'X')
  return /^gfx\d[\da-f]{0,3}X?$/.test(family) && family.length > 5 ? family : undefined
}

function entryOf(name: string | undefined, session: TestSession | undefined, cases: TestAttempt[]): LoggedEntry {
  const [, stem, label] = ENTRY_NAME.exec(name ?? '') ?? []
  const words = ctest.entryProgram?.(session?.invocation ?? {})?.words
  const flag = words?.findLast(word => word.startsWith(FILTER_FLAG))?.slice(FILTER_FLAG.length)
  const printed = session?.filter ?? ''
  // A command that is too long to keep has a long filter, of which the program prints as much as matters.
  const isLong = printed.includes(CLIPPED) || (!words && printed.length > 3000)
  const start = printed.split(CLIPPED)[0] ?? ''
  const filter = flag ?? (start === printed || start.includes('-') ? start : '')
  return {
    name,
    stem,
    label,
    hasDriver: words ? flag === undefined && !startsBuiltProgram(words) : isLong ? false : undefined,
    filter: filter ? filterOf(filter) : undefined,
    tests: session?.harness === 'gtest' ? unique(cases.map(attempt => attempt.name)) : []
  }
}

function entriesOf({ sessions, testAttempts }: Execution): LoggedEntry[] {
  const casesOf = groupBy(testAttempts, ({ session }) => session)
  const ofPrograms = sessions
    .filter(({ entry, harness }) => entry !== undefined || harness === 'gtest')
    .map(session => entryOf(session.entry, session, casesOf.get(session) ?? []))
  const named = new Set(ofPrograms.map(({ name }) => name))
  const others = testAttempts.filter(({ name, session }) => session.harness === 'ctest' && !named.has(name))
  return [...ofPrograms, ...unique(others.map(({ name }) => name)).map(name => entryOf(name, undefined, []))]
}

function familyOf({ selection, gpuLabel, job, host }: Execution, entries: LoggedEntry[]): string | undefined {
  const label = gpuLabel?.slice(LABEL_PREFIX.length) ?? entries.find(entry => entry.label)?.label
  const family = familyNamed(job.match(jobNames.gpu)?.[0] ?? host.traits.architecture ?? '')
  return selection?.gpuFamily ?? (label && !(family && covers(label, family)) ? label : family)
}

function systemOf({ host, job, sessions }: Execution): string | undefined {
  const named = host.traits.os ?? /windows|linux/i.exec(job)?.[0].toLowerCase()
  const folder = sessions.find(({ invocation }) => invocation?.project)?.invocation?.project ?? ''
  if (named && SYSTEMS.includes(named)) return named
  return /^[a-z]:[\\/]/i.test(folder) ? 'windows' : folder.startsWith('/') ? 'linux' : undefined
}

export const loggedJobOf = memoize((execution: Execution): LoggedJob => {
  const entries = entriesOf(execution)
  return { execution, entries, gpu: familyOf(execution, entries), os: systemOf(execution) }
})

export const DRIVER = "a driver picks its job's tests, and a GPU key would run the file's patterns in its place"
export const NO_CASE = 'it is no GoogleTest case of a category suite'
export const NO_FAMILY = 'the log does not show the GPU family'

/** One pattern with another character makes ROCm's parser reject the whole file. */
export const objectionToName = (pattern: string): string | undefined =>
  /^[\w*./-]+$/.test(pattern) ? undefined : 'its name has a character that the file does not allow'
