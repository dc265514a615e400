import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs'
import type { LocalReadings } from '../evidence/local-execution.ts'
import type { LogOptions } from '../logs/log-reader.ts'
import { readLog } from '../logs/read-log.ts'
import { tooLarge, Unreadable } from '../model/errors.ts'
import type { Gap } from '../model/execution.ts'
import { LIMITS } from '../model/limits.ts'
import { looksLikeXml } from '../formats/read-report.ts'
import type { LocalFile } from '../sources/local-files.ts'
import { Gaps } from './gaps.ts'
import { addPackedReports, addReport, isZip } from './report-files.ts'

export interface FileReading extends LocalReadings {
  gaps: Gap[]
}

const CHUNK_BYTES = 64 * 1024

/** A file's content, not its name, tells a report from a log. */
async function addFile(
  into: LocalReadings,
  { path, name, named }: LocalFile,
  config: LogOptions,
  gaps: Gaps
): Promise<true> {
  const file = openSync(path, 'r')
  try {
    const stats = fstatSync(file)
    // Waiting for each chunk in the event loop would cost more than reading it.
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    const next = (): Buffer => buffer.subarray(0, readSync(file, buffer))
    const first = next()
    const head = first.subarray(0, 1024)
    const kind = isZip(head) ? 'zip' : looksLikeXml(head) || /\.xml$/i.test(path) ? 'report' : 'log'
    const most = { zip: LIMITS.artifactBytes, report: LIMITS.xmlBytes, log: LIMITS.logBytes }[kind]
    if (stats.size > most) throw tooLarge(most)
    if (head[0] === 0x1f && head[1] === 0x8b) throw new Unreadable('it is compressed with gzip; unpack it first')
    // A pipe cannot be read from its start again.
    const whole = (): Buffer => (stats.isFile() ? readFileSync(path) : Buffer.concat([first, readFileSync(file)]))
    function* chunks(): Iterable<Uint8Array> {
      for (let chunk = first; chunk.length > 0; chunk = next()) yield chunk
    }
    if (kind === 'zip') await addPackedReports(into, whole(), name, path, gaps)
    else if (kind === 'report') await addReport(into, whole, name, path, gaps)
    else into.logs.push({ path, named, log: await readLog(chunks(), config) })
    return true
  } finally {
    closeSync(file)
  }
}

export async function readLocalFile(file: LocalFile, config: LogOptions): Promise<FileReading> {
  const readings: LocalReadings = { logs: [], reports: [], lostReports: false }
  const gaps = new Gaps()
  if (!(await gaps.around(file.path, () => addFile(readings, file, config, gaps)))) readings.lostReports = true
  return { ...readings, gaps: gaps.list() }
}
