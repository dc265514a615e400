import type { Gap } from './execution.ts'
import type { Rate } from './history.ts'

export type Change = 'fixed' | 'worse' | 'inconclusive'

/** A test that failed on either side, or a parameterised family with such a member. */
export interface ComparedTest {
  /** For a family, its name without the parameter. */
  test: string
  before: Rate
  after: Rate
  verdict: Change
  /** Why, in a sentence. Text from logs and reports stands between backticks. */
  reason: string
  /** Of Fisher's exact test, one-sided: that it fails more after if `worse`, else that it fails less. */
  p: number
  /** About how many more clean executions would show it `fixed`. */
  moreExecutions?: number
  /** For a family, the number of its members. */
  members?: number
  /** For a member of a family that is listed too, the family's name. */
  family?: string
}

/** Whether a fix worked. Later versions of schema 1 may add fields. */
export interface Comparison {
  schemaVersion: 1
  /** `fixed` only if all that failed is fixed, by itself or with its family. */
  verdict: Change
  /** The worst first. */
  tests: ComparedTest[]
  gaps: Gap[]
}
