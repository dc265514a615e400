import type { ExecutionSummary, Report } from '../../model/report.ts'

/** From worst to best. */
export const STATES = ['hang', 'slow', 'failed', 'passed'] as const
export type State = (typeof STATES)[number]

export interface MarkedExecution extends ExecutionSummary {
  state: State
}

/** The verdicts decide what is a hang or slow, so that the figures never disagree with the findings. */
export function markExecutions({ findings, executions }: Report): MarkedExecution[] {
  const executionsWith = (verdict: string): Set<number> =>
    new Set(
      findings
        .filter(finding => finding.verdict === verdict)
        .flatMap(({ subjects }) => subjects.flatMap(subject => subject.executions))
        .filter(({ result }) => result === 'failed' || result === 'retried' || result === 'slow')
        .map(({ id }) => id)
    )
  const [hung, slow] = [executionsWith('hang'), executionsWith('slow-runner')]
  return executions.map(execution => {
    const { id, green } = execution
    return { ...execution, state: hung.has(id) ? 'hang' : slow.has(id) ? 'slow' : green ? 'passed' : 'failed' }
  })
}
