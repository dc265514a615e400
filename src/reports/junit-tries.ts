import { describe, tellingLines } from '../logs/describe.ts'
import { detach, withoutColour } from '../logs/lines.ts'
import { newBatch, type Place } from '../logs/output.ts'
import { litFailure } from '../logs/tools/lit.ts'
import { pytestFailure } from '../logs/tools/pytest-failures.ts'
import { LIMITS } from '../model/limits.ts'
import { redact } from '../model/secrets.ts'
import type { Batch, Failure, Harness, Status, TestResults, Try } from '../model/tests.ts'
import type { JunitCase, Problem } from './junit-case.ts'

const KEPT_CHARS = 40_000

function linesOf(text: string): string[] {
  const kept = text.length > KEPT_CHARS ? `${text.slice(0, KEPT_CHARS / 2)}\n${text.slice(-KEPT_CHARS / 2)}` : text
  // pytest writes an escape character as #x1B.
  const plain = withoutColour(kept.replaceAll('#x1B[', '\u001b['))
  return plain.split(/\r\n?|\n/).map(line => line.slice(0, LIMITS.lineChars))
}

function harnessOf(cases: JunitCase[], rootName: string | undefined): Harness {
  const [first] = cases
  if (rootName === 'AllTests') return 'gtest'
  if (first?.suite.name === 'pytest' || rootName === 'pytest tests') return 'pytest'
  const suite = `${first?.suite.name.replaceAll('.', '-')}.`
  if (first?.owner.startsWith(suite) && /^\S+\.(?:ll|mlir|mir|test|td|s|c|cpp|cu|hip|py)$/.test(first.name))
    return 'lit'
  return first?.owner.endsWith('.global') ? 'catch2' : 'junit'
}

/** The name that the tool gives the case on the console. */
function nameOf({ owner, name, suite }: JunitCase, harness: Harness, key: string): string {
  if (harness === 'lit') {
    const folder = owner.slice(suite.name.length + 1)
    return `${suite.name} :: ${folder === owner.slice(0, suite.name.length) ? '' : `${folder}/`}${name}`
  }
  if (harness !== 'pytest') return key || '(unnamed test)'
  if (owner === suite.name) return `${name.replaceAll('.', '/')}.py`
  const parts = owner.split('.')
  const firstClass = parts.findIndex((part, index) => index > 0 && /^[A-Z]/.test(part))
  const classes = firstClass < 0 ? [] : parts.splice(firstClass)
  return [`${parts.join('/')}.py`, ...classes, name].join('::')
}

function keyOf({ owner, name, suite }: JunitCase, harness: Harness): string {
  // An error in pytest's collection has no classname; Catch2's classname is the program's.
  if (harness === 'catch2' || (harness === 'pytest' && owner === suite.name) || owner === name) return name
  return owner && name ? `${owner}.${name}` : owner || name
}

function failureOf(one: JunitCase, problems: Problem[], harness: Harness): Failure {
  const said = problems.flatMap(({ message, text }) => {
    const body = text?.() ?? ''
    const [headline = ''] = message.split('\n')
    return linesOf(
      body.trim() === '' ? message : harness === 'junit' && !body.includes(headline) ? `${message}\n${body}` : body
    )
  })
  // Bazel and others say only that the program failed, and put the reason in its output.
  const bare = said.join('').length < 40 && !problems.some(({ text }) => text?.().trim())
  const outputs = bare ? (one.details?.outputs.length ? one.details : one.suite).outputs : []
  const lines = [...tellingLines(outputs.flatMap(text => linesOf(text()))), ...said]
  const unstarted = one.name === '' || problems.some(({ message }) => message === 'collection failure')
  const failure =
    harness === 'pytest'
      ? pytestFailure(lines, unstarted)
      : harness === 'lit'
        ? litFailure('failure', lines)
        : describe(unstarted ? 'not-started' : 'failure', lines)
  const { file, line } = problems[0] ?? {}
  failure.location ??= file && line ? { file: redact(detach(file)), line } : undefined
  const timedOut =
    /^(?:.*TestTimedOutException|(?:Error: )?(?:Test )?timed out (?:after|in)|.*Exceeded timeout of|test timeout)/i
  if (
    harness !== 'junit' ||
    !problems.some(({ type, message }) => timedOut.test(`${type} ${message}`.trim().slice(0, 200)))
  )
    return failure
  return { ...failure, kind: 'timeout', stall: { idleMs: one.durationMs ?? 0, elapsedMs: one.durationMs ?? 0 } }
}

/**
 * pytest-rerunfailures writes each failed try as an empty case. Passes that come before a test's final failure are
 * therefore failed tries, except for the one that an error in tear-down belongs to.
 */
function failBareRepeats(tries: Try[]): void {
  const failedKeys = new Set(tries.filter(one => one.status === 'failed').map(one => one.key))
  const finals = new Map<string, Try>()
  for (const one of failedKeys.size > 0 ? tries.toReversed() : []) {
    if (!failedKeys.has(one.key)) continue
    const final = finals.get(one.key)
    if (!final) finals.set(one.key, one)
    else if (final.status === 'failed' && one.status === 'passed')
      Object.assign(one, { status: 'failed', failure: final.failure })
  }
}

export function toTries(cases: JunitCase[], place: Place, rootName: string | undefined): TestResults {
  const harness = harnessOf(cases, rootName)
  const batch: Batch = { ...newBatch(harness, place), finished: true, passed: true }
  const tries: Try[] = []
  let suite = cases[0]?.suite
  let own = batch
  const batches = new Map([[suite?.name, batch]])
  const add = (one: JunitCase, key: string, status: Status, problems?: Problem[]): void => {
    const failure = problems && failureOf(one, problems, harness)
    const name = failure ? redact(detach(nameOf(one, harness, key))) : nameOf(one, harness, key)
    tries.push({
      key: failure ? detach(key) : key,
      name,
      status,
      durationMs: one.durationMs,
      failure,
      batch: own,
      counted: true
    })
  }
  for (const one of cases) {
    // Suites that share a classname, such as one per browser, hold different tests.
    if (harness === 'junit' && one.suite !== suite) {
      suite = one.suite
      own = batches.get(suite.name) ?? {
        ...batch,
        passed: true,
        skipped: 0,
        scope: redact(detach(`${batch.scope}\n${suite.name}`))
      }
      batches.set(suite.name, own)
    }
    const key = keyOf(one, harness)
    if (!one.details && one.status === 'passed') {
      add(one, key, 'passed')
      continue
    }
    const problems = one.details?.problems ?? []
    const previous = tries.at(-1)
    if (previous?.key === key && previous.failure && problems[0]?.message.startsWith('failed on teardown')) {
      previous.failure.message += `\n${failureOf(one, problems, harness).message}`
      continue
    }
    // Catch2 writes a failure that it expects beside a skip.
    if (one.details?.skipMessage?.includes('!mayfail')) one.status = 'skipped'
    const final = problems.filter(({ tag }) => tag === 'failure' || tag === 'error')
    for (const retry of problems) if (!final.includes(retry)) add(one, key, 'failed', [retry])
    add(one, key, one.status, one.status === 'failed' ? final : undefined)
    if (one.status === 'failed') own.passed = false
    if (one.status === 'skipped') own.skipped++
  }
  failBareRepeats(tries)
  return { tries, batches: [...batches.values()] }
}
