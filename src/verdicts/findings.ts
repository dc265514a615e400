import { createHash } from 'node:crypto'
import { fingerprintOf } from '../evidence/fingerprint.ts'
import { isUnread } from '../evidence/observe.ts'
import { pastOf } from '../history/past.ts'
import { byText, groupBy, unique } from '../model/collections.ts'
import type { Execution } from '../model/execution.ts'
import { clip, count } from '../model/phrases.ts'
import { severity, VERDICTS, type Finding, type Sighting, type Subject } from '../model/report.ts'
import { identicalValues, oneBuild } from './clues.ts'
import type { Judged } from './guards.ts'
import type { Context } from './symptom.ts'
import { hostNames } from './wording.ts'

type Group = [Judged, ...Judged[]]

const ORDER = Object.keys(VERDICTS)
const MOST_CLUES = 6

function sightingOf(execution: Execution, group: Group): Sighting {
  const failing = group.find(({ symptom }) => symptom.failedIn.includes(execution))?.symptom
  const passed = group.some(({ symptom }) => symptom.passes.includes(execution))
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

/** The one to tell of: the latest that still fails. */
const leadOf = (group: Group): Judged => group.findLast(one => one.stillFailing) ?? group.at(-1) ?? group[0]

function subjectOf(group: Group, { jobs }: Context): Subject {
  const { symptom, ruling } = leadOf(group)
  const { job, test, last } = symptom
  const batch = test === null ? undefined : last.of?.batch
  return {
    job,
    test,
    stillFailing: group.some(one => one.stillFailing),
    reason: ruling.reason,
    executions: (jobs.get(job) ?? []).map(execution => sightingOf(execution, group)),
    harness: batch?.harness,
    entry: batch?.entry,
    location: test === null && symptom.cause !== 'build' && symptom.cause !== 'step' ? undefined : last.failure.location
  }
}

function findingOf(groups: [Group, ...Group[]], key: string, context: Context): Finding {
  const all = groups.flat()
  const first = groups.find(group => group.some(one => one.stillFailing)) ?? groups[0]
  const lead = leadOf(first)
  const { ruling, symptom } = lead
  const { failure, execution, of } = symptom.last
  const subjects = [first, ...groups.filter(group => group !== first)].map(group => subjectOf(group, context))
  const outcome = lead.stillFailing ? VERDICTS[ruling.verdict] : 'passed'
  const jobs = new Set(subjects.map(({ job }) => job)).size
  const shared =
    symptom.test === null
      ? `${count(jobs, 'job')} share this cause.`
      : `${count(subjects.length, 'failure')} in ${count(jobs, 'job')} share this cause.`
  // Each slow host has its own numbers.
  const siblings = ruling.verdict === 'slow-runner' ? all.filter(one => one !== lead).map(one => one.ruling.reason) : []
  const isNew = all.some(one => one.ruling.isNew)
  const clues = [
    ...siblings.slice(0, MOST_CLUES),
    ...(siblings.length > 0 ? all : [lead]).flatMap(one => one.ruling.clues ?? []).slice(0, MOST_CLUES)
  ]
  return {
    verdict: ruling.verdict,
    reason: [ruling.reason, identicalValues(lead), subjects.length > 1 && shared].filter(Boolean).join(' '),
    nextStep: ruling.nextStep,
    clues: unique([...clues, ...oneBuild(lead, context)]),
    hosts: hostNames(unique(all.flatMap(one => one.symptom.failedIn))).sort(byText),
    suspects: unique(all.flatMap(one => one.ruling.suspects ?? [])),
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
    seed: of?.batch.seed,
    reproduce: execution.reproduce,
    past: symptom.test === null ? undefined : pastOf(symptom.history)
  }
}

/** Each (job, test, verdict) is one subject, and subjects with one verdict and one fingerprint are one finding. */
export function findingsOf(judged: Judged[], context: Context): Finding[] {
  const subjects = groupBy(judged, ({ symptom, ruling }) => `${symptom.job}\n${symptom.test}\n${ruling.verdict}`)
  const causeOf = (group: Group): string => {
    const { ruling, symptom } = leadOf(group)
    return `${ruling.verdict}\n${ruling.groupBy ?? `${symptom.step ?? ''}\n${fingerprintOf(symptom.last.failure).text}`}`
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
