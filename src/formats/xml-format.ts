import type { TestResults } from '../model/tests.ts'
import type { Visitor } from './xml.ts'

/** A reader of one report in one XML format. */
export interface XmlFormat extends Visitor {
  /** The element of one test, at which a report that is cut short can be trimmed. */
  caseTag: string
  results(): TestResults
}
