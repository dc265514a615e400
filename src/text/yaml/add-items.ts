import { isDeepStrictEqual } from 'node:util'
import { isAlias, isMap, isSeq, visit } from 'yaml'
import type { Document, Pair, YAMLMap, YAMLSeq } from 'yaml'
import { columnAt, dataOf, endOf, lineEndAt, lineStartAt, pairIn, parse, splice, startOf, valueAt } from './document.ts'
import { blockLines, flowItems, type CommentFor } from './write.ts'

/** Items to add to a list of a YAML file. The list, and the keys above it, are made if they are missing. */
export interface Addition {
  path: string[]
  items: unknown[]
  /** Goes on the line of each item. */
  comment?: string
  /** Whether the file's reader accepts a list inside this list, so that a shared list can be kept by reference. */
  mayNest?: boolean
}

/** A copy of the data with the items added. A list that may nest is flattened, as its reader does. */
function withItems(data: unknown, { path: [key, ...path], items, mayNest }: Addition): unknown {
  if (key !== undefined)
    return { ...(data as object), [key]: withItems(valueAt(data, [key]), { path, items, mayNest }) }
  return [...((data ?? []) as unknown[]).flat(mayNest ? 1 : 0), ...items]
}

/** The same with that list in a fixed order, since new items do not always go at its end. */
function sorted(data: unknown, addition: Addition): unknown {
  const copy = withItems(data, { ...addition, items: [] })
  const list = valueAt(copy, addition.path) as unknown[]
  list.splice(0, list.length, ...list.map(item => JSON.stringify(item)).sort())
  return copy
}

const lineBreakOf = (text: string, column: number): string =>
  (text.includes('\r\n') ? '\r\n' : '\n') + ' '.repeat(column)

/** Inserts lines below the line that holds the character before `at`. */
function insertBelow(text: string, at: number, lines: string[], column: number): string {
  const lineEnd = lineEndAt(text, at)
  return splice(text, lineEnd, lineEnd, lines.map(line => lineBreakOf(text, column) + line).join(''))
}

/** A comment ends its line, so items with one go first. The others then keep the comments of their own lines. */
function addToFlow(text: string, collection: YAMLMap | YAMLSeq, more: object, commentFor?: CommentFor): string {
  const [first, last] = [collection.items[0], collection.items.at(-1)]
  const start = first ? startOf(first) : startOf(collection) + 1
  const items = flowItems(more, lineBreakOf(text, columnAt(text, start)), commentFor)
  if (commentFor) return splice(text, start, start, first ? items : items.replace(/, $/, ''))
  const end = last ? endOf(last) : start
  return splice(text, end, end, (last ? ', ' : '') + items.replace(/, $/, ''))
}

/** Adds the items of a list, or the keys of a mapping, to a collection. */
function append(text: string, collection: YAMLMap | YAMLSeq, more: object, commentFor?: CommentFor): string {
  if (collection.flow) return addToFlow(text, collection, more, commentFor)
  const last = collection.items.at(-1)
  const column = columnAt(text, startOf(isMap(collection) ? collection.items[0] : collection))
  // An alias that leads its list is put back on its key's line once it is alone, so one that was alone must not lead.
  const after = isAlias(last) ? lineStartAt(text, startOf(last)) : endOf(last)
  return insertBelow(text, after, blockLines(more, commentFor), column)
}

/** Puts lines in the place of an alias, or of nothing. */
function replaceValue(text: string, pair: Pair, lines: string[]): string {
  const colon = text.indexOf(':', endOf(pair.key)) + 1
  const emptied = splice(text, colon, Math.max(colon, endOf(pair)))
  return insertBelow(emptied, colon, lines, columnAt(text, startOf(pair)) + 2)
}

/** Puts an alias, or a flow list that other keys refer to, into a flow list with the new items. */
function nestInFlow(text: string, from: number, to: number, items: unknown[], commentFor?: CommentFor): string {
  const added = flowItems(items, lineBreakOf(text, columnAt(text, from) + 1), commentFor)
  return splice(text, from, to, `[${added}${text.slice(from, to)}]`)
}

/** Moves a list that other keys refer to one level down, so that new items can stand beside it and not in it. */
function nestShared(text: string, pair: Pair, list: YAMLSeq, items: unknown[], commentFor?: CommentFor): string {
  const anchor = `&${list.anchor}`
  const anchorAt = text.indexOf(anchor, endOf(pair.key))
  if (list.flow) return nestInFlow(text, anchorAt, endOf(list), items, commentFor)
  const column = columnAt(text, startOf(list))
  const extended = insertBelow(text, endOf(list), blockLines(items, commentFor), column)
  const indented = text.slice(anchorAt + anchor.length, endOf(list)).replace(/\n(?![\r\n])/g, '\n  ')
  const afterKey = text.slice(0, anchorAt).trimEnd().length
  return insertBelow(splice(extended, afterKey, endOf(list), indented), afterKey, [`- ${anchor}`], column)
}

/** For a file that is empty, or holds only comments. */
const fillEmpty = (text: string, lines: string[]): string =>
  insertBelow(text, text.trimEnd().length, lines, 0)
    .replace(/^\r?\n/, '')
    .replace(/(?<!\n)$/, '\n')

function isShared(document: Document, { anchor }: YAMLSeq): boolean {
  let shared = false
  visit(document, { Alias: (_, { source }) => void (shared ||= source === anchor) })
  return shared
}

function edit(text: string, { path, items, comment, mayNest }: Addition, before: unknown, after: unknown): string {
  const commentFor = comment ? (item: unknown) => (items.includes(item) ? comment : undefined) : undefined
  const document = parse(text)
  if (!isMap(document.contents)) return fillEmpty(text, blockLines(after as object, commentFor))
  let map: YAMLMap = document.contents
  for (const [depth, key] of path.entries()) {
    const wanted = valueAt(after, path.slice(0, depth + 1)) as object
    const pair = pairIn(map, key)
    if (!pair) return append(text, map, { [key]: wanted }, commentFor)
    const { value } = pair
    const isLast = depth === path.length - 1
    if (!isLast && isMap(value)) {
      map = value
      continue
    }
    // The reader flattens only one level, so a list that already holds a list cannot go one level down.
    const canNest = isLast && mayNest && !((valueAt(before, path) ?? []) as unknown[]).some(Array.isArray)
    if (isSeq(value))
      return canNest && isShared(document, value)
        ? nestShared(text, pair, value, items, commentFor)
        : append(text, value, items, commentFor)
    if (canNest && isAlias(value))
      return map.flow
        ? nestInFlow(text, startOf(value), endOf(value), items, commentFor)
        : replaceValue(text, pair, [`- *${value.source}`, ...blockLines(items, commentFor)])
    if (!map.flow) return replaceValue(text, pair, blockLines(wanted, commentFor))
    const copy = flowItems([wanted], lineBreakOf(text, columnAt(text, startOf(value))), commentFor)
    return splice(text, startOf(value), endOf(value), copy.replace(/, $/, ''))
  }
  return text
}

/**
 * Adds items to a list and keeps the rest of the text as it is. Undefined if that cannot be done without changing
 * other data, as when another key refers to the mapping that holds the list.
 */
export function addItems(text: string, addition: Addition): string | undefined {
  try {
    const before = dataOf(text)
    const after = withItems(before, addition)
    const edited = edit(text, addition, before, after)
    return isDeepStrictEqual(sorted(dataOf(edited), addition), sorted(after, addition)) ? edited : undefined
  } catch {
    return undefined
  }
}
