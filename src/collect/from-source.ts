import { isIgnored, withoutBystanders } from '../evidence/bystanders.ts'
import { buildExecution, noReadings } from '../evidence/execution.ts'
import { distinctJobs, isCheckRun, isRunning } from '../evidence/jobs.ts'
import type { Config, Scope } from '../model/config.ts'
import type { Evidence, Execution } from '../model/execution.ts'
import { count } from '../model/phrases.ts'
import type { Job, Run } from '../model/run.ts'
import { chooseArtifacts } from '../sources/artifact-choice.ts'
import { Plan, possibleUploaders } from '../sources/plan.ts'
import type { Source } from '../sources/source.ts'
import { listBase, readBase } from './base.ts'
import type { Gaps } from './gaps.ts'
import { RunReader } from './run-reader.ts'

/** Artifacts of green jobs past this many wait until the base has been read, in case the budget runs out. */
const EARLY_ARTIFACTS = 40

/** Jobs that are still running are left out, unless a step of theirs has failed already. */
function finishedJobs(listed: Job[], gaps: Gaps, ownJob: string | undefined): { jobs: Job[]; pendingJobs: number } {
  for (const { name } of listed.filter(
    job => isCheckRun(job) && job.conclusion === 'failure' && !job.name.startsWith('flake-triage ')
  ))
    gaps.add(name, 'it failed with no runner or step, so it was taken for a check run and not for a job')
  const jobs = distinctJobs(listed).map(job =>
    isRunning(job) && job.steps.some(({ conclusion }) => conclusion === 'failure')
      ? { ...job, conclusion: 'failure', completedAt: Date.now() }
      : job
  )
  const running = jobs.filter(isRunning)
  // Inside the run, one of them is the triage job itself.
  const pendingJobs = Math.max(0, running.length - Number(ownJob !== undefined))
  if (pendingJobs > 0) gaps.add(`${count(pendingJobs, 'job')} of this run`, 'still queued or running')
  return { jobs: jobs.filter(job => !isRunning(job)), pendingJobs }
}

/** A run can be red with no red job, as when its workflow file is invalid. */
function unexplainedRun(run: Run, executions: Execution[]): Execution[] {
  const latest = new Map(executions.map(execution => [execution.job, execution]))
  const red = run.status === 'completed' && !['success', 'skipped', 'neutral'].includes(run.conclusion ?? '')
  if (!red || [...latest.values()].some(({ green }) => !green)) return []
  const times = { createdAt: run.createdAt, startedAt: run.createdAt, completedAt: run.createdAt }
  const job: Job = {
    id: run.id,
    name: `workflow ${run.workflowName}`,
    attempt: run.attempt,
    conclusion: 'failure',
    ...times,
    runner: '',
    labels: [],
    url: run.url,
    steps: []
  }
  return [buildExecution(job, noReadings(), [])]
}

/** `ownJob` is the id of the job that the triage runs in, if that is a job of the target. */
export async function collectRun(
  source: Source,
  scope: Scope,
  pendingConfig: Promise<Config>,
  gaps: Gaps,
  ownJob?: string
): Promise<Evidence> {
  const { target: run } = source
  const [config, listed, artifacts = []] = await Promise.all([
    pendingConfig,
    source.jobs(run),
    gaps.around('the list of artifacts', () => source.artifacts(run))
  ])
  const reading = { source, config, gaps }
  const { jobs, pendingJobs } = finishedJobs(listed, gaps, ownJob)
  const target = new RunReader(reading, run, jobs)
  const counting = target.jobs.filter(({ name }) => !isIgnored(name, config.ignoredJobs))
  const failed = new Plan(counting).failed()
  const { chosen, skipped } = chooseArtifacts(artifacts, scope.artifacts)
  const telling = chosen.filter(({ createdAt }) => possibleUploaders(failed, createdAt).length > 0)

  const [, , listing] = await Promise.all([
    target.readLogs(failed),
    target.readArtifacts([...telling, ...chosen.filter(one => !telling.includes(one)).slice(0, EARLY_ARTIFACTS)]),
    listBase(reading, scope)
  ])
  if (scope.logs === 'all') await target.readLogs(counting)
  await target.traceUploads()
  const own = (): Execution[] => withoutBystanders(target.executions(), config.ignoredJobs, ownJob)
  const base = await readBase(reading, scope, listing, target, own)
  await target.readArtifacts(chosen)
  await target.traceUploads()

  const executions = [...own(), ...unexplainedRun(run, target.executions())]
  const skippedArtifacts = scope.artifacts.length > 0 ? [] : [...new Set(skipped.map(({ name }) => name))]
  return {
    run,
    executions,
    base,
    baselineRuns: listing.readers.length,
    gaps: gaps.list(),
    skippedArtifacts,
    pendingJobs: listed
      .filter(isRunning)
      .map(({ name }) => name)
      .slice(0, pendingJobs)
  }
}
