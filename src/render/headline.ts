import { groupBy } from '../model/collections.ts'
import { count, list, number } from '../model/phrases.ts'
import type { Finding, Outcome, Report, Subject, Verdict } from '../model/report.ts'

/** The words that the summary, the terminal, the check and the page share. */

export const ICONS: Record<Outcome, string> = { passed: '✅', excused: '☑️', 'rerun-needed': '🔁', blocking: '❌' }

const NOUNS: Record<Verdict, [singular: string, plural?: string]> = {
  regression: ['regression'],
  'order-dependent': ['order-dependent failure'],
  hang: ['hang'],
  'over-budget': ['suite over its time limit', 'suites over their time limit'],
  environment: ['host-specific failure'],
  unconfirmed: ['unconfirmed failure'],
  flaky: ['flake'],
  'slow-runner': ['slow runner'],
  infrastructure: ['infrastructure fault'],
  'rate-limit': ['rate limit'],
  preexisting: ['failure that the base has too', 'failures that the base has too'],
  'known-issue': ['known issue']
}

const tally = (findings: Finding[]): string =>
  list(
    [...groupBy(findings, ({ verdict }) => verdict)].map(([verdict, group]) => count(group.length, ...NOUNS[verdict])),
    5
  )

/** The outcome and the next step, in one line. */
export function headline({ outcome, findings, run }: Report): string {
  if (run.pendingJobs > 0 && (outcome === 'passed' || outcome === 'excused'))
    return `Nothing blocks so far: wait for ${count(run.pendingJobs, 'more job')}`
  const worst = findings.filter(finding => finding.outcome === outcome)
  const yours = findings.filter(finding => finding.yours)
  switch (outcome) {
    case 'blocking':
      return worst.every(({ verdict }) => verdict === 'unconfirmed')
        ? `Blocking: look at ${tally(worst)}`
        : `Blocking: fix ${tally(worst)}`
    case 'rerun-needed':
      return `Re-run the failed jobs: only ${tally(worst)} in the way`
    case 'excused':
      return `Excused, nothing to do: only ${tally(worst)}`
    case 'passed':
      if (yours.length > 0) return `Passed, but look at ${tally(yours)}`
      return findings.length > 0 ? `Passed, nothing to do: it got past ${tally(findings)}` : 'Passed: nothing to do'
  }
}

export function scopeLine({ run, totals }: Report): string {
  const read = totals.passed + totals.failed + totals.skipped
  const tests = `tests read: ${number(totals.passed)} passed, ${number(totals.failed)} failed, ${number(totals.skipped)} skipped`
  const base = run.baseRuns > 0 ? count(run.baseRuns, 'base run') : 'no base run'
  return [count(run.jobs, 'job'), count(run.attempts, 'attempt'), base, ...(read > 0 ? [tests] : [])].join(' · ')
}

/** Keeps the first part of a nested job's name, which often names the platform, and the last. */
export function shortJob(job: string): string {
  const parts = job.split(' / ')
  return parts.length > 2 ? `${parts[0]?.replace(/::.*/, '')} / ${parts.at(-1)}` : job
}

export const nameOf = ({ test, job }: Subject): string => test ?? shortJob(job)

export function findingTitle({ subjects }: Finding, show: (text: string) => string): string {
  const [first] = subjects
  const more = subjects.length - 1
  return `${first ? show(nameOf(first)) : ''}${more > 0 ? ` and ${count(more, 'other')}` : ''}`
}

export const labelOf = ({ verdict, isNew }: Finding): string => (isNew ? `${verdict} (new)` : verdict)

export const stateOf = ({ outcome }: Finding): string => (outcome === 'passed' ? 'passes now' : 'still failing')

export const PARTS = [
  { title: 'Look at these', holds: (finding: Finding): boolean => finding.yours },
  { title: 'Not your change', holds: (finding: Finding): boolean => !finding.yours }
] as const
