import { messageOf, Unreadable } from '../../../text/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { clip } from '../../../text/phrases.ts'
import type { TestResults } from '../../../model/tests.ts'
import type { ReportFormat, ReportSource } from '../format.ts'
import { walkXml, type Visitor } from './walk.ts'

/** Visits the elements of one report, and then gives its results. */
export interface XmlReader extends Visitor {
  results(): TestResults
}

export interface XmlDialect {
  /** The root elements that a report in this format may have. */
  roots: readonly string[]
  /** Rules out other documents that have the same root element. */
  holdsTests?(xml: string): boolean
  /** The element of one test. A report that is cut short is read up to the last complete one. */
  caseTag: string
  open(source: ReportSource): XmlReader
}

/** The start of a report that is cut short, up to the end of its last complete case. */
function completeCases(xml: string, tag: string): string {
  const last = Math.max(xml.lastIndexOf(`<${tag} `), xml.lastIndexOf(`<${tag}>`))
  if (last < 0) return ''
  const closing = xml.indexOf(`</${tag}>`, last)
  if (closing >= 0) return xml.slice(0, closing + tag.length + 3)
  const empty = /^<(?:[^>"']|"[^"]*"|'[^']*')*\/>/.exec(xml.slice(last, last + LIMITS.lineChars))
  return xml.slice(0, last + (empty?.[0].length ?? 0))
}

const malformed = (error: unknown): Unreadable =>
  error instanceof Unreadable
    ? error
    : new Unreadable(`its XML cannot be read: ${clip(messageOf(error).split('. Context')[0] ?? '', 120)}`)

/** Undefined if the report is cut short. */
function readWhole(
  xml: string,
  root: string | undefined,
  caseTag: string,
  open: () => XmlReader
): TestResults | undefined {
  try {
    const { visitor, isWhole } = walkXml(xml, caseTag, open)
    return isWhole ? visitor.results() : undefined
  } catch (error) {
    if (error instanceof Unreadable || xml.trimEnd().endsWith(`</${root}>`)) throw malformed(error)
    return undefined
  }
}

function readCut(xml: string, caseTag: string, open: () => XmlReader): TestResults {
  try {
    const results = walkXml(completeCases(xml, caseTag), caseTag, open).visitor.results()
    for (const session of results.sessions)
      if (!session.entry) Object.assign(session, { finished: false, passed: false })
    return results
  } catch (error) {
    throw malformed(error)
  }
}

/** Makes a report format of an XML dialect. Malformed and cut reports are handled here for all of them. */
export const xmlFormat = (dialect: XmlDialect): ReportFormat => ({
  recognizes: ({ root = '', text }) => dialect.roots.includes(root) && (dialect.holdsTests?.(text) ?? true),
  read({ root, text }, source) {
    const open = (): XmlReader => dialect.open(source)
    const whole = readWhole(text, root, dialect.caseTag, open)
    return { cut: !whole, ...(whole ?? readCut(text, dialect.caseTag, open)) }
  }
})
