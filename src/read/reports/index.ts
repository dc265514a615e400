import { catch2Xml } from './catch2-xml.ts'
import { ctestXml } from './ctest-xml.ts'
import { ctrf } from './ctrf.ts'
import type { ReportFormat } from './format.ts'
import { junit } from './junit/index.ts'
import { nunit } from './nunit.ts'
import { testng } from './testng.ts'
import { trx } from './trx.ts'
import { xunitNet } from './xunit-net.ts'

/** Every report format that is read. The first one that recognizes a file reads it. */
// prettier-ignore
export const FORMATS: readonly ReportFormat[] = [
  junit,
  ctestXml,
  trx,
  nunit,
  xunitNet,
  testng,
  catch2Xml,
  ctrf
]
