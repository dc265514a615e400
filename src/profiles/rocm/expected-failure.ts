/** TheRock puts `(xfail)` in the name of a job that is expected to fail. */
export const isExpectedToFail = (job: string): boolean => job.includes('(xfail)')
