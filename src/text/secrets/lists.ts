import type { Span } from './spans.ts'
import { QUOTE } from './values.ts'

/** Many programs print a command as a list of its arguments. Such a list is searched as the command line that it stands for. */

interface Argument {
  text: string
  /** Whether it is known to be exactly one argument, even if it holds a space or a quote. */
  isWhole: boolean
}

type Finder = (text: string) => Span[]

const GAP = String.raw`\s{0,40}`
const OPENING_QUOTE = `[bu]?${QUOTE}`

/** What stands between two arguments, or after the last. */
const SEPARATORS = [
  // `'a', 'b'` and `'a', 2`, on one line or on several.
  `${QUOTE},${GAP}(?:${OPENING_QUOTE})?`,
  `,${GAP}${OPENING_QUOTE}`,
  String.raw`${QUOTE}(?=${GAP}[\])])`,
  // `"a" "b"`, as Rust and a shell's trace print it.
  `${QUOTE} ${QUOTE}`,
  // `[a, b]`, as Java prints it, and Scala's `List(a, b)`.
  String.raw`, (?<=(?:\[|(?:List|Seq|Vector)\()[^[\n'"]{1,300})`,
  // `a,-b,c`, as JavaScript prints it. Only a flag shows that it is a command.
  String.raw`,(?:(?=--?[A-Za-z])|(?<=[ ,](?:-[A-Za-z]|--[\w-]{1,30}),)(?! ))`,
  // `[a] [b]`.
  String.raw`\] \[`,
  // The items of a list in YAML.
  String.raw`["']?\r?\n[ \t]{0,40}- ["']?`
]
const SEPARATOR = new RegExp(`(${SEPARATORS.join('|')})`)
const STARTS_WITH_QUOTE = new RegExp(`^${QUOTE}`)
const ENDS_WITH_QUOTE = new RegExp(`${QUOTE}$`)

/** For each argument, the credentials in it. */
export function findInArguments(list: Argument[], find: Finder): Span[][] {
  const found = list.map((): Span[] => [])
  let [index, offset] = [0, 0]
  for (const [start, end] of find(list.map(({ text }) => text).join(' ')).sort(([a], [b]) => a - b)) {
    while (start > offset + (list[index]?.text.length ?? Infinity)) offset += (list[index++]?.text.length ?? 0) + 1
    const { text = '', isWhole = false } = list[index] ?? {}
    const [from, to] = [start - offset, Math.min(end - offset, text.length)]
    // On a command line a space or a quote ends a credential, but inside one argument it is part of it.
    const goesOn = isWhole && /[\s"']/.test(text.charAt(to)) && from < text.search(/\s|$/) && !text.includes('\n')
    if (from < to) found[index]?.push([from, goesOn ? text.length : to])
  }
  return found
}

export function findInLists(text: string, find: Finder): Span[] {
  if (!SEPARATOR.test(text)) return []
  // Arguments and separators by turns.
  const parts = text.split(SEPARATOR)
  const list: (Argument & { start: number })[] = []
  for (let index = 0, start = 0; index < parts.length; index += 2) {
    const [before = '', part = '', after = ''] = [parts[index - 1], parts[index], parts[index + 1]]
    list.push({ text: part, start, isWhole: ENDS_WITH_QUOTE.test(before) && STARTS_WITH_QUOTE.test(after) })
    start += part.length + after.length
  }
  const found = findInArguments(list, find)
  return list.flatMap(({ start }, index) => found[index]?.map(([from, to]): Span => [start + from, start + to]) ?? [])
}
