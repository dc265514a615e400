import type { TestAttempt, TestSession } from '../../model/tests.ts'
import type { Output } from '../console/output.ts'
import { traitsOf } from '../tools/index.ts'
import type { Part } from './parts.ts'

/** What the retries of `flake-triage run` mean for the results before them. */

export const isComplete = ({ finished, unrun, stoppedEarly }: TestSession): boolean =>
  finished && unrun === 0 && !stoppedEarly

/** A pass alone clears nothing, as an earlier test may be the cause. It is only noted on the failures before it. */
function notePassesAlone(part: Part, parts: Part[]): void {
  const { test, entry } = part.opening ?? {}
  const failuresIn = ({ output }: Part): TestAttempt[] =>
    output.testAttempts.filter(({ name, failure, session }) => failure && name === test && session.entry === entry)
  if (parts.some(other => other.opening?.kind === 'alone' && failuresIn(other).length > 0)) return
  for (const attempt of parts.slice(0, parts.indexOf(part)).flatMap(failuresIn))
    attempt.failure = attempt.failure && { ...attempt.failure, passedAlone: true }
}

export const passedAlone = ({ opening, exitCode, output: { sessions, testAttempts } }: Part): boolean =>
  opening?.kind === 'alone' &&
  exitCode === 0 &&
  sessions.every(session => session.passed && isComplete(session)) &&
  testAttempts.every(({ failure }) => !failure) &&
  (testAttempts.some(({ status }) => status === 'passed') || sessions.some(({ unnamedPasses }) => unnamedPasses > 0))

/** A hang is not undone by a retry that passes, so such a pass is left out. */
export function withoutPassesOf(hung: TestAttempt[], attempts: TestAttempt[]): TestAttempt[] {
  const idOf = ({ key, session }: TestAttempt): string => `${session.scope}\n${key}`
  const [stopped, seen] = [new Set(hung), new Set<string>()]
  return attempts.filter(attempt => {
    if (stopped.has(attempt)) seen.add(idOf(attempt))
    return attempt.status !== 'passed' || seen.size === 0 || !seen.has(idOf(attempt))
  })
}

/** Leaves only the failures of a retry, so that nothing in it can be taken for a pass. */
export function dropPasses(output: Output): void {
  output.testAttempts = output.testAttempts.filter(({ status }) => status === 'failed')
  const failed = new Set(output.testAttempts.map(({ session }) => session))
  const kept = output.sessions.filter(session => failed.has(session))
  for (const session of kept) Object.assign(session, { namesPasses: true, unnamedPasses: 0 })
  output.sessions.splice(0, Infinity, ...kept)
}

/** A quiet runner prints nothing of an entry that passes, so its cases that had failed are not seen to pass. */
function passUnseenCases({ output }: Part, earlier: Part[]): void {
  const shown = new Set(output.sessions.map(({ entry }) => entry))
  const passed = output.testAttempts.filter(
    ({ name, status, session }) => status === 'passed' && traitsOf(session).runsPrograms && !shown.has(name)
  )
  const entries = new Set<string | undefined>(passed.map(({ name }) => name))
  const failed = earlier
    .flatMap(part => part.output.testAttempts)
    .filter(({ failure, session }) => failure && entries.has(session.entry))
  for (const { key, name, session } of failed) {
    const unseen = { ...session, finished: true, passed: true, unrun: 0, unnamedPasses: 0, stoppedEarly: false }
    output.sessions.push(unseen)
    output.record(unseen, name, 'passed', undefined, undefined, () => key)
  }
}

/** Updates the earlier runs of each program that a retry of the whole command has run to its end. */
function supersedeEarlierRuns({ output }: Part, earlier: Part[], hasPassed: boolean): void {
  const later = output.sessions.filter(isComplete)
  for (const session of earlier.flatMap(part => part.output.sessions)) {
    const reruns = later.filter(
      ({ harness, entry, filter }) =>
        harness === session.harness && entry === session.entry && filter === session.filter
    )
    // The later run counts the same passes again.
    if (reruns.length > 0) session.unnamedPasses = 0
    // A program that stopped at its first failure has left nothing out, once it has passed whole.
    if (hasPassed && reruns.some(({ passed }) => passed))
      Object.assign(session, { finished: true, unrun: 0, stoppedEarly: false })
  }
}

/** `mayHavePassed` is false for a step that is known to have failed, in which no retry can have settled anything. */
export function noteRetries(parts: Part[], mayHavePassed: boolean): void {
  for (const [index, part] of parts.entries()) {
    if (passedAlone(part)) notePassesAlone(part, parts)
    if (part.opening?.kind !== 'again') continue
    passUnseenCases(part, parts.slice(0, index))
    supersedeEarlierRuns(part, parts.slice(0, index), mayHavePassed && part.exitCode === 0)
  }
}
