import { decodeXML } from 'entities/decode'
import { XMLParser, type MatcherView } from 'fast-xml-parser'
import { refusePast, Unreadable } from '../../../text/errors.ts'
import { LIMITS, mebibytes } from '../../../model/limits.ts'
import { liftPlainCases, PLACEHOLDER, type Attributes, type CaseRun } from './plain-cases.ts'

/** The text of an element, decoded only if it is asked for: most captured output never is. */
export type LazyText = () => string

export type TextReceiver = (text: LazyText) => void

export interface Visitor {
  /** The elements whose text is wanted. Their content is not parsed further. */
  textTags: readonly string[]
  /** Called at each opening tag; the root has depth 1. It may return a function that receives the element's text. */
  open(tag: string, depth: number, attribute: Attributes): TextReceiver | void
  /** Called in place of `open` for a run of cases without children, by a visitor that would rather read them later. */
  openRun?(depth: number, run: CaseRun): void
}

interface Walk<V> {
  visitor: V
  isWhole: boolean
}

/** Every element is renamed to one of two, which gives all nodes the same few shapes. */
interface Node {
  branch?: Node[]
  leaf?: Node[]
  '#text'?: string
}

const CDATA = '<![CDATA['

const unescape = (raw: string): string => (raw.includes('&') ? decodeXML(raw) : raw)

function decodeText(raw: string): string {
  if (!raw.includes('<')) return unescape(raw)
  if (raw.startsWith(CDATA) && raw.indexOf(']]>') === raw.length - 3) return raw.slice(CDATA.length, -3)
  return raw
    .split(CDATA)
    .map((part, index) => {
      const end = index === 0 ? -3 : part.indexOf(']]>')
      if (end === -1) return part
      // Surefire wraps a failure's text in further elements.
      return part.slice(0, Math.max(0, end)) + unescape(part.slice(end + 3).replace(/<\/?[\w-]+\/?>/g, '\n'))
    })
    .join('')
}

/** It is made apart from the walk, so that it does not keep the parser's tree in memory. */
const lazily =
  (raw: string): LazyText =>
  () =>
    decodeText(raw)

/** Refuses very long text outside CDATA and text tags, which the parser would gather one character at a time. */
function refuseLooseText(xml: string, textTags: ReadonlySet<string>): void {
  const most = LIMITS.xmlLooseChars
  // A text longer than the limit must span a position that is a multiple of the limit, so only those positions are
  // checked.
  for (let point = most; point < xml.length; point += most) {
    const start = xml.lastIndexOf('<', point)
    const end = xml.indexOf('<', point) + 1 || xml.length
    if (end - start <= most) continue
    const head = xml.slice(start, start + most)
    const tag = (head.includes('>') && /^<([\w-]{1,40})/.exec(head)?.[1]) || ''
    if (!textTags.has(tag) && tag !== 'stackTrace' && xml.lastIndexOf(CDATA, point) <= xml.lastIndexOf(']]>', start))
      throw new Unreadable(`it has a tag or loose text longer than the limit of ${mebibytes(most)}`)
    point = Math.max(point, end - most)
  }
}

/** Refuses a document with too many elements before the parser, which is far slower than this count, has seen any. */
function refuseManyElements(xml: string): void {
  if (xml.length <= LIMITS.xmlElements * '<a>'.length) return
  let elements = 0
  for (let at = xml.indexOf('<'); at >= 0; at = xml.indexOf('<', at + 1)) {
    const next = xml[at + 1]
    if (next === '!') {
      at = xml.indexOf(xml.startsWith(CDATA, at) ? ']]>' : xml.startsWith('<!--', at) ? '-->' : '>', at)
      if (at < 0) return
    } else if (next !== '/' && next !== '?') refusePast(LIMITS.xmlElements, ++elements, 'elements')
  }
}

/** Parses a document, and returns false if it is cut short. Entities of a DOCTYPE are never expanded. */
export function parseXml(xml: string, visitor: Visitor, atPlaceholder?: (depth: number) => void): boolean {
  const textTags = new Set(visitor.textTags)
  let elements = 0
  // The parser asks about the same tag once for each of its attributes.
  let last = { tag: '', isText: false }
  const isTextTag = (tag: string): boolean =>
    (tag === last.tag ? last : (last = { tag, isText: textTags.has(tag) })).isText
  const receivers: ReturnType<Visitor['open']>[] = []
  let path: MatcherView | undefined
  const attribute = (name: string): string | undefined => {
    const raw = path?.getAttrValue(name) as string | undefined
    return raw && unescape(raw)
  }
  // The parser reports a text element only after it has moved past it, so the attributes are saved as they go by.
  let noted: Map<string, string | undefined> | undefined
  const notedAttribute = (name: string): string | undefined => {
    const raw = noted?.get(name)
    return raw && unescape(raw)
  }
  const tree = new XMLParser({
    preserveOrder: true,
    jPath: false,
    processEntities: false,
    trimValues: false,
    maxNestedTags: LIMITS.xmlDepth,
    stopNodes: visitor.textTags.map(tag => `..${tag}`),
    // Attributes are read as their tag goes by, so the tree holds only the text that was asked for.
    ignoreAttributes(name, matcher) {
      const view = matcher as MatcherView
      if (isTextTag(view.getCurrentTag() ?? '')) (noted ??= new Map()).set(name, view.getAttrValue(name) as string)
      return true
    },
    attributeNamePrefix: '',
    tagValueProcessor: () => '',
    updateTag(tag, matcher) {
      if (tag.startsWith('?')) return false
      refusePast(LIMITS.xmlElements, ++elements, 'elements')
      path = matcher as MatcherView
      if (atPlaceholder && tag === PLACEHOLDER) return (atPlaceholder(path.getDepth()), false)
      if (!isTextTag(tag)) return (visitor.open(tag, path.getDepth(), attribute), 'branch')
      receivers.push(visitor.open(tag, path.getDepth() + 1, notedAttribute))
      noted = undefined
      return 'leaf'
    }
  }).parse(xml) as Node[]

  let index = 0
  const deliver = ({ branch, leaf }: Node): void => {
    if (leaf) receivers[index++]?.(lazily(leaf[0]?.['#text'] ?? ''))
    else branch?.forEach(deliver)
  }
  if (receivers.length > 0) tree.forEach(deliver)
  return path?.getDepth() === 0
}

/** The same as `parseXml` and much faster. Undefined if there is any doubt, and the visitor is then of no further use. */
function parseAroundRuns(rest: string, runs: CaseRun[], caseTag: string, visitor: Visitor): boolean | undefined {
  let placeholders = 0
  try {
    const isWhole = parseXml(rest, visitor, depth => {
      const run = runs[placeholders++]
      if (run && visitor.openRun) visitor.openRun(depth, run)
      else run?.(attribute => visitor.open(caseTag, depth, attribute))
    })
    return placeholders === runs.length ? isWhole : undefined
  } catch {
    return undefined
  }
}

/** Shows a document to a new visitor. `isWhole` is false if it is cut short. `caseTag` is the element of one test. */
export function walkXml<V extends Visitor>(xml: string, caseTag: string, newVisitor: () => V): Walk<V> {
  let visitor = newVisitor()
  refuseManyElements(xml)
  refuseLooseText(xml, new Set(visitor.textTags))
  const { rest, runs } = liftPlainCases(xml, caseTag)
  if (runs.length > 0) {
    const isWhole = parseAroundRuns(rest, runs, caseTag, visitor)
    if (isWhole !== undefined) return { visitor, isWhole }
    visitor = newVisitor()
  }
  return { visitor, isWhole: parseXml(xml, visitor) }
}
