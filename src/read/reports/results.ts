import { entryOf } from '../../model/collections.ts'
import { redact } from '../../text/redact.ts'
import type { Failure, Harness, Status, TestAttempt, TestResults, TestSession } from '../../model/tests.ts'
import { detach } from '../console/lines.ts'
import { newSession } from '../console/session.ts'
import type { ReportSource } from './format.ts'

/** One result in a report of any format. */
export interface ReportedTest {
  key: string
  name: string
  /** The suite, class or browser that it ran in. Tests with one key in different groups are different tests. */
  group: string
  status: Status
  durationMs: number | undefined
  failure: Failure | undefined
  /** The attempts that failed before this result, where the report records them inside it. */
  earlierFailures?: Failure[]
  /** How many passes it stands for, if passes need only be counted and its key is not repeated. */
  count?: number
}

/** What a report says of its run as a whole. */
export type RunFacts = Partial<Pick<TestSession, 'unrun' | 'stoppedEarly' | 'unnamedFailures' | 'seed'>>

export interface ReportedRun<Test extends ReportedTest = ReportedTest> {
  harness: Harness
  tests: Test[]
  facts: RunFacts
  /** The name to show in place of `name`. It is worked out only for the tests that are kept. */
  nameOf?(test: Test): string | undefined
  /** Sorts results with one key and group into tests, each a list of attempts. Without it, none is a retry. */
  sortRepeats?(repeats: Test[]): Test[][]
}

// The loops over all tests use `forEach`, which is faster here: V8 compiles a callback once, but recompiles a long
// `for` loop several times.

/** Each set of two or more results that have the same group and key. */
function repeatsAmong<Test extends ReportedTest>(tests: Test[]): Test[][] {
  const groups = new Map<string, Map<string, Test>>()
  const repeats = new Map<Test, Test[]>()
  const newGroup = (): Map<string, Test> => new Map()
  tests.forEach(test => {
    const firstByKey = entryOf(groups, test.group, newGroup)
    const first = firstByKey.get(test.key)
    if (first) entryOf(repeats, first, () => [first]).push(test)
    else firstByKey.set(test.key, test)
  })
  return [...repeats.values()]
}

/**
 * Different tests may share a name. Each after the first gets its own group, so that its pass cannot clear another's
 * failure.
 */
function separateSameNamed<Test extends ReportedTest>(repeats: Test[], run: ReportedRun<Test>): void {
  const distinctTests = run.sortRepeats?.(repeats) ?? repeats.map(test => [test])
  for (const [index, attempts] of distinctTests.entries())
    if (index > 0) for (const attempt of attempts) attempt.group += `\n#${index + 1}`
}

function attemptsOf(test: ReportedTest, name: string, session: TestSession): TestAttempt[] {
  const { key, status, durationMs, failure, earlierFailures } = test
  const last: TestAttempt = { key, name, status, durationMs, failure, session, counted: true }
  // Only the names of failures are shown, and they outlive the report's text.
  if (failure ?? earlierFailures) {
    last.key = detach(key)
    last.name = redact(name === key ? last.key : detach(name))
  }
  if (!earlierFailures) return [last]
  return [...earlierFailures.map((earlier): TestAttempt => ({ ...last, status: 'failed', failure: earlier })), last]
}

/** Adds what a report says of its whole run to its first session. */
export function noteFacts(session: TestSession, facts: RunFacts): void {
  Object.assign(session, facts)
  if (session.stoppedEarly || session.unnamedFailures) session.passed = false
}

/** Turns the results of a report into test attempts, with one session for each group. */
export function toResults<Test extends ReportedTest>(run: ReportedRun<Test>, source: ReportSource): TestResults {
  const repeats = repeatsAmong(run.tests)
  for (const sameName of repeats) separateSameNamed(sameName, run)
  const repeated = new Set(repeats.flat())
  const sessions = new Map<string, TestSession>()
  const openSession = (group: string): TestSession => {
    const session = newSession(run.harness, source)
    if (group) session.scope = redact(detach(`${session.scope}\n${group}`))
    session.finished = session.passed = true
    sessions.set(group, session)
    return session
  }
  noteFacts(openSession(run.tests[0]?.group ?? ''), run.facts)
  const testAttempts: TestAttempt[] = []
  run.tests.forEach(test => {
    const { group, status } = test
    const session = sessions.get(group) ?? openSession(group)
    if (status === 'failed') session.passed = false
    if (status === 'skipped') session.skipped++
    const isKept =
      !source.countsPasses || status === 'failed' || test.earlierFailures || (repeated.size > 0 && repeated.has(test))
    if (isKept)
      for (const attempt of attemptsOf(test, run.nameOf?.(test) ?? test.name, session)) testAttempts.push(attempt)
    else if (status === 'passed') session.unnamedPasses += test.count ?? 1
    else session.unnamedSkips = (session.unnamedSkips ?? 0) + 1
  })
  return { testAttempts, sessions: [...sessions.values()] }
}

/** How many more failures a report counts than it names. Undefined if it names them all. */
export const unnamedAmong = (counted: number, named: number): number | undefined =>
  counted > named ? counted - named : undefined

/** How many more tests a report counts than it holds. Nothing shows that those ran. */
export const missingAmong = (counted: number, held: number): number => (counted > held ? counted - held : 0)

/** Reads a time in seconds. They come as `2,503.1`, as `0,25`, and negative. */
export function durationOf(time: string | undefined): number | undefined {
  if (!time) return undefined
  const seconds = Number(time.includes(',') ? time.replaceAll(',', time.includes('.') ? '' : '.') : time)
  return seconds >= 0 && seconds < Infinity ? seconds * 1000 : undefined
}
