// Runs the pipeline in this process, on a simulated world or on text.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { buildLocalExecution } from '../../src/collect/executions/local-execution.ts'
import { localRun } from '../../src/collect/files/from-files.ts'
import { toJob } from '../../src/github/payloads.ts'
import { Repository } from '../../src/github/repository.ts'
import { GithubSource } from '../../src/collect/sources/github-source.ts'
import { readLog } from '../../src/read/logs/read-log.ts'
import { NO_CHANGES } from '../../src/model/commits.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { triageRun } from '../../src/pipeline.ts'
import { readReport } from '../../src/read/reports/read-report.ts'
import { judge } from '../../src/judge/judge.ts'
import { REPO, withGithub, zip } from './github.js'

export const TODAY = '2026-11-20'
export const SCOPE = { artifacts: [], logs: 'failed', baselineRuns: 5, baselineWorkflows: [], digests: true }
export const recorded = name => readFileSync(join(import.meta.dirname, '../fixtures/recorded', name))

const gone = () => Promise.reject(new Error('it is gone'))

/** A source that answers from memory. */
export function sourceOf(world) {
  const runs = [world.run, ...(world.base ?? []), ...(world.newer ?? [])]
  const jobs = new Map(runs.flatMap(run => run.jobs.map(job => [job.record.id, job])))
  const artifacts = new Map(runs.flatMap(run => run.artifacts.map(one => [one.id, one])))
  const simulated = ({ id }) => runs.find(run => run.id === id)
  const toRun = ({ id, sha, attempts, workflowId = 0, runName = '' }) => ({
    ...localRun(id),
    sha,
    workflowId,
    workflowName: runName,
    attempt: attempts.length,
    conclusion: attempts.at(-1).conclusion,
    createdAt: Date.parse(attempts[0].started)
  })
  return {
    target: toRun(world.run),
    config: async () => world.config && Buffer.from(world.config),
    baseRuns: async () => (world.base ?? []).map(toRun),
    newerBaseRuns: async () => (world.newer ?? []).map(toRun),
    openTickets: async () => [],
    otherRedPulls: async () => [],
    changes: async () => NO_CHANGES,
    affordable: wanted => wanted,
    digests: async () => [],
    jobs: async run => (simulated(run).unlisted ? gone() : simulated(run).jobs.map(({ record }) => toJob(record))),
    artifacts: async run =>
      simulated(run).artifacts.map(({ id, name, created_at }) => ({
        id,
        name,
        sizeBytes: 1,
        createdAt: Date.parse(created_at)
      })),
    repositoryPaths: async paths => Object.fromEntries(paths.map(path => [path, path])),
    file: async (run, path) => (world.commits?.[run.sha] ?? simulated(run).sources)?.[path],
    annotations: async ({ id }) => jobs.get(id).annotations,
    log: ({ id }, read) => (jobs.get(id).log ? read(Readable.from([Buffer.from(jobs.get(id).log)])) : gone()),
    artifact: async ({ id }) => (artifacts.get(id).expired ? gone() : zip(artifacts.get(id).files))
  }
}

/** The report and the evidence. `inside` is for a triage that is a job of the run. */
export function triageWhole(world, scope = {}, { source = sourceOf(world), inside } = {}) {
  const config = { path: 'config.yml', read: () => source.config() }
  return triageRun(source, { scope: { ...SCOPE, ...scope }, config, date: TODAY, inside })
}

/** The same through the API client, against the stand-in for GitHub. `wrap` may put a source around the real one. */
export const triageServed = (world, { scope = {}, inside, connection, wrap = source => source } = {}) =>
  withGithub(world, async ({ url, seen }) => {
    const repository = new Repository(
      { token: 'simulated', apiUrl: url, maxRequests: 200, maxMs: 30_000, ...connection },
      REPO
    )
    const options = { configPath: 'config.yml', configRequired: false, baseRepository: scope.baselineRepository }
    const source = await wrap(await GithubSource.open(repository, world.run.id, {}, options))
    return { ...(await triageWhole(world, scope, { source, inside })), seen }
  })

export const triage = async (world, scope) => (await triageWhole(world, scope)).report

/** Each argument is one attempt: a log, a report, or a list of them. */
export const triageText = (...attempts) => triageTextWith(DEFAULT_CONFIG, ...attempts)

export async function triageTextWith(config, ...attempts) {
  const executions = []
  const gaps = []
  for (const [index, files] of attempts.entries()) {
    const readings = { logs: [], reports: [], lostReports: false }
    for (const [number, file] of [files].flat().entries()) {
      const bytes = Buffer.from(file)
      if (/^\s*</.test(String(bytes)))
        readings.reports.push(...[readReport(bytes, `report-${number}.xml`) ?? []].flat())
      else readings.logs.push({ path: 'job.log', named: true, log: await readLog([bytes], config) })
    }
    const built = buildLocalExecution({ id: index + 1, name: 'job', attempt: index + 1 }, readings, [])
    executions.push(built.execution)
    gaps.push(...built.gaps)
  }
  return judge({ run: localRun(), executions, base: [], baselineRuns: 0, gaps, skippedArtifacts: [] }, config, TODAY)
}

/** Every subject as `verdict test`, with `(passes now)` if it no longer fails; sorted. */
export const verdicts = ({ findings }) =>
  findings
    .flatMap(({ verdict, subjects }) =>
      subjects.map(one => `${verdict} ${one.test ?? 'job'}${one.stillFailing ? '' : ' (passes now)'}`)
    )
    .sort()

export const findingOf = ({ findings }, test) =>
  findings.find(({ subjects }) => subjects.some(one => one.test === test))

/** A whole job log with one step that prints the lines and fails. */
export function failedStep(lines, closing = 'Process completed with exit code 1.') {
  const all = [
    '##[group]Run ./work.sh',
    './work.sh',
    'shell: bash',
    '##[endgroup]',
    ...lines.split('\n'),
    `##[error]${closing}`,
    'Cleaning up orphan processes'
  ]
  return all
    .map((line, index) => `${new Date(1_790_000_000_000 + index * 100).toISOString().replace('Z', '0000Z')} ${line}\n`)
    .join('')
}
