import type { Execution } from '../../model/execution.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { isLaunchable } from '../programs.ts'
import { ranSideBySide } from '../shards.ts'
import { listedAs } from '../suite.ts'
import type { Watched } from '../watch.ts'

/** A quiet tool only counts its passes. If they and its failures add up to its listing, the others have passed. */
export function namePasses(attempts: TestAttempt[], session: TestSession, listed: string[]): TestAttempt[] {
  const named = new Map(
    attempts.filter(attempt => attempt.session === session).map(attempt => [listedAs(attempt.name, listed), attempt])
  )
  if (listed.length === 0 || named.has(undefined) || named.size + session.unnamedPasses !== listed.length)
    return attempts
  const { keyOf = (name: string): string => name } = toolNamed(session.harness)?.launcher ?? {}
  Object.assign(session, { namesPasses: true, unnamedPasses: 0 })
  const pass = { status: 'passed', durationMs: undefined, failure: undefined, session, counted: true } as const
  return [
    ...attempts.filter(attempt => attempt.session !== session),
    ...listed.map(name => named.get(name) ?? { ...pass, key: keyOf(name), name })
  ]
}

/** The sessions of programs that a script ran side by side, so that their lines are mixed. */
export async function mixedSessions({ sessions, testAttempts }: Execution, watched: Watched): Promise<TestSession[]> {
  const direct = sessions.filter(({ entry, restarted }) => entry === undefined && !restarted)
  const tool = toolNamed(direct.at(-1)?.harness)
  const alike = direct.filter(({ harness }) => harness === tool?.name)
  if (alike.length < 2 || !isLaunchable(tool)) return []
  // Programs that end within moments may never be seen, but then a result may go back to an earlier session.
  const places = testAttempts.map(({ session }) => alike.indexOf(session)).filter(place => place >= 0)
  const goesBack = places.some((place, at) => place < (places[at - 1] ?? 0))
  return goesBack || (await ranSideBySide(tool, undefined, watched)) ? alike : []
}

/** In mixed lines, a pass may be put down to the wrong session, and its own session then counts it again. */
export function dropRecountedPasses(mixed: TestSession[], attempts: TestAttempt[]): void {
  if (attempts.some(({ status, session }) => status === 'passed' && mixed.includes(session)))
    for (const session of mixed) Object.assign(session, { namesPasses: true, unnamedPasses: 0 })
}
