import type { History } from '../../model/history.ts'
import type { Finding, Report, Subject } from '../../model/report.ts'
import type { Advice, Snippet } from '../advice.ts'
import type { MarkedExecution } from './execution-states.ts'

export interface PageSubject extends Subject {
  /** The shell line that runs just this test. */
  command?: string
  /** The blocks that set just this test aside, if its finding has others. */
  offers?: Snippet[]
}

export interface PageFinding extends Finding {
  subjects: PageSubject[]
  /** How many subjects the finding has, counting those that the page leaves out. */
  subjectCount: number
  /** What follows the first name in the title, such as ` and 2 other tests`. */
  others: string
  advice: Advice
}

/** A report with all that the browser cannot work out: the advice, and what depends on findings that are left out. */
export interface PageReport extends Report {
  headline: string
  findings: PageFinding[]
  executions: MarkedExecution[]
  /** What the page leaves out, if anything. */
  omitted: string
}

/** What a page carries as JSON. Both kinds share one script, so the bundle holds the chart library once. */
export type PageData = { kind: 'report'; report: PageReport } | { kind: 'history'; history: History }

export const DATA_ID = 'page-data'
