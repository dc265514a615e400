import { declaredNameOf, ranOwnSteps } from '../facts/jobs.ts'
import { memoize } from '../../model/collections.ts'
import type { Evidence } from '../../model/execution.ts'
import { fits } from '../../text/names.ts'
import type { DeclaredJob } from '../../model/run.ts'

/**
 * `needs` gives results by a job's id, and GitHub lists jobs only by name. The workflow file pairs them up. Without the
 * file, a name must spell the id.
 */

const EXPRESSION = /\$\{\{.*?\}\}/gs

/** Any result but these two is no success, whether or not GitHub documents it. */
const failedIds = ({ needs = {} }: Evidence): string[] =>
  Object.keys(needs).filter(id => needs[id] !== 'success' && needs[id] !== 'skipped')

/** GitHub adds a matrix's values, or the jobs of a called workflow, to the name in the file. */
function hasName(job: string, { name }: DeclaredJob): boolean {
  const pattern = name.replace(EXPRESSION, '*').trim()
  return ['', ' (*', ' / *'].some(rest => fits(pattern + rest, job))
}

/** The ids that a red job may have, going by the workflow file. */
function declaredIdsOf(job: string, declared: DeclaredJob[], { needs = {} }: Evidence): string[] {
  const couldBeRed = ({ id, mayContinueOnError }: DeclaredJob): boolean =>
    needs[id] !== 'skipped' && (needs[id] !== 'success' || mayContinueOnError)
  const fitting = declared.filter(other => couldBeRed(other) && hasName(job, other))
  // `test (e2e)` is the job that has this name, and no part of the matrix of `test`.
  const fixedLength = ({ name }: DeclaredJob): number => name.replace(EXPRESSION, '').length
  const longest = Math.max(...fitting.map(fixedLength))
  return fitting.filter(other => fixedLength(other) === longest).map(({ id }) => id)
}

const spelling = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]+/gu, '')

function speltIdsOf(listedName: string, { needs = {}, callerPrefix = '' }: Evidence): string[] {
  const job = listedName.startsWith(callerPrefix) ? listedName.slice(callerPrefix.length) : listedName
  const spelt = (name: string): string[] => Object.keys(needs).filter(id => spelling(id) === spelling(name))
  return [job, declaredNameOf(job)].map(spelt).find(({ length }) => length > 0) ?? []
}

const idsOfRedJobs = memoize((evidence: Evidence): Map<string, string[]> => {
  const { redJobs = [], declaredJobs } = evidence
  const idsOf = (job: string): string[] =>
    declaredJobs ? declaredIdsOf(job, declaredJobs, evidence) : speltIdsOf(job, evidence)
  return new Map(redJobs.map(job => [job, idsOf(job)]))
})

/** The failed ids that no red job is known to have. */
function unmatchedFailures(evidence: Evidence): string[] {
  const matched = new Set([...idsOfRedJobs(evidence).values()].flatMap(ids => (ids.length === 1 ? ids : [])))
  return failedIds(evidence).filter(id => !matched.has(id))
}

/**
 * Without the workflow file: if every id but one matches a job's name, a red job that matches no id must have the
 * remaining one.
 */
function idLeftForRedJob(evidence: Evidence): string | undefined {
  const { needs = {}, redJobs = [], executions, declaredJobs } = evidence
  if (declaredJobs) return undefined
  const spelt = new Set([...executions.map(({ job }) => job), ...redJobs].flatMap(job => speltIdsOf(job, evidence)))
  const [left, another] = Object.keys(needs).filter(id => needs[id] !== 'skipped' && !spelt.has(id))
  // An ignored job has no execution, so it is never taken for the id.
  const hasRedJob = executions.some(({ job }) => idsOfRedJobs(evidence).get(job)?.length === 0)
  return another === undefined && hasRedJob ? left : undefined
}

/** The ids that `needs` calls unsuccessful, and for which GitHub lists no red job. */
export function unlistedFailures(evidence: Evidence): string[] {
  const left = idLeftForRedJob(evidence)
  return unmatchedFailures(evidence).filter(id => id !== left)
}

/**
 * Whether a red job is allowed to fail: GitHub calls the run green all the same, or `needs` calls the job a success.
 * GitHub has said so of jobs that no runner took, so the job must have run a step of its own.
 */
export function mayFail(job: string, evidence: Evidence): boolean {
  const { run, needs = {}, executions } = evidence
  const ids = idsOfRedJobs(evidence).get(job) ?? []
  const isCalledGreen =
    (run.status === 'completed' && run.conclusion === 'success') ||
    // If some failed id has not been matched to a job, it may be this job's real id, so a matching name is no proof.
    (ids.length > 0 && ids.every(id => needs[id] === 'success') && unmatchedFailures(evidence).length === 0)
  const execution = isCalledGreen ? executions.findLast(other => other.job === job) : undefined
  return execution !== undefined && ranOwnSteps(execution)
}
