import { LIMITS } from '../model/limits.ts'
import type { ReportReading } from '../model/reading.ts'
import { looksLikeXml, readReport } from '../formats/read-report.ts'
import type { Gaps } from './gaps.ts'

export interface Reports {
  reports: ReportReading[]
  lostReports: boolean
}

export const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] ?? 255) < 8

/** Adds one XML file to `into`. `what` names it in a gap; `path` is the same for it in each attempt. */
export async function addReport(
  into: Reports,
  read: () => Uint8Array | Promise<Uint8Array>,
  path: string,
  what: string,
  gaps: Gaps
): Promise<void> {
  const found = await gaps.around(what, async () => ({ report: readReport(await read(), path) }))
  if (!found) into.lostReports = true
  if (found?.report) into.reports.push(found.report)
  if (found?.report?.cut) gaps.add(what, 'it is cut short, so only its complete cases were read')
}

/** Adds the reports in an artifact, which is a zip or one bare file. */
export async function addPackedReports(
  into: Reports,
  bytes: Buffer,
  name: string,
  what: string,
  gaps: Gaps
): Promise<void> {
  if (!isZip(bytes) && looksLikeXml(bytes.subarray(0, 1024))) return addReport(into, () => bytes, name, what, gaps)
  const { listArchive } = await import('../formats/archive.ts')
  const files = await gaps.around(what, () => listArchive(bytes, /^(?!__MACOSX\/).*\.xml$/i, LIMITS.xmlBytes))
  if (!files) into.lostReports = true
  for (const file of files ?? [])
    await addReport(into, () => file.read(), `${name}/${file.path}`, `${file.path} in ${what}`, gaps)
}
