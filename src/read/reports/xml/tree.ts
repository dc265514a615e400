import { toResults, type ReportedRun } from '../results.ts'
import type { ReportFormat } from '../format.ts'
import { xmlFormat, type XmlDialect, type XmlReader } from './format.ts'
import type { LazyText } from './walk.ts'

export interface Element {
  tag: string
  attributes: Record<string, string | undefined>
  children: Element[]
  text?: LazyText
}

export interface TreeDialect extends Omit<XmlDialect, 'open'> {
  /** The attributes that are kept, of any element. */
  attributes: readonly string[]
  /** The elements that hold text, whether or not it is wanted. Their content is not parsed. */
  textTags: readonly string[]
  /** The children of `document` are the root elements. */
  read(document: Element): ReportedRun
}

/** The first element along a path of tags. */
export const child = (element: Element | undefined, ...path: string[]): Element | undefined =>
  path.reduce((parent, tag) => parent?.children.find(candidate => candidate.tag === tag), element)

/** The text of the first element along a path of tags, or '' if there is none. */
export const textAt = (element: Element | undefined, ...path: string[]): string =>
  child(element, ...path)?.text?.() ?? ''

/** Every element below this one whose tag is among those given, in the order of the document. */
export function descendants(element: Element | undefined, ...tags: string[]): Element[] {
  const found: Element[] = []
  const visit = (parent: Element): void => {
    for (const candidate of parent.children) {
      if (tags.includes(candidate.tag)) found.push(candidate)
      visit(candidate)
    }
  }
  if (element) visit(element)
  return found
}

/** The sum of some numeric attributes over some elements. */
export const sumOf = (elements: Element[], ...names: string[]): number =>
  elements.reduce((sum, { attributes }) => names.reduce((rest, name) => rest + (Number(attributes[name]) || 0), sum), 0)

/** Makes a report format of a function that reads a tree of elements. */
export function treeFormat(dialect: TreeDialect): ReportFormat {
  const open: XmlDialect['open'] = (source): XmlReader => {
    const document: Element = { tag: '', attributes: {}, children: [] }
    const ancestors = [document]
    return {
      textTags: dialect.textTags,
      open(tag, depth, attribute) {
        const element: Element = { tag, attributes: {}, children: [], text: undefined }
        for (const name of dialect.attributes) {
          const value = attribute(name)
          if (value !== undefined) element.attributes[name] = value
        }
        ancestors[depth - 1]?.children.push(element)
        ancestors[depth] = element
        return text => (element.text = text)
      },
      results: () => toResults(dialect.read(document), source)
    }
  }
  return xmlFormat({ ...dialect, open })
}
