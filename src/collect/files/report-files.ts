import { bufferContent } from './file-content.ts'
import { FileReader, type Reports } from './file-reader.ts'
import type { Gaps } from '../gaps.ts'

export type { Reports }

/** Adds the reports in an artifact, which is an archive or one bare file. `label` names it in a gap. */
export function addPackedReports(into: Reports, bytes: Buffer, name: string, label: string, gaps: Gaps): Promise<void> {
  const reader = new FileReader(into, gaps)
  const file = { name, label, fileName: name, named: true, depth: 0 }
  return reader.orGap(label, () => reader.read(file, bufferContent(bytes)))
}
