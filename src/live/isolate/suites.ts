import type { Program } from '../../read/tools/launch.ts'
import { programsBehind } from '../find-program.ts'
import { isEntryRunner, listEntries, listTests, recognise, type TestProgram } from '../programs.ts'
import type { Watched } from '../watch.ts'
import { listedAs, type Suite } from '../suite.ts'

/** Lists each program's tests, and keeps the programs that have the test. */
export async function holding(test: string, programs: TestProgram[], cancel: AbortSignal): Promise<Suite[]> {
  const suites: Suite[] = []
  for (const program of programs) {
    const tests = await listTests(program, undefined, cancel)
    if (listedAs(test, tests)) suites.push({ ...program, tests })
  }
  return suites
}

/** The test programs of a command that is a test tool or a runner of them. Undefined if only running it can tell. */
export async function programsOfCommand(command: Program, cancel: AbortSignal): Promise<TestProgram[] | undefined> {
  const direct = await recognise(command)
  if (direct) return [direct]
  const entries = await listEntries(command, cancel)
  const programs: TestProgram[] = []
  for (const { program, exact } of entries) {
    const known = exact ? await recognise(program) : undefined
    if (known) programs.push(known)
  }
  return programs.length > 0 ? programs : undefined
}

/** The test programs that a command was seen to start, itself or through a runner. */
export async function programsSeenIn(watched: Watched, cancel: AbortSignal): Promise<TestProgram[]> {
  const programs: TestProgram[] = []
  for (const session of watched.watcher.output.sessions)
    programs.push(...(await programsBehind(session, watched, cancel)))
  for (const { argv, parent, origin } of watched.tree.history)
    if (origin && isEntryRunner(argv) && !isEntryRunner(parent?.argv ?? []))
      programs.push(...((await programsOfCommand(origin.program, cancel)) ?? []))
  return [...new Map(programs.map(found => [JSON.stringify(found.program), found])).values()]
}
