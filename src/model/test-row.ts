import type { FailureKind, Harness, Status } from './tests.ts'

/** A row of `export` is one execution of one test. The names are those of the columns in schemas/clickhouse.sql. */

/** The part of a row that all the tests of a job share. */
export interface JobColumns {
  /** Empty for local files, as are the workflow, branch, commit, job and lane. */
  repository: string
  workflow: string
  branch: string
  sha: string
  /** 0 for local files. */
  run_id: number
  attempt: number
  job_id: number
  job: string
  lane: string
  /** When the job started, in seconds since 1970. */
  started_at: number
  /** Empty for a throw-away machine. */
  host: string
  pool: string
  os: string
  architecture: string
}

export interface AttemptColumns {
  harness: Harness
  test: string
  family: string
  /** Counts the attempts of this test in this job, from 1. */
  try_number: number
  status: Status
  duration_ms: number | null
  failure_kind: FailureKind | ''
  message: string
  /** Equal for failures with one cause. */
  fingerprint: string
}
