import type { TestResults } from '../../../model/tests.ts'
import { readEntries, type ReportedEntry } from '../../tools/ctest/reported-entries.ts'
import type { ReportSource } from '../format.ts'
import { noteFacts, toResults } from '../results.ts'
import { xmlFormat } from '../xml/format.ts'
import type { LazyText } from '../xml/walk.ts'
import type { JunitCase } from './case.ts'
import { shortfallOf } from './counts.ts'
import { JunitElements } from './elements.ts'
import { foldPasses } from './fold-passes.ts'
import { toRun, writerOf } from './run.ts'

const textOf = (outputs: LazyText[] = []): string => outputs.map(text => text()).join('\n')

function toEntry({ name, status, durationMs, details, skipReason = '' }: JunitCase): ReportedEntry {
  const reason = status === 'skipped' ? skipReason : (details?.problems[0]?.message ?? '')
  return { name, status, reason, durationMs, output: textOf(details?.outputs) }
}

const isCtestEntry = ({ isEntry, suite }: JunitCase): boolean => isEntry && suite.outputs.length === 0

class JunitReader extends JunitElements {
  constructor(private readonly source: ReportSource) {
    super()
  }

  results(): TestResults {
    const { report, source } = this
    const cases = (report.cases = (source.countsPasses && foldPasses(report, this.forEachCase)) || this.allCases())
    if (cases.length > 0 && cases.every(isCtestEntry)) return this.readPrograms(cases.map(toEntry))
    const tool = writerOf(report)
    const [only] = cases
    const timeoutLine = tool?.junit?.timeoutLine
    if (timeoutLine && cases.length === 1 && only?.status === 'failed') {
      const output = textOf(only.suite.outputs)
      const end = output.search(timeoutLine)
      const name = tool.junit?.keyOf?.(only) ?? only.name
      if (end >= 0)
        return this.readPrograms(
          [{ ...toEntry(only), name, reason: 'Timeout', output: output.slice(0, end) }],
          tool.name
        )
    }
    return toResults(toRun(report, tool), source)
  }

  private allCases(): JunitCase[] {
    const cases: JunitCase[] = []
    this.forEachCase(testCase => cases.push(testCase))
    return cases
  }

  /** Reads cases that stand for whole test programs. Their output names the tests inside them. */
  private readPrograms(entries: ReportedEntry[], driver?: string): TestResults {
    const results = readEntries(entries, this.source, driver)
    if (results.sessions[0]) noteFacts(results.sessions[0], shortfallOf(this.report))
    return results
  }
}

/** JUnit XML, in the dialects of the many tools that write it. */
export const junit = xmlFormat({
  roots: ['testsuites', 'testsuite'],
  caseTag: 'testcase',
  open: source => new JunitReader(source)
})
