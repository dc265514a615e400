import { LIMITS } from '../../model/limits.ts'
import { NameSet } from '../../model/name-set.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { SharedNames } from './shared-names.ts'

/** Counts the results that one log has kept so far, so that limits can bound its memory. */
export class KeptResults {
  passes = 0
  failures = 0
  sessions = 0
  /** A pass under one of these names is kept even past the limit, since it may be a retry. */
  readonly failedNames = new NameSet()
  /** The pass that further ones are being packed behind. */
  packing: TestAttempt | undefined

  constructor(
    readonly namedPasses: number = LIMITS.namedPasses,
    readonly sharedNames?: SharedNames,
    readonly packsPasses = false
  ) {}

  packBehind(pass: TestAttempt | undefined): void {
    this.packing?.laterPasses?.joinWaiting()
    this.packing = pass
  }
}
