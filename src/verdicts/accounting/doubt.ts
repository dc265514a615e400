import type { Execution } from '../../model/execution.ts'
import { list } from '../../model/phrases.ts'
import type { Failure } from '../../model/tests.ts'
import type { Context, Judged } from '../problem.ts'

/** Something in a run that its findings do not account for. It becomes an `unconfirmed` finding. */
export interface Doubt {
  reason: string
  nextStep: string
  /** Doubts that share this become one finding. The default is the failure's fingerprint. */
  groupBy?: string
  /** The lines to show. */
  failure?: Failure
  step?: string
  /** The work that an excused failure kept from running. */
  untested?: string
}

/** The latest execution of a job that is red, and the failures that are meant to account for it. */
export interface RedJob {
  execution: Execution
  /** Its failures that still stand. */
  failures: Judged[]
  /** The job's latest green execution on the base, which shows what work it does. */
  lastGreen: Execution | undefined
  context: Context
}

/** `work` are noun phrases, such as `12 tests`. Undefined if there are none. */
export function untestedDoubt(work: string[]): Doubt | undefined {
  if (work.length === 0) return undefined
  const untested = list(work, 3)
  return {
    reason: `The failure is not yours, but it kept ${untested} from running, so nothing vouches for your change there.`,
    nextStep: 'Get that work to run: fix or filter out the old failure, or let the job go on after it.',
    groupBy: `untested ${untested.replace(/[\d,]+/g, '')}`,
    untested
  }
}
