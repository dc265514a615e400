import type { TestResults } from '../../model/tests.ts'
import type { ReportSource } from '../format.ts'
import { kindOf } from '../../tools/ctest/reasons.ts'
import { readEntries, type ReportedEntry } from '../../tools/ctest/reported-entries.ts'
import { toResults } from '../results.ts'
import { xmlFormat } from '../xml/format.ts'
import type { JunitCase } from './case.ts'
import { JunitElements } from './elements.ts'
import { toRun } from './run.ts'

function toEntry({ name, status, durationMs, details }: JunitCase): ReportedEntry {
  const skipMessage = details?.skip?.message ?? ''
  // An entry that could not start is written as skipped, though ctest counts it as failed.
  const unstarted = kindOf(skipMessage) === 'not-started'
  const reason = unstarted ? skipMessage : (details?.problems[0]?.message ?? '')
  const output = details?.outputs.map(text => text()).join('\n') ?? ''
  return { name, status: unstarted ? 'failed' : status, reason, durationMs, output }
}

const isCtestEntry = ({ isEntry, suite }: JunitCase): boolean => isEntry && suite.outputs.length === 0

class JunitReader extends JunitElements {
  constructor(private readonly source: ReportSource) {
    super()
  }

  results(): TestResults {
    const { cases } = this.report
    return cases.length > 0 && cases.every(isCtestEntry)
      ? readEntries(cases.map(toEntry), this.source)
      : toResults(toRun(this.report), this.source)
  }
}

/** JUnit XML, in the dialects of the many tools that write it. */
export const junit = xmlFormat({
  roots: ['testsuites', 'testsuite'],
  caseTag: 'testcase',
  open: source => new JunitReader(source)
})
