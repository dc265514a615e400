import type { Profile } from '../profile.ts'
import { isExpectedToFail } from './expected-failure.ts'
import { facts } from './facts.ts'
import { jobNames } from './job-names.ts'
import { libraryGroupOf } from './libraries.ts'
import { exclusionOf, exclusionOffer } from './quarantine/offer.ts'
import { reproduceJob } from './reproduce.ts'
import { setUpSteps } from './set-up-steps.ts'
import { runsOnlyTests } from './test-drivers.ts'

/** ROCm's GPU CI: TheRock and rocm-libraries. */
export const rocm: Profile = {
  facts,
  jobNames,
  setUpSteps,
  isExpectedToFail,
  runsOnlyTests,
  libraryGroupOf,
  reproduceJob,
  exclusionOf,
  exclusionOffer
}
