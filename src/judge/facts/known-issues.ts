import type { KnownIssue } from '../../model/config.ts'
import { fits } from '../../text/names.ts'
import type { Failure } from '../../model/tests.ts'
import { failuresFrom } from '../compare/failures/recorded.ts'
import { isSameAsAny } from '../compare/failures/same-failure.ts'

/** How a known issue matches, for triage and history alike. A field that the issue leaves out matches everything. */

/** `name` is null for a failure of the job itself, which only an issue that names no test can match. */
export const matchesTest = ({ test }: Pick<KnownIssue, 'test'>, name: string | null): boolean =>
  test === undefined || (name !== null && fits(test, name))

export const matchesJob = (issue: Pick<KnownIssue, 'lane'>, { job, lane }: { job: string; lane: string }): boolean =>
  issue.lane === undefined || fits(issue.lane, lane) || fits(issue.lane, job)

export const matchesFailure = (
  { message, failures }: Pick<KnownIssue, 'message' | 'failures'>,
  failure: Failure
): boolean =>
  (message === undefined || failure.message.toLowerCase().includes(message.toLowerCase())) &&
  (failures === undefined || isSameAsAny(failure, failuresFrom(failures)))
