import { hasStatus } from '../failures.ts'
import type { Repository } from '../repository.ts'
import { unique } from '../../model/collections.ts'
import { messageOf } from '../../text/errors.ts'
import { count, list, quote } from '../../text/phrases.ts'
import type { Report } from '../../model/report.ts'
import type { Target } from '../../model/run.ts'

async function isBehindHead(repository: Repository, run: Target): Promise<boolean> {
  if (run.pull !== undefined) {
    const { head, state } = await repository.pull(run.pull)
    return head.sha !== run.sha || state === 'closed'
  }
  const recent = await repository.runs(undefined, { branch: run.branch, event: 'push' }, 10, 'essential')
  return recent.some(
    other => other.sha !== run.sha && other.createdAt > run.createdAt && other.headRepository === run.headRepository
  )
}

async function obstacle(
  repository: Repository,
  run: Target,
  { outcome, run: { superseded } }: Report,
  maxAttempts: number
): Promise<string | undefined> {
  if (outcome !== 'rerun-needed')
    return outcome === 'blocking' ? 'a failure blocks, and a re-run could only hide it' : 'nothing needs it'
  if (run.attempt >= maxAttempts)
    return `the run has had ${count(run.attempt, 'attempt')}, and \`max-attempts\` is ${maxAttempts}`
  if (run.status !== 'completed')
    return 'a run cannot be re-run while it is active. Triage it from a `workflow_run` workflow'
  if (run.baseDoubt) return 'its pull request was not found, so its commit may no longer be the head'
  if (await isBehindHead(repository, run)) return 'its commit is no longer the head'
  if (superseded) return 'a newer run has taken its place'
  const now = await repository.run(run.id)
  return now.status === 'completed' && (now.run_attempt ?? 1) === run.attempt
    ? undefined
    : 'something else has restarted the run'
}

/** Re-runs the failed jobs with one call, if that is all that the run needs. Returns a sentence on what was done. */
export async function rerun(repository: Repository, run: Target, report: Report, maxAttempts: number): Promise<string> {
  try {
    const why = await obstacle(repository, run, report, maxAttempts)
    if (why) return `Not re-run: ${why}.`
    await repository.write('POST', `/actions/runs/${run.id}/rerun-failed-jobs`, {})
    const jobs = unique(
      report.findings.flatMap(({ subjects }) =>
        subjects.filter(subject => subject.stillFailing).map(({ job }) => quote(job))
      )
    )
    return `Re-ran the failed jobs as attempt ${run.attempt + 1}: ${list(jobs)}.`
  } catch (error) {
    return `The re-run request failed (${quote(messageOf(error))}).${hasStatus(error, 403) ? ' It needs the permission `actions: write`.' : ''}`
  }
}
