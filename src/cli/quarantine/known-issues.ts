import { entryFor, KNOWN_ISSUES, laneIn, type Terms } from '../../judge/advice/known-issues.ts'
import type { Candidate } from '../../judge/advice/quarantine-choice.ts'
import { failuresOf, recordedFailuresOf } from '../../judge/advice/quarantine-facts.ts'
import { matchesFailure, matchesJob, matchesTest } from '../../judge/facts/known-issues.ts'
import { unique } from '../../model/collections.ts'
import type { KnownIssue } from '../../model/config.ts'
import type { Refusal } from '../../model/quarantine-list.ts'
import type { Subject } from '../../model/report.ts'
import { today, type Triage } from '../../pipeline.ts'
import type { YamlFile } from '../../read/profiles/profile.ts'
import { parseConfig } from '../../read/settings/config.ts'
import { UserError } from '../../text/errors.ts'
import { citesTicket } from '../../text/tickets.ts'
import { addItems } from '../../text/yaml/add-items.ts'
import { dataOf, itemsAt, parse, valueAt } from '../../text/yaml/document.ts'
import { isFlowAt, removeItem, removeList } from '../../text/yaml/remove-items.ts'
import type { Result } from './result.ts'

/** Edits the `known-issues` of a config file. */

const FROM_BASE = 'A pull request is judged by the file on its base branch.'

export const knownIssuesIn = ({ text, path }: YamlFile): KnownIssue[] =>
  parseConfig(Buffer.from(text), path).knownIssues

function isExcused(subject: Subject, issues: KnownIssue[], { report, evidence }: Triage): boolean {
  const job = { job: subject.job, lane: laneIn(report, subject) }
  const date = today()
  const named = issues.filter(
    issue => issue.expiry >= date && matchesTest(issue, subject.test) && matchesJob(issue, job)
  )
  const failures = named.length > 0 ? failuresOf(subject, evidence.executions) : []
  return failures.length > 0 && named.some(issue => failures.every(failure => matchesFailure(issue, failure)))
}

/** An entry for each candidate that the given ones do not excuse yet. */
export function newEntries(
  candidates: Candidate[],
  existing: KnownIssue[],
  triage: Triage,
  terms: Terms
): { entries: KnownIssue[]; refusals: Refusal[] } {
  const entries: KnownIssue[] = []
  const refusals: Refusal[] = []
  for (const { test, subject } of candidates) {
    if (isExcused(subject, existing, triage) || isExcused(subject, entries, triage)) continue
    const failures = recordedFailuresOf(subject, triage.evidence.executions)
    if (failures.length > 0) entries.push(entryFor(subject, failures, triage.report, terms))
    else
      refusals.push({
        test,
        why: 'it printed nothing that tells this failure from another, so an entry would excuse any'
      })
  }
  return { entries, refusals }
}

export function addKnownIssues(file: YamlFile, candidates: Candidate[], triage: Triage, terms: Terms): Result {
  const { entries, refusals } = newEntries(candidates, knownIssuesIn(file), triage, terms)
  const items = JSON.parse(JSON.stringify(entries)) as unknown[]
  const text = items.length > 0 ? addItems(file.text, { path: [KNOWN_ISSUES], items }) : file.text
  if (text === undefined)
    throw new UserError(`${file.path} is unchanged: ${KNOWN_ISSUES} cannot be extended without changing other keys.`)
  return {
    text,
    effects: [],
    excused: unique(entries.map(({ test = '' }) => test)),
    refusals,
    isRefused: refusals.length > 0,
    notes: [`The tests still run, and a hang still takes its time. ${FROM_BASE}`]
  }
}

/** Throws if the other entries would not stay as they are, as when they refer to one of these. */
function withoutEntries(file: YamlFile, isLifted: boolean[]): string {
  const path = [KNOWN_ISSUES]
  const kept = (valueAt(file.data, path) as unknown[]).filter((_, index) => !isLifted[index])
  let { text } = file
  if (kept.length === 0 && !isFlowAt(text, path)) text = removeList(text, path)
  else
    for (let index = isLifted.lastIndexOf(true); index >= 0; index--) {
      const item = isLifted[index] ? itemsAt(parse(text), path)[index] : undefined
      if (item) text = removeItem(text, item)
    }
  if (JSON.stringify(valueAt(dataOf(text), path) ?? []) !== JSON.stringify(kept))
    throw new Error('other entries changed')
  return text
}

/** Undefined if no entry has the ticket. With a triage, it also names the failures that block again. */
export function liftKnownIssues(file: YamlFile, ticket: string, triage: Triage | undefined): Result | undefined {
  const issues = knownIssuesIn(file)
  const isLifted = issues.map(issue => citesTicket(issue.ticket, ticket))
  const [lifted, kept] = [issues.filter((_, index) => isLifted[index]), issues.filter((_, index) => !isLifted[index])]
  if (lifted.length === 0) return undefined
  let text: string
  try {
    text = withoutEntries(file, isLifted)
  } catch {
    throw new UserError(`${file.path} is unchanged: other entries refer to those of ${ticket} through an alias.`)
  }
  const subjects = triage?.report.findings.flatMap(finding => finding.subjects) ?? []
  const failing = subjects.filter(
    subject => triage && isExcused(subject, lifted, triage) && !isExcused(subject, kept, triage)
  )
  const named = lifted.map(({ test, message = '' }) => test ?? `any failure with "${message}"`)
  const noLongerExcused = unique([...named, ...failing.map(({ test, job }) => test ?? job)])
  const stillFailing = unique(failing.flatMap(({ test, stillFailing }) => (stillFailing ? (test ?? []) : [])))
  const warnings = stillFailing.map(test => `${test} still fails in these logs.`)
  return { text, effects: [], noLongerExcused, refusals: [], notes: [...warnings.slice(0, 5), FROM_BASE] }
}
