import { quote } from '../../../text/phrases.ts'
import type { Failure, Location, Place } from '../../../model/tests.ts'
import { comparedLinesOf } from './lines.ts'

/** Says whether a failure at another line is the base's check after a move, or another check. */

/** Where a line of the base is in the change's source. Undefined if the source does not say. */
export type LineNow = (before: Location) => number | undefined

/** What an assertion prints whatever it checks. A failure that has only these words could be any check's. */
const STOCK_WORDS = new Set(
  `a an the to be is was were been but and or not of on it in at as has have had should must does did no non
  expect expects expected expecting expression actual actually received got get want wanted left right which value values
  assert asserts assertion assertions check condition require failed fails failure error errors trace message messages
  equal equals equality same strict strictly deep deeply evaluated evaluates with expansion that these called unwrap option
  caused by explicit panic false true falsy truthy null nil none undefined empty ok object code operator diff generatedmessage err_assertion
  err_test_failure failuretype testcodefailure cause unexpected unexpectedly wrong incorrect bad mismatch result results self 0 1`.split(
    /\s+/
  )
)
/** Names that are the same for all checks of a test: its functions and files, itself, the class of the error, and the matcher. */
const NOT_TELLING =
  /^at \S+$|^Test:.*|[\w.$]*(?:Error|Exception|Failure)\b|\b(?:[a-z]\w*\.)+[A-Z][\w$]*(?= at )|[^\s'"]*\w\.[a-z]{1,6}(?=:|$)|^\d+ assertions$|\b(?:to|assert)[A-Z]\w*|\b[a-z]\w*Equal\b/g

const ONE_VALUE = String.raw`(?:'[^\s']*'|"[^\s"]*"|<[^\s>]*>|-?[\w.]+)`
/** A wrong value of one word comes from the code under test. Each check of a row that expects `null` could print it. */
const WRONG_VALUE = new RegExp(
  String.raw`(?<=\b(?:actual|received|got|but was):? +)${ONE_VALUE}(?=,|$| want)|(?<=^|: |\bexpected )${ONE_VALUE}(?= (?:[!=]==? |to ))`,
  'gi'
)

const isTelling = (line: string): boolean =>
  (
    line
      .replace(WRONG_VALUE, '')
      .replace(NOT_TELLING, '')
      .match(/[\p{L}\d_]+/gu) ?? []
  ).some(word => !STOCK_WORDS.has(word.toLowerCase()))

/** Whether the message or the quoted source tells a check from its neighbours. */
export const tellsItsCheck = (failure: Failure): boolean => comparedLinesOf(failure).lines.some(isTelling)

const nameOf = ({ file }: Location): string => file.replace(/^.*[\\/]/, '')
const shown = (place: Location): string => quote(`${nameOf(place)}:${place.line}`)

/** The places of two failures side by side, as far as they are in the same files. */
export function pairedPlaces(failure: Failure, earlier: Failure): [now: Place, before: Place][] {
  const [trail = [], earlierTrail = []] = [failure.trail, earlier.trail]
  const now = [failure.location, ...(trail.length === earlierTrail.length ? trail : [])]
  return [earlier.location, ...earlierTrail].flatMap((before, at): [Place, Place][] => {
    const place = now[at]
    return place && before && nameOf(place) === nameOf(before) ? [[place, before]] : []
  })
}

/**
 * The quoted source of a helper is the same for every caller, so only the message can tell the callers apart. A caller
 * that has moved just as far as the check, in the same file, is the same one.
 */
function mayBeOtherCaller([now, before]: [Place, Place], failure: Failure, earlier: Failure): boolean {
  const [check, earlierCheck] = [failure.location, earlier.location]
  if (!now.isCaller) return false
  const movedAlong =
    check && earlierCheck && nameOf(check) === nameOf(now) && check.line - earlierCheck.line === now.line - before.line
  const { lines, inMessage } = comparedLinesOf(failure)
  return !movedAlong && !lines.slice(0, inMessage).some(isTelling)
}

export function differenceInPlace(failure: Failure, earlier: Failure, lineNow: LineNow): string | undefined {
  for (const pair of pairedPlaces(failure, earlier)) {
    const [now, before] = pair
    const expected = lineNow(before)
    if (now.line === (expected ?? before.line)) continue
    const places = `It ${now.isCaller ? 'is called from' : 'fails at'} ${shown(now)} here, and ${now.isCaller ? 'from' : 'at'} ${shown(before)} on the base`
    if (expected !== undefined) return `${places}, which is line ${expected} in this change's source.`
    if (!tellsItsCheck(failure) || mayBeOtherCaller(pair, failure, earlier))
      return `${places}. Only the source could show that the line just moved, and it was not to be had.`
  }
  return undefined
}
