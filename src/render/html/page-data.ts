import type { History } from '../../model/history.ts'
import type { Report } from '../../model/report.ts'

/** What a page carries as JSON. Both kinds share one script, so the bundle holds the chart library once. */
export type PageData = { kind: 'report'; report: Report } | { kind: 'history'; history: History }

export const DATA_ID = 'page-data'
