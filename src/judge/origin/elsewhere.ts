import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Finding } from '../../model/report.ts'
import type { PullRun } from '../../model/run.ts'
import { count, isoDay, list, quote, shortDay } from '../../text/phrases.ts'
import { lanesOf, viewOfTest } from '../compare/base.ts'
import { isSameFailure } from '../compare/failures/same-failure.ts'
import { toolChanges } from '../compare/tested-code.ts'
import { Observer } from '../facts/observe.ts'
import { newestBaseView } from '../findings/wording.ts'
import type { Problem } from '../problems/problem.ts'

/**
 * The same failure in other pull requests points at the world, such as a dependency or an image. Anyone can make such a
 * run print anything, so it never changes a verdict, and none of its output is shown.
 */

export interface Elsewhere {
  run: PullRun
  execution: Execution
}

/** The execution of another run that ends with the same failure, if there is one. */
export function sameFailureIn(other: RunEvidence, { last, cause, lane }: Problem): Execution | undefined {
  const { failure, execution, of } = last
  if (of) {
    const { state, failures } = viewOfTest(other, execution, of, new Observer(new Set([of.key])))
    return state === 'failing' ? failures.find(seen => isSameFailure(failure, seen.failure))?.execution : undefined
  }
  const latest = new Map(
    lanesOf(other)
      .get(lane)
      ?.map(seen => [seen.job, seen])
  )
  return [...latest.values()].find(({ causes }) =>
    causes.some(seen => seen.kind === cause && failure.message !== '' && isSameFailure(failure, seen.failure))
  )
}

/** The words that all the names start with, as in `bump-solver-`. A first word alone, such as `users/`, says nothing. */
function sharedStartOf(branches: string[]): string | undefined {
  const [first = ''] = branches
  const starts = [...first.matchAll(/[-/_]/g)].map(({ index }) => first.slice(0, index + 1)).slice(1)
  return branches.length > 1 ? starts.findLast(start => branches.every(name => name.startsWith(start))) : undefined
}

function inCommon(elsewhere: Elsewhere[], { base, last }: Problem): string[] {
  const start = sharedStartOf(elsewhere.map(({ run }) => run.branch))
  const lastPass = newestBaseView(base)?.passes.at(-1)
  const tools = toolChanges(lastPass, last.execution).filter(change =>
    elsewhere.every(({ execution }) => toolChanges(lastPass, execution).includes(change))
  )
  return [
    ...(start ? [`They all come from branches named ${quote(`${start}*`)}.`] : []),
    ...(tools.length > 0 ? [`There as here, ${list(tools)} since the base's last run.`] : [])
  ]
}

export function withElsewhere(finding: Finding, problem: Problem, found: Elsewhere[]): Finding {
  const elsewhere = found.toSorted((a, b) => a.run.createdAt - b.run.createdAt)
  const [first] = elsewhere
  if (!first) return finding
  // With a `#`, GitHub would add a cross-reference to each of those pull requests.
  const numbers = list(
    elsewhere.map(({ run }) => String(run.pull)),
    5
  )
  const sentence = `It fails the same way in ${count(elsewhere.length, 'other pull request')} (${numbers}), first on ${shortDay(isoDay(first.run.createdAt))}.`
  return {
    ...finding,
    reason: [finding.reason, sentence, ...inCommon(elsewhere, problem)].join(' '),
    nextStep: `Look first at what they share, such as a dependency or an image; their runs cannot excuse it. ${finding.nextStep}`,
    alsoIn: elsewhere.map(({ run }) => ({ pull: run.pull, runId: run.id }))
  }
}
