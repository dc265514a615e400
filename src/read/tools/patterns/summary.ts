import { redact } from '../../../text/redact.ts'
import type { TestSession } from '../../../model/tests.ts'
import { detach } from '../../console/lines.ts'
import type { Group, FailedTest } from './groups.ts'

/** What a tool says of a whole run. What it does not say is left out. */
export interface Summary {
  /** How many tests it was going to run. */
  announced?: number
  passed?: number
  /** Whether the tool prints no count, so that `passed` is only a lower bound. */
  passesUncounted?: boolean
  failed?: number
  /** Includes expected failures. */
  skipped?: number
  /** How many results have a word that the tool does not document. They count as failures that are not named. */
  unknown?: number
  /** Whether the run failed for a reason that is no test's, such as an error between two tests. */
  failedOtherwise?: boolean
  stoppedEarly?: boolean
  endsAtFailure?: boolean
  filter?: string
  seed?: number
}

/** What the lines before the summary showed. */
interface NamedResults {
  passed: number
  skipped: number
  /** The failures that no retry followed. */
  finalFailures: FailedTest[]
  finished: boolean
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

function countUnnamed(session: TestSession | undefined, passes: number, skips: number): void {
  if (!session) return
  session.namesPasses = false
  session.unnamedPasses += passes
  session.skipped += skips
}

/** Fills in the sessions of a run from its summary. The first group stands for the run. Returns whether it passed. */
export function applySummary(groups: Group[], named: NamedResults, summary: Summary): boolean {
  const { finalFailures, finished } = named
  const main = groups[0]?.sessions[0]
  if (!main) return false
  const namedFailures = sum(finalFailures.map(({ details }) => Math.max(1, details)))
  const passes = Math.max(summary.passed ?? 0, named.passed + sum(groups.map(({ unnamed }) => unnamed?.passed ?? 0)))
  const unnamedSkips = Math.max(0, (summary.skipped ?? 0) - named.skipped)
  const unnamedFailures = Math.max(0, (summary.failed ?? 0) - namedFailures) + (summary.unknown ?? 0)
  let unnamedPasses = passes - named.passed
  for (const { unnamed, sessions } of groups) {
    if (!unnamed) continue
    // Where the tool does not say which group holds its skips, any of them may be in this one.
    countUnnamed(sessions[0], unnamed.passed, unnamed.skipped ?? unnamedSkips)
    unnamedPasses -= unnamed.passed
    if (unnamed.uncounted && sessions[0]) sessions[0].passesUncounted = true
  }
  if (unnamedPasses > 0) countUnnamed(main, unnamedPasses, unnamedSkips)
  else main.skipped += unnamedSkips
  const ended = passes + named.skipped + unnamedSkips + namedFailures + unnamedFailures
  main.unrun = Math.max(0, (summary.announced ?? 0) - ended)
  if (summary.passesUncounted) main.passesUncounted = true
  if (summary.endsAtFailure) main.endsAtFailure = true
  if (unnamedSkips > 0) main.unnamedSkips = unnamedSkips
  if (unnamedFailures > 0) main.unnamedFailures = unnamedFailures
  // A file that does not load, or a set-up that fails, keeps its tests from running.
  if (summary.stoppedEarly || finalFailures.some(({ kind, inTearDown }) => kind === 'not-started' && !inTearDown))
    main.stoppedEarly = true

  const failing = new Set(finalFailures.map(({ attempt }) => attempt.session))
  const hasNoOtherFault = finished && unnamedFailures === 0 && !summary.failedOtherwise
  const filter = summary.filter && redact(detach(summary.filter))
  for (const session of groups.flatMap(({ sessions }) => sessions)) {
    session.finished = finished
    session.passed = hasNoOtherFault && !failing.has(session)
    if (filter) session.filter = filter
    if (summary.seed !== undefined) session.seed = summary.seed
  }
  return hasNoOtherFault && finalFailures.length === 0
}
