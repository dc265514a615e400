import * as v from 'valibot'
import { parse } from 'yaml'
import type { DeclaredJob, DeclaredStep, Target } from '../../model/run.ts'
import { isRuledOut } from './conditions.ts'

const optionalText = v.optional(v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String)))
const STEP = v.object({
  name: optionalText,
  if: optionalText,
  uses: optionalText,
  run: optionalText,
  shell: optionalText
})
const JOB = v.object({
  name: optionalText,
  if: optionalText,
  uses: optionalText,
  needs: v.optional(v.union([v.string(), v.array(v.string())]), []),
  steps: v.optional(v.array(STEP), []),
  'continue-on-error': v.optional(v.unknown())
})
const WORKFLOW = v.object({ jobs: v.record(v.string(), JOB) })

/** Without one of these in its condition, a job is skipped whenever a job that it needs is. */
const STATUS_FUNCTION = /\b(?:always|cancelled|failure|success)\(/

function declaredStep(step: v.InferOutput<typeof STEP>, run: Target | undefined): DeclaredStep {
  const { uses, shell = 'bash' } = step
  const script = step.run
    ?.trim()
    .replace(/\$\{\{.*?\}\}/g, '${EXPRESSION}')
    .split('\n')
  return {
    name: step.name ?? `Run ${uses ?? step.run?.trim().split('\n')[0]}`,
    isRuledOut: isRuledOut(step.if, run),
    ...(script ? { script, shell } : { uses })
  }
}

/** The jobs that a workflow file declares, with what its conditions rule out for `run`. It throws if the file is no workflow. */
export function parseWorkflowJobs(text: string, run?: Target): DeclaredJob[] {
  const jobs = Object.entries(v.parse(WORKFLOW, parse(text)).jobs)
  const ruledOut = new Set(jobs.filter(([, job]) => isRuledOut(job.if, run)).map(([id]) => id))
  // A set's loop also visits what is added during it.
  for (const needed of ruledOut)
    for (const [id, job] of jobs)
      if ([job.needs].flat().includes(needed) && !STATUS_FUNCTION.test(job.if ?? '')) ruledOut.add(id)
  return jobs.map(([id, job]) => ({
    id,
    name: job.name ?? id,
    mayContinueOnError: job.uses !== undefined || Boolean(job['continue-on-error']),
    isRuledOut: ruledOut.has(id),
    steps: job.steps.map(step => declaredStep(step, run))
  }))
}
