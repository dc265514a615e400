import type { CommitRange } from '../../model/commits.ts'
import type { Execution } from '../../model/execution.ts'
import type { Run } from '../../model/run.ts'
import { quote } from '../../text/phrases.ts'
import { hasFailedTest, isUnread } from '../facts/observe.ts'
import type { BaseView } from './base.ts'

/** The code that a job tested: its run's commit, and those that it checked out from other repositories. */

/** A run, with the commits that its job checked out if the log was read. */
export interface Tested {
  run: Pick<Run, 'repository' | 'sha'>
  checkouts?: Execution['checkouts']
}

export const passedIn = ({ run, passes }: BaseView): Tested => ({ run, checkouts: passes.at(-1)?.checkouts })

export const failedIn = ({ run, failures }: BaseView): Tested => ({ run, checkouts: failures[0]?.execution.checkouts })

const isCommit = (sha: string): boolean => /^[\da-f]{7,64}$/.test(sha)

/** The checkouts from repositories other than the run's own. */
export const otherCheckoutsOf = ({ run, checkouts = {} }: Tested): [repository: string, sha: string][] =>
  Object.entries(checkouts).filter(([repository]) => repository.toLowerCase() !== run.repository.toLowerCase())

/** One range for each repository whose tested commit is known on both sides, and differs. */
export function rangesBetween(good: Tested, bad: Tested): CommitRange[] {
  const commitsOf = (tested: Tested): Map<string, string> =>
    new Map([[tested.run.repository, tested.run.sha], ...otherCheckoutsOf(tested)])
  const before = commitsOf(good)
  return [...commitsOf(bad)]
    .map(([repository, sha]) => ({ repository, good: before.get(repository) ?? '', bad: sha }))
    .filter(range => isCommit(range.good) && isCommit(range.bad) && range.good !== range.bad)
}

/** A re-run checks out another repository's branch anew. If that has moved, a pass may be a fix, and shows no flake. */
export function testedSameCode(a: Execution, b: Execution): boolean {
  return Object.entries(a.checkouts ?? {}).every(([repository, sha]) => (b.checkouts?.[repository] ?? sha) === sha)
}

/** Leaves out the attempts of a job that tested other code than its last attempt. */
export function onLatestCode(executions: Execution[]): Execution[] {
  const latest = new Map(executions.map(execution => [execution.job, execution]))
  return executions.filter(execution => testedSameCode(execution, latest.get(execution.job) ?? execution))
}

/**
 * Whether a job in an earlier run of the target's own commit may serve as its base. If it tested the same code, it holds
 * the very change that is being judged. An unread job stays, so that it can be read; it excuses nothing until then.
 * A green job stays too, since it shows that an older failure had ended.
 */
export const mayServeAsBase = (run: Run, earlier: Execution, targetJobs: Execution[]): boolean =>
  isUnread(earlier) ||
  (earlier.green && !hasFailedTest(earlier)) ||
  (targetJobs.some(({ checkouts }) => checkouts) &&
    targetJobs.every(
      ({ checkouts }) =>
        !checkouts || rangesBetween({ run, checkouts: earlier.checkouts }, { run, checkouts }).length > 0
    ))

const versionsOf = ({ tools, host }: Execution): Record<string, string | undefined> => ({
  ...tools,
  'GPU driver': host.traits.driver
})

/** The tools whose version differs between two executions, each as a clause. */
export function toolChanges(good: Execution | undefined, bad: Execution | undefined): string[] {
  const before = good ? versionsOf(good) : {}
  return Object.entries(bad ? versionsOf(bad) : {}).flatMap(([tool, version]) => {
    const old = before[tool]
    return old && version && old !== version ? `${quote(tool)} moved from ${quote(old)} to ${quote(version)}` : []
  })
}
