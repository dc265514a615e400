import { isDeepStrictEqual } from 'node:util'
import { isAlias, isMap, isSeq } from 'yaml'
import type { Pair, YAMLMap, YAMLSeq } from 'yaml'
import {
  commentOn,
  dataOf,
  endOf,
  lineEndAt,
  lineStartAt,
  pairIn,
  parse,
  splice,
  startOf,
  valueAt
} from './document.ts'
import type { WrittenItem } from './document.ts'

/** Takes items and keys out of a YAML text. Each function undoes its counterpart in add-items.ts to the byte. */

/** Removes whole lines, with the line break before them. */
function withoutLines(text: string, from: number, to: number): string {
  const [start, end] = [lineStartAt(text, from), lineEndAt(text, to)]
  return start > 0 ? splice(text, lineEndAt(text, start), end) : text.slice(end).replace(/^\r?\n/, '')
}

function withoutFlowItem(text: string, { items }: YAMLMap | YAMLSeq, item: unknown): string {
  const [start, end] = [startOf(item), endOf(item)]
  const [rest = '', comma] = /^[ \t]*(,)?(?:[ \t]+#.*)?\s*/.exec(text.slice(end)) ?? []
  const previous = items[(items as unknown[]).indexOf(item) - 1]
  const isLastOfLine = !comma && !rest.includes('#') && previous && !text.slice(endOf(previous), start).includes('#')
  return isLastOfLine ? splice(text, endOf(previous), end) : splice(text, start, end + rest.length)
}

/** Where the dash of an item of a block list is. */
const dashOf = (text: string, node: unknown): number => text.slice(0, startOf(node)).search(/-(?:\s+(?:&\S+|#.*))*\s+$/)

/** A list that loses its last item becomes `[]`, so that what refers to it still finds a list. */
export function removeItem(text: string, { list, node }: WrittenItem): string {
  if (list.flow) return withoutFlowItem(text, list, node)
  const dash = dashOf(text, node)
  if (list.items.length === 1) return splice(text, dash, lineEndAt(text, endOf(node)), '  []')
  const isFirstOnLine = text.slice(lineStartAt(text, dash), dash).trim() === ''
  return isFirstOnLine ? withoutLines(text, dash, endOf(node)) : splice(text, dash, dashOf(text, list.items[1]))
}

/** The pair at a path, if no alias or merge is on the way to it, and the mapping that holds it. */
function writtenPair(text: string, path: string[]): { map: YAMLMap; pair: Pair } | undefined {
  const map = path.slice(0, -1).reduce<unknown>((node, key) => pairIn(node, key)?.value, parse(text).contents)
  const pair = pairIn(map, path.at(-1) ?? '')
  return isMap(map) && pair ? { map, pair } : undefined
}

function withoutPair(text: string, path: string[]): string {
  const { map, pair } = writtenPair(text, path) ?? {}
  if (!map || !pair) return text
  return map.flow ? withoutFlowItem(text, map, pair) : withoutLines(text, startOf(pair), endOf(pair))
}

/** The edited text if its data is as wanted, and else the text as it was. */
function checked(text: string, edited: string, isWanted: (data: unknown) => boolean): string {
  try {
    return isWanted(dataOf(edited)) ? edited : text
  } catch {
    return text
  }
}

/** Removes a key, unless it holds an anchor that is in use or hides an earlier key of its name. */
export const removeKey = (text: string, path: string[]): string =>
  checked(text, withoutPair(text, path), data => valueAt(data, path) === undefined)

/** Removes a key's block list. The key stays if a person has commented on its line. */
export function removeList(text: string, path: string[]): string {
  const pair = writtenPair(text, path)?.pair
  if (!pair || !isSeq(pair.value) || commentOn(text, pair.key) === '') return removeKey(text, path)
  const emptied = withoutLines(text, startOf(pair.value), endOf(pair.value))
  return checked(text, emptied, data => valueAt(data, path) === null)
}

/** Whether the value of a key is written between brackets. */
export function isFlowAt(text: string, path: string[]): boolean {
  const value = writtenPair(text, path)?.pair.value
  return (isSeq(value) || isMap(value)) && value.flow === true
}

/** Whether the list at a path has the form that a shared list gets when items are added beside it. */
export function isNestedAt(text: string, path: string[]): boolean {
  const list = writtenPair(text, path)?.pair.value
  if (!isSeq(list) || list.items.length < 2) return false
  const shared = list.flow ? list.items.at(-1) : list.items[0]
  return isAlias(shared) || (isSeq(shared) && shared.anchor !== undefined)
}

function unnested(text: string, { key, value: list }: Pair): string {
  const [shared, other] = isSeq(list) ? list.items : []
  if (!isSeq(list) || other || !(isAlias(shared) || isSeq(shared))) return text
  if (list.flow) return splice(text, startOf(list), endOf(list), text.slice(startOf(list) + 1, endOf(list) - 1))
  const colon = text.indexOf(':', endOf(key)) + 1
  const dash = dashOf(text, shared)
  const lineEnd = lineEndAt(text, dash + 1)
  const end = Math.max(lineEnd, endOf(shared))
  const outdented = splice(text, lineEnd, end, text.slice(lineEnd, end).replaceAll('\n  ', '\n'))
  return splice(withoutLines(outdented, dash, lineEnd), colon, colon, text.slice(dash + 1, lineEnd))
}

/** Moves a shared list that is alone in the list at a path back to its key. */
export function unnest(text: string, path: string[]): string {
  const pair = writtenPair(text, path)?.pair
  const flat = (valueAt(dataOf(text), path) as unknown[] | undefined)?.flat()
  return pair ? checked(text, unnested(text, pair), data => isDeepStrictEqual(valueAt(data, path), flat)) : text
}

/** Removes a key that only repeats what a merge gives its mapping. */
export const removeIfMerged = (text: string, path: string[]): string =>
  checked(text, withoutPair(text, path), data => isDeepStrictEqual(data, dataOf(text)))
