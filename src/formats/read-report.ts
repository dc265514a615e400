import { decodeBuffer } from 'encoding-sniffer'
import { tooLarge, Unreadable } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import type { ReportReading } from '../model/reading.ts'
import { redact } from '../model/secrets.ts'
import { FORMATS } from './index.ts'

/** Formats of test results that are not read. Passing over them quietly could hide a failure. */
const UNREAD_FORMATS =
  /^(?:TestRun|test-run|test-results|assemblies|testng-results|Catch2?(?:TestRun)?|TestLog|doctest)$/

const decode = (bytes: Uint8Array): string => decodeBuffer(bytes as Buffer, { defaultEncoding: 'utf-8' })

/** Whether a file that starts with these bytes is XML. */
export const looksLikeXml = (head: Uint8Array): boolean => /^\s*<[?!A-Za-z]/.test(decode(head))

const rootOf = (xml: string): string | undefined =>
  /<([A-Za-z][\w:.-]*)[\s/>]/.exec(xml.slice(0, 65_536).replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1]

/** Reads a test report. Other XML, such as coverage, gives undefined. */
export function readReport(bytes: Uint8Array, path: string): ReportReading | undefined {
  if (bytes.length > LIMITS.xmlBytes) throw tooLarge(LIMITS.xmlBytes)
  const text = decode(bytes)
  const root = rootOf(text)
  if (!root) throw new Unreadable(text.trim() === '' ? 'it is empty' : 'it holds no XML element')
  if (UNREAD_FORMATS.test(root)) throw new Unreadable(`its format (${root}) is not read; have the tool write JUnit XML`)
  const format = FORMATS.find(candidate => candidate.recognizes({ text, root }))
  return format && { path, ...format.read({ text, root }, { origin: 'report', source: redact(path) }) }
}
