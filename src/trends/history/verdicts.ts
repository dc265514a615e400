import { hasFailedTest } from '../../judge/facts/observe.ts'
import { knockOnOf } from '../../judge/findings/shared-causes.ts'
import { contextOf, ruleOnJob } from '../../judge/judge.ts'
import type { Judged } from '../../judge/problems/problem.ts'
import { roamingFault } from '../../judge/rules/roaming-fault.ts'
import { entryOf } from '../../model/collections.ts'
import type { Config } from '../../model/config.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import type { Verdict } from '../../model/report.ts'

/** Judges each run of a history by the rules of a triage, with the runs before it as its base. */

const BASE_RUNS = 5

export interface FailureVerdict {
  verdict: Verdict
  /** Whether the test was only in the way of another's GPU fault, or of one that roams its lane. */
  isCollateral: boolean
}

export interface JudgedRun {
  evidence: RunEvidence
  /** By execution and test. A test that only happened to be running at a time limit has no verdict. */
  verdictOf: (execution: Execution, key: string) => FailureVerdict | undefined
  judged: Judged[]
}

const wentWrong = (execution: Execution): boolean => !execution.green || hasFailedTest(execution)

function judgeRun(evidence: RunEvidence, base: RunEvidence[], config: Config): JudgedRun {
  const verdicts = new Map<string, FailureVerdict>()
  const verdictOf = ({ id }: Execution, key: string): FailureVerdict | undefined => verdicts.get(`${id} ${key}`)
  if (!evidence.executions.some(wentWrong)) return { evidence, verdictOf, judged: [] }
  const run = { ...evidence.run, baseBranch: evidence.run.branch, defaultBranch: evidence.run.branch }
  const whole = { ...evidence, run, base, baselineRuns: base.length, gaps: [], skippedArtifacts: [] }
  // A known issue is still a flake or a breakage.
  const context = contextOf(whole, { ...config, knownIssues: [] }, '')
  const jobs = [...context.jobs.values()].filter(attempts => attempts.some(wentWrong))
  const judged = jobs.flatMap(attempts => ruleOnJob(attempts, context).judged)
  for (const item of judged.filter(({ problem }) => problem.test !== null)) {
    const { problem, ruling } = item
    const isCollateral = Boolean(knockOnOf(item) ?? roamingFault(problem, context))
    for (const { execution, of } of problem.failures)
      verdicts.set(`${execution.id} ${of?.key}`, { verdict: ruling.verdict, isCollateral })
  }
  return { evidence, verdictOf, judged }
}

/** Takes runs newest first, and holds each until its base has come. */
export class RunJudge {
  private readonly waiting = new Map<number, RunEvidence[]>()

  constructor(
    private readonly config: Config,
    private readonly take: (run: JudgedRun) => void
  ) {}

  add(evidence: RunEvidence): void {
    const queue = entryOf(this.waiting, evidence.run.workflowId, () => [])
    queue.push(evidence)
    this.judgeWhile(queue, ({ executions }) => queue.length > BASE_RUNS || !executions.some(wentWrong))
  }

  end(): void {
    for (const queue of this.waiting.values()) this.judgeWhile(queue, () => true)
  }

  private judgeWhile(queue: RunEvidence[], isReady: (next: RunEvidence) => boolean): void {
    for (let next; (next = queue[0]) && isReady(next); queue.shift())
      this.take(judgeRun(next, queue.slice(1), this.config))
  }
}
