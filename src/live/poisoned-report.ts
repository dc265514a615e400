import { readFile, writeFile } from 'node:fs/promises'
import { decodeXML } from 'entities/decode'
import type { TestAttempt } from '../model/tests.ts'
import { withSuffix } from '../read/tools/launch.ts'
import { testcaseOf, type ReportNames } from '../read/tools/written-report.ts'
import type { Suite } from './suite.ts'

/**
 * The JUnit report of a poisoned process holds false failures. A second report beside it would only add to them, so
 * the new results take their place. The text is edited, which leaves the rest of the report as its tool wrote it.
 */

const TESTCASE =
  /<testcase\b([^>]*?)(?:\/>|>(?:<!\[CDATA\[[^]*?\]\]>|[^<]+(?=<)|<(?!\/testcase>|!\[CDATA))*<\/testcase>)/g
const SUITES = [/<testsuite\b[^>]*(?<!\/)>[^]*?<\/testsuite>/g, /<testsuites\b[^]*/g]
const FAILED = /<(?:failure|error)\b/

const attributeOf = (attributes: string, name: string): string =>
  decodeXML(new RegExp(` ${name}="([^"]*)"`).exec(attributes)?.[1] ?? '')

/** Sets the counts in the element's opening tag. */
function recounted(element: string): string {
  const cases = element.match(TESTCASE) ?? []
  return element.replace(/^[^>]*/, tag =>
    tag.replace(
      / (failure|error)s="\d+"/g,
      (_, kind: string) => ` ${kind}s="${cases.filter(text => text.includes(`<${kind}`)).length}"`
    )
  )
}

/** `results` are in their order, so that the last of each test counts. Only a failure is ever replaced, and not by a skip. */
export function withNewResults(report: string, results: TestAttempt[], names: ReportNames): string {
  const idOf = ({ classname, name }: Record<'classname' | 'name', string>): string => `${classname}\n${name}`
  const latest = new Map(
    results.filter(({ status }) => status !== 'skipped').map(result => [idOf(names.caseOf(result.name)), result])
  )
  const replaced = report.replace(TESTCASE, (element, attributes: string) => {
    const result = latest.get(
      idOf({ classname: attributeOf(attributes, 'classname'), name: attributeOf(attributes, 'name') })
    )
    return result && FAILED.test(element) ? testcaseOf(result, names) : element
  })
  return SUITES.reduce((text, suite) => text.replace(suite, recounted), replaced)
}

/** Returns a way to put new results into the report of the suite's last launch, if that is a JUnit file. */
export async function reportOf({
  tool,
  reportPath,
  reportSuffix
}: Suite): Promise<((results: TestAttempt[]) => Promise<void>) | undefined> {
  const names = tool.launcher.reportNames
  if (reportPath === undefined || !names) return undefined
  const path = reportSuffix === undefined ? reportPath : withSuffix(reportPath, reportSuffix)
  const report = await readFile(path, 'utf8').catch(() => '')
  return report.trimEnd().endsWith('</testsuites>')
    ? results => writeFile(path, withNewResults(report, results, names))
    : undefined
}
