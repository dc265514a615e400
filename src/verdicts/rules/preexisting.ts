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

/** A ctest entry that printed nothing may have failed in any of the cases inside it. */
const isOpaque = ({ failure, of }: Problem['last']): boolean =>
  of !== undefined &&
  traitsOf(of.session).runsPrograms === true &&
  failure.kind === 'crash' &&
  !failure.message.includes('\n')

/** Whether the base's last word is the same failure, and not that of a namesake in another ctest entry. */
function stillShows({ failures, passes }: BaseView, { failure, of }: Occurrence, observer: Observer): boolean {
  const lasts = new Set(new Map(failures.map(({ execution }) => [execution.job, execution])).values())
  const same = failures.filter(one => lasts.has(one.execution) && isSameFailure(failure, one.failure))
  const entry = of?.session.entry
  if (!of || entry === undefined || same.some(one => (one.of?.session.entry ?? entry) === entry)) return same.length > 0
  const ranInEntry = [...lasts, ...passes].some(one =>
    observer.observe(one, of.key).testAttempts.some(({ session }) => session.entry === entry)
  )
  return same.length > 0 && !ranInEntry
}

/** The same test and fingerprint still fail on the base's latest run. */
export const preexisting: Rule = ({ cause, failures, unread, base, history }, { observer }) => {
  // A failed step of no known kind shows only its last lines, and a limit hides what would have come after it.
  if ((cause && cause !== 'build') || failures.some(isOpaque)) return undefined
  // In an attempt that could not be read, it may have failed in another way.
  if (unread.length > 0) return undefined
  const showsIt = (view: BaseView): boolean =>
    view.state === 'failing' && failures.every(own => stillShows(view, own, observer))
  const latest = newestBaseView(base)
  if (!latest || !showsIt(latest)) return undefined
  const told = history.filter(({ state }) => state !== 'silent')
  const end = told.findIndex(view => !showsIt(view))
  const streak = end < 0 ? told : told.slice(0, end)
  const firstBad = streak.at(-1) ?? latest
  const lastGood = told[end]?.state === 'passing' ? told[end] : undefined
  const changes = toolChanges(lastGood?.passes.at(-1), firstBad.failures[0]?.execution)
  const since = `${lastGood ? 'since' : 'at least since'} ${runName(firstBad.run)}${changes.length > 0 ? `, when ${list(changes)}` : ''}`
  return {
    verdict: 'preexisting',
    reason: `It fails the same way on the base's last ${count(streak.length, 'run')}, ${since}.`,
    nextStep: 'Nothing for this change; the base branch needs the fix.',
    clues: lastGood ? [`The last good one was ${runName(lastGood.run)}.`] : []
  }
}
