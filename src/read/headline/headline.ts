import type { Failure, Lead } from '../../model/tests.ts'
import { causeScore, ERROR_SCORE } from '../console/cause.ts'
import { withoutLabel } from '../console/labels.ts'
import { isStackLine } from '../console/locations.ts'
import { completed, isHeadingOfValues } from './complete.ts'
import { BARE_RESULT, isVague, isWrapper, POINTS_ELSEWHERE, REASON } from './line-kinds.ts'
import { asOneLine } from './one-line.ts'
import { rankHeadlines } from './rank.ts'

/** A line takes the place of a first line that says nothing from this score on. */
const LIKELY_SCORE = 42
/** A line is added to a first line that is no error from this score on. */
const CLEAR_SCORE = 60
/** How a line starts that a test printed on its way, or that is part of a stack. */
const IN_PASSING = /^File ".*", line \d|^\W{0,3}(?:DEBUG|INFO|TRACE|WARN(?:ING)?|DEPRECATION)\b|^Traceback /
/** The line of source that a tool quotes for a failed assertion. */
const FAILED_SOURCE = /^>? +(?:self\.)?assert/
/** An exception or an assertion with a message of some words. */
const STATED = /^(?:[\w.$]*(?:Error|Exception):|[Ee]xpected:?|assert) \S+ \S+ \S/
const MOST_LINES = 300

const linesOf = (text = ''): string[] => text.split('\n', MOST_LINES)

function errorIn(lines: string[], leastScore: number): string[] | undefined {
  const [best] = rankHeadlines(lines)
  return best && best.score >= leastScore ? completed(lines, best.at) : undefined
}

/** A test tool puts the reason first, unless its text is whatever the test printed. */
function partsOf(failure: Failure): string[] {
  const { kind, excerpt, context } = failure
  const lines = linesOf((failure.whole ?? failure).message)
  const [opening = ''] = lines
  // The usual case, which a run can have many thousands of.
  if (lines.length === 1 && kind === 'failure' && STATED.test(opening) && !isVague(opening) && !isWrapper(opening, 0))
    return lines
  // Some tools quote the source that leads up to a check, and then give its values.
  const checkAt = lines.indexOf('Expected:') - 1
  const parts = completed(lines, checkAt > 0 && causeScore(opening) === 0 ? checkAt : 0)
  const [first = ''] = parts
  const followedBy = (error: string[] | undefined): string[] =>
    error && error[0] !== first ? [first, ...error.filter(part => part !== first)].filter(Boolean) : parts
  if (kind === 'timeout' || kind === 'cut-off')
    return followedBy(lines.length === 1 ? errorIn(linesOf(excerpt), CLEAR_SCORE) : undefined)

  const isEmpty = (part: string): boolean => isVague(part) || isWrapper(part)
  const isBare = parts.length === 1 && (isEmpty(first) || first === 'AssertionError')
  const source = isBare ? linesOf(excerpt).findLast(line => FAILED_SOURCE.test(line)) : undefined
  if (source) return [first, source.replace(/^>? +/, '')]
  const isGuess = isEmpty(first) && !isHeadingOfValues(first) && !parts.some(part => REASON.test(part))
  if (isGuess || IN_PASSING.test(first) || isStackLine(first)) {
    const texts = [lines, linesOf(excerpt), linesOf(context)]
    return (
      texts
        .map(text => errorIn(text, LIKELY_SCORE))
        .find(error => error?.[0] && error[0] !== first && !error.every(isEmpty)) ?? parts
    )
  }
  return parts.length > 1 || causeScore(first) >= ERROR_SCORE ? parts : followedBy(errorIn(lines, CLEAR_SCORE))
}

/** What a reader is shown of a failure. No verdict depends on it. */
export interface Shown extends Pick<Failure, 'excerpt' | 'location'> {
  /** One line that says why. */
  headline: string
}

const isIn = (excerpt: string, { line }: Lead): boolean => excerpt.includes(withoutLabel(line).trim().slice(0, 200))

export const shownLocationOf = ({ leads: [lead] = [], excerpt, location }: Failure): Failure['location'] =>
  lead?.location ?? (!lead || isIn(excerpt, lead) ? location : undefined)

/** Whether a failure only says that something failed, or sends the reader elsewhere. */
export function givesNoReason({ leads: [lead] = [], message }: Failure): boolean {
  if (!lead) return message === '' || POINTS_ELSEWHERE.test(message.slice(0, 200))
  return isVague(lead.headline) || isWrapper(lead.headline) || BARE_RESULT.test(lead.headline)
}

export function shownOf(failure: Failure): Shown {
  const { leads: [lead] = [], excerpt } = failure
  const location = shownLocationOf(failure)
  if (!lead) return { headline: asOneLine(partsOf(failure)), excerpt, location }
  return {
    headline: lead.headline,
    excerpt: isIn(excerpt, lead) ? excerpt : `${lead.excerpt}\n…\n${excerpt}`,
    location
  }
}
