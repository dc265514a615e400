import { DIAGNOSTIC, type CauseRow } from '../console/cause-rows.ts'
import { ERROR_SCORE, isHeading, rowsOf, WRAPPER_SCORE } from '../console/cause.ts'
import { isStackLine } from '../console/locations.ts'
import { isMonitorLine } from '../console/tail.ts'
import { inHunks, isLogged, withoutPrefixes } from './bare-lines.ts'
import { completed } from './complete.ts'
import * as kinds from './line-kinds.ts'

const SCORED_CHARS = 600
/** Wrappers and warnings lead only if there is nothing else. */
const ASIDE_SCORE = 8
/** A line whose kind is not known leads only if nothing looks like an error. */
const UNKNOWN_SCORE = 15
const ERROR_FORM_SCORE = 70
const FAILED_CHECK_SCORE = 55
/** The scores of the rows for any warning, and for a warning about a line of source, which a linter may fail on. */
const [WARNING_SCORE, SOURCE_WARNING_SCORE] = [10, 25]
/** Errors of one kind that are at most this many lines apart make a list. */
const LIST_GAP = 70
/** Any program may print a plain error, so those make a list only if they are this close. */
const PLAIN_LIST_GAP = 12
/** How far above a build tool's first stop the failed command's error may stand. */
const ABOVE_STOP_LINES = 12

/** What each trait of a line adds to the score of its kind. */
export const WEIGHTS = {
  /** The runner showed it as an error. */
  marked: 10,
  /** It is an error that gives a reason. */
  reason: 6,
  /** It gives a reason, though it has no error's form. */
  reasonAlone: 25,
  /** It starts with a program's name. */
  complaint: 12,
  vague: -35,
  /** It says what failed, and not why. */
  bareResult: -20,
  /** Nothing but wrappers and advice follow it. */
  lastSaid: 8,
  /** It stands just above a build tool's first notice that a command has failed. */
  aboveStop: 25,
  /** It comes after a tool has given up. */
  afterLastWord: -25,
  /** A program logged it on its way, with the time. */
  logged: -10,
  /** For each doubling of the lines after it. */
  distance: -6,
  /** For each doubling of the successes after it, which show that the program went on. */
  survived: -5,
  /** For each doubling of the commands that the shell started after it. */
  commandsAfter: -3,
  /** It follows another error of its kind, and may be its effect. */
  later: -12
}
type Traits = Record<keyof typeof WEIGHTS, number>
const TRAITS = Object.keys(WEIGHTS) as (keyof Traits)[]

interface Candidate {
  at: number
  /** The score of its kind. */
  base: number
  /** Set for an error of a kind that comes in lists. */
  list?: CauseRow | 'other'
  traits: Traits
}

function baseScoreOf(text: string, row: CauseRow | undefined, isMarked: boolean): number {
  const score = row?.score ?? UNKNOWN_SCORE
  if (kinds.BAD_RESULT.test(text)) return Math.max(score, ERROR_FORM_SCORE)
  if (kinds.isWrapper(text, score)) return ASIDE_SCORE
  if (row === DIAGNOSTIC) return score
  // The error above takes in its causes.
  if (text.trim() === 'Caused by:') return ERROR_SCORE
  if (kinds.EXCEPTION.test(text)) return Math.max(score, ERROR_FORM_SCORE)
  if (kinds.COMMAND_LINE.test(text)) return ASIDE_SCORE
  if (kinds.ADVICE.test(text)) return UNKNOWN_SCORE - 1
  if (!isMarked && (score === WARNING_SCORE || kinds.NOTICE.test(text))) return ASIDE_SCORE
  if (!isMarked && score === SOURCE_WARNING_SCORE) return UNKNOWN_SCORE
  if (kinds.OFTEN_HARMLESS.test(text)) return Math.min(score, UNKNOWN_SCORE + 10)
  if (isMarked || score === WRAPPER_SCORE || kinds.ERROR_FORM.test(text)) return Math.max(score, ERROR_FORM_SCORE)
  const isFinding = kinds.FAILED_CHECK.test(text) || kinds.REMARK_ON_SOURCE.test(text)
  return isFinding ? Math.max(score, FAILED_CHECK_SCORE) : score
}

const doublings = (amount: number): number => Math.log2(1 + amount)

/** Goes from the last line to the first, since most traits depend on what follows a line. */
function candidatesIn(lines: readonly string[], marked?: ReadonlySet<string>): Candidate[] {
  const texts = lines.map(line => withoutPrefixes(line.slice(0, SCORED_CHARS)))
  const [rows, isQuoted] = [rowsOf(texts), inHunks(texts)]
  const stopAt = texts.findIndex(text => kinds.BUILD_STOP.test(text))
  const lastWordAt = texts.findLastIndex(
    text => kinds.LAST_WORD.test(text) || (kinds.EXCEPTION.test(text) && kinds.isWrapper(text))
  )
  const candidates: Candidate[] = []
  const after = { lines: 0, successes: 0, commands: 0, saysNothing: true }
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at] ?? ''
    const text = texts[at] ?? ''
    // A table of errors with line numbers looks like quoted source.
    const row = /^ *\d+ \| ERROR /.test(text) ? DIAGNOSTIC : rows[at]
    if (row === null || isQuoted[at] || isStackLine(text)) continue
    after.lines++
    if (!/\p{L}/u.test(text)) continue
    const [isMarked, isSuccess] = [marked?.has(line) ?? false, kinds.SUCCESS.test(text)]
    after.successes += Number(isSuccess)
    after.commands += Number(kinds.TRACED_COMMAND.test(text))
    if (isSuccess || text.startsWith('##[') || (!isMarked && (row ? row.score === 0 : isMonitorLine(text)))) continue

    const base = baseScoreOf(text, row, isMarked)
    const [speaks, isError] = [base >= UNKNOWN_SCORE, base >= ERROR_SCORE]
    const whole = isError ? completed(lines, at) : [text]
    const isVague = speaks && whole.every(part => kinds.isVague(part) || isHeading(part))
    const hasReason =
      speaks &&
      row?.score !== SOURCE_WARNING_SCORE &&
      whole.some(part => kinds.REASON.test(part.slice(0, SCORED_CHARS)))
    const isCheck = kinds.FAILED_CHECK.test(text)
    const isBareResult = isError && !isVague && !isCheck && whole.every(part => kinds.BARE_RESULT.test(part))
    const isLastSaid = after.saysNothing && speaks && !isVague && (isError || !kinds.CONTINUATION.test(text))
    after.saysNothing &&= !isLastSaid
    candidates.push({
      at,
      base,
      list:
        !isError || isVague || isBareResult
          ? undefined
          : row?.firstWins
            ? row
            : kinds.ERROR_FORM.test(text)
              ? 'other'
              : undefined,
      traits: {
        marked: Number(isMarked && speaks),
        reason: Number(hasReason && isError),
        reasonAlone: Number(hasReason && !isError),
        complaint: Number(speaks && !isError && kinds.COMPLAINT.test(text)),
        vague: Number(isVague),
        bareResult: Number(isBareResult),
        lastSaid: Number(isLastSaid),
        aboveStop: Number(isError && at < stopAt && stopAt - at <= ABOVE_STOP_LINES),
        afterLastWord: Number(lastWordAt >= 0 && at > lastWordAt),
        logged: Number(isLogged(line)),
        // A harness goes on after a failed check.
        distance: doublings(after.lines / 10) / (isCheck ? 2 : 1),
        survived: isCheck ? 0 : doublings(after.successes),
        commandsAfter: doublings(after.commands),
        later: 0
      }
    })
  }
  return candidates.reverse()
}

/** The first error of a list is the cause, so it takes the place of the last: a long list is no distance from the end. */
function favourFirstOfLists(candidates: Candidate[]): void {
  const lists = new Map<Candidate['list'], { first: Traits; lastAt: number }>()
  for (const { at, base, list: kind, traits } of candidates.filter(({ list }) => list)) {
    const { first, lastAt = NaN } = lists.get(kind) ?? {}
    // A compiler's notes can put any number of lines between its errors.
    const isNear =
      at - lastAt <= (base === ERROR_FORM_SCORE ? PLAIN_LIST_GAP : LIST_GAP) ||
      (kind === DIAGNOSTIC && first?.survived === traits.survived)
    const isListed = isNear && first?.commandsAfter === traits.commandsAfter
    lists.set(kind, { first: isListed ? first : traits, lastAt: at })
    if (!isListed) continue
    for (const name of ['distance', 'survived'] as const) first[name] = traits[name]
    for (const name of ['aboveStop', 'lastSaid'] as const) first[name] ||= traits[name]
    traits.later = 1
  }
}

/** The lines that may say why some output ends in failure, the likeliest first. `marked` are known errors. */
export function rankHeadlines(lines: readonly string[], marked?: ReadonlySet<string>): { at: number; score: number }[] {
  const candidates = candidatesIn(lines, marked)
  favourFirstOfLists(candidates)
  return candidates
    .map(({ at, base, traits }) => ({
      at,
      score: TRAITS.reduce((sum, name) => sum + WEIGHTS[name] * traits[name], base)
    }))
    .sort((a, b) => b.score - a.score)
}
