import type { Rule } from '../problems/problem.ts'
import { diskFull } from './disk-full.ts'
import { environment } from './environment.ts'
import { flakyAtOwnLimit, flakyHere, flakyOnBase } from './flaky.ts'
import { hang } from './hang.ts'
import { infrastructure } from './infrastructure.ts'
import { knownIssue } from './known-issue.ts'
import { oldLint } from './old-lint.ts'
import { orderDependent } from './order-dependent.ts'
import { outageInSetUp } from './outage-in-set-up.ts'
import { overBudget } from './over-budget.ts'
import { preexisting } from './preexisting.ts'
import { rateLimit } from './rate-limit.ts'
import { regression } from './regression.ts'
import { roamingFault } from './roaming-fault.ts'
import { sickHost } from './sick-host.ts'
import { silentSkip } from './silent-skip.ts'
import { slowRunner } from './slow-runner.ts'
import { superseded } from './superseded.ts'

/** The first rule that fits a problem decides its verdict. */
export const RULES: readonly Rule[] = [
  superseded,
  knownIssue,
  rateLimit,
  infrastructure,
  outageInSetUp,
  diskFull,
  sickHost,
  roamingFault,
  slowRunner,
  preexisting,
  oldLint,
  flakyAtOwnLimit,
  hang,
  orderDependent,
  overBudget,
  silentSkip,
  environment,
  flakyHere,
  flakyOnBase,
  regression
]
