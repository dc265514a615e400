import type { TestResults } from '../../model/tests.ts'
import type { ResultSource } from '../console/session.ts'

/** A decoded file that may be a test report. */
export interface ReportText {
  text: string
  /** The name of the root element, if the text is XML. */
  root: string | undefined
}

export interface ReportSource extends ResultSource {
  /** Passes and skips need only be counted, because nothing will be compared with this report. */
  countsPasses?: boolean
}

/** One format of test reports. Each has a file in this folder and a line in `formats/index.ts`. */
export interface ReportFormat {
  /** Whether the text is in this format. Only content decides, never a file's name. */
  recognizes(report: ReportText): boolean
  /** `cut` is true if the report stops before its end. Throws `Unreadable` if nothing can be read. */
  read(report: ReportText, source: ReportSource): TestResults & { cut: boolean }
}
