import { gunzipSync, gzipSync } from 'node:zlib'
import * as v from 'valibot'
import { wholeHashOf } from '../../judge/compare/failures/hash.ts'
import { Unreadable } from '../../text/errors.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { LIMITS } from '../../model/limits.ts'
import { laneOf } from '../../text/names.ts'
import { redact } from '../../text/redact.ts'
import { RUN } from '../sources/stored.ts'
import type { Failure, Status, TestAttempt } from '../../model/tests.ts'
import { DIGEST, DIGEST_FORMAT, type Digest, type ReadExecution, type StoredExecution } from './format.ts'
import { asOldExecution } from './old-formats.ts'
import type { LoggedStep, OtherLines } from '../../model/logged-step.ts'
import { isHarmlessStep } from '../../judge/work/commands.ts'

export const DIGEST_FILE = 'digest.json.gz'

const STATUSES: Record<string, Status> = { p: 'passed', f: 'failed', s: 'skipped' }

/** The text that is shown is kept, so a later release can match it by its own rules. The whole text is kept only as a hash. */
const stored = (failure: Failure): Partial<Failure> & Pick<Failure, 'kind' | 'message'> => ({
  ...failure,
  hash: (failure.whole ?? failure.credentials) ? wholeHashOf(failure) : failure.hash,
  whole: undefined,
  credentials: undefined,
  excerpt: undefined,
  mentionedTests: undefined,
  leads: undefined,
  stack: undefined
})

type StoredStep = NonNullable<StoredExecution['loggedSteps']>[number]

const unlessOne = (count: number): number | undefined => (count === 1 ? undefined : count)

const storedLines = (other: OtherLines | undefined): StoredStep['beforeTests'] =>
  other && {
    ...other,
    lines: other.lines.map(({ exact, shape, count }) => ({ exact, shape, count: unlessOne(count) }))
  }

/** A step's script and lines are not kept, only the hashes that a later run is compared with. */
function storedStep(step: LoggedStep): StoredStep {
  const { title, name, failed, exitCode, harnesses, overflowed, afterTestsMs } = step
  return {
    ...{ title, name, failed, exitCode, harnesses, overflowed, afterTestsMs },
    signs: step.signs.map(({ hash, count, values }) => ({ hash, count: unlessOne(count), values })),
    afterTests: storedLines(step.afterTests),
    beforeTests: storedLines(step.beforeTests),
    packageScripts: step.packageScripts?.map(script => ({ name: script.name })),
    harmless: isHarmlessStep(step)
  }
}

/** Rounds to two significant digits, which makes the column compress far better. */
function twoDigits(ms: number): number {
  let scale = 1
  while (ms >= 100 * scale) scale *= 10
  return Math.round(ms / scale) * scale
}

const oneLine = (text: string): string => text.replace(/[\t\n]/g, ' ')

function pack(execution: Execution, tests: Map<string, number>): StoredExecution {
  const { id, job, attempt, url, green, startedAt, completedAt, steps, host, tools, logRead, incomplete, sessions } =
    execution
  const sessionIndexes = new Map(sessions.map((session, index) => [session, index]))
  const testAttempts: StoredExecution['tries'] = { tests: [], batches: [], statuses: '', durationsMs: [], failures: {} }
  let [lastTest, lastSession] = [0, 0]
  for (const [position, attempt] of execution.testAttempts.entries()) {
    const { key, name, status, durationMs, failure, session, counted, limitMs } = attempt
    const label = key === name ? oneLine(key) : `${oneLine(key)}\t${oneLine(name)}`
    const test = tests.get(label) ?? tests.set(label, tests.size).size - 1
    const sessionIndex = sessionIndexes.get(session) ?? 0
    testAttempts.tests.push(test - lastTest)
    testAttempts.batches.push(sessionIndex - lastSession)
    testAttempts.statuses += counted ? status.charAt(0) : status.charAt(0).toUpperCase()
    testAttempts.durationsMs.push(durationMs === undefined || !Number.isFinite(durationMs) ? -1 : twoDigits(durationMs))
    if (failure) testAttempts.failures[position] = stored(failure)
    if (limitMs) (testAttempts.limitsMs ??= {})[position] = limitMs
    ;[lastTest, lastSession] = [test, sessionIndex]
  }
  const causes = execution.causes.map(cause => ({ ...cause, failure: stored(cause.failure) }))
  const briefSteps = steps.map(({ name, conclusion }) => ({ name, conclusion }))
  return {
    id,
    job,
    attempt,
    url,
    green,
    startedAt,
    completedAt,
    steps: briefSteps,
    host,
    tools,
    logRead,
    incomplete,
    causes,
    loggedSteps: execution.loggedSteps?.map(storedStep),
    logCut: execution.logCut,
    variants: execution.variants,
    checkouts: execution.checkouts,
    batches: sessions.map(session => ({ ...session, invocation: undefined })),
    tries: testAttempts
  }
}

/** Packs what a triage read of a run, so that later triages can read it in place of the logs. */
export function writeDigest({ run, executions, skippedJobs, harnessesHash }: RunEvidence): Buffer {
  const tests = new Map<string, number>()
  const packed = executions.map(execution => pack(execution, tests))
  const digest: Digest = {
    format: DIGEST_FORMAT,
    run: v.parse(RUN, run),
    harnessesHash,
    skippedJobs,
    tests: redact([...tests.keys()].join('\n')),
    executions: packed
  }
  // The default level takes three times as long, for a file that is a tenth smaller.
  return gzipSync(JSON.stringify(digest), { level: 4 })
}

function unpack({ tries: columns, batches: sessions, ...rest }: ReadExecution, labels: string[]): Execution {
  let [test, sessionIndex] = [0, 0]
  const testAttempts = columns.tests.map((step, position): TestAttempt => {
    const label = labels[(test += step)]
    const session = sessions[(sessionIndex += columns.batches[position] ?? NaN)]
    const letter = columns.statuses.charAt(position)
    const status = STATUSES[letter.toLowerCase()]
    if (label === undefined || !session || !status) throw new Unreadable('it is corrupt: its columns do not agree')
    const tab = label.indexOf('\t')
    const ms = columns.durationsMs[position] ?? -1
    const failure = status === 'failed' ? columns.failures[position] : undefined
    const limitMs = columns.limitsMs?.[position]
    const attempt: TestAttempt = {
      key: tab < 0 ? label : label.slice(0, tab),
      name: label.slice(tab + 1),
      status,
      durationMs: ms < 0 ? undefined : ms,
      failure,
      session,
      counted: letter >= 'a'
    }
    if (limitMs) attempt.limitMs = limitMs
    return attempt
  })
  return { ...rest, lane: laneOf(rest.job), sessions, testAttempts }
}

/** `wanted` spares the work of unpacking lanes that nobody asks about. */
export function readDigest(bytes: Uint8Array, wanted: (lane: string) => boolean = () => true): RunEvidence {
  let json: { format?: unknown } | null
  try {
    json = JSON.parse(gunzipSync(bytes, { maxOutputLength: LIMITS.digestBytes }).toString()) as typeof json
  } catch {
    throw new Unreadable('it is corrupt, or unpacks to more than the limit')
  }
  if (typeof json?.format === 'number' && json.format > DIGEST_FORMAT)
    throw new Unreadable(`its format ${json.format} is newer than this flake-triage`)
  const { success, output, issues } = v.safeParse(DIGEST, json, { abortEarly: true })
  if (!success) throw new Unreadable(`it is corrupt at ${v.getDotPath(issues[0]) ?? 'its top'}`)
  const labels = output.tests.split('\n')
  const executions = output.executions.filter(({ job }) => wanted(laneOf(job))).map(packed => unpack(packed, labels))
  return {
    run: output.run,
    harnessesHash: output.harnessesHash,
    skippedJobs: output.skippedJobs,
    executions: output.format < 3 ? executions.map(asOldExecution) : executions
  }
}
