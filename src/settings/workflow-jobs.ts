import * as v from 'valibot'
import { parse } from 'yaml'
import { decodeText } from '../model/decoding.ts'
import type { DeclaredJob } from '../model/run.ts'

const WORKFLOW = v.object({
  jobs: v.record(
    v.string(),
    v.object({
      name: v.optional(v.union([v.string(), v.number()])),
      uses: v.optional(v.string()),
      'continue-on-error': v.optional(v.unknown())
    })
  )
})

/** The jobs that a workflow file declares. It throws if the file is no workflow. */
export function parseWorkflowJobs(bytes: Uint8Array): DeclaredJob[] {
  const { jobs } = v.parse(WORKFLOW, parse(decodeText(bytes)))
  return Object.entries(jobs).map(([id, job]) => ({
    id,
    name: String(job.name ?? id),
    mayContinueOnError: job.uses !== undefined || Boolean(job['continue-on-error'])
  }))
}
