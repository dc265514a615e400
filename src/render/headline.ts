import { groupBy } from '../model/collections.ts'
import { count, list, number, quote } from '../text/phrases.ts'
import { plainSentence } from '../text/plain-text.ts'
import type { Finding, Report, Verdict } from '../model/report.ts'

/** The lines about the whole run, which the summary, the terminal, the check and the page share. */

type Noun = [singular: string, plural?: string]

const NOUNS: Record<Verdict, Noun> = {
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
  preexisting: ['failure that the base branch has too', 'failures that the base branch has too'],
  'known-issue': ['known issue']
}

/** A suite that passes has hit no limit, and is listed because it became slower. */
const SLOWER: Noun = ['suite that got slower', 'suites that got slower']

const nounOf = ({ verdict, outcome }: Finding): Noun =>
  verdict === 'over-budget' && outcome === 'passed' ? SLOWER : NOUNS[verdict]

function tally(findings: Finding[]): string {
  const counts = [...groupBy(findings, nounOf)].map(([noun, group]) => count(group.length, ...noun))
  return list(counts, 5)
}

/** Joins the work that did not run, and adds up the counts of tests. */
function untestedWork(findings: Finding[]): string {
  const others = new Set<string>()
  let tests = 0
  for (const { untested = '' } of findings) {
    const digits = /^([\d,]+) tests?$/.exec(untested)?.[1]
    if (digits) tests += Number(digits.replaceAll(',', ''))
    else others.add(untested)
  }
  return list([...(tests > 0 ? [count(tests, 'test')] : []), ...others], 2)
}

function blockingHeadline(blocking: Finding[]): string {
  const failures = blocking.filter(({ untested }) => !untested)
  const work = untestedWork(blocking.filter(({ untested }) => untested))
  if (failures.length === 0) return `Blocking: the failure is not yours, but it left ${work} untested`
  const action = failures.every(({ verdict }) => verdict === 'unconfirmed') ? 'look at' : 'fix'
  return `Blocking: ${action} ${tally(failures)}${work && `; a failure that is not yours also left ${work} untested`}`
}

/** The outcome and the next step, in one line. Text from logs and reports is between backticks. */
export function headlineSentence({ outcome, findings, run }: Report): string {
  if (run.pendingJobs > 0 && (outcome === 'passed' || outcome === 'excused'))
    return `Nothing blocks so far: wait for ${count(run.pendingJobs, 'more job')}`
  const worst = findings.filter(finding => finding.outcome === outcome)
  const yours = findings.filter(finding => finding.yours)
  switch (outcome) {
    case 'blocking':
      return blockingHeadline(worst)
    case 'rerun-needed':
      if (run.superseded && yours.length === 0) return 'Superseded: look at the newer run'
      return yours.length > 0
        ? `Re-run the failed jobs, and look at ${tally(yours)}`
        : `Re-run the failed jobs: not your change, only ${tally(worst)}`
    case 'excused':
      return yours.length > 0
        ? `Nothing blocks, but look at ${tally(yours)}`
        : `Not your change, nothing to do: only ${tally(worst)}`
    case 'passed':
      if (yours.length > 0) return `Passed, but look at ${tally(yours)}`
      return findings.length > 0 ? `Passed, nothing to do: it got past ${tally(findings)}` : 'Passed: nothing to do'
  }
}

/** The headline as plain text, for a title. */
export const headline = (report: Report): string => plainSentence(headlineSentence(report))

/** What was read. Text from logs and reports is between backticks. */
export function scopeLine({ run, totals, findings }: Report): string {
  const tests = (['passed', 'failed', 'skipped'] as const)
    .filter(result => totals[result] > 0)
    .map(result => `${number(totals[result])} ${result}`)
  const base = run.baseBranch ? quote(run.baseBranch) : 'the base branch'
  return [
    run.id > 0 && count(run.jobs, 'job'),
    run.attempts > 1 && count(run.attempts, 'attempt'),
    tests.length > 0 && `tests read: ${tests.join(', ')}`,
    run.baseRuns > 0
      ? `compared with ${count(run.baseRuns, 'run')} of ${base}`
      : findings.length > 0 && 'no base run to compare with'
  ]
    .filter(Boolean)
    .join(' · ')
}
