import { isDeepStrictEqual } from 'node:util'
import { isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, parseDocument, stringify, visit } from 'yaml'
import type { Document, Pair, YAMLMap, YAMLSeq } from 'yaml'
import type { Addition } from '../../model/quarantine-list.ts'

// Printing a parsed document again would change its spacing and quotes, so every edit here is a splice of the text.

/** As PyYAML does, let a repeated key replace the earlier one. */
const parse = (text: string): Document => parseDocument(text, { merge: true, uniqueKeys: false })

/** The data of a YAML text, in which no two places share an object. */
export function dataOf(text: string): unknown {
  const document = parse(text)
  if (document.errors[0]) throw document.errors[0]
  return JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 10_000 }) ?? null))
}

const valueAt = (data: unknown, path: string[]): unknown =>
  path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], data)

/** A copy of the data with the items added. A list that may nest is flattened, as its reader does. */
function withItems(data: unknown, { path: [key, ...path], items, mayNest }: Addition): unknown {
  if (key !== undefined)
    return { ...(data as object), [key]: withItems(valueAt(data, [key]), { path, items, mayNest }) }
  return [...((data ?? []) as unknown[]).flat(mayNest ? 1 : 0), ...items]
}

const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to)

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0)

/** Where a node's last value ends, before any comment that follows it. */
function endOf(node: unknown): number {
  if (isPair(node))
    return Math.max(endOf(node.key) + 1, isScalar(node.value) && !node.value.source ? 0 : endOf(node.value))
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1))
  return isNode(node) ? (node.range?.[1] ?? 0) : 0
}

const columnAt = (text: string, at: number): number => text.slice(text.lastIndexOf('\n', at - 1) + 1, at).length

/** A value as lines of a block, each led by a line break. */
function blockOf(value: unknown, column: number): string {
  const style = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', lineWidth: 0 } as const
  return `\n${stringify(value, style).trimEnd()}`.replaceAll('\n', `\n${' '.repeat(column)}`)
}

/** Inserts lines below the line on which `at` lies. */
function insertBelow(text: string, at: number, lines: string): string {
  const rest = text.slice(Math.max(0, at - 1)).search(/\r?\n|$/)
  const lineEnd = Math.max(0, at - 1) + rest
  return splice(text, lineEnd, lineEnd, text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines)
}

/** Adds the items of a list, or the keys of a mapping, at the end of a collection. */
function append(text: string, collection: YAMLMap | YAMLSeq, more: object): string {
  const last = collection.items.at(-1)
  if (!collection.flow) {
    const column = columnAt(text, isMap(collection) ? startOf(collection.items[0]?.key) : startOf(collection))
    return insertBelow(text, endOf(last), blockOf(more, column))
  }
  const items = Object.entries(more).map(
    ([key, item]) => `${isMap(collection) ? `${key}: ` : ''}${JSON.stringify(item)}`
  )
  const at = last ? endOf(last) : startOf(collection) + 1
  return splice(text, at, at, `${last ? ', ' : ''}${items.join(', ')}`)
}

/** Puts a value in the place of an alias, or of nothing. `lead` is a line to go before the value's. */
function replaceValue(text: string, pair: Pair, value: unknown, lead = ''): string {
  const column = columnAt(text, startOf(pair.key)) + 2
  const colon = text.indexOf(':', endOf(pair.key)) + 1
  const emptied = splice(text, colon, Math.max(colon, endOf(pair)), '')
  return insertBelow(emptied, colon, (lead && `\n${' '.repeat(column)}${lead}`) + blockOf(value, column))
}

/** Moves a list that other keys refer to one level down, so that new items can stand beside it and not in it. */
function nestShared(text: string, pair: Pair, list: YAMLSeq, items: unknown[]): string {
  const anchor = `&${list.anchor}`
  const anchorAt = text.indexOf(anchor, endOf(pair.key))
  if (list.flow)
    return splice(
      text,
      anchorAt,
      endOf(list),
      `[${text.slice(anchorAt, endOf(list))}, ${JSON.stringify(items).slice(1)}`
    )
  const column = columnAt(text, startOf(list))
  const extended = insertBelow(text, endOf(list), blockOf(items, column))
  const indented = text.slice(anchorAt + anchor.length, endOf(list)).replace(/\n(?![\r\n])/g, '\n  ')
  const afterKey = text.slice(0, anchorAt).trimEnd().length
  return insertBelow(splice(extended, afterKey, endOf(list), indented), afterKey, `\n${' '.repeat(column)}- ${anchor}`)
}

/** For a file that is empty, or holds only comments. */
const fillEmpty = (text: string, data: unknown): string =>
  insertBelow(text, text.trimEnd().length, blockOf(data, 0))
    .replace(/^\r?\n/, '')
    .replace(/(?<!\n)$/, '\n')

function isShared(document: Document, { anchor }: YAMLSeq): boolean {
  let shared = false
  visit(document, { Alias: (_, { source }) => void (shared ||= source === anchor) })
  return shared
}

function edit(text: string, { path, items, mayNest }: Addition, before: unknown, after: unknown): string {
  const document = parse(text)
  if (!isMap(document.contents)) return fillEmpty(text, after)
  let map: YAMLMap = document.contents
  for (const [depth, key] of path.entries()) {
    const wanted = valueAt(after, path.slice(0, depth + 1))
    const pair: Pair | undefined = map.items.findLast(item => isScalar(item.key) && item.key.value === key)
    if (!pair) return append(text, map, { [key]: wanted })
    const { value } = pair
    const isLast = depth === path.length - 1
    if (!isLast && isMap(value)) {
      map = value
      continue
    }
    // The reader flattens only one level, so a list that already holds a list cannot go one level down.
    const canNest = isLast && mayNest && !((valueAt(before, path) ?? []) as unknown[]).some(Array.isArray)
    if (isSeq(value))
      return canNest && isShared(document, value) ? nestShared(text, pair, value, items) : append(text, value, items)
    if (map.flow) return splice(text, startOf(value), endOf(value), JSON.stringify(wanted))
    return canNest && isAlias(value)
      ? replaceValue(text, pair, items, `- *${value.source}`)
      : replaceValue(text, pair, wanted)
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
    return isDeepStrictEqual(withItems(dataOf(edited), { ...addition, items: [] }), after) ? edited : undefined
  } catch {
    return undefined
  }
}
