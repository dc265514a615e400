import { RegExpParser, type AST } from '@eslint-community/regexpp'

/** One of the alternatives of a pattern. A line matches the pattern if it matches any of them. */
export interface Branch {
  source: string
  /** Whether it can match only at the start of a line. */
  anchored: boolean
  /** Without the `^` of an anchored branch. */
  elements: readonly AST.Element[]
}

const isGroup = (element: AST.Element | undefined): element is AST.Group | AST.CapturingGroup =>
  element?.type === 'Group' || element?.type === 'CapturingGroup'

/** The alternatives of a pattern, with those inside `^(?:…)` taken out of their group. */
export const branchesOf = (source: string): Branch[] => flatten(new RegExpParser().parsePattern(source), false)

function flatten({ alternatives }: AST.Pattern | AST.Group | AST.CapturingGroup, inAnchor: boolean): Branch[] {
  return alternatives.flatMap(({ raw, elements: all }) => {
    const hasAnchor = all[0]?.raw === '^'
    const anchored = inAnchor || hasAnchor
    const elements = all.slice(Number(hasAnchor))
    if (isGroup(elements[0]) && elements.length === 1) return flatten(elements[0], anchored)
    return [{ source: anchored && !hasAnchor ? `^${raw}` : raw, anchored, elements }]
  })
}

/** `blank` is for elements that can match just spaces. */
type Start = 'yes' | 'no' | 'blank'

/** Whether the first character after any indentation can be one of `letters`. */
export const canStartWith = ({ elements }: Branch, letters: string): boolean => startOf(elements, letters) !== 'no'

function startOf(elements: readonly AST.Element[], letters: string): Start {
  for (const element of elements) {
    const start = startOfElement(element, letters)
    if (start !== 'blank') return start
  }
  return 'blank'
}

function startOfElement(element: AST.Element, letters: string): Start {
  if (element.type === 'Assertion') return element.kind === 'end' ? 'no' : 'blank'
  if (element.type === 'Backreference') return 'yes'
  if (element.type === 'Quantifier') {
    const start = startOfElement(element.element, letters)
    return start === 'no' && element.min === 0 ? 'blank' : start
  }
  if (isGroup(element)) {
    const starts = element.alternatives.map(({ elements }) => startOf(elements, letters))
    return starts.includes('yes') ? 'yes' : starts.includes('blank') ? 'blank' : 'no'
  }
  const matches = (text: string): boolean =>
    element.type === 'Character'
      ? text.includes(String.fromCharCode(element.value))
      : new RegExp(element.raw).test(text)
  return matches(letters) ? 'yes' : matches(' ') ? 'blank' : 'no'
}

const SHORTEST_WORD = 3
export const LONGEST_WORD = 5

/** A guess at how seldom logs hold a word. Spaces are everywhere, and so are the most common letters. */
const rarityOf = (word: string): number => word.replaceAll(' ', '').length + word.replace(/[ etaoinsr/-]/gi, '').length

/** Picks the list whose most common word is the rarest, since that word decides how often the branch is tried. */
const rarest = (lists: string[][]): string[] | undefined =>
  lists
    .map(words => ({ words, rarity: Math.min(...words.map(rarityOf)) }))
    .filter(({ rarity }) => rarity >= SHORTEST_WORD)
    .sort((a, b) => b.rarity - a.rarity)[0]?.words

/** Short ASCII words of which every match holds at least one. Undefined if there are no such words. */
export function requiredWords(elements: readonly AST.Element[]): string[] | undefined {
  const choices: string[][] = []
  let word = ''
  for (const element of elements) {
    const inner = element.type === 'Quantifier' && element.min > 0 ? element.element : element
    // A word that is one character too short may be completed by each digit in turn.
    if (word.length === SHORTEST_WORD - 1 && inner.raw === '\\d')
      choices.push([...'0123456789'].map(digit => word + digit))
    const isLetter = element.type === 'Character' && element.value < 128
    word = isLetter ? (word + String.fromCharCode(element.value)).slice(-LONGEST_WORD) : ''
    if (word.length >= SHORTEST_WORD) choices.unshift([word])
    const lists = isGroup(inner) ? inner.alternatives.map(alternative => requiredWords(alternative.elements)) : []
    if (lists.length > 0 && lists.every(list => list !== undefined)) choices.push(lists.flat())
  }
  return rarest(choices)
}
