import * as v from 'valibot'
import type { Artifact, Job, PullRun, Run, Step, Target } from '../../model/run.ts'
import type { Changes } from '../../model/commits.ts'

/** The shapes of the records that saved runs and digests share. A change here is a change of their format. */

const id = v.pipe(v.number(), v.safeInteger())
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15))

export const RUN = v.object({
  id,
  repository: v.string(),
  workflowId: id,
  workflowName: v.string(),
  title: v.optional(v.string()),
  url: v.string(),
  sha: v.string(),
  branch: v.string(),
  event: v.string(),
  attempt: id,
  status: v.string(),
  conclusion: v.nullable(v.string()),
  createdAt: time,
  headRepository: v.string()
}) satisfies v.GenericSchema<Run>

export const TARGET = v.object({
  ...RUN.entries,
  baseBranch: v.string(),
  defaultBranch: v.string(),
  pull: v.optional(id),
  headMoved: v.optional(v.boolean()),
  baseDoubt: v.optional(v.string())
}) satisfies v.GenericSchema<Target>

export const STEP = v.object({
  name: v.string(),
  conclusion: v.nullable(v.string()),
  startedAt: v.optional(time),
  completedAt: v.optional(time)
}) satisfies v.GenericSchema<Step>

export const JOB = v.object({
  id,
  name: v.string(),
  attempt: id,
  conclusion: v.nullable(v.string()),
  createdAt: time,
  startedAt: time,
  completedAt: time,
  runner: v.string(),
  labels: v.array(v.string()),
  url: v.string(),
  steps: v.array(STEP),
  postedByStep: v.optional(v.boolean())
}) satisfies v.GenericSchema<Job>

export const ARTIFACT = v.object({
  id,
  name: v.string(),
  sizeBytes: v.number(),
  expired: v.boolean(),
  createdAt: time,
  sha256: v.optional(v.string()),
  runId: id,
  branch: v.string(),
  fromFork: v.boolean()
}) satisfies v.GenericSchema<Artifact>

export const PULL_RUN = v.object({ ...RUN.entries, pull: id }) satisfies v.GenericSchema<PullRun>

const RANGE = v.object({ repository: v.string(), good: v.string(), bad: v.string() })

export const CHANGES = v.object({
  commits: v.array(v.object({ sha: v.string(), title: v.string(), url: v.string(), date: v.string() })),
  commitCount: id,
  files: v.array(v.string()),
  filesCut: v.boolean(),
  submodules: v.array(v.object({ path: v.string(), range: v.optional(RANGE) }))
}) satisfies v.GenericSchema<Changes>
