import { decodeBuffer } from 'encoding-sniffer'
import type { ResultSource } from '../output/output.ts'
import { messageOf, tooLarge, Unreadable } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { clip } from '../model/phrases.ts'
import type { ReportReading } from '../model/reading.ts'
import { redact } from '../model/secrets.ts'
import type { XmlFormat } from './xml-format.ts'
import { junit } from './junit/index.ts'
import { testXml } from './ctest-xml.ts'
import { walkXml } from './xml.ts'

/** By root element. */
const DIALECTS = new Map<string, (place: ResultSource) => XmlFormat>([
  ['testsuites', junit],
  ['testsuite', junit],
  ['Site', testXml]
])

/** Formats of test results that are not read. Passing over them quietly could hide a failure. */
const UNREAD_FORMATS =
  /^(?:TestRun|test-run|test-results|assemblies|testng-results|Catch2?(?:TestRun)?|TestLog|doctest)$/

const decode = (bytes: Uint8Array): string => decodeBuffer(bytes as Buffer, { defaultEncoding: 'utf-8' })

/** Whether a file that starts with these bytes is XML. */
export const looksLikeXml = (head: Uint8Array): boolean => /^\s*<[?!A-Za-z]/.test(decode(head))

const rootOf = (xml: string): string | undefined =>
  /<([A-Za-z][\w:.-]*)[\s/>]/.exec(xml.slice(0, 65_536).replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1]

/** A report that is cut short, up to the end of its last complete case. */
function completeCases(xml: string, tag: string): string {
  const last = Math.max(xml.lastIndexOf(`<${tag} `), xml.lastIndexOf(`<${tag}>`))
  if (last < 0) return ''
  const closing = xml.indexOf(`</${tag}>`, last)
  if (closing >= 0) return xml.slice(0, closing + tag.length + 3)
  const empty = /^<(?:[^>"']|"[^"]*"|'[^']*')*\/>/.exec(xml.slice(last, last + LIMITS.lineChars))
  return xml.slice(0, last + (empty?.[0].length ?? 0))
}

/** Reads a test report. Other XML, such as coverage, gives undefined. */
export function readReport(bytes: Uint8Array, path: string): ReportReading | undefined {
  if (bytes.length > LIMITS.xmlBytes) throw tooLarge(LIMITS.xmlBytes)
  const xml = decode(bytes)
  const root = rootOf(xml)
  if (!root) throw new Unreadable(xml.trim() === '' ? 'it is empty' : 'it holds no XML element')
  if (UNREAD_FORMATS.test(root)) throw new Unreadable(`its format (${root}) is not read; have the tool write JUnit XML`)
  const open = DIALECTS.get(root)
  if (!open || (root === 'Site' && !xml.includes('<Testing>') && xml.includes('</Site>'))) return undefined
  const place: ResultSource = { origin: 'report', source: redact(path) }
  const whole = open(place)
  try {
    if (walkXml(xml, whole)) return { path, cut: false, ...whole.results() }
  } catch (error) {
    if (error instanceof Unreadable || xml.trimEnd().endsWith(`</${root}>`)) throw malformed(error)
  }
  try {
    const part = open(place)
    walkXml(completeCases(xml, part.caseTag), part)
    const results = part.results()
    for (const session of results.sessions)
      if (!session.entry) Object.assign(session, { finished: false, passed: false })
    return { path, cut: true, ...results }
  } catch (error) {
    throw malformed(error)
  }
}

const malformed = (error: unknown): Unreadable =>
  error instanceof Unreadable
    ? error
    : new Unreadable(`its XML cannot be read: ${clip(messageOf(error).split('. Context')[0] ?? '', 120)}`)
