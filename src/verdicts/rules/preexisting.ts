import type { BaseView, Occurrence } from '../../evidence/base.ts'
import { isSameFailure } from '../../evidence/fingerprint.ts'
import type { Observer } from '../../evidence/observe.ts'
import type { Execution } from '../../model/execution.ts'
import { count, list, quote } from '../../model/phrases.ts'
import type { Rule, Problem } from '../problem.ts'
import { newestBaseView, runName } from '../wording.ts'
import { traitsOf } from '../../tools/index.ts'

const versionsOf = ({ tools, host }: Execution): Record<string, string | undefined> => ({
  ...tools,
  'GPU driver': host.traits.driver
})

function toolChanges(good: Execution | undefined, bad: Execution | undefined): string[] {
  const before = good ? versionsOf(good) : {}
  return Object.entries(bad ? versionsOf(bad) : {}).flatMap(([tool, version]) => {
    const old = before[tool]
    return old && version && old !== version ? `${quote(tool)} moved from ${quote(old)} to ${quote(version)}` : []
  })
}

/** An entry that crashed without output may have failed in any of the cases inside it. */
const isOpaque = ({ failure, of }: Problem['last']): boolean =>
  of !== undefined &&
  traitsOf(of.session).runsPrograms === true &&
  failure.kind === 'crash' &&
  !failure.message.includes('\n')

/** Whether the base run ends with the same failure, and not that of a namesake in another entry. */
function stillShows({ failures, passes }: BaseView, { failure, of }: Occurrence, observer: Observer): boolean {
  const newestOfEachJob = new Set(new Map(failures.map(({ execution }) => [execution.job, execution])).values())
  const same = failures.filter(
    occurrence => newestOfEachJob.has(occurrence.execution) && isSameFailure(failure, occurrence.failure)
  )
  const entry = of?.session.entry
  if (!of || entry === undefined || same.some(occurrence => (occurrence.of?.session.entry ?? entry) === entry))
    return same.length > 0
  const ranInEntry = [...newestOfEachJob, ...passes].some(execution =>
    observer.observe(execution, of.key).testAttempts.some(({ session }) => session.entry === entry)
  )
  return same.length > 0 && !ranInEntry
}

/** The same test and fingerprint still fail on the base's latest run. */
export const preexisting: Rule = ({ cause, failures, unread, base, history }, { observer }) => {
  // A failed step of unknown cause shows only its last lines. A timeout stops the run, so later tests may fail unseen.
  if ((cause && cause !== 'build') || failures.some(isOpaque)) return undefined
  // In an attempt that could not be read, it may have failed in another way.
  if (unread.length > 0) return undefined
  const showsIt = (view: BaseView): boolean =>
    view.state === 'failing' && failures.every(occurrence => stillShows(view, occurrence, observer))
  const latest = newestBaseView(base)
  if (!latest || !showsIt(latest)) return undefined
  const ranIt = history.filter(({ state }) => state !== 'silent')
  const end = ranIt.findIndex(view => !showsIt(view))
  const streak = end < 0 ? ranIt : ranIt.slice(0, end)
  const firstBad = streak.at(-1) ?? latest
  const lastGood = ranIt[end]?.state === 'passing' ? ranIt[end] : undefined
  const changes = toolChanges(lastGood?.passes.at(-1), firstBad.failures[0]?.execution)
  const since = `${lastGood ? 'since' : 'at least since'} ${runName(firstBad.run)}${changes.length > 0 ? `, when ${list(changes)}` : ''}`
  return {
    verdict: 'preexisting',
    reason: `It fails the same way on the base's last ${count(streak.length, 'run')}, ${since}.`,
    nextStep: 'Nothing for this change; the base branch needs the fix.',
    clues: lastGood ? [`The last good one was ${runName(lastGood.run)}.`] : []
  }
}
