import type { FailureKind } from '../../model/tests.ts'
import { baseDroppedTest } from '../problems/dropped-test.ts'
import { mentionedTestsOf } from '../problems/mentioned-tests.ts'
import type { Context, Problem, Ruling } from '../problems/problem.ts'
import { refusalClues } from '../findings/refusal.ts'
import { inStep, newestBaseView, onHosts, times } from '../findings/wording.ts'
import { lastGreenOfFailedSteps } from '../wants/last-green.ts'
import type { Wants } from '../wants/wants.ts'

const HAPPENED: Partial<Record<FailureKind, string>> = {
  crash: 'crashed',
  'unexpected-pass': 'passed unexpectedly',
  'not-started': 'could not start'
}

function comparisonWithBase(problem: Problem, context: Context): string {
  if (baseDroppedTest(problem, context))
    return 'The base branch no longer runs this test, so the change brought it back'
  const state = newestBaseView(problem.base)?.state
  if (state === 'failing') return 'The base branch fails too, but not provably in the same way'
  if (state === 'unknown') return "The base branch's latest run could not be read"
  return problem.base.length > 0
    ? 'The base branch did not run it'
    : 'There is no result from the base branch to compare with'
}

const STEP_ON_BASE = {
  passing: ' The step passes on the base.',
  failing: ' The step fails on the base too, but perhaps not in the same way.',
  unknown: '',
  silent: ''
}

/** The verdict when no rule fits: nothing excuses the failure, and nothing proves that the change caused it. */
export function unconfirmed(problem: Problem, context: Context): Ruling {
  const { cause, failedAttempts, failedIn, base, last } = problem
  const where = `${times(failedAttempts)}${inStep(problem)}${onHosts(failedIn)}`
  const ruling = (reason: string, nextStep: string, groupBy?: string): Ruling => ({
    verdict: 'unconfirmed',
    reason,
    nextStep,
    groupBy,
    clues: !cause || cause === 'build' ? refusalClues(problem, context) : undefined
  })
  if (cause === 'cancelled')
    return ruling(
      `The job was cancelled${inStep(problem)}, and nothing says why, so its work is not done.`,
      'Run the job to its end.',
      cause
    )
  if (cause === 'unread' && last.failure.message !== '' && last.execution.sessions.length > 0)
    return ruling(
      `The test run ended before it reported a full result${inStep(problem)}.`,
      'If this looks like your change, fix it. If not, re-run the job once.',
      cause
    )
  if (cause === 'unread')
    return ruling(
      `Nothing that could be read shows how the job ended${inStep(problem)}.`,
      'Open the job, or run it again for fresh evidence.',
      cause
    )
  if (cause === 'step' && mentionedTestsOf(problem).length > 0)
    return ruling(
      `The job failed ${where}. Its output points to a test, but holds no result of a known test tool for it.${STEP_ON_BASE[newestBaseView(base)?.state ?? 'silent']}`,
      last.execution.sessions.length > 0
        ? 'If this looks like your change, fix it. If not, re-run the job once.'
        : 'If this looks like your change, fix it. To have such tests compared with the base, describe their lines under `harnesses` in the config.'
    )
  if (cause === 'step')
    return ruling(
      `The job failed ${where}, with no failed test and no sign of an outage.${STEP_ON_BASE[newestBaseView(base)?.state ?? 'silent']}`,
      'If this error looks like your change, fix it. If not, re-run the job once.'
    )
  return ruling(
    `${cause ? 'The build' : 'It'} ${HAPPENED[last.failure.kind] ?? 'failed'} ${where}. ${comparisonWithBase(problem, context)}.`,
    cause
      ? 'Fix the build error, or check whether the base branch has it too.'
      : 'If this looks like your change, fix it. If not, re-run once: a flake will probably pass.'
  )
}

unconfirmed.wants = { logs: lastGreenOfFailedSteps } satisfies Wants
