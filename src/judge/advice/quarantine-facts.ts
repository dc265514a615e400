import { isDeepStrictEqual } from 'node:util'
import { groupBy, memoize, unique } from '../../model/collections.ts'
import type { RecordedFailure } from '../../model/config.ts'
import type { Evidence, Execution } from '../../model/execution.ts'
import type { Logs } from '../../model/quarantine-list.ts'
import type { Finding, QuarantineFacts, Subject } from '../../model/report.ts'
import type { Failure } from '../../model/tests.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { quote } from '../../text/phrases.ts'
import { failuresFrom, recordOf } from '../compare/failures/recorded.ts'
import { isSameAsAny } from '../compare/failures/same-failure.ts'
import { fromOneSource } from '../facts/log-or-report.ts'
import { failedAttemptsOf, type FailedAttempt } from '../facts/observe.ts'
import { isOffered, objectionTo } from './quarantine-choice.ts'

/** Takes from the executions what a quarantine needs and a finding does not hold. */

/** A test that fails in more ways than this has no one failure to be known by. */
const MOST_RECORDED = 20
/** Past this many findings, none gets the facts, which keeps a huge report small. */
const FINDINGS_WITH_FACTS = 200

const indexed = memoize((executions: Execution[]) => new Map(executions.map(execution => [execution.id, execution])))

export const executionsThatFailed = (subject: Subject, executions: Execution[]): Execution[] =>
  subject.executions.flatMap(({ id, result }) =>
    result === 'failed' || result === 'retried' ? (indexed(executions).get(id) ?? []) : []
  )

const failedIn = memoize((execution: Execution) => {
  const failed = failedAttemptsOf(execution)
  return { byKey: groupBy(failed, ({ key }) => key), keyOf: new Map(failed.map(({ name, key }) => [name, key])) }
})

/** The failed attempts of a test in each execution, from both its log and its reports. */
function attemptsOf(subject: Subject, executions: Execution[]): FailedAttempt[][] {
  const indexes = executionsThatFailed(subject, executions).map(failedIn)
  const keys = unique(indexes.flatMap(({ keyOf }) => keyOf.get(subject.test ?? '') ?? []))
  return indexes.map(({ byKey }) => keys.flatMap(key => byKey.get(key) ?? []))
}

/** The failures of a test that a triage judges. */
export const failuresOf = (subject: Subject, executions: Execution[]): Failure[] =>
  attemptsOf(subject, executions).flatMap(attempts => fromOneSource(attempts).flatMap(({ failure }) => failure ?? []))

/**
 * Each different failure of a test. A log and a report word one failure differently, and a later triage may have either,
 * so both are kept. Empty if a triage could not tell one of them from another failure.
 */
export function recordedFailuresOf(subject: Subject, executions: Execution[]): RecordedFailure[] {
  let records: RecordedFailure[] = []
  const isAmong = (failure: Failure, among: RecordedFailure[]): boolean => isSameAsAny(failure, failuresFrom(among))
  const byExecution = attemptsOf(subject, executions)
  const isSteady = (record: RecordedFailure): boolean =>
    byExecution.length > 1 &&
    /\d/.test(record.message + (record.context ?? '')) &&
    byExecution.every(attempts => attempts.some(({ failure }) => isDeepStrictEqual(recordOf(failure), record)))
  for (const { failure } of byExecution.flat()) {
    if (records.length === MOST_RECORDED || isAmong(failure, records)) continue
    const record = recordOf(failure)
    if (isAmong(failure, [record])) records = [...records, { ...record, steady: isSteady(record) || undefined }]
  }
  return failuresOf(subject, executions).every(failure => isAmong(failure, records)) ? records : []
}

export const logsOf = memoize(({ executions, base }: Pick<Evidence, 'executions' | 'base'>): Logs => ({
  executions,
  base: base.flatMap(run => run.executions)
}))

/** Why the tool's own filter would stop more than the tests of the finding, if the execution shows that it would. */
function objectionToFilter(
  { test, harness }: Subject,
  { subjects }: Finding,
  execution: Execution
): string | undefined {
  const commands = toolNamed(harness)?.commands
  if (test === null || !commands?.excludesToo) return undefined
  const other = execution.testAttempts.find(
    ({ name, key, session }) =>
      session.harness === harness &&
      commands.excludesToo?.(test, name) &&
      key !== failedIn(execution).keyOf.get(test) &&
      !subjects.some(subject => subject.test === name)
  )
  return other && `the tool's filter would stop ${quote(other.name)} too`
}

function factsOf(subject: Subject, finding: Finding, logs: Logs): QuarantineFacts {
  const last = executionsThatFailed(subject, logs.executions).at(-1)
  const [ofProject] = PROFILES.flatMap(profile => (last && profile.exclusionOf(subject, last, logs)) ?? [])
  return {
    failures: recordedFailuresOf(subject, logs.executions),
    objection: last && objectionToFilter(subject, finding, last),
    ...ofProject
  }
}

export const withQuarantineFacts = (findings: Finding[], evidence: Evidence): Finding[] =>
  findings.map((finding, rank) => {
    if (rank >= FINDINGS_WITH_FACTS || !isOffered(finding)) return finding
    const subjects = finding.subjects.map(subject =>
      objectionTo(subject, finding) ? subject : { ...subject, quarantine: factsOf(subject, finding, logsOf(evidence)) }
    )
    return { ...finding, subjects }
  })
