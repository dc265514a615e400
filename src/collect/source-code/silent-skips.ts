import { isFailed } from '../../judge/facts/observe.ts'
import { groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { Source } from '../sources/source.ts'
import { toolNamed } from '../../read/tools/index.ts'

/** At most this many files are fetched. */
const MOST_FILES = 12

/** The failed tests of one job whose program also passed without naming or counting any test. */
function failuresBesideBarePasses(executions: Execution[]): TestAttempt[] {
  const bare = executions.flatMap(({ sessions }) => sessions.filter(({ passesUncounted }) => passesUncounted))
  const scopes = new Set(bare.map(({ scope }) => scope))
  if (scopes.size === 0) return []
  return executions.flatMap(({ testAttempts }) =>
    testAttempts.filter(attempt => isFailed(attempt) && scopes.has(attempt.session.scope))
  )
}

/** The keys of the failed tests whose source can skip them, so that their program's pass may not have run them. */
export async function findSilentSkips(source: Source, executions: Execution[]): Promise<Set<string>> {
  const tests = [...groupBy(executions, ({ job }) => job).values()]
    .flatMap(failuresBesideBarePasses)
    .flatMap(({ key, name, failure, session }) => {
      const skips = toolNamed(session.harness)?.silentSkips
      return skips && failure?.location ? [{ key, name, skips, file: skips.fileOf(name, failure.location) }] : []
    })
  const keys = new Set<string>()
  if (tests.length === 0) return keys
  const files = [...groupBy(tests, ({ file }) => file)].slice(0, MOST_FILES)
  const paths = await source.repositoryPaths?.(files.map(([file]) => file)).catch(() => undefined)
  await Promise.all(
    files.map(async ([file, ofFile]) => {
      const path = paths?.[file]
      const text = typeof path === 'string' && (await source.file?.(source.target, path).catch(() => undefined))
      for (const { key, name, skips } of ofFile) if (text && skips.canSkip(name, text)) keys.add(key)
    })
  )
  return keys
}
