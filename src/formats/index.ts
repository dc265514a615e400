import { ctestXml } from './ctest-xml.ts'
import type { ReportFormat } from './format.ts'
import { junit } from './junit/index.ts'

/** Every report format that is read. The first one that recognizes a file reads it. */
// prettier-ignore
export const FORMATS: readonly ReportFormat[] = [
  junit,
  ctestXml
]
