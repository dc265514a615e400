import { messageOf, UserError } from '../../text/errors.ts'

/** `problem` completes the sentence "The config file is invalid:". */
export function refuse(problem: string): never {
  throw new UserError(problem)
}

export function attempt<T>(where: string, make: () => T): T {
  try {
    return make()
  } catch (error) {
    return refuse(`${where}${messageOf(error).split(/:?\n/)[0]}`)
  }
}

export const hasGroup = ({ source }: RegExp): boolean => new RegExp(`${source}|`).exec('')?.length !== 1

/** A pattern for some of a log's lines. `where` is its key in the file. */
export function linePattern(
  where: string,
  { pattern: source, example }: { pattern: string; example?: string }
): RegExp {
  const pattern = attempt(`at ${where}.pattern: `, () => new RegExp(source))
  if (pattern.test('')) refuse(`${where}.pattern matches every line`)
  if (example && !pattern.test(example)) refuse(`${where}.pattern does not match its example`)
  return pattern
}
