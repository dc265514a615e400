import { memoize } from '../../../model/collections.ts'
import { labelOf } from '../../labels.ts'
import type { PageFinding, PageSubject } from '../page-data.ts'

export interface Filter {
  words: string[]
  /** None means all. */
  verdicts: string[]
  stillFailing: boolean
}

export const NO_FILTER: Filter = { words: [], verdicts: [], stillFailing: false }

/** A finding, and those of its subjects that the filter lets through. */
export interface Match {
  finding: PageFinding
  subjects: [PageSubject, ...PageSubject[]]
}

export const wordsOf = (query: string): string[] => query.toLowerCase().split(/\s+/).filter(Boolean)

const findingText = memoize((finding: PageFinding) =>
  [labelOf(finding), finding.reason, finding.message, finding.excerpt, finding.stack, finding.fingerprint]
    .join('\n')
    .toLowerCase()
)

const subjectText = memoize(({ test, job, executions }: PageSubject) =>
  [test, job, ...executions.map(({ host }) => host)].join('\n').toLowerCase()
)

function matchingSubjects(finding: PageFinding, { words, stillFailing }: Filter): PageSubject[] {
  // A word that matches some tests selects only those, even if the finding's reason contains it too.
  const ofSubjects = words.filter(word => finding.subjects.some(subject => subjectText(subject).includes(word)))
  if (!words.every(word => ofSubjects.includes(word) || findingText(finding).includes(word))) return []
  return finding.subjects.filter(
    subject => (subject.stillFailing || !stillFailing) && ofSubjects.every(word => subjectText(subject).includes(word))
  )
}

export const search = (findings: PageFinding[], filter: Filter): Match[] =>
  findings
    .filter(({ verdict }) => filter.verdicts.length === 0 || filter.verdicts.includes(verdict))
    .flatMap((finding): Match[] => {
      const [first, ...rest] = matchingSubjects(finding, filter)
      return first ? [{ finding, subjects: [first, ...rest] }] : []
    })
