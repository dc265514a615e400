import { isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, parseDocument } from 'yaml'
import type { Document, Pair, YAMLSeq } from 'yaml'

// Printing a parsed document again would change its spacing and quotes, so every edit is a splice of the text.

/** As PyYAML does, let a repeated key replace the earlier one. */
export const parse = (text: string): Document => parseDocument(text, { merge: true, uniqueKeys: false })

/** The data of a document. An alias gives the very object that its anchor does. */
export function sharedDataOf(document: Document): unknown {
  if (document.errors[0]) throw document.errors[0]
  return document.toJS({ maxAliasCount: 10_000 }) ?? null
}

/** The data of a YAML text, in which no two places share an object. */
export const dataOf = (text: string): unknown => JSON.parse(JSON.stringify(sharedDataOf(parse(text))))

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const valueAt = (data: unknown, path: string[]): unknown =>
  path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], data)

export const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to)

export const startOf = (node: unknown): number =>
  isPair(node) ? startOf(node.key) : isNode(node) ? (node.range?.[0] ?? 0) : 0

/** Where a node's last value ends, before any comment that follows it. */
export function endOf(node: unknown): number {
  if (isPair(node))
    return Math.max(endOf(node.key) + 1, isScalar(node.value) && !node.value.source ? 0 : endOf(node.value))
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1))
  return isNode(node) ? (node.range?.[1] ?? 0) : 0
}

export const lineStartAt = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1)

/** Where the line ends that holds the character before `at`. */
export function lineEndAt(text: string, at: number): number {
  const lineBreak = text.indexOf('\n', Math.max(0, at - 1))
  return lineBreak < 0 ? text.length : lineBreak - Number(text[lineBreak - 1] === '\r')
}

export const columnAt = (text: string, at: number): number => at - lineStartAt(text, at)

/** The comment on the line on which a node ends. */
export const commentOn = (text: string, node: unknown): string =>
  /\s#(.*)/.exec(text.slice(endOf(node), lineEndAt(text, endOf(node))))?.[1]?.trim() ?? ''

/** The pair that a mapping itself has for a key. */
export const pairIn = (map: unknown, key: string): Pair | undefined =>
  isMap(map) ? map.items.findLast(item => isScalar(item.key) && String(item.key.value) === key) : undefined

const resolved = (node: unknown, document: Document): unknown => (isAlias(node) ? node.resolve(document) : node)

/** The mappings that a mapping takes further keys from. */
function mergedInto(map: unknown, document: Document): unknown[] {
  const merges = isMap(map) ? map.items.filter(({ key }) => isScalar(key) && key.source === '<<') : []
  return merges.flatMap(({ value }) => (isSeq(value) ? value.items : [value])).map(node => resolved(node, document))
}

function nodeIn(map: unknown, key: string, document: Document): unknown {
  const pair = pairIn(map, key)
  if (pair) return resolved(pair.value, document)
  return mergedInto(map, document)
    .map(merged => nodeIn(merged, key, document))
    .find(Boolean)
}

/** An item where it is written, which may be a list that other keys share. */
export interface WrittenItem {
  list: YAMLSeq
  node: unknown
  /** The item of the outer list that brings this item's list in. */
  outer?: WrittenItem
}

/** The items of the list at a path, through aliases and merges. A list inside it is followed by its items. */
export function itemsAt(document: Document, path: string[]): WrittenItem[] {
  const list = path.reduce<unknown>((map, key) => nodeIn(map, key, document), document.contents)
  if (!isSeq(list)) return []
  return list.items.flatMap(node => {
    const [outer, inner] = [{ list, node }, resolved(node, document)]
    return [outer, ...(isSeq(inner) ? inner.items.map(item => ({ list: inner, node: item, outer })) : [])]
  })
}

/** The value of an item, if it is a scalar. */
export function scalarOf({ node }: WrittenItem, document: Document): unknown {
  const scalar = resolved(node, document)
  return isScalar(scalar) ? scalar.value : undefined
}
