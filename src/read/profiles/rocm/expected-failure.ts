import { jobNames } from './job-names.ts'

/** TheRock puts `(xfail)` in the name of a GPU job that is expected to fail. In other projects the word may mean anything. */
export const isExpectedToFail = (job: string): boolean => job.includes('(xfail)') && job.search(jobNames.gpu) >= 0
