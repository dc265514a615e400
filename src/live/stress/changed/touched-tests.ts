import { unique } from '../../../model/collections.ts'
import type { LocatedTest } from '../../../read/tools/stressing.ts'
import { anyOf } from '../../../text/any-of.ts'
import { indentOf } from '../../../text/plain-text.ts'

/**
 * Which tests of a file a change touches. A tool's listing says where each test starts, and brackets and indentation
 * where it ends. That holds in C++, Go, JavaScript and Python alike.
 */

/** Lines count from 1, in the new text. */
export interface Edits {
  added: number[]
  removed: { before: number; text: string }[]
}

/** A statement with all that is inside it, by the indexes of its first and last line. */
interface Block {
  first: number
  last: number
}

const STRING = anyOf([
  [/"""[^]*?"""|'''[^]*?'''/, '"""A docstring."""'],
  [/R"\w*\([^]*?\)\w*"|`(?:\\.|[^\\`])*`/, 'R"(raw)"'],
  [/"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'/, '"text"']
])
const HASH_COMMENT = /#.*/
const SLASH_COMMENT = /\/\/.*|\/\*[^]*?\*\/|^[ \t]*#.*/
/** Stands for a line that lies within a string. Its depth keeps it inside any statement. */
const WITHIN_STRING = `${' '.repeat(200)}""`
const CONTINUES = /^\s*[)\]}{.]/
const DECORATOR = /^\s*@/
/** The name that a statement defines, or the suite to which it gives parameters. */
const DEFINED = anyOf({ flags: 'm' }, [
  [/^\s*INSTANTIATE_\w+\(\s*\w*\s*,\s*(\w+)/, 'INSTANTIATE_TEST_SUITE_P(Full, Kiln, Range(0, 9));'],
  [/\b(?:def|class|struct|func|function|type|const|let|var|using) +(\w+)\s*[(:={[<\n]/, 'def kiln():'],
  [/^[\w :<>,*&]*?(\w+)(?:\[\d*\])? *(?:=|\{|\([^;]*?\) *\{?$)/, 'static int heat(int degrees) {']
])

/** The lines of a source with its strings emptied and its comments gone. */
function codeOf(source: string, file: string): string[] {
  const comment = file.endsWith('.py') ? HASH_COMMENT : SLASH_COMMENT
  const pattern = new RegExp(`(${STRING.source})|${comment.source}`, 'gm')
  const emptied = (text: string, string?: string): string =>
    (string ? '""' : '') + (string ? `\n${WITHIN_STRING}` : '\n').repeat(text.split('\n').length - 1)
  return source
    .replace(/^\uFEFF/, '')
    .replace(pattern, emptied)
    .split('\n')
}

const isBlank = (line = ''): boolean => line.trim() === ''
const depthOf = (line: string): number => line.replace(/[^([{]/g, '').length - line.replace(/[^)\]}]/g, '').length

/** The start of the statement that is open on this line at this indentation. */
function startOf(code: string[], at: number, indent: number): number {
  const isStart = (line: string): boolean => !isBlank(line) && indentOf(line) <= indent && !CONTINUES.test(line)
  const startUpTo = (last: number): number => code.slice(0, last + 1).findLastIndex(isStart)
  let first = Math.max(0, startUpTo(at))
  while (first > 0 && DECORATOR.test(code[startUpTo(first - 1)] ?? '')) first = startUpTo(first - 1)
  return first
}

/** The statement that starts on a line. It ends before `limit` whatever its brackets say. */
function blockFrom(code: string[], first: number, limit = code.length): Block {
  const indent = indentOf(code[first] ?? '')
  let [last, depth, isDecorated] = [first, 0, false]
  for (let at = first; at < limit; at++) {
    const line = code[at] ?? ''
    if (isBlank(line)) continue
    const isStatement = depth <= 0 && indentOf(line) <= indent && !/^\s*[{.]/.test(line)
    if (isStatement && at > first && !isDecorated) break
    if (isStatement) isDecorated = DECORATOR.test(line)
    depth += depthOf(line)
    last = at
  }
  return { first, last }
}

/** The block of each line at which tests are declared. */
function blocksOf(code: string[], lines: number[]): Map<number, Block> {
  const starts = new Map(lines.map(line => [line, startOf(code, line - 1, indentOf(code[line - 1] ?? ''))]))
  const sorted = unique(starts.values()).sort((a, b) => a - b)
  const blocks = new Map(sorted.map((first, at) => [first, blockFrom(code, first, sorted[at + 1])]))
  return new Map([...starts].map(([line, first]) => [line, blocks.get(first) ?? { first, last: first }]))
}

/** The lines that count as edited. A removed line counts for the line above it, if it was deeper than its block. */
function editedLines(code: string[], source: string[], { added, removed }: Edits): { at: number; indent: number }[] {
  const isCode = (at: number): boolean => !isBlank(code[at]) || /^\s*#\s*(?:if|el|endif)/.test(source[at] ?? '')
  const firstOfEachGap = new Map(
    removed
      .filter(({ text }) => !/^\s*(?:$|\/\/|# )/.test(text))
      .toReversed()
      .map(({ before, text }) => [before, text])
  )
  return [
    ...added.map(line => ({ at: line - 1, indent: Infinity })).filter(({ at }) => isCode(at)),
    ...[...firstOfEachGap].map(([before, text]) =>
      // A decorator, such as one that skipped the test, belongs to what follows.
      DECORATOR.test(text) &&
      removed.every(other => other.before !== before || !/^\s*(?:async )?(?:def|class) /.test(other.text))
        ? { at: before - 1, indent: Infinity }
        : { at: code.slice(0, before - 1).findLastIndex(line => !isBlank(line)), indent: indentOf(text) }
    )
  ]
}

/** The tests of the innermost group around a line, such as a class or a `describe`, for which that line may be set-up. */
function groupAround(code: string[], at: number, tests: Block[]): Block[] {
  for (let indent = indentOf(code[at] ?? ''); indent >= 0;) {
    const { first, last } = blockFrom(code, startOf(code, at, indent))
    const inside = tests.filter(test => first <= test.first && test.last <= last)
    if (inside.length > 0) return inside
    indent = Math.min(indent, indentOf(code[first] ?? '')) - 1
  }
  return []
}

/** The tests with an edited line, and those whose group, or a fixture, table or helper that they name, has one. */
export function touchedTests(tests: LocatedTest[], file: string, source: string, edits: Edits): LocatedTest[] {
  const code = codeOf(source, file)
  const blocks = blocksOf(code, unique(tests.map(({ line }) => line)))
  const all = unique(blocks.values())
  const touched = new Set<Block>()
  const outside = new Set<number>()
  for (const { at, indent } of editedLines(code, source.split('\n'), edits)) {
    const block = all.find(({ first, last }) => first <= at && at <= last)
    if (block && indent > indentOf(code[block.first] ?? '')) touched.add(block)
    else if (!block && indent > 0 && at >= 0) {
      outside.add(startOf(code, at, 0))
      const group = groupAround(code, at, all)
      // What was removed right above a group's first test was most likely another test.
      const wasTest =
        indent < Infinity &&
        group[0] &&
        code.slice(at + 1, group[0].first).every(isBlank) &&
        indent === indentOf(code[group[0].first] ?? '')
      if (!wasTest) for (const member of group) touched.add(member)
    }
  }
  const names = new Set(
    [...outside].flatMap(first => {
      const head = code.slice(first, blockFrom(code, first).last + 1).join('\n')
      return (
        DEFINED.exec(head.replace(/^@[^]*?^(?=\w)/m, '').slice(0, 300))
          ?.slice(1)
          .find(Boolean) ?? []
      )
    })
  )
  const mentions = (text: string): boolean => text.match(/\w+/g)?.some(word => names.has(word)) ?? false
  for (const block of all) if (mentions(code.slice(block.first, block.last + 1).join('\n'))) touched.add(block)
  return tests.filter(
    ({ line, name }) => touched.has(blocks.get(line) as Block) || mentions(name.replace(/^.*?\.\w+(?=::)/, ''))
  )
}
