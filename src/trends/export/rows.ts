import { createHash } from 'node:crypto'
import { fingerprintTexts } from '../../judge/compare/failures/fingerprint-texts.ts'
import { entryOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import { clip } from '../../text/phrases.ts'
import type { Run } from '../../model/run.ts'
import { redact } from '../../text/redact.ts'
import type { JobColumns, AttemptColumns } from '../../model/test-row.ts'
import { isWrapperIn, distinctAttempts } from '../../judge/facts/log-or-report.ts'

const MESSAGE_CHARS = 1000

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16)

export const jobColumnsOf = (run: Run, { id, attempt, job, lane, startedAt, host }: Execution): JobColumns => ({
  repository: run.repository,
  workflow: redact(run.workflowName),
  branch: redact(run.branch),
  sha: run.sha,
  run_id: run.id,
  attempt,
  job_id: id,
  job: redact(job),
  lane: redact(lane),
  started_at: Math.floor((startedAt || run.createdAt) / 1000),
  host: host.anonymous ? '' : redact(host.name),
  pool: host.traits.pool ?? '',
  os: host.traits.os ?? '',
  architecture: host.traits.architecture ?? ''
})

/** A row for each attempt that was read by name. */
export function* attemptColumnsOf(execution: Execution): Generator<AttemptColumns> {
  const textOf = fingerprintTexts()
  const isWrapper = isWrapperIn(execution)
  const tests = new Map<string, { family: string; testAttempts: number }>()
  for (const attempt of distinctAttempts(execution)) {
    if (isWrapper(attempt)) continue
    const { name, status, durationMs, failure, session } = attempt
    // Names that differ only in a secret share their count, since the table tells rows apart by it.
    const test = tests.has(name) ? name : redact(name)
    const counter = entryOf(tests, test, () => ({ family: familyOf(test), testAttempts: 0 }))
    yield {
      harness: session.harness,
      test,
      family: counter.family,
      try_number: ++counter.testAttempts,
      status,
      duration_ms: durationMs === undefined ? null : Math.max(0, Math.round(durationMs)),
      failure_kind: failure?.kind ?? '',
      // Half of a surrogate pair is JSON that a database refuses.
      message: failure ? clip(redact(failure.message), MESSAGE_CHARS).replace(/\p{Cs}/gu, '') : '',
      fingerprint: failure ? hashOf(textOf(failure)) : ''
    }
  }
}
