import { memoize } from '../../../model/collections.ts'
import { labelOf } from '../../labels.ts'
import { commitName } from '../../suspects.ts'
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

const searchable = (texts: (string | null | undefined)[]): string => texts.join('\n').toLowerCase()

/** What holds for all of a finding's subjects. */
const findingText = memoize((finding: PageFinding) => {
  const { reason, clues, fingerprint, suspectCommits = [] } = finding
  const commits = suspectCommits.flatMap(commit => [commitName(commit), commit.sha, commit.title])
  return searchable([labelOf(finding), reason, ...clues, fingerprint, ...commits])
})

const subjectTexts = memoize((finding: PageFinding) =>
  finding.subjects.map(({ test, job, reason, executions, details }) => {
    const { message, excerpt, stack } = details ?? finding
    return searchable([test, job, reason, message, excerpt, stack, ...executions.map(({ host }) => host)])
  })
)

function matchingSubjects(finding: PageFinding, { words, stillFailing }: Filter): PageSubject[] {
  const texts = subjectTexts(finding)
  // A word that matches some tests selects only those, even if the finding's reason contains it too.
  const ofSubjects = words.filter(word => texts.some(text => text.includes(word)))
  if (!words.every(word => ofSubjects.includes(word) || findingText(finding).includes(word))) return []
  return finding.subjects.filter(
    (subject, index) =>
      (subject.stillFailing || !stillFailing) && ofSubjects.every(word => texts[index]?.includes(word))
  )
}

export const search = (findings: PageFinding[], filter: Filter): Match[] =>
  findings
    .filter(({ verdict }) => filter.verdicts.length === 0 || filter.verdicts.includes(verdict))
    .flatMap((finding): Match[] => {
      const [first, ...rest] = matchingSubjects(finding, filter)
      return first ? [{ finding, subjects: [first, ...rest] }] : []
    })
