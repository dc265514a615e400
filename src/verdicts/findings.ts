import { createHash } from 'node:crypto'
import { fingerprintOf } from '../evidence/fingerprint.ts'
import { isUnread } from '../evidence/observe.ts'
import { pastOf } from './past.ts'
import { byText, groupBy, unique } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import { clip, count } from '../model/phrases.ts'
import { severity, VERDICTS, type Finding, type Sighting, type Subject } from '../model/report.ts'
import { identicalValues, sharedBuild } from './clues.ts'
import type { Judged } from './problem.ts'
import type { Context } from './problem.ts'
import { hostNames } from './wording.ts'

type Group = [Judged, ...Judged[]]

const ORDER = Object.keys(VERDICTS)
const MOST_CLUES = 6

function sightingOf(execution: Execution, group: Group): Sighting {
  const failing = group.find(({ problem }) => problem.failedIn.includes(execution))?.problem
  const passed = group.some(({ problem }) => problem.passes.includes(execution))
  const quiet = passed ? 'passed' : isUnread(execution) ? 'unread' : 'not-run'
  const result = !failing
    ? quiet
    : failing.cause === 'pace'
      ? 'slow'
      : passed && failing.test !== null
        ? 'retried'
        : 'failed'
  return { id: execution.id, attempt: execution.attempt, host: execution.host.name, result }
}

/** The member that a finding describes: the latest that still fails. */
const leadOf = (group: Group): Judged => group.findLast(member => member.stillFailing) ?? group.at(-1) ?? group[0]

function subjectOf(group: Group, { jobs }: Context): Subject {
  const { problem, ruling } = leadOf(group)
  const { job, test, last } = problem
  const session = test === null ? undefined : last.of?.session
  return {
    job,
    test,
    stillFailing: group.some(member => member.stillFailing),
    reason: ruling.reason,
    executions: (jobs.get(job) ?? []).map(execution => sightingOf(execution, group)),
    harness: session?.harness,
    entry: session?.entry,
    location: test === null && problem.cause !== 'build' && problem.cause !== 'step' ? undefined : last.failure.location
  }
}

function findingOf(groups: [Group, ...Group[]], key: string, context: Context): Finding {
  const all = groups.flat()
  const first = groups.find(group => group.some(member => member.stillFailing)) ?? groups[0]
  const lead = leadOf(first)
  const { ruling, problem } = lead
  const { failure, execution, of } = problem.last
  const subjects = [first, ...groups.filter(group => group !== first)].map(group => subjectOf(group, context))
  const outcome = lead.stillFailing && !lead.mayFail ? VERDICTS[ruling.verdict] : 'passed'
  const jobs = new Set(subjects.map(({ job }) => job)).size
  const shared =
    problem.test === null
      ? `${count(jobs, 'job')} share this cause.`
      : `${count(subjects.length, 'failure')} in ${count(jobs, 'job')} share this cause.`
  // Each slow host has different numbers, so each gets a line.
  const siblings =
    ruling.verdict === 'slow-runner' ? all.filter(member => member !== lead).map(member => member.ruling.reason) : []
  const isNew = all.some(member => member.ruling.isNew)
  const clues = [
    ...siblings.slice(0, MOST_CLUES),
    ...(siblings.length > 0 ? all : [lead]).flatMap(member => member.ruling.clues ?? []).slice(0, MOST_CLUES)
  ]
  return {
    verdict: ruling.verdict,
    reason: [
      ruling.reason,
      identicalValues(lead),
      lead.mayFail && lead.stillFailing && 'The job is allowed to fail.',
      subjects.length > 1 && shared
    ]
      .filter(Boolean)
      .join(' '),
    nextStep: ruling.nextStep,
    clues: unique([...clues, ...sharedBuild(lead, context)]),
    hosts: hostNames(unique(all.flatMap(member => member.problem.failedIn))).sort(byText),
    suspects: unique(all.flatMap(member => member.ruling.suspects ?? [])),
    subjects,
    outcome,
    yours:
      isNew ||
      outcome === 'blocking' ||
      ruling.verdict === 'hang' ||
      (VERDICTS[ruling.verdict] === 'blocking' && ruling.verdict !== 'environment'),
    isNew,
    fingerprint: createHash('sha256').update(key).digest('hex').slice(0, 12),
    kind: failure.kind,
    message: clip(failure.message.split('\n')[0] ?? '', 300),
    excerpt: failure.excerpt,
    url: execution.url,
    seed: of?.session.seed,
    reproduce: execution.reproduce,
    untested: ruling.untested,
    past: problem.test === null ? undefined : pastOf(problem.history)
  }
}

/** Each (job, test, verdict) is one subject, and subjects with one verdict and one fingerprint are one finding. */
export function findingsOf(judged: Judged[], context: Context): Finding[] {
  const subjects = groupBy(judged, ({ problem, ruling }) => `${problem.job}\n${problem.test}\n${ruling.verdict}`)
  const causeOf = (group: Group): string => {
    const { ruling, problem, mayFail } = leadOf(group)
    return `${ruling.verdict}${mayFail ? ' allowed' : ''}\n${ruling.groupBy ?? `${problem.step ?? ''}\n${fingerprintOf(problem.last.failure).text}`}`
  }
  return [...groupBy(subjects.values(), causeOf)]
    .map(([key, groups]) => findingOf(groups, key.slice(key.indexOf('\n')), context))
    .sort(
      (a, b) =>
        severity(b.outcome) - severity(a.outcome) ||
        ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict) ||
        b.subjects.length - a.subjects.length ||
        byText(`${a.subjects[0]?.job} ${a.subjects[0]?.test}`, `${b.subjects[0]?.job} ${b.subjects[0]?.test}`)
    )
}
