import { inert } from '../text/plain-text.ts'
import { redact } from '../text/redact.ts'
import { MARK_PREFIX, STACK_PREFIX, type Mark } from '../read/marks/mark.ts'

/** Writes the marks of `run`. read/marks reads them back from a log. */

/** As JSON, with all that a runner or a terminal might act on escaped. */
const literal = (value: string | number): string =>
  JSON.stringify(typeof value === 'string' ? redact(value) : Math.round(value)).replace(
    /[^ -~]|#(?=#\[)/g,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  )

export const markLine = ({ kind, ...fields }: Mark): string =>
  Object.entries(fields).reduce(
    (line, [name, value]) => (value === undefined ? line : `${line} ${name}=${literal(value)}`),
    MARK_PREFIX + kind
  )

const prefixed = (prefix: string, text: string): string[] =>
  inert(redact(text))
    .split('\n')
    .map(line => prefix + line)

/** A sentence for people, which a triage passes over. */
export const noteLine = (sentence: string): string => prefixed(MARK_PREFIX, sentence.replaceAll('\n', ' ')).join('')

export const stackLines = (stack: string[]): string[] =>
  stack.length > 0 ? prefixed(STACK_PREFIX, stack.join('\n')) : []
