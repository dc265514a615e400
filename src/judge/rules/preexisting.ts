import { lanesOf, viewOfTest, type BaseView, type Occurrence } from '../compare/base.ts'
import { hasCause, hasFailedTest, inSameStage } from '../facts/observe.ts'
import { candidatesAmong, isSameOccurrence } from '../compare/failures/same-failure.ts'
import { count, list, quote } from '../../text/phrases.ts'
import type { Context, Problem, Rule } from '../problems/problem.ts'
import { newestBaseView, runName } from '../findings/wording.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { groupBy, memoize, unique } from '../../model/collections.ts'
import { baseDroppedTest } from '../problems/dropped-test.ts'
import type { TestSession } from '../../model/tests.ts'
import { failedIn, passedIn, rangesBetween, toolChanges } from '../compare/tested-code.ts'

/** An entry that crashed without output may have failed in any of the cases inside it. */
const isOpaque = ({ failure, of }: Problem['last']): boolean =>
  of !== undefined &&
  traitsOf(of.session).runsPrograms === true &&
  failure.kind === 'crash' &&
  !failure.message.includes('\n')

/** The newest execution of each job that failed in a base run, and the failures in those. */
const endOf = memoize(({ failures }: BaseView) => {
  const newestOfEachJob = new Set(new Map(failures.map(({ execution }) => [execution.job, execution])).values())
  return { newestOfEachJob, lastFailures: failures.filter(({ execution }) => newestOfEachJob.has(execution)) }
})

/** Whether the base run ends with each of the failures. A test of the same name in another entry does not count. */
function stillShows(view: BaseView, current: Occurrence[], context: Context): boolean {
  const { observer } = context
  const { newestOfEachJob, lastFailures } = endOf(view)
  const candidatesFor = candidatesAmong(lastFailures)
  const ranInEntry = (key: string, entry: string): boolean =>
    [...newestOfEachJob, ...view.passes].some(execution =>
      observer.observe(execution, key).testAttempts.some(({ session }) => session.entry === entry)
    )
  return current.every((now, position) => {
    const entry = now.of?.session.entry
    for (const before of candidatesFor(now, position)) {
      if (!inSameStage(now.of, before.of) || !isSameOccurrence(now, before, context)) continue
      if (!now.of || entry === undefined || (before.of?.session.entry ?? entry) === entry) return true
      if (!ranInEntry(now.of.key, entry)) return true
    }
    return false
  })
}

function mostScopes(failures: Occurrence[], origin: TestSession['origin']): number {
  const byExecution = groupBy(
    failures.filter(({ of }) => of?.session.origin === origin),
    ({ execution }) => execution
  )
  return Math.max(0, ...[...byExecution.values()].map(same => unique(same.map(({ of }) => of?.session.scope)).length))
}

/** Tests that share a name have a scope each, such as one for each browser. One more of them failing is a new failure. */
const failsInMoreScopes = (failures: Occurrence[], onBase: Occurrence[]): boolean =>
  (['log', 'report'] as const).some(origin => {
    const here = mostScopes(failures, origin)
    return here > 1 && here > (mostScopes(onBase, origin) || Infinity)
  })

function baseJobClue(view: BaseView): string[] {
  const name = [...endOf(view).newestOfEachJob].find(({ matchedFrom }) => matchedFrom)?.matchedFrom
  return name ? [`It was compared with the base's job ${quote(name)}.`] : []
}

function breakingCommits(good: BaseView, bad: BaseView): string {
  const server = /^https?:\/\/[^/]+(?=\/[\w.-]+\/[\w.-]+\/actions\/runs\/)/.exec(bad.run.url)?.[0]
  const links = rangesBetween(passedIn(good), failedIn(bad)).map(
    range => `${server}/${range.repository}/compare/${range.good.slice(0, 12)}...${range.bad.slice(0, 12)}`
  )
  const lastGood = `The last good one was ${runName(good.run)}.`
  return server && links.length > 0 ? `${lastGood} The base broke with a commit in ${links.join(' or ')}` : lastGood
}

/** Whether the base has been fixed since: a base run that is newer than this run passes the test. */
function isMendedOnBase(
  { last: { execution, of }, step }: Problem,
  { evidence: { mended }, observer }: Context
): boolean {
  if (!mended) return false
  if (of) return viewOfTest(mended, execution, of, observer).state === 'passing'
  const newest = lanesOf(mended).get(execution.lane)?.at(-1)
  return newest?.steps.some(({ name, conclusion }) => name === step && conclusion === 'success') ?? false
}

/** The newest base run that ran the job fails in the same way. */
export const preexisting: Rule = (problem, context) => {
  const { cause, failures, unread, base, history } = problem
  // A failed step of unknown cause shows only its last lines. A timeout stops the run, so later tests may fail unseen.
  if ((cause && cause !== 'build') || failures.some(isOpaque)) return undefined
  // In an attempt that could not be read, it may have failed in another way.
  if (unread.length > 0) return undefined
  const showsIt = (view: BaseView): boolean => view.state === 'failing' && stillShows(view, failures, context)
  const latest = newestBaseView(base)
  if (!latest || !showsIt(latest) || baseDroppedTest(problem, context)) return undefined
  if (failsInMoreScopes(failures, latest.failures)) return undefined
  const ranIt = history.filter(({ state }) => state !== 'silent')
  const end = ranIt.findIndex(view => !showsIt(view))
  const streak = end < 0 ? ranIt : ranIt.slice(0, end)
  const firstBad = streak.at(-1) ?? latest
  const lastGood = ranIt[end]?.state === 'passing' ? ranIt[end] : undefined
  const changes = toolChanges(lastGood?.passes.at(-1), firstBad.failures[0]?.execution)
  const since = `${lastGood ? 'since' : 'at least since'} ${runName(firstBad.run)}${changes.length > 0 ? `, when ${list(changes)}` : ''}`
  const runs = streak.length === 1 ? 'last run' : `last ${count(streak.length, 'run')}`
  return {
    verdict: 'preexisting',
    reason: `It fails the same way on the base's ${runs}, ${since}.`,
    nextStep: isMendedOnBase(problem, context)
      ? 'Update your branch: the base has been fixed since this run.'
      : 'Nothing for this change; the base branch needs the fix.',
    brokeBetween: lastGood && [lastGood, firstBad],
    clues: [...(lastGood ? [breakingCommits(lastGood, firstBad)] : []), ...baseJobClue(latest)]
  }
}

preexisting.wants = { base: execution => hasFailedTest(execution) || hasCause(execution, 'build') }
