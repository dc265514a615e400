import { decodeXML } from 'entities/decode'
import { XMLParser, type MatcherView } from 'fast-xml-parser'
import { LIMITS } from '../model/limits.ts'

/** The text of an element, decoded only if it is asked for: most captured output never is. */
export type LazyText = () => string

export interface Visitor {
  /** The elements whose text is wanted. Their content is not parsed further. */
  textTags: readonly string[]
  /** Called at each opening tag; the root has depth 1. It may return a taker for the element's text. */
  open(tag: string, depth: number, attribute: (name: string) => string | undefined): ((text: LazyText) => void) | void
}

type Node = Record<string, Node[] | string>

const unescape = (raw: string): string => (raw.includes('&') ? decodeXML(raw) : raw)

function decodeText(raw: string): string {
  return raw
    .split('<![CDATA[')
    .map((part, index) => {
      const end = index === 0 ? -3 : part.indexOf(']]>')
      if (end === -1) return part
      // Surefire wraps a failure's text in further elements.
      return part.slice(0, Math.max(0, end)) + unescape(part.slice(end + 3).replace(/<\/?[\w-]+\/?>/g, '\n'))
    })
    .join('')
}

/** Walks a document, and tells whether it was whole. Entities of a DOCTYPE are never expanded. */
export function walkXml(xml: string, visitor: Visitor): boolean {
  const textTags = new Set(visitor.textTags)
  const takers: ReturnType<Visitor['open']>[] = []
  let path: MatcherView | undefined
  const attribute = (name: string): string | undefined => {
    const raw = path?.getAttrValue(name) as string | undefined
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
    ignoreAttributes: (_, matcher) => !textTags.has((matcher as MatcherView).getCurrentTag() ?? ''),
    attributeNamePrefix: '',
    tagValueProcessor: () => '',
    updateTag(tag, matcher, attributes: Record<string, string> | undefined) {
      if (tag.startsWith('?')) return false
      path = matcher as MatcherView
      if (!textTags.has(tag)) return (visitor.open(tag, path.getDepth(), attribute), true)
      // The parser has already left an element that it does not look into.
      takers.push(visitor.open(tag, path.getDepth() + 1, name => attributes?.[name] && unescape(attributes[name])))
      return true
    }
  }).parse(xml) as Node[]

  let index = 0
  const deliver = (nodes: Node[]): void => {
    for (const node of nodes) {
      for (const tag in node) {
        const children = node[tag]
        if (!Array.isArray(children)) continue
        if (textTags.has(tag)) takers[index++]?.(() => decodeText((children[0]?.['#text'] ?? '') as string))
        else if (children.length > 0) deliver(children)
      }
    }
  }
  if (takers.length > 0) deliver(tree)
  return path?.getDepth() === 0
}
