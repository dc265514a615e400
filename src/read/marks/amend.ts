import { sumOf } from '../../model/collections.ts'
import type { StepOutput } from '../../model/reading.ts'
import { redact } from '../../text/redact.ts'
import type { Failure, TestAttempt, TestSession } from '../../model/tests.ts'
import { troubleAfterTests } from '../console/after-tests.ts'
import { detach } from '../console/lines.ts'
import type { Output } from '../console/output.ts'
import { toolNamed, traitsOf } from '../tools/index.ts'
import { isLibrary } from '../tools/known-programs.ts'
import { applyReports, type Interrupted } from './failures.ts'
import { poisonedResults } from './poison.ts'
import { isComplete, noteRetries, passedAlone, withoutPassesOf } from './retries.ts'
import type { Mark } from './mark.ts'
import type { Part } from './parts.ts'

/**
 * Any test could print a mark, so no mark is taken as a result. A mark may add a failure or a stack. A test counts
 * as run or passed only by its tool's own lines.
 */

/** Whether the part accounts for the tests that the interruption left, by results for as many other tests. */
function finishes({ output, exitCode }: Part, { session, report, attempts }: Interrupted): boolean {
  const { sessions } = output
  // A tool with workers starts a program for each part of its suite.
  if (sessions.length === 0 || (sessions.length > 1 && !toolNamed(session.harness)?.workers)) return false
  if (!sessions.every(resumed => resumed.harness === session.harness && isComplete(resumed))) return false
  if (exitCode !== 0 && !output.testAttempts.some(({ failure }) => failure)) return false
  const earlier = new Set(attempts.map(({ key }) => key))
  const named = new Set(output.testAttempts.map(({ key }) => key).filter(key => !earlier.has(key)))
  const unnamed = sumOf(sessions, resumed => (resumed.namesPasses ? 0 : resumed.unnamedPasses + resumed.skipped))
  return (
    named.size + unnamed + sumOf(sessions, resumed => leftToNextLaunch.get(resumed) ?? 0) >= (report.left ?? Infinity)
  )
}

/** For a resumed program that was itself interrupted: how many tests later parts ran for it. */
const leftToNextLaunch = new WeakMap<TestSession, number>()

/** How many tests a program had left by its own count, beyond those of its mark. A quiet tool does not count down. */
const unaccounted = ({ announced, report: { left = 0, finished } }: Interrupted): number =>
  announced - left - (finished === undefined ? 0 : finished + 1)

/** Counts the tests that an interruption left as run, if later output shows that they were. */
function settle(interrupted: Interrupted, ofPart: Interrupted[], laterParts: Part[]): void {
  const { session, report } = interrupted
  const { id, test, left, finished, passed = 0 } = report
  if (test === undefined || left === undefined || session.repeated) return
  // Of programs that print side by side, only the total is known.
  const alike = ofPart.filter(
    other => other.session.harness === session.harness && other.session.entry === session.entry
  )
  if (unaccounted(interrupted) > 0 && sumOf(alike, unaccounted) > 0) return
  const resumed = laterParts.find(({ opening }) => opening?.kind === 'resuming' && opening.id === id)
  if (left > 0 && !(resumed && finishes(resumed, interrupted))) return
  Object.assign(session, { finished: true, unrun: 0, stoppedEarly: false })
  if (finished !== undefined && passed > 0)
    Object.assign(session, { namesPasses: false, unnamedPasses: Math.min(passed, finished) })
  leftToNextLaunch.set(session, left)
}

/** A runner that repeats an entry starts all of its tests again. If one of those runs is complete, none is left. */
function settleRepeats(interruptions: Interrupted[], { testAttempts }: Output): void {
  for (const { session, attempts } of interruptions.filter(({ session }) => session.entry !== undefined)) {
    // An entry that is a script may start several programs, and only the same one has the interrupted test.
    const isRepeat = ({ key, session: other }: TestAttempt): boolean =>
      key === attempts.at(-1)?.key && other.entry === session.entry && other.filter === session.filter
    const position = testAttempts.findIndex(attempt => attempt.session === session)
    const isOtherRunOfEntry = ({ session: other }: TestAttempt, at: number): boolean =>
      other !== session &&
      testAttempts.slice(Math.min(at, position), Math.max(at, position)).some(({ name }) => name === session.entry)
    if (testAttempts.some((other, at) => isRepeat(other) && isComplete(other.session) && isOtherRunOfEntry(other, at)))
      Object.assign(session, { finished: true, unrun: 0, stoppedEarly: false })
  }
}

/** Trouble after the last test of a later part, such as a leak at exit, which the step's own diagnosis never saw. */
function troubleIn(parts: Part[]): Failure | undefined {
  return parts
    .filter(({ opening, exitCode, reports }) => opening && exitCode !== 0 && reports.length === 0)
    .map(({ output }) => troubleAfterTests(output.tail.since()))
    .find(Boolean)
}

/** A program that `run` started stands for the one whose tests it ran, though it may print more about itself. */
function inheritFrom(firstRun: TestSession[], session: TestSession): void {
  const alike = firstRun.filter(({ harness, entry }) => harness === session.harness && entry === session.entry)
  const original = alike.find(({ scope }) => scope === session.scope) ?? alike[0]
  session.invocation = { ...session.invocation, ...original?.invocation }
  if (original && alike.length === 1 && session.scope.startsWith(original.scope)) session.scope = original.scope
}

/** Gives each session the command that `run` saw start it, in place of the step's script. */
function nameCommands({ output, reports }: Part): void {
  const named = new Set<TestSession>()
  for (const { kind, tool, test, command } of reports) {
    if (kind !== 'program' || command === undefined) continue
    const { session } =
      output.testAttempts.find(
        ({ name, failure, session }) => failure && name === test && session.harness === tool && !named.has(session)
      ) ?? {}
    if (!session) continue
    named.add(session)
    session.invocation = { ...session.invocation, script: detach(redact(command)) }
  }
}

/** Notes on the sessions what `run` saw of the script or driver around them. */
function noteWrappers(parts: Part[]): void {
  const has = ({ reports }: Part, kind: Mark['kind']): boolean => reports.some(report => report.kind === kind)
  const wasOutlived = parts.some(part => has(part, 'outlived'))
  for (const part of parts) {
    const script = part.reports.find(({ kind }) => kind === 'last')?.command
    const lastSession = part.output.sessions.findLast(({ entry }) => entry === undefined)
    if (script && lastSession) lastSession.endsScript = detach(redact(script))
    const wrapped = part.reports.filter(({ kind }) => kind === 'wrapped')
    for (const session of part.output.sessions) {
      // A mark without an entry tells a script from a compiled program. One with an entry is about its runner.
      const isWrapped = wrapped.some(({ entry }) =>
        entry === undefined ? isLibrary(session.harness) : traitsOf(session).runsPrograms
      )
      if (isWrapped) session.inWrapper = true
      if (wasOutlived && part.opening?.kind === 'resuming') session.mayLackFixture = true
    }
  }
}

/** Joins the parts of a step into one result. */
export function amendStep(step: StepOutput, parts: Part[]): StepOutput {
  const applied = parts.map(applyReports)
  // The last part comes first, as an earlier one is complete only if the one that resumed it is.
  for (const [index, { interruptions }] of [...applied.entries()].reverse())
    for (const interrupted of interruptions) settle(interrupted, interruptions, parts.slice(index + 1))
  for (const [index, { reports, output }] of parts.entries()) {
    settleRepeats(applied[index]?.interruptions ?? [], output)
    const session = applied[index]?.interruptions.at(-1)?.session
    if (session && reports.some(({ kind }) => kind === 'unfinished')) session.stoppedEarly = true
  }
  parts.forEach(nameCommands)
  noteWrappers(parts)
  const poisoned = poisonedResults(parts)
  if (poisoned.size > 0)
    for (const { output } of parts) output.testAttempts = output.testAttempts.filter(attempt => !poisoned.has(attempt))
  noteRetries(parts, step.ending === 'ok' || step.ending === 'open')
  const outputs = parts.filter(part => !passedAlone(part)).map(({ output }) => output)
  for (const session of outputs.slice(1).flatMap(({ sessions }) => sessions)) inheritFrom(step.sessions, session)
  // The last run of the whole command shows how far its script got.
  const lastWhole = parts.findLast(({ opening }) => !opening || opening.kind === 'again')
  for (const part of parts) if (part !== lastWhole) for (const session of part.output.sessions) session.restarted = true
  const joined: StepOutput = {
    ...step,
    testAttempts: withoutPassesOf(
      applied.flatMap(({ hung }) => hung),
      outputs.flatMap(({ testAttempts }) => testAttempts)
    ),
    sessions: outputs.flatMap(({ sessions }) => sessions),
    otherFailure: step.otherFailure ?? troubleIn(parts)
  }
  const hang = applied.findLast(({ hangOfStep }) => hangOfStep)?.hangOfStep
  if (hang && (step.ending === 'failed' || step.ending === 'open')) {
    const errorLines = { ...hang, excerpt: step.errorLines?.excerpt ?? hang.excerpt }
    return { ...joined, ending: 'timeout', stall: hang.stall, errorLines }
  }
  const stack = applied.findLast(({ lastStack }) => lastStack)?.lastStack
  return stack && step.stall && step.errorLines ? { ...joined, errorLines: { ...step.errorLines, stack } } : joined
}
