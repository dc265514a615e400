import type { Failure, Lead } from '../../model/tests.ts'
import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { blockAt } from '../console/excerpt.ts'
import { detach } from '../console/lines.ts'
import { findLocation } from '../console/locations.ts'
import { isMonitorLine } from '../console/tail.ts'
import { completed } from './complete.ts'
import { shownOf } from './headline.ts'
import { ADVICE } from './line-kinds.ts'
import { asOneLine } from './one-line.ts'
import { rankHeadlines } from './rank.ts'

/** The later ones are shown if a green run of the step prints the earlier ones too. */
const MOST_LEADS = 4
const LINE_CHARS = 500
const LINES_AFTER = 6

const masked = (lines: string[]): string[] => redact(lines.join('\n')).split('\n')

/** The likeliest causes in the output of a failed step, the best first. */
export function leadsIn(output: string[], marked?: ReadonlySet<string>): Lead[] {
  const lines = masked(output)
  return rankHeadlines(lines, marked)
    .slice(0, MOST_LEADS)
    .map(({ at }) => {
      const candidate = { at, saysWhy: at, score: 0 }
      return {
        line: detach(lines[at] ?? ''),
        headline: detach(asOneLine(completed(lines, at))),
        excerpt: detach(
          blockAt(lines, candidate, LINES_AFTER)
            .map(line => clip(line, LINE_CHARS))
            .join('\n')
        ),
        location: findLocation(blockAt(lines, candidate, 2))
      }
    })
}

/** A test that was running at a time limit, and printed no error, leads with the line that names the limit. */
export function leadWithLimit(failure: Failure, closingLine: string): void {
  const { message } = failure
  if (shownOf(failure).headline !== message) return
  failure.leads = [{ line: message, headline: detach(asOneLine(masked([closingLine]))), excerpt: message }]
}

/** A step that was stopped leads with how it ended and the last thing that it said. */
export function leadsOfStop(output: string[], closingLine: string): Lead[] {
  const [closing = '', ...lines] = masked([closingLine, ...output])
  const line = lines.findLast(text => !isMonitorLine(text) && !ADVICE.test(text) && !text.startsWith('##['))
  if (line === undefined) return []
  const headline = asOneLine([closing, `Last output: ${line.trim()}`].filter(Boolean))
  return [{ line: detach(line), headline: detach(headline), excerpt: detach(clip(line, LINE_CHARS)) }]
}
