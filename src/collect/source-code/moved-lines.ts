import { lanesOf } from '../../judge/compare/base.ts'
import { failedAttemptsOf, type FailedAttempt } from '../../judge/facts/observe.ts'
import { movedLineKey } from '../../judge/compare/failures/same-failure.ts'
import { pairedPlaces } from '../../judge/compare/failures/place.ts'
import { haveOneSkeleton } from '../../judge/compare/failures/words.ts'
import { entryOf, groupBy, memoize, unique } from '../../model/collections.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import type { Run } from '../../model/run.ts'
import type { Location } from '../../model/tests.ts'
import type { Source } from '../sources/source.ts'

/** A failure may be the base's, at a line that has moved. This maps the base's failing lines to this change's source. */

/** At most this many versions of files are fetched. Any other moved line is judged by its failure's text. */
const MOST_FILES = 24
/** A failure is paired with its own test's on the base, and with this many of its family's. */
const MOST_RELATIVES = 10

/** A place in a base run's failure. */
interface Question {
  place: Location
  /** The same file as this run spells it. */
  file: string
  /** The newest run that fails there. Older runs that fail at the same line need no request of their own. */
  run: Run
  executionIds: Set<number>
}

const failuresOf = memoize((execution: Execution) => {
  const failures = failedAttemptsOf(execution).filter(({ failure }) => failure.location && failure.kind !== 'timeout')
  return {
    failures,
    byKey: groupBy(failures, ({ key }) => key),
    byFamily: groupBy(failures, ({ name }) => familyOf(name))
  }
})

function relativesIn(execution: Execution, { key, name }: FailedAttempt): FailedAttempt[] {
  const { byKey, byFamily } = failuresOf(execution)
  return (byKey.get(key) ?? byFamily.get(familyOf(name)) ?? []).slice(0, MOST_RELATIVES)
}

function questionsOf(executions: Execution[], base: RunEvidence[]): Question[] {
  const questions = new Map<string, Question>()
  const ask = (failed: FailedAttempt, run: Run, earlier: Execution): void => {
    for (const { failure } of relativesIn(earlier, failed)) {
      const moved = pairedPlaces(failed.failure, failure).filter(([now, before]) => now.line !== before.line)
      if (moved.length === 0 || !haveOneSkeleton(failed.failure, failure)) continue
      for (const [{ file }, place] of moved) {
        const key = `${familyOf(failed.name)}\n${place.file}:${place.line}`
        entryOf(questions, key, () => ({ place, file, run, executionIds: new Set<number>() })).executionIds.add(
          earlier.id
        )
      }
    }
  }
  for (const baseRun of base)
    for (const execution of executions.filter(({ green }) => !green))
      for (const earlier of lanesOf(baseRun).get(execution.lane) ?? [])
        if (failuresOf(earlier).failures.length > 0)
          for (const failed of failuresOf(execution).failures) ask(failed, baseRun.run, earlier)
  return [...questions.values()]
}

/** A file that cannot be fetched is no gap. The failure's text then decides, and the finding says so. */
export async function findMovedLines(
  source: Source,
  executions: Execution[],
  base: RunEvidence[]
): Promise<Map<string, number>> {
  const moved = new Map<string, number>()
  const questions = questionsOf(executions, base)
  if (questions.length === 0) return moved
  const paths = await source.repositoryPaths(unique(questions.map(({ file }) => file))).catch(() => undefined)
  const texts = new Map<string, Promise<string | undefined>>()
  const textOf = (run: Run, path: string): Promise<string | undefined> =>
    entryOf(texts, `${run.sha}\n${path}`, async () =>
      texts.size < MOST_FILES ? source.file(run, path).catch(() => undefined) : undefined
    )
  // A pull request's job tests its merge with the base, whose lines may not be those of the run's own commit.
  const sha = executions.findLast(({ green, mergeCommit }) => !green && mergeCommit)?.mergeCommit ?? source.target.sha
  const { lineMapper } = await import('../../judge/compare/failures/line-map.ts')
  const answer = async (ofFile: [Question, ...Question[]]): Promise<void> => {
    const [{ file, run }] = ofFile
    const path = paths?.[file]
    if (typeof path !== 'string') return
    const [now, before] = await Promise.all([textOf({ ...source.target, sha }, path), textOf(run, path)])
    if (now === undefined || before === undefined) return
    const lineNow = lineMapper(before, now)
    for (const { place, executionIds } of ofFile) {
      const line = lineNow(place.line)
      if (line !== undefined) for (const id of executionIds) moved.set(movedLineKey(id, place), line)
    }
  }
  await Promise.all([...groupBy(questions, ({ run, file }) => `${run.id}\n${file}`).values()].map(answer))
  return moved
}
