import { tmpdir } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { toolNamed } from '../../read/tools/index.ts'
import type { Program, RunSettings } from '../../read/tools/launch.ts'
import {
  CACHING_OPTION,
  FIXED_ORDER,
  OPTION_VARIABLE,
  SHUFFLING_OPTION,
  SIDE_BY_SIDE,
  SIDE_BY_SIDE_OPTION
} from '../../read/tools/retry-signs.ts'
import { programsBehind, programsOf, programsOfScript } from '../find-program.ts'
import { listSuite, type TestProgram } from '../programs.ts'
import { scriptRunBy } from '../read-script.ts'
import { SHELL_VARIABLES } from '../shell.ts'
import { programsStartedIn, type Watched } from '../watch.ts'

/** Whether a retry repeated the experiment in which a test failed. A pass in another one says nothing of it. */

/** A test's failure, with the run that it failed in. */
export interface Failed {
  attempt: TestAttempt
  part: Watched
  /** Whether that run began in the middle of its program, so that it lacks the tests before. */
  wasResumed: boolean
}

export const isAlike = (a: TestSession, b: TestSession): boolean => a.harness === b.harness && a.entry === b.entry

/** Every word that may be an option of a test tool: of the processes, their variables and the script. */
async function wordsOf(part: Watched): Promise<string[]> {
  const { program, watcher } = part
  const texts = programsStartedIn(part).flatMap(({ argv, env }) => [
    ...argv,
    ...Object.entries(env).flatMap(([name, value = '']) => (OPTION_VARIABLE.test(name) ? [`${name}=`, value] : []))
  ])
  const printed = watcher.output.sessions.map(({ invocation }) => invocation?.command ?? '')
  return [...texts, ...printed, (await scriptRunBy(program)) ?? ''].flatMap(text => text.split(/[\s'"]+/))
}

/** The tests whose results came before this one's, in its program or in the whole command. */
function testsBefore(attempt: TestAttempt, { watcher: { output } }: Watched, inWholeCommand: boolean): string[] {
  const before = output.testAttempts.slice(0, output.testAttempts.indexOf(attempt))
  return before.filter(({ session }) => inWholeCommand || session === attempt.session).map(({ key }) => key)
}

type Reordering = RunSettings['reorders'] | 'by-chance'

const listedOrders = new WeakMap<TestSession, Promise<Reordering>>()

/** Asks the tool, since a config file or a plug-in may change the order without a word in the output. */
async function listedOrderOf({ attempt: { session }, part }: Failed, cancel: AbortSignal): Promise<Reordering> {
  const [program] = await programsBehind(session, part, cancel)
  if (!program) return undefined
  const { reorders, tests } = await listSuite(program, session.seed, cancel)
  if (reorders || !program.tool.launcher.listsShuffled) return reorders
  return isDeepStrictEqual(tests, (await listSuite(program, session.seed, cancel)).tests) ? undefined : 'by-chance'
}

function keptSeed({ attempt: { session }, part }: Failed, { watcher: { output, clues } }: Watched): boolean {
  if (session.seed !== undefined)
    return output.sessions.some(other => isAlike(other, session) && other.seed === session.seed)
  // Any seed that was printed may be this test's.
  return [...(part.watcher.clues?.seeds ?? [])].every(seed => clues?.seeds.has(seed))
}

/** Whether each entry that had started before the failed one did so again. */
function keptEntryOrder({ attempt: { name, session }, part }: Failed, retry: Watched): boolean {
  const startedBefore = ({ watcher: { clues } }: Watched): string[] => {
    const entries = [...(clues?.entries ?? [])]
    return entries.slice(0, Math.max(0, entries.indexOf(session.entry ?? name)))
  }
  const again = new Set(startedBefore(retry))
  return startedBefore(part).every(entry => again.has(entry))
}

async function keptOrder(failed: Failed, retry: Watched, cancel: AbortSignal): Promise<boolean> {
  const { attempt, part, wasResumed } = failed
  const { session, key } = attempt
  const words = await wordsOf(part)
  const has = (option: RegExp): boolean => words.some(word => option.test(word))
  const listed = listedOrders.get(session) ?? listedOrderOf(failed, cancel)
  listedOrders.set(session, listed)
  const order = await listed
  // The first run has changed the cache, so the retry may even have left tests out.
  if (order === 'by-cache' || has(CACHING_OPTION)) return false
  const isReordered =
    order === 'by-chance' || ((order === 'by-seed' || has(SHUFFLING_OPTION)) && session.seed === undefined)
  const again = retry.watcher.output.testAttempts.find(other => other.key === key && isAlike(other.session, session))
  if (again && session.namesPasses && again.session.namesPasses) {
    const [first, second] = [testsBefore(attempt, part, isReordered), testsBefore(again, retry, isReordered)]
    if (isDeepStrictEqual(first, wasResumed ? second.slice(second.length - first.length) : second)) return true
    if (!SIDE_BY_SIDE.includes(session.harness) && !has(SIDE_BY_SIDE_OPTION)) return false
  }
  return !isReordered && FIXED_ORDER.includes(session.harness)
}

/** What a script gave a test program, less what differs from run to run without being a setting. */
function settingOf({ argv, cwd, env }: Program, ignored: string[]): string {
  const variables = Object.entries(env).flatMap(([name, value]) => (ignored.includes(name) ? [] : `${name}=${value}`))
  const parts = [cwd, ...argv, ...variables.sort()]
  return parts
    .map(part =>
      part
        .split(tmpdir())
        .map((piece, at) => (at === 0 ? piece : piece.replace(/^\/[^/\s:]+/, '')))
        .join()
    )
    .join('\0')
}

/**
 * The command itself always gets the same environment, but a script may give its test program another. A program that
 * ends within milliseconds may not be seen, so a difference takes a setting that only the retry was seen to have.
 */
async function keptEnvironment({ attempt: { session }, part, wasResumed }: Failed, retry: Watched): Promise<boolean> {
  if (wasResumed) return true
  const ignored = [...SHELL_VARIABLES, ...Object.keys(toolNamed(session.harness)?.launcher?.seedVariables?.(0) ?? {})]
  const settingsOf = (programs: TestProgram[]): string[] =>
    programs.filter(({ tool }) => tool.name === session.harness).map(({ program }) => settingOf(program, ignored))
  const first = settingsOf(await programsOf(part.tree.history))
  const later = settingsOf(await programsOf(retry.tree.history))
  const expected = [...first, ...settingsOf(await programsOfScript(part))]
  return first.every(setting => later.includes(setting)) || later.every(setting => expected.includes(setting))
}

/** How the retry differed for this test, if it did. `isScript` says that something else started the test program. */
export async function differenceOf(
  failed: Failed,
  retry: Watched,
  isScript: boolean,
  cancel: AbortSignal
): Promise<string | undefined> {
  const { name } = failed.attempt
  if (!keptSeed(failed, retry)) return `it does not show the seed with which ${name} failed`
  if (!keptEntryOrder(failed, retry) || !(await keptOrder(failed, retry, cancel)))
    return `it does not show the order in which ${name} failed`
  if (isScript && !(await keptEnvironment(failed, retry))) return `${name} was given other options or variables`
  return undefined
}
