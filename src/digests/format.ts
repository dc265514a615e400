import * as v from 'valibot'
import { CAUSES } from '../model/execution.ts'
import type { TestSession, Failure } from '../model/tests.ts'
import { RUN, STEP } from '../model/stored.ts'

export const DIGEST_FORMAT = 1

const optionalText = v.optional(v.string())
const optionalNumber = v.optional(v.number())
/** Checked as a whole: a schema for each of a million items would cost more than reading them. */
const numbers = v.custom<number[]>(value => Array.isArray(value) && value.every(item => typeof item === 'number'))

const FAILURE = v.object({
  kind: v.picklist(['failure', 'crash', 'timeout', 'cut-off', 'unexpected-pass', 'not-started']),
  message: v.string(),
  context: optionalText,
  excerpt: v.optional(v.string(), ''),
  location: v.optional(v.object({ file: v.string(), line: v.number() })),
  frame: optionalText,
  stall: v.optional(v.object({ idleMs: v.number(), elapsedMs: v.number() }))
}) satisfies v.GenericSchema<unknown, Failure>

const SESSION = v.object({
  harness: v.string(),
  origin: v.picklist(['log', 'report']),
  source: v.string(),
  scope: v.string(),
  entry: optionalText,
  finished: v.boolean(),
  passed: v.boolean(),
  namesPasses: v.boolean(),
  repeated: v.optional(v.boolean()),
  skipped: v.number(),
  unrun: v.number(),
  unnamedPasses: v.number(),
  seed: optionalNumber,
  startupMs: optionalNumber
}) satisfies v.GenericSchema<TestSession>

/** The tries of one execution, as columns. */
const TRIES = v.object({
  /** Each test's index in the digest's `tests`, less that of the try before. */
  tests: numbers,
  /** Each try's index in `batches`, less that of the try before. */
  batches: numbers,
  /** `p`, `f` or `s` for each try; a capital if it is not counted. */
  statuses: v.string(),
  /** To two significant digits; -1 if unknown. */
  durationsMs: numbers,
  /** By the try's position. */
  failures: v.record(v.string(), FAILURE),
  /** By the try's position. */
  limitsMs: v.optional(v.record(v.string(), v.number()))
})

const EXECUTION = v.object({
  id: v.number(),
  job: v.string(),
  attempt: v.number(),
  url: v.string(),
  green: v.boolean(),
  startedAt: v.number(),
  completedAt: v.number(),
  steps: v.array(STEP),
  host: v.object({
    name: v.string(),
    anonymous: v.boolean(),
    traits: v.object({
      architecture: optionalText,
      computeUnits: optionalText,
      driver: optionalText,
      os: optionalText,
      pool: optionalText
    })
  }),
  tools: v.record(v.string(), v.string()),
  logRead: v.boolean(),
  incomplete: v.boolean(),
  causes: v.array(
    v.object({
      kind: v.picklist(CAUSES),
      step: v.string(),
      failure: FAILURE
    })
  ),
  batches: v.array(SESSION),
  tries: TRIES
})

export const DIGEST = v.object({
  format: v.literal(DIGEST_FORMAT),
  run: RUN,
  /** A test's key, then a tab and its name if that differs; one test a line. */
  tests: v.string(),
  executions: v.array(EXECUTION)
})

export type StoredExecution = v.InferInput<typeof EXECUTION>
export type ReadExecution = v.InferOutput<typeof EXECUTION>
export type Digest = v.InferInput<typeof DIGEST>
