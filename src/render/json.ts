import { safeJson } from '../text/plain-text.ts'

const BATCH_ITEMS = 200

const holdsLongList = (value: unknown): value is object =>
  typeof value === 'object' &&
  Object.values(value ?? {}).some(field => Array.isArray(field) && field.length > BATCH_ITEMS)

function* listChunks(items: unknown[]): Generator<string> {
  yield '['
  for (let start = 0, end = 0; start < items.length; start = end) {
    if (start > 0) yield ','
    const item = items[end++]
    if (holdsLongList(item)) yield* objectChunks(item)
    else {
      while (end < Math.min(items.length, start + BATCH_ITEMS) && !holdsLongList(items[end])) end++
      yield safeJson(items.slice(start, end)).slice(1, -1)
    }
  }
  yield ']'
}

function* objectChunks(object: object): Generator<string> {
  const fields = Object.entries(object).filter(([, field]) => field !== undefined)
  yield '{'
  for (const [index, [name, field]] of fields.entries()) {
    yield `${index > 0 ? ',' : ''}${safeJson(name)}:`
    if (Array.isArray(field)) yield* listChunks(field)
    else yield safeJson(field)
  }
  yield '}'
}

export const renderJson = (value: unknown): string => `${safeJson(value)}\n`

/** The text of `renderJson` in pieces, so that a report of 200,000 failures is never in memory as one string. */
export function* jsonChunks(report: object): Generator<string> {
  yield* objectChunks(report)
  yield '\n'
}
