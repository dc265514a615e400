import { failedKeys, Observer } from './facts/observe.ts'
import { Paces } from './compare/pace.ts'
import { totalsOf } from './facts/totals.ts'
import { byText, entryOf, groupBy, memoize, unique } from '../model/collections.ts'
import type { Config } from '../model/config.ts'
import type { Evidence, Execution, Gap } from '../model/execution.ts'
import type { ExecutionSummary, Report } from '../model/report.ts'
import { findingsOf } from './findings/findings.ts'
import { withQuarantineFacts } from './advice/quarantine-facts.ts'
import { account } from './accounting/index.ts'
import { jobProblems } from './problems/job-problems.ts'
import { notesOf } from './findings/notes.ts'
import { RULES } from './rules/index.ts'
import { isSuperseded } from './rules/superseded.ts'
import { unconfirmed } from './rules/unconfirmed.ts'
import type { Context, Judged, Ruling, Problem } from './problems/problem.ts'
import { apartByName, testProblems } from './problems/test-problems.ts'
import { originQuestions, type OriginQuestion } from './origin/questions.ts'

/** Thousands of failures often get the same sentence, which is then kept once. */
const reasonsOf = memoize<Context, Map<string, string>>(() => new Map())

function rule(problem: Problem, context: Context): Judged {
  let ruling: Ruling | undefined
  for (const candidate of RULES) ruling ??= candidate(problem, context)
  ruling ??= unconfirmed(problem, context)
  const { reason } = ruling
  ruling.reason = entryOf(reasonsOf(context), reason, () => reason)
  return { problem, ruling, stillFailing: ruling.stillFailing ?? problem.stillFailing }
}

function listedApart(judged: Judged): Judged[] {
  const problems = apartByName(judged.problem)
  return problems.length === 1 ? [judged] : problems.map(problem => ({ ...judged, problem }))
}

function summarise(execution: Execution, { paces }: Context): ExecutionSummary {
  const { id, job, lane, attempt, host, green, startedAt, completedAt, url, gpuLabel } = execution
  return {
    ...{ id, job, lane, attempt, host: host.name, traits: host.traits, green, url, gpuLabel },
    startedAt: startedAt > 0 ? new Date(startedAt).toISOString() : '',
    durationMs: Math.max(0, completedAt - startedAt),
    pace: paces.of(execution)?.ratio
  }
}

export function contextOf(evidence: Evidence, config: Config, today: string): Context {
  const { base, baselineRuns } = evidence
  const executions = evidence.executions.toSorted((a, b) => byText(a.job, b.job) || a.attempt - b.attempt)
  return {
    evidence: { ...evidence, executions },
    config,
    today,
    observer: new Observer(failedKeys([...executions, ...base.flatMap(baseRun => baseRun.executions)])),
    paces: new Paces({ executions, base, baselineRuns }),
    jobs: groupBy(executions, execution => execution.job),
    lanes: groupBy(executions, execution => execution.lane)
  }
}

/** The verdicts on all that went wrong in the attempts of one job. `standIns` count as passes that were not seen. */
export function ruleOnJob(attempts: Execution[], context: Context): { judged: Judged[]; standIns: Execution[] } {
  const { problems, limits, standIns } = testProblems(attempts, context)
  const judged = [...problems, ...jobProblems(attempts, limits, context)].map(problem => rule(problem, context))
  return { judged, standIns }
}

export interface Judgement {
  report: Report
  /** What is worth looking up about where its failures came from. */
  questions: OriginQuestion[]
}

/** Turns evidence into a report. `today` is YYYY-MM-DD. */
export const judge = (evidence: Evidence, config: Config, today: string): Report =>
  judgeAndAsk(evidence, config, today).report

export function judgeAndAsk(evidence: Evidence, config: Config, today: string): Judgement {
  const { run, base, baselineRuns } = evidence
  const context = contextOf(evidence, config, today)
  const { executions } = context.evidence
  const ruled = [...context.jobs.values()].map(attempts => ruleOnJob(attempts, context))
  const gaps = unique(ruled.flatMap(({ standIns }) => standIns)).map(({ job, attempt }): Gap => ({
    what: `the test results of ${job}, attempt ${attempt}`,
    why: 'they are gone, so its green conclusion stands in for a seen pass'
  }))
  const ofJobs = ruled.flatMap(({ judged }) => judged)
  const judged = account(ofJobs, context)
  const { findings: found, leads } = findingsOf(judged.flatMap(listedApart), context)
  const findings = withQuarantineFacts(found, context.evidence)
  const report: Report = {
    schemaVersion: 1,
    outcome: findings[0]?.outcome ?? 'passed',
    date: today,
    run: {
      ...{ id: run.id, repository: run.repository, workflow: run.workflowName, url: run.url, sha: run.sha },
      ...{
        attempts: run.attempt,
        jobs: context.jobs.size,
        pendingJobs: evidence.pendingJobs?.length ?? 0,
        superseded: isSuperseded(evidence) || undefined,
        baseBranch: run.baseBranch,
        baseRuns: Math.min(base.length, baselineRuns)
      }
    },
    findings,
    totals: totalsOf(executions),
    gaps: [...evidence.gaps, ...gaps],
    notes: notesOf(
      judged.map(({ problem }) => problem),
      context
    ),
    executions: executions.map(execution => summarise(execution, context))
  }
  return { report, questions: originQuestions(findings, leads, context) }
}
