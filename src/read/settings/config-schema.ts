import * as v from 'valibot'
import { DEFAULT_CONFIG } from '../../model/config.ts'
import { OUTAGES } from '../../model/execution.ts'
import { FAILURE_KINDS } from '../../model/tests.ts'

const text = (description: string): v.GenericSchema<string> =>
  v.pipe(v.string(), v.nonEmpty('Expected some text'), v.description(description))

const threshold = (
  description: string,
  least: number,
  most: number,
  usual: number
): v.OptionalSchema<v.GenericSchema<number>, number> =>
  v.optional(v.pipe(v.number(), v.minValue(least), v.maxValue(most), v.description(description)), usual)

const RECORDED_FAILURE = v.strictObject({
  message: v.string(),
  context: v.optional(v.string()),
  kind: v.optional(v.picklist(FAILURE_KINDS)),
  at: v.optional(v.pipe(v.string(), v.regex(/:\d+$/, 'Expected file:line'))),
  trail: v.optional(v.array(v.pipe(v.string(), v.regex(/^(?:at|from) .*:\d+$/, 'Expected at or from, and file:line')))),
  frame: v.optional(v.string()),
  repeats: v.optional(v.number()),
  steady: v.optional(v.boolean()),
  hash: v.optional(v.string())
})

const harnessLine = (description: string): v.GenericSchema<{ pattern: string; example: string }> =>
  v.strictObject({ pattern: text(description), example: text('A line that the pattern must match.') })

export const HARNESS = v.strictObject({
  name: v.pipe(
    v.string(),
    v.regex(/^[\w.-]{1,40}$/, 'Expected up to 40 letters, digits, dots, dashes and underscores'),
    v.description('What to call the harness.')
  ),
  start: v.optional(harnessLine("A regular expression for the start of a test. Its first group is the test's name.")),
  pass: harnessLine('The same for a pass. With no group, it is of the test that started last.'),
  fail: harnessLine('The same for a failure.'),
  skip: v.optional(harnessLine('The same for a skip or an expected failure.')),
  end: v.optional(
    harnessLine('The line that follows the last test. Groups named total and failed are checked against the results.')
  )
})

const { slowPace, healthyPace, hangFactor, flakeProbability } = DEFAULT_CONFIG.thresholds

/** The config file. schemas/config.schema.json is made from it. */
export const CONFIG_FILE = v.strictObject({
  'known-issues': v.nullish(
    v.pipe(
      v.array(
        v.strictObject({
          test: v.optional(text("The test's name; * stands for any text.")),
          lane: v.optional(text("The job's name, with or without its shard; * stands for any text.")),
          message: v.optional(text("Text that the failure's message must hold, in any letter case.")),
          failures: v.optional(
            v.pipe(
              v.array(RECORDED_FAILURE),
              v.nonEmpty('Expected at least one failure'),
              v.description('Written by `flake-triage quarantine`. Only the same failure as one of these is excused.')
            )
          ),
          ticket: v.pipe(v.union([v.string(), v.number()]), v.description('Where the fix is tracked.')),
          expiry: v.pipe(
            v.string(),
            v.isoDate('Expected a date as YYYY-MM-DD'),
            v.description('The last day that the entry counts, in UTC.')
          )
        })
      ),
      v.description('Failures that are excused until a date. Each needs a test or a message.')
    )
  ),
  signatures: v.nullish(
    v.pipe(
      v.array(
        v.strictObject({
          pattern: text('A regular expression for the line that ends the failed step.'),
          cause: v.optional(v.picklist(OUTAGES.filter(kind => kind !== 'setup-timeout')), 'infrastructure'),
          example: v.optional(text('A line that the pattern must match.'))
        })
      ),
      v.description("The project's own outages.")
    )
  ),
  harnesses: v.nullish(v.pipe(v.array(HARNESS), v.description("The project's own test harnesses."))),
  'host-patterns': v.nullish(
    v.array(
      text("A regular expression whose first group is the host, tried on the runner's name and the log's first lines.")
    )
  ),
  'ignored-jobs': v.nullish(v.array(text('The name of a job that gives no finding; * stands for any text.'))),
  thresholds: v.nullish(
    v.strictObject({
      'slow-pace': threshold('The pace from which a host is slow.', 1.2, 100, slowPace),
      'healthy-pace': threshold('The pace below which a host is healthy.', 1, 100, healthyPace),
      'hang-factor': threshold('How many times its usual time a test must wait to count as hung.', 2, 1000, hangFactor),
      'flake-probability': threshold(
        "The least chance at which the base's flakes explain failures in a row.",
        0.0001,
        1,
        flakeProbability
      )
    }),
    {}
  )
})
