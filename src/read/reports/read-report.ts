import { decodeText } from '../../text/decoding.ts'
import { tooLarge, Unreadable } from '../../text/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { ReportReading } from '../../model/reading.ts'
import type { TestAttempt } from '../../model/tests.ts'
import { redact } from '../../text/redact.ts'
import { toolNamed } from '../tools/index.ts'
import type { ReportFormat, ReportSource, ReportText } from './format.ts'
import { FORMATS } from './index.ts'
import { refuseUnreadResults } from './unread.ts'

const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{\]])/
/** A stream of JSON objects, one on each line, is a log. */
const JSON_LINES = /^\s*\{.*\}\s*\n\s*\{/

const rootOf = (xml: string): string | undefined =>
  /<([A-Za-z][\w:.-]*)[\s/>]/.exec(xml.slice(0, 65_536).replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1]

const formatOf = (report: ReportText): ReportFormat | undefined => FORMATS.find(format => format.recognizes(report))

/**
 * Whether a file that starts with these bytes is a document for `readReport`, and not a log. A log may start with
 * `<stdin>:1: error` or with a line of JSON, so the first character does not settle it.
 */
export function looksLikeReport(head: Uint8Array): boolean {
  const text = decodeText(head)
  if (/^\s*<[?!A-Za-z]/.test(text))
    return /^\s*<(?:[?!]|html\b)/i.test(text) || !!formatOf({ text, root: rootOf(text) })
  return JSON_START.test(text) && !!formatOf({ text, root: undefined })
}

/** Whether a file that starts with these bytes has a JSON object on each line. */
export const looksLikeJsonLines = (head: Uint8Array): boolean => JSON_LINES.test(decodeText(head))

/** A test that was retried or hung may be set aside, by a filter that must be checked against the names of the others. */
const needsOtherNames = ({ session, failure }: TestAttempt): boolean =>
  failure?.kind !== 'failure' && toolNamed(session.harness)?.commands?.excludesToo !== undefined

export interface ReportOptions extends Pick<ReportSource, 'countsPasses'> {
  /** The file's own name. If it ends in `.json`, text that does not start as XML does is taken for JSON. */
  fileName?: string
}

/** Reads a test report in XML or JSON. A document that is plainly none, such as coverage, gives undefined. */
export function readReport(bytes: Uint8Array, path: string, options: ReportOptions = {}): ReportReading | undefined {
  const { fileName = '', countsPasses } = options
  if (bytes.length > LIMITS.xmlBytes) throw tooLarge(LIMITS.xmlBytes)
  const text = decodeText(bytes)
  if (!/\S/.test(text)) throw new Unreadable('it is empty')
  const isJson = JSON_START.test(text) || (/\.json$/i.test(fileName) && !/^\s*</.test(text))
  const report = { text, root: isJson ? undefined : rootOf(text) }
  if (!isJson && !report.root) throw new Unreadable('it holds no XML element')
  // A failed download leaves the server's error page under the report's name.
  if (report.root?.toLowerCase() === 'html' && /\.(?:xml|trx|json)$/i.test(fileName))
    throw new Unreadable('it is a web page, and not the report that its name promises')
  const format = formatOf(report)
  if (!format) return void refuseUnreadResults(report)
  const source: ReportSource = { origin: 'report', source: redact(path) }
  const reading = format.read(report, { ...source, countsPasses })
  const needsNames = countsPasses && reading.testAttempts.some(needsOtherNames)
  return { path, ...(needsNames ? format.read(report, source) : reading) }
}
