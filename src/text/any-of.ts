/** A pattern with a text that it matches, or a group of such parts that `anyOf` has joined. */
export type Part = readonly [pattern: RegExp, example: string] | RegExp

/** What all the parts share. Their own flags are ignored. */
export interface Shared {
  before?: RegExp
  after?: RegExp
  flags?: string
}

/** Joins short patterns into one that matches any of them. A test checks the example of each part. */
export function anyOf(...args: [Part[]] | [Shared, Part[]]): RegExp {
  const [{ before, after, flags }, parts] = args.length === 1 ? [{} as Shared, args[0]] : args
  const choice = parts.map(part => (part instanceof RegExp ? part : part[0]).source).join('|')
  return new RegExp(before || after ? `${before?.source ?? ''}(?:${choice})${after?.source ?? ''}` : choice, flags)
}

/** Matches a line that starts with a match of any of the patterns. Their flags are ignored. */
export const startingWithAny = (patterns: readonly RegExp[]): RegExp =>
  new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})`)
