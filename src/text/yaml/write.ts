import { safeJson } from '../plain-text.ts'

/** Writes plain data as YAML. Each text is quoted on one line, and is safe to print whatever it holds. */

/** The comment for an item of a list, if it has one. */
export type CommentFor = (item: unknown) => string | undefined

const fieldsOf = (mapping: object): [string, unknown][] =>
  Object.entries(mapping).filter(([, value]) => value !== undefined)

const isCollection = (value: unknown): value is object => typeof value === 'object' && value !== null

export function blockLines(value: object, commentFor?: CommentFor): string[] {
  if (!Array.isArray(value))
    return fieldsOf(value).flatMap(([key, field]) =>
      isCollection(field) && fieldsOf(field).length > 0
        ? [`${key}:`, ...blockLines(field, commentFor).map(line => `  ${line}`)]
        : [`${key}: ${safeJson(field)}`]
    )
  return value.flatMap((item: unknown) => {
    if (isCollection(item)) return blockLines(item).map((line, index) => `${index === 0 ? '-' : ' '} ${line}`)
    const comment = commentFor?.(item)
    return [`- ${safeJson(item)}${comment ? ` # ${comment}` : ''}`]
  })
}

/** The items of a flow collection, without its brackets. `lineBreak` ends each comment. */
export function flowItems(value: object, lineBreak: string, commentFor?: CommentFor): string {
  const flow = (inner: unknown): string => {
    if (!isCollection(inner)) return safeJson(inner)
    const items = flowItems(inner, lineBreak, commentFor).replace(/, $/, '')
    return Array.isArray(inner) ? `[${items}]` : `{${items}}`
  }
  return fieldsOf(value)
    .map(([key, item]) => {
      if (!Array.isArray(value)) return `${key}: ${flow(item)}, `
      const comment = commentFor?.(item)
      return `${flow(item)}, ${comment ? `# ${comment}${lineBreak}` : ''}`
    })
    .join('')
}
