import { sumOf } from '../../model/collections.ts'
import type { SubjectDetails } from '../../model/report.ts'
import { shownOf } from '../../read/headline/headline.ts'
import { pastOf } from '../problems/past.ts'
import type { Judged } from '../problems/problem.ts'
import { shownFailureOf } from '../problems/subjects.ts'
import type { SharedCause } from './shared-causes.ts'

/** Failures with one cause still differ in their values, places and logs. This is what each one says of itself. */

/** These keep a report small enough for a phone to open as a page. */
const MOST_SUBJECTS = 10_000
const MOST_OUTPUT_CHARS = 2_000_000

/** What each finding of a report may hold about its subjects after the first. */
export interface Allowance {
  subjects: number
  outputChars: number
}

/** Only the largest findings leave subjects out, and all that have several share the room for output equally. */
export function allowanceOf(causes: SharedCause[]): Allowance {
  const sizes = causes.map(({ subjects }) => subjects.length).filter(size => size > 1)
  let most = MOST_SUBJECTS
  while (sumOf(sizes, size => Math.min(size, most)) > MOST_SUBJECTS) most = Math.floor(most * 0.9)
  return { subjects: most, outputChars: MOST_OUTPUT_CHARS / Math.max(1, sizes.length) }
}

export function detailsOf(judged: Judged): SubjectDetails & { excerpt: string } {
  const { problem, ruling } = judged
  const { headline, excerpt } = shownOf(shownFailureOf(judged))
  return {
    nextStep: ruling.nextStep,
    clues: ruling.clues ?? [],
    message: headline,
    excerpt,
    url: problem.last.execution.url,
    stack: problem.failures.findLast(occurrence => occurrence.failure.stack)?.failure.stack,
    past: problem.test === null ? undefined : pastOf(problem.history)
  }
}

/** The details of a cause's subjects after the first, as far as the allowance goes. */
export function furtherDetails({ subjects }: SharedCause, allowance: Allowance): SubjectDetails[] {
  let chars = 0
  return subjects.slice(1, allowance.subjects).map(({ lead }) => {
    const details = detailsOf(lead)
    chars += details.excerpt.length + (details.stack?.length ?? 0)
    return chars <= allowance.outputChars ? details : { ...details, excerpt: undefined, stack: undefined }
  })
}
