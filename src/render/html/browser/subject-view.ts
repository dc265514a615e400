import type { PageFinding, PageSubject } from '../page-data.ts'

/** The finding as it would be if this subject were its first, so that nothing shown with it is another test's. */
export function seenFrom(subject: PageSubject, finding: PageFinding): PageFinding {
  const { details, stillFailing, reason, command, offers = [] } = subject
  if (!details) return finding
  const { nextStep, clues, message, excerpt = '', url, stack, past, ticket } = details
  return {
    ...finding,
    ...{ reason, nextStep, clues, message, excerpt, url, stack, past, ticket },
    ...{ nextCommand: undefined, alsoIn: undefined },
    subjects: [subject],
    outcome: stillFailing ? finding.outcome : 'passed',
    advice: { command, more: [], quarantine: offers }
  }
}
