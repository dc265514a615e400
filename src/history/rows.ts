import { createHash } from 'node:crypto'
import { fingerprintOf } from '../evidence/fingerprint.ts'
import type { RunEvidence } from '../model/execution.ts'
import { familyOf } from '../model/names.ts'
import { clip } from '../model/phrases.ts'
import { redact } from '../model/secrets.ts'
import type { TestRow } from '../model/test-row.ts'
import type { Failure } from '../model/tests.ts'
import { holderTest, triesOnce } from './tries.ts'

const MESSAGE_CHARS = 1000

const hashOf = (failure: Failure): string =>
  createHash('sha256').update(fingerprintOf(failure).text).digest('hex').slice(0, 16)

/** One row for each try that was read by name. */
export function* rowsOf({ run, executions }: RunEvidence): Generator<TestRow> {
  const [workflow, branch] = [redact(run.workflowName), redact(run.branch)]
  for (const execution of executions) {
    const { anonymous, name: hostName, traits } = execution.host
    const [job, lane, host] = [redact(execution.job), redact(execution.lane), anonymous ? '' : redact(hostName)]
    const isHolder = holderTest(execution)
    const numbers = new Map<string, number>()
    for (const one of triesOnce(execution)) {
      if (isHolder(one)) continue
      const { status, durationMs, failure, batch } = one
      const test = redact(one.name)
      const number = (numbers.get(test) ?? 0) + 1
      numbers.set(test, number)
      yield {
        repository: run.repository,
        workflow,
        branch,
        sha: run.sha,
        run_id: run.id,
        attempt: execution.attempt,
        job_id: execution.id,
        job,
        lane,
        started_at: Math.floor((execution.startedAt || run.createdAt) / 1000),
        host,
        pool: traits.pool ?? '',
        os: traits.os ?? '',
        architecture: traits.architecture ?? '',
        harness: batch.harness,
        test,
        family: familyOf(test),
        try_number: number,
        status,
        duration_ms: durationMs === undefined ? null : Math.max(0, Math.round(durationMs)),
        failure_kind: failure?.kind ?? '',
        // Half of a surrogate pair is JSON that a database refuses.
        message: failure ? clip(redact(failure.message), MESSAGE_CHARS).replace(/\p{Cs}/gu, '') : '',
        fingerprint: failure ? hashOf(failure) : ''
      }
    }
  }
}
