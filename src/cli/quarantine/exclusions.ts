import { knownIssuesText, type Terms } from '../../judge/advice/known-issues.ts'
import { siblingsOf, type Candidate } from '../../judge/advice/quarantine-choice.ts'
import { executionsThatFailed, logsOf } from '../../judge/advice/quarantine-facts.ts'
import { groupBy, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { ExclusionFile, ExclusionRequest, Logs } from '../../model/quarantine-list.ts'
import type { Triage } from '../../pipeline.ts'
import { UserError } from '../../text/errors.ts'
import { fits } from '../../text/names.ts'
import type { Flags } from '../flags.ts'
import { newEntries } from './known-issues.ts'
import type { Result, Siblings } from './result.ts'

/** Edits a project's own file of exclusions. */

const namesIn = (executions: Execution[], pattern: string): string[] =>
  unique(
    executions.flatMap(({ testAttempts }) => testAttempts.flatMap(({ name }) => (fits(pattern, name) ? name : [])))
  )

const failedIn = (candidates: Candidate[], { executions }: Logs): Execution[] =>
  unique(candidates.flatMap(({ subject }) => executionsThatFailed(subject, executions)))

function requestsOf(candidates: Candidate[], logs: Logs, { test: patterns, gpu, os }: Flags): ExclusionRequest[] {
  if (!patterns)
    return [...groupBy(candidates, ({ test }) => test)].map(([pattern, ofTest]) => {
      const executions = failedIn(ofTest, logs)
      return { pattern, executions, failedIn: executions }
    })
  return patterns.map(pattern => {
    const executions = logs.executions.filter(execution => namesIn([execution], pattern).length > 0)
    if (executions.length === 0)
      throw new UserError(
        `No test in the logs fits --test "${pattern}", so nothing shows what it would stop. Check the name, or read more jobs with --logs all.`
      )
    const failing = candidates.filter(({ test }) => fits(pattern, test))
    return { pattern, executions, failedIn: failedIn(failing, logs), gpu, os }
  })
}

function siblingsOfHangs(candidates: Candidate[], { executions, base }: Logs, asked: string[]): Siblings[] {
  const hung = unique(candidates.filter(({ finding }) => finding.verdict === 'hang').map(({ test }) => test))
  return [...groupBy(hung, siblingsOf)]
    .filter(([pattern]) => !asked.some(wide => fits(wide, pattern)))
    .map(([pattern, [test]]) => ({
      test,
      pattern,
      tests: namesIn([...executions, ...base], pattern).filter(name => !hung.includes(name))
    }))
}

export function addExclusions(
  file: ExclusionFile,
  candidates: Candidate[],
  triage: Triage,
  flags: Flags,
  terms: Terms
): Result {
  const logs = logsOf(triage.evidence)
  const edit = file.add(requestsOf(candidates, logs, flags), logs, flags.ticket?.trim())
  const refused = unique(edit.refusals.map(({ test }) => test))
  const isRefused = ({ test }: Candidate): boolean => refused.some(pattern => fits(pattern, test))
  const { entries } = newEntries(candidates.filter(isRefused), [], triage, terms)
  const excluded = candidates.filter(candidate => !isRefused(candidate))
  return {
    ...edit,
    isRefused: refused.length > 0,
    instead: entries.length > 0 ? knownIssuesText(entries) : undefined,
    siblings: siblingsOfHangs(excluded, logs, flags.test ?? [])
  }
}
