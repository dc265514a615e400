import type { Repository } from '../github/repository.ts'
import type { Report } from '../model/report.ts'
import { CONCLUSIONS, publishedChecks, type CheckResult } from '../github/publish/check.ts'
import { publishComment, type CommentText } from '../github/publish/comment.ts'
import { highestRanked } from '../github/publish/rank.ts'
import { BRIEF_BYTES, renderSummary } from '../render/markdown/summary.ts'
import { link } from '../render/markdown/text.ts'
import type { Identity } from './identity.ts'

/** The comment says what the check says, but shrinks to the summary's heading once the run is green. */
function textOf({ rank, conclusion, summary, url }: Omit<CheckResult, 'name' | 'sha' | 'title'>): CommentText {
  const heading = /^## (.*)/.exec(summary)?.[1] ?? ''
  return { rank, body: conclusion === CONCLUSIONS.passed ? link(heading, url) : summary }
}

export interface CommentOptions extends Identity {
  pull: number
  actions: string[]
  /** Whether triages of this workflow publish a check, from which a lost comment can be restored. */
  hasCheck: boolean
}

export function comment(repository: Repository, report: Report, options: CommentOptions): Promise<void> {
  const { pull, name, commentKey, rank, actions, hasCheck } = options
  const summary = renderSummary(report, { maxBytes: BRIEF_BYTES, actions })
  const newestCheck = async (): Promise<CommentText | undefined> => {
    const { head } = await repository.pull(pull)
    const check = highestRanked(await publishedChecks(repository, name, head.sha))
    return check && textOf(check)
  }
  return publishComment(repository, {
    ...textOf({ rank, conclusion: CONCLUSIONS[report.outcome], summary, url: report.run.url }),
    pull,
    key: commentKey,
    worthStarting: report.outcome !== 'passed' || report.executions.some(({ green }) => !green),
    // A token that may not read checks can still comment.
    backup: async () => (hasCheck ? newestCheck().catch(() => undefined) : undefined)
  })
}
