import type { LocalReadings } from '../executions/local-execution.ts'
import type { Gap } from '../../model/execution.ts'
import { STANDARD_INPUT, type LocalFile } from './local-files.ts'
import { streamContent, withFileContent, type Content } from './file-content.ts'
import { FileReader, type ReadOptions, type Reports } from './file-reader.ts'
import { Gaps } from '../gaps.ts'

export interface FileReading extends LocalReadings {
  gaps: Gap[]
}

/** Reads one local file, or standard input. The result is plain data, which a worker thread can send. */
export async function readLocalFile({ path, name, named }: LocalFile, options: ReadOptions): Promise<FileReading> {
  const found: Reports = { reports: [], lostReports: false }
  const gaps = new Gaps()
  const reader = new FileReader(found, gaps, options)
  const label = path === STANDARD_INPUT ? 'standard input' : path
  const read = (content: Content): Promise<void> =>
    reader.read({ name, label, fileName: path, named, depth: 0 }, content)
  await reader.orGap(label, () =>
    path === STANDARD_INPUT ? streamContent(process.stdin).then(read) : withFileContent(path, read)
  )
  return { ...found, logs: reader.logs, gaps: gaps.list() }
}
