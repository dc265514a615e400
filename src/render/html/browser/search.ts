import { memoize } from '../../../model/collections.ts'
import type { Finding, Subject } from '../../../model/report.ts'
import { labelOf } from '../../headline.ts'

export interface Filter {
  words: string[]
  /** None means all. */
  verdicts: string[]
  stillFailing: boolean
}

/** A finding, and those of its subjects that the filter lets through. */
export interface Match {
  finding: Finding
  subjects: Subject[]
}

export const wordsOf = (query: string): string[] => query.toLowerCase().split(/\s+/).filter(Boolean)

const findingText = memoize((finding: Finding) =>
  [labelOf(finding), finding.reason, finding.message, finding.excerpt, finding.fingerprint].join('\n').toLowerCase()
)

const subjectText = memoize(({ test, job, executions }: Subject) =>
  [test, job, ...executions.map(({ host }) => host)].join('\n').toLowerCase()
)

function matchingSubjects(finding: Finding, { words, stillFailing }: Filter): Subject[] {
  // A word that matches some tests selects only those, even if the finding's reason contains it too.
  const ofSubjects = words.filter(word => finding.subjects.some(subject => subjectText(subject).includes(word)))
  if (!words.every(word => ofSubjects.includes(word) || findingText(finding).includes(word))) return []
  return finding.subjects.filter(
    subject => (subject.stillFailing || !stillFailing) && ofSubjects.every(word => subjectText(subject).includes(word))
  )
}

export const search = (findings: Finding[], filter: Filter): Match[] =>
  findings
    .filter(({ verdict }) => filter.verdicts.length === 0 || filter.verdicts.includes(verdict))
    .map(finding => ({ finding, subjects: matchingSubjects(finding, filter) }))
    .filter(({ subjects }) => subjects.length > 0)
