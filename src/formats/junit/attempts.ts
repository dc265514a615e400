import { describe, errorLinesOf } from '../../output/describe.ts'
import { detach, withoutColour } from '../../output/lines.ts'
import { newSession, type ResultSource } from '../../output/output.ts'
import { TOOLS } from '../../tools/index.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import { LIMITS } from '../../model/limits.ts'
import { redact } from '../../model/secrets.ts'
import type { TestSession, Failure, Status, TestResults, TestAttempt } from '../../model/tests.ts'
import type { JunitCase, ProblemElement } from './case.ts'

const KEPT_CHARS = 40_000

function linesOf(text: string): string[] {
  const kept = text.length > KEPT_CHARS ? `${text.slice(0, KEPT_CHARS / 2)}\n${text.slice(-KEPT_CHARS / 2)}` : text
  // pytest writes an escape character as #x1B.
  const plain = withoutColour(kept.replaceAll('#x1B[', '\u001b['))
  return plain.split(/\r\n?|\n/).map(line => line.slice(0, LIMITS.lineChars))
}

/** The `harness` of a report that no known tool wrote. */
const UNKNOWN_TOOL = 'junit'

function keyOf(reported: JunitCase, style: JunitStyle | undefined): string {
  const { owner, name } = reported
  return style?.keyOf?.(reported) ?? (owner === name ? name : owner && name ? `${owner}.${name}` : owner || name)
}

function failureOf(item: JunitCase, problems: ProblemElement[], style: JunitStyle | undefined): Failure {
  const said = problems.flatMap(({ message, text }) => {
    const body = text?.() ?? ''
    const [headline = ''] = message.split('\n')
    return linesOf(body.trim() === '' ? message : !style && !body.includes(headline) ? `${message}\n${body}` : body)
  })
  // Bazel and others say only that the program failed, and put the reason in its output.
  const bare = said.join('').length < 40 && !problems.some(({ text }) => text?.().trim())
  const outputs = bare ? (item.details?.outputs.length ? item.details : item.suite).outputs : []
  const lines = [...errorLinesOf(outputs.flatMap(text => linesOf(text()))), ...said]
  const unstarted = item.name === '' || problems.some(({ message }) => message === 'collection failure')
  const failure = style?.describe?.(lines, unstarted) ?? describe(unstarted ? 'not-started' : 'failure', lines)
  const { file, line } = problems[0] ?? {}
  failure.location ??= file && line ? { file: redact(detach(file)), line } : undefined
  const timedOut =
    /^(?:.*TestTimedOutException|(?:Error: )?(?:Test )?timed out (?:after|in)|.*Exceeded timeout of|test timeout)/i
  if (style || !problems.some(({ type, message }) => timedOut.test(`${type} ${message}`.trim().slice(0, 200))))
    return failure
  return { ...failure, kind: 'timeout', stall: { idleMs: item.durationMs ?? 0, elapsedMs: item.durationMs ?? 0 } }
}

/**
 * pytest-rerunfailures writes each failed try as an empty case. Passes that come before a test's final failure are
 * therefore failed tries, except for the one that an error in tear-down belongs to.
 */
function failBareRepeats(testAttempts: TestAttempt[]): void {
  const failedKeys = new Set(testAttempts.filter(item => item.status === 'failed').map(item => item.key))
  const finals = new Map<string, TestAttempt>()
  for (const item of failedKeys.size > 0 ? testAttempts.toReversed() : []) {
    if (!failedKeys.has(item.key)) continue
    const final = finals.get(item.key)
    if (!final) finals.set(item.key, item)
    else if (final.status === 'failed' && item.status === 'passed')
      Object.assign(item, { status: 'failed', failure: final.failure })
  }
}

export function toAttempts(cases: JunitCase[], place: ResultSource, rootName: string | undefined): TestResults {
  const tool = TOOLS.find(({ junit }) => junit?.wrote(cases[0], rootName))
  const style = tool?.junit
  const session: TestSession = { ...newSession(tool?.name ?? UNKNOWN_TOOL, place), finished: true, passed: true }
  const testAttempts: TestAttempt[] = []
  let suite = cases[0]?.suite
  let suiteSession = session
  const sessions = new Map([[suite?.name, session]])
  const add = (item: JunitCase, key: string, status: Status, problems?: ProblemElement[]): void => {
    const failure = problems && failureOf(item, problems, style)
    const printed = style?.nameOf?.(item) ?? (key || '(unnamed test)')
    const name = failure ? redact(detach(printed)) : printed
    testAttempts.push({
      key: failure ? detach(key) : key,
      name,
      status,
      durationMs: item.durationMs,
      failure,
      session: suiteSession,
      counted: true
    })
  }
  for (const item of cases) {
    // Suites that share a classname, such as one per browser, hold different tests.
    if (!style && item.suite !== suite) {
      suite = item.suite
      suiteSession = sessions.get(suite.name) ?? {
        ...session,
        passed: true,
        skipped: 0,
        scope: redact(detach(`${session.scope}\n${suite.name}`))
      }
      sessions.set(suite.name, suiteSession)
    }
    const key = keyOf(item, style)
    if (!item.details && item.status === 'passed') {
      add(item, key, 'passed')
      continue
    }
    const problems = item.details?.problems ?? []
    const previous = testAttempts.at(-1)
    if (previous?.key === key && previous.failure && problems[0]?.message.startsWith('failed on teardown')) {
      previous.failure.message += `\n${failureOf(item, problems, style).message}`
      continue
    }
    // Catch2 writes a failure that it expects beside a skip.
    if (item.details?.skipMessage?.includes('!mayfail')) item.status = 'skipped'
    const final = problems.filter(({ tag }) => tag === 'failure' || tag === 'error')
    for (const retry of problems) if (!final.includes(retry)) add(item, key, 'failed', [retry])
    add(item, key, item.status, item.status === 'failed' ? final : undefined)
    if (item.status === 'failed') suiteSession.passed = false
    if (item.status === 'skipped') suiteSession.skipped++
  }
  failBareRepeats(testAttempts)
  return { testAttempts, sessions: [...sessions.values()] }
}
