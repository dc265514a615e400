import * as v from 'valibot'
import { CAUSES } from '../../model/execution.ts'
import type { TestSession, Failure } from '../../model/tests.ts'
import { RUN, STEP } from '../sources/stored.ts'
import type { LoggedStep } from '../../model/logged-step.ts'

/** What formats 2 and 3 add is all optional here, so one schema reads every format. */
export const DIGEST_FORMAT = 3

const optionalText = v.optional(v.string())
const optionalNumber = v.optional(v.number())
/** Checked as a whole: a schema for each of a million items would cost more than reading them. */
const numbers = v.custom<number[]>(value => Array.isArray(value) && value.every(item => typeof item === 'number'))

const FAILURE = v.object({
  kind: v.picklist(['failure', 'crash', 'timeout', 'cut-off', 'unexpected-pass', 'not-started']),
  message: v.string(),
  context: optionalText,
  hash: optionalText,
  repeats: optionalNumber,
  trail: v.optional(v.array(v.object({ file: v.string(), line: v.number(), isCaller: v.optional(v.boolean()) }))),
  excerpt: v.optional(v.string(), ''),
  location: v.optional(v.object({ file: v.string(), line: v.number() })),
  frame: optionalText,
  passedAlone: v.optional(v.boolean()),
  inSetUp: v.optional(v.boolean()),
  stall: v.optional(v.object({ idleMs: v.number(), elapsedMs: v.number() }))
}) satisfies v.GenericSchema<unknown, Failure>

const SESSION = v.object({
  harness: v.string(),
  origin: v.picklist(['log', 'report']),
  source: v.string(),
  scope: v.string(),
  entry: optionalText,
  driver: optionalText,
  finished: v.boolean(),
  passed: v.boolean(),
  namesPasses: v.boolean(),
  repeated: v.optional(v.boolean()),
  inWrapper: v.optional(v.boolean()),
  endsScript: optionalText,
  mayLackFixture: v.optional(v.boolean()),
  skipped: v.number(),
  unrun: v.number(),
  stoppedEarly: v.optional(v.boolean()),
  endsAtFailure: v.optional(v.boolean()),
  unnamedFailures: optionalNumber,
  filter: optionalText,
  unnamedPasses: v.number(),
  passesUncounted: v.optional(v.boolean()),
  seed: optionalNumber,
  startupMs: optionalNumber
}) satisfies v.GenericSchema<TestSession>

/** The test attempts of one execution, as columns. */
const TEST_ATTEMPTS = v.object({
  /** Each test's index in the digest's `tests`, minus that of the attempt before. */
  tests: numbers,
  /** Each attempt's index in `batches`, minus that of the attempt before. */
  batches: numbers,
  /** `p`, `f` or `s` for each attempt; a capital if it is not counted. */
  statuses: v.string(),
  /** To two significant digits; -1 if unknown. */
  durationsMs: numbers,
  /** By the attempt's position. */
  failures: v.record(v.string(), FAILURE),
  /** By the attempt's position. */
  limitsMs: v.optional(v.record(v.string(), v.number()))
})

const OTHER_LINES = v.object({
  lines: v.array(
    v.object({
      exact: v.number(),
      shape: v.number(),
      count: v.optional(v.number(), 1),
      text: v.optional(v.literal(''), '')
    })
  ),
  overflowed: v.optional(v.boolean())
})
/** Format 2 has the hashes of only some of the lines, which prove nothing. */
const SOME_LINES = v.pipe(
  numbers,
  v.transform(() => undefined)
)

const LOGGED_STEP = v.object({
  title: v.string(),
  name: optionalText,
  failed: v.boolean(),
  exitCode: optionalNumber,
  harnesses: v.array(v.string()),
  signs: v.array(
    v.object({
      hash: v.number(),
      text: v.optional(v.literal(''), ''),
      count: v.optional(v.number(), 1),
      values: v.optional(numbers)
    })
  ),
  overflowed: v.optional(v.boolean()),
  afterTests: v.optional(v.union([SOME_LINES, OTHER_LINES])),
  afterTestsMs: optionalNumber,
  beforeTests: v.optional(OTHER_LINES),
  packageScripts: v.optional(v.array(v.object({ name: optionalText, text: v.optional(v.literal(''), '') }))),
  harmless: v.optional(v.boolean())
}) satisfies v.GenericSchema<unknown, LoggedStep>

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
  loggedSteps: v.optional(v.array(LOGGED_STEP)),
  logCut: v.optional(v.boolean()),
  variants: v.optional(v.record(v.string(), v.number())),
  checkouts: v.optional(v.record(v.string(), v.string())),
  batches: v.array(SESSION),
  tries: TEST_ATTEMPTS
})

export const DIGEST = v.object({
  format: v.picklist([1, 2, DIGEST_FORMAT]),
  run: RUN,
  harnessesHash: optionalText,
  skippedJobs: v.optional(v.array(v.object({ name: v.string(), skippedAt: v.number() }))),
  /** A test's key, then a tab and its name if that differs; one test a line. */
  tests: v.string(),
  executions: v.array(EXECUTION)
})

export type StoredExecution = v.InferInput<typeof EXECUTION>
export type ReadExecution = v.InferOutput<typeof EXECUTION>
export type Digest = v.InferInput<typeof DIGEST>
