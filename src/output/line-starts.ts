import { RegExpParser, type AST } from '@eslint-community/regexpp'

/** Sorting the patterns takes some milliseconds, which only a long log repays. */
const SORT_AFTER_LINES = 30_000
const ASCII = 128

const isGroup = (element: AST.Element | undefined): element is AST.Group | AST.CapturingGroup =>
  element?.type === 'Group' || element?.type === 'CapturingGroup'

/** The alternatives of a pattern, with those inside `^(?:…)` taken out of their group. */
function alternativesOf({ alternatives }: AST.Pattern | AST.Group | AST.CapturingGroup): AST.Alternative[] {
  return alternatives.flatMap(alternative => {
    const [first, ...rest] = alternative.elements.filter(({ raw }) => raw !== '^')
    return isGroup(first) && rest.length === 0 ? alternativesOf(first) : [alternative]
  })
}

/** Whether the first character after any indentation can be `letter`. `blank` is for elements that can match just spaces. */
function startOf(elements: readonly AST.Element[], letter: string): 'yes' | 'no' | 'blank' {
  for (const element of elements) {
    const start = startOfElement(element, letter)
    if (start !== 'blank') return start
  }
  return 'blank'
}

function startOfElement(element: AST.Element, letter: string): ReturnType<typeof startOf> {
  if (element.type === 'Assertion') return element.kind === 'end' ? 'no' : 'blank'
  if (element.type === 'Backreference') return 'yes'
  if (element.type === 'Quantifier') {
    const start = startOfElement(element.element, letter)
    return start === 'no' && element.min === 0 ? 'blank' : start
  }
  if (isGroup(element)) {
    const starts = element.alternatives.map(({ elements }) => startOf(elements, letter))
    return starts.includes('yes') ? 'yes' : starts.includes('blank') ? 'blank' : 'no'
  }
  const matches = (text: string): boolean =>
    element.type === 'Character' ? element.value === text.charCodeAt(0) : new RegExp(element.raw).test(text)
  return matches(letter) ? 'yes' : matches(' ') ? 'blank' : 'no'
}

/**
 * Tests whether any of many patterns matches at a line's start. A line is tried only against the alternatives that can
 * begin with its first character, so that further patterns hardly slow it.
 */
export class LineStarts {
  private readonly all: RegExp
  private readonly byLetter: (RegExp | undefined)[] = Array.from({ length: ASCII })
  private alternatives: AST.Alternative[] | undefined

  constructor(
    patterns: readonly RegExp[],
    private linesUntilSorted = SORT_AFTER_LINES
  ) {
    this.all = new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})`)
  }

  test(line: string): boolean {
    if (this.linesUntilSorted > 0) return (this.linesUntilSorted--, this.all.test(line))
    let at = 0
    while (at < line.length && line.charCodeAt(at) === 32) at++
    const code = at < line.length ? line.charCodeAt(at) : ASCII
    return (code < ASCII ? (this.byLetter[code] ??= this.patternFor(code)) : this.all).test(line)
  }

  private patternFor(code: number): RegExp {
    this.alternatives ??= alternativesOf(new RegExpParser().parsePattern(this.all.source))
    const possible = this.alternatives.filter(({ elements }) => startOf(elements, String.fromCharCode(code)) !== 'no')
    return new RegExp(`^(?:${possible.map(({ raw }) => raw).join('|') || '(?!)'})`)
  }
}
