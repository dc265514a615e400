// Nearly every case of a report is an empty element with plain attributes, and the parser is slow on those. So runs of
// them are lifted out of the text, and a placeholder tells where each run stood.

/** Gives an attribute of the element that is being opened, and only then. */
export type Attributes = (name: string) => string | undefined

/** Shows the attributes of each case in a run. The cases stay text, and can be shown again. */
export type CaseRun = (visit: (attribute: Attributes) => void) => void

export const PLACEHOLDER = 'lifted-cases'

const SPACE = String.raw`[ \t\r\n]`
/** A value with no entity, no tag and no line break that the parser would change. */
const VALUE = String.raw`[^"<&\r]*`
const MOST_ATTRIBUTES = 30
/** A tool writes its attributes in a few orders, and each costs a pattern. Cases in further orders are not lifted. */
const MOST_LAYOUTS = 100

/** Reads the cases that have the same attributes in the same order. */
interface Layout {
  pattern: RegExp
  /** The number of the pattern's group for each attribute. */
  groups: Map<string, number>
}

const emptyElement = (tag: string, attributes: string): string =>
  `<${tag}${attributes}(?:${SPACE}*/>|>${SPACE}*</${tag}>)${SPACE}*`

/** Gives a function that finds the layout of a plain case. */
function layoutsOf(tag: string): (plainCase: string) => Layout | undefined {
  const layouts = new Map<string, Layout>()
  return plainCase => {
    const names = Array.from(plainCase.matchAll(/\s([\w:-]+)="[^"]*"/g), ([, name = '']) => name)
    const key = names.join()
    if (!layouts.has(key) && layouts.size < MOST_LAYOUTS)
      layouts.set(key, {
        pattern: new RegExp(emptyElement(tag, names.map(name => `${SPACE}+${name}="(${VALUE})"`).join('')), 'y'),
        groups: new Map(names.map((name, index) => [name, index + 1]))
      })
    return layouts.get(key)
  }
}

/** Where the cases in this layout that follow each other from `start` on end. */
function endOfRun(xml: string, start: number, { pattern }: Layout): number {
  let end = (pattern.lastIndex = start)
  while (pattern.test(xml)) end = pattern.lastIndex
  return end
}

const runOf =
  (xml: string, start: number, end: number, { pattern, groups }: Layout): CaseRun =>
  visit => {
    let match: RegExpExecArray | null
    const attribute: Attributes = name => {
      const group = groups.get(name)
      return group === undefined ? undefined : match?.[group]
    }
    for (let at = start; at < end; visit(attribute)) {
      pattern.lastIndex = at
      match = pattern.exec(xml)
      at = pattern.lastIndex
    }
  }

/**
 * Takes all that looks like a plain case out of a document, even in a comment or in a test's output. So the runs count
 * only if the parser meets every placeholder in `rest` as an element.
 */
export function liftPlainCases(xml: string, tag: string): { rest: string; runs: CaseRun[] } {
  const runs: CaseRun[] = []
  if (xml.includes(`<${PLACEHOLDER}`)) return { rest: xml, runs }
  const plainCase = new RegExp(emptyElement(tag, `(?:${SPACE}+[\\w:-]+="${VALUE}"){1,${MOST_ATTRIBUTES}}`), 'g')
  const layoutOf = layoutsOf(tag)
  const pieces: string[] = []
  let layout: Layout | undefined
  let liftedTo = 0
  for (let match; (match = plainCase.exec(xml));) {
    const start = match.index
    let end = layout ? endOfRun(xml, start, layout) : start
    if (end === start && (layout = layoutOf(match[0]))) end = endOfRun(xml, start, layout)
    if (!layout || end === start) continue
    pieces.push(xml.slice(liftedTo, start))
    runs.push(runOf(xml, start, end, layout))
    plainCase.lastIndex = liftedTo = end
  }
  return { rest: [...pieces, xml.slice(liftedTo)].join(`<${PLACEHOLDER}/>`), runs }
}
