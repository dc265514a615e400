import type { ResultSource } from '../console/session.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Status } from '../../model/tests.ts'
import { readEntries, type ReportedEntry } from '../tools/ctest/reported-entries.ts'
import { missingAmong } from './results.ts'
import { xmlFormat, type XmlReader } from './xml/format.ts'

interface Test {
  status: string
  name: string
  hasCommand: boolean
  measurements: Map<string, string>
  output: string
}

function toEntry({ name, status, hasCommand, measurements, output }: Test): ReportedEntry {
  // Early versions of ctest 3 do not say why an entry did not run. They write no command for one that could not start.
  const completion = measurements.get('Completion Status') ?? (hasCommand ? 'SKIP_RETURN_CODE' : 'Not Run')
  const result: Status = status === 'passed' ? 'passed' : status === 'notrun' ? 'skipped' : 'failed'
  const seconds = Number(measurements.get('Execution Time'))
  const reason = result === 'skipped' ? completion : (measurements.get('Exit Code') ?? 'Failed')
  return { name, status: result, reason, durationMs: seconds >= 0 ? seconds * 1000 : undefined, output }
}

function openReader(source: ResultSource): XmlReader {
  const tests: Test[] = []
  let measurement: string | undefined
  let listed = 0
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
      // The names in `TestList` lie one level deeper than the results.
      if (tag === 'Test' && depth > 3) listed++
      else if (tag === 'Test')
        tests.push({
          status: attribute('Status')?.toLowerCase() ?? '',
          name: '',
          hasCommand: false,
          measurements: new Map(),
          output: ''
        })
      if (tag === 'NamedMeasurement' || tag === 'Measurement') measurement = attribute('name')
      const test = tests.at(-1)
      const name = measurement
      if (test && tag === 'Name' && depth === 4) return text => (test.name = text().trim())
      if (test && tag === 'FullCommandLine') return text => (test.hasCommand = text().trim() !== '')
      if (!test || tag !== 'Value') return undefined
      if (name) return text => test.measurements.set(name, text().trim())
      const packed = attribute('compression') !== undefined
      return text => (test.output = packed ? inflate(text()) : text())
    },
    results() {
      const results = readEntries(tests.map(toEntry), source)
      if (results.sessions[0]) results.sessions[0].unrun = missingAmong(listed, tests.length)
      return results
    }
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
