import type { ResultSource } from '../output/session.ts'
import { kindOf } from '../tools/ctest/reasons.ts'
import { LIMITS } from '../model/limits.ts'
import type { Status } from '../model/tests.ts'
import { readEntries, type ReportedEntry } from '../tools/ctest/reported-entries.ts'
import { xmlFormat, type XmlReader } from './xml/format.ts'

interface Test {
  status: string
  name: string
  measurements: Map<string, string>
  output: string
}

function toEntry({ name, status, measurements, output }: Test): ReportedEntry {
  const completion = measurements.get('Completion Status') ?? ''
  const unstarted = kindOf(completion) === 'not-started'
  const result: Status = status === 'passed' ? 'passed' : status === 'notrun' && !unstarted ? 'skipped' : 'failed'
  const seconds = Number(measurements.get('Execution Time'))
  const reason = unstarted ? completion : (measurements.get('Exit Code') ?? 'Failed')
  return { name, status: result, reason, durationMs: seconds >= 0 ? seconds * 1000 : undefined, output }
}

function openReader(source: ResultSource): XmlReader {
  const tests: Test[] = []
  let measurement: string | undefined
  let unpacked = 0
  const inflate = (base64: string): string => {
    // Importing zlib at the top would slow the start of every run.
    const { unzipSync } = process.getBuiltinModule('node:zlib')
    // ctest says gzip and writes zlib; `unzipSync` reads both.
    const bytes = unzipSync(Buffer.from(base64, 'base64'), { maxOutputLength: Math.max(1, LIMITS.xmlBytes - unpacked) })
    unpacked += bytes.length
    return bytes.toString()
  }
  return {
    textTags: ['Name', 'Value', 'FullCommandLine'],
    open(tag, depth, attribute) {
      const status = tag === 'Test' ? attribute('Status') : undefined
      if (status) tests.push({ status: status.toLowerCase(), name: '', measurements: new Map(), output: '' })
      if (tag === 'NamedMeasurement' || tag === 'Measurement') measurement = attribute('name')
      const test = tests.at(-1)
      const name = measurement
      if (test && tag === 'Name' && depth === 4) return text => (test.name = text().trim())
      if (!test || tag !== 'Value') return undefined
      if (name) return text => test.measurements.set(name, text().trim())
      const packed = attribute('compression') !== undefined
      return text => (test.output = packed ? inflate(text()) : text())
    },
    results: () => readEntries(tests.map(toEntry), source)
  }
}

/** ctest's `Testing/<tag>/Test.xml`. */
export const ctestXml = xmlFormat({
  roots: ['Site'],
  // Build.xml and Coverage.xml have the same root. A file that is cut short may have been any of them.
  holdsTests: xml => xml.includes('<Testing>') || !xml.includes('</Site>'),
  caseTag: 'Test',
  open: openReader
})
