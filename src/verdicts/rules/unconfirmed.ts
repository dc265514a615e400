import type { Ruling, Problem } from '../problem.ts'
import { inStep, newestBaseView, onHosts, times } from '../wording.ts'

const HAPPENED = {
  crash: 'crashed',
  'unexpected-pass': 'passed unexpectedly',
  'not-started': 'could not start'
} as Record<string, string>

/** What is left when no rule fits: nothing excuses it, and nothing proves it. */
export function unconfirmed(problem: Problem): Ruling {
  const { cause, failedAttempts, failedIn, base, last } = problem
  const where = `${times(failedAttempts)}${inStep(problem)}${onHosts(failedIn)}`
  const ruling = (reason: string, nextStep: string, groupBy?: string): Ruling => ({
    verdict: 'unconfirmed',
    reason,
    nextStep,
    groupBy
  })
  if (cause === 'cancelled')
    return ruling(
      `The job was cancelled${inStep(problem)}, and nothing says why, so its work is not done.`,
      'Run the job to its end.',
      cause
    )
  if (cause === 'unread')
    return ruling(
      `No result could be read that shows the job ended well, or why it did not${inStep(problem)}.`,
      'Open the job, or run it again for fresh evidence.',
      cause
    )
  if (cause === 'step')
    return ruling(`The job failed ${where}, for no cause that is known here.`, "Read the step's last lines.")
  const state = newestBaseView(base)?.state
  const comparison =
    state === 'failing'
      ? 'the base fails too, but not provably in the same way'
      : state === 'unknown'
        ? "the base's latest run could not be read"
        : 'there is nothing to compare with'
  return ruling(
    `${cause ? 'The build' : 'It'} ${HAPPENED[last.failure.kind] ?? 'failed'} ${where}, and ${comparison}.`,
    'Read the failure. If it does not look like your change, one re-run tells a flake from a regression.'
  )
}
