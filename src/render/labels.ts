import type { Finding, Verdict } from '../model/report.ts'
import { outputOf } from './cause.ts'

/** The few words that say what a finding is and whose it is. */

/** Verdicts that point at the change when the base branch passes the same test. */
const POINT_AT_CHANGE: readonly Verdict[] = ['regression', 'order-dependent', 'hang']

export const labelOf = ({ verdict, isNew }: Finding): string => (isNew ? `${verdict} (new)` : verdict)

function pointsAtChange({ verdict, past, subjects }: Finding): boolean {
  const failures = subjects[0]?.executions.filter(({ result }) => result === 'failed').length ?? 0
  const basePasses = past?.trend.at(-1) === false
  // A single hang is often the machine's.
  return POINT_AT_CHANGE.includes(verdict) && basePasses && (verdict !== 'hang' || failures > 1)
}

/** Answers "is it mine?" without claiming more than the evidence shows. */
export function blameOf(finding: Finding): string {
  const { outcome, yours, untested } = finding
  if (untested) return 'left untested'
  if (outcome === 'passed') return yours ? 'passes now, but may be your change' : 'passes now'
  // The heading above such a finding already says that it is not the change's.
  if (!yours) return 'still failing'
  if (finding.alsoIn) return 'fails in other pull requests too'
  return pointsAtChange(finding) ? 'probably your change' : 'may be your change'
}

/** The title of the collapsed part of a finding. */
export function evidenceTitle(finding: Finding): string {
  if (finding.stack) return 'Stack, output and attempts'
  return outputOf(finding) ? 'Output and attempts' : 'Attempts'
}

export const FLEET_NOTE_TITLE = 'A note for whoever runs the machines'

/** Every view lists the findings under these headings. */
export const PARTS = [
  { title: 'Look at these', holds: (finding: Finding): boolean => finding.yours },
  { title: 'Not your change', holds: (finding: Finding): boolean => !finding.yours }
] as const
