import type { Report } from '../../model/report.ts'
import { headline } from '../headline.ts'
import { renderDocument } from './document.ts'

/** One triage as a self-contained page. */
export const renderReportPage = (report: Report): string => renderDocument(headline(report), { kind: 'report', report })
