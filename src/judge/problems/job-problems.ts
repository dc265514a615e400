import { lanesOf, viewOf, type BaseView, type Occurrence, type Seen } from '../compare/base.ts'
import { failedAttemptsOf, mayHideFailures } from '../facts/observe.ts'
import { plainFailure } from '../facts/results.ts'
import { entryOf, groupBy, memoize, unique } from '../../model/collections.ts'
import { isOutage, type CauseKind, type Execution, type RunEvidence } from '../../model/execution.ts'
import { isWorthReportingAsSlow } from './slowness.ts'
import { idledMostOfLimit } from '../fleet/faults.ts'
import type { Context, Problem } from './problem.ts'
import { withNewLinesFirst } from './new-lines.ts'

type Kind = NonNullable<Problem['cause']>

const stepsByName = memoize(({ steps }: Execution) => groupBy(steps, ({ name }) => name))

const stepResult = (execution: Execution, step: string): string | null | undefined =>
  stepsByName(execution).get(step)?.[0].conclusion

const passedStep = (execution: Execution, step: string): boolean => {
  const result = stepResult(execution, step)
  return result === 'success' || (execution.green && result !== 'skipped')
}

/** Whether a later execution got past the point at which an earlier one failed. */
function gotPast(later: Execution, kind: Kind, step: string): boolean {
  // A green job may have had no need of a download that failed before. Any other step must have run.
  if (passedStep(later, step) || (later.green && isOutage(kind))) return true
  if (later.causes.some(cause => cause.kind === kind) || stepResult(later, step) === 'skipped') return false
  if (isOutage(kind) || kind === 'cancelled') return later.logRead || later.testAttempts.length > 0
  // It failed in the same step, but this time the tests ran to their end and say why.
  return (
    kind !== 'step' &&
    later.causes.length === 0 &&
    later.testAttempts.length > 0 &&
    later.sessions.every(session => session.finished)
  )
}

function seeOnBase(kind: Kind, step: string): (execution: Execution) => Seen {
  return execution => {
    const ofTests =
      kind === 'limit'
        ? failedAttemptsOf(execution).filter(
            ({ failure }) => failure.kind === 'timeout' && !idledMostOfLimit(failure.stall)
          )
        : []
    const failures = [...execution.causes.filter(cause => cause.kind === kind), ...ofTests].map(({ failure }) => ({
      execution,
      failure
    }))
    return {
      execution,
      failures,
      standing: failures.length > 0,
      passed: failures.length === 0 && passedStep(execution, step)
    }
  }
}

const viewsIn = memoize<RunEvidence, Map<string, BaseView>>(() => new Map())

/** A view lists every failure of its kind, so the steps that fared alike on the base share one. */
function viewOfCause(run: RunEvidence, { job, lane }: Execution, kind: Kind, step: string): BaseView {
  const passed = (lanesOf(run).get(lane) ?? []).map(execution => passedStep(execution, step))
  return entryOf(viewsIn(run), [job, lane, kind, passed].join('\n'), () =>
    viewOf(run, job, lane, seeOnBase(kind, step))
  )
}

export function jobProblem(
  kind: Kind,
  step: string,
  failures: [Occurrence, ...Occurrence[]],
  context: Context
): Problem {
  const last = failures.at(-1) ?? failures[0]
  const { job, lane } = last.execution
  const executions = context.jobs.get(job) ?? []
  const failedIn = unique(failures.map(({ execution }) => execution))
  const later = executions.slice(executions.indexOf(last.execution) + 1)
  const history = context.evidence.base.map(run => viewOfCause(run, last.execution, kind, step))
  return {
    job,
    lane,
    test: null,
    cause: kind,
    step,
    failures,
    last,
    failedIn,
    failedAttempts: failedIn.length,
    passes: executions.filter(execution => !failedIn.includes(execution) && passedStep(execution, step)),
    unread: executions.filter(execution => !failedIn.includes(execution) && mayHideFailures(execution)),
    stillFailing: kind !== 'pace' && !last.execution.green && !later.some(execution => gotPast(execution, kind, step)),
    observations: [],
    history,
    base: history.slice(0, context.evidence.baselineRuns)
  }
}

/** A job's problems apart from its tests. Each timeout is a separate problem, since each host has its own speed. */
export function jobProblems(executions: Execution[], limits: Occurrence[], context: Context): Problem[] {
  const causes = executions.flatMap(execution =>
    execution.causes.map(cause => ({
      ...cause,
      execution,
      failure: cause.kind === 'step' ? withNewLinesFirst(cause, execution, context) : cause.failure
    }))
  )
  for (const [execution, [limit]] of groupBy(limits, limit => limit.execution)) {
    const step =
      execution.steps.find(({ conclusion }) => conclusion === 'failure' || conclusion === 'cancelled')?.name ?? ''
    causes.push({ ...limit, kind: 'limit', step })
  }
  const keyOf = ({ kind, step, execution }: { kind: CauseKind; step: string; execution: Execution }): string =>
    kind === 'limit'
      ? `limit ${execution.id}`
      : kind === 'build' || kind === 'step' || kind === 'unread'
        ? `${kind} ${step}`
        : kind
  const problems = [
    ...groupBy(
      causes.filter(({ kind }) => kind !== 'fail-fast'),
      keyOf
    ).values()
  ]
    .map(group => jobProblem(group[0].kind, group.at(-1)?.step ?? '', group, context))
    .filter(({ cause, stillFailing }) => cause !== 'cancelled' || stillFailing)
  const limited = new Set(causes.filter(({ kind }) => kind === 'limit').map(({ execution }) => execution))
  const slow = executions.filter(execution => !limited.has(execution) && isWorthReportingAsSlow(execution, context))
  return [
    ...problems,
    ...slow.map(execution => jobProblem('pace', '', [{ execution, failure: plainFailure('') }], context))
  ]
}
