import { UserError } from '../text/errors.ts'

/** GitHub has given results that it does not document, such as `abandoned`. */
const RESULT = /^[\w -]{0,40}$/

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The result of each job in the `needs` input, by the job's id. The jobs' outputs are never kept or quoted. */
export function readNeeds(text: string): Record<string, string> | undefined {
  if (text === '') return undefined
  const refuse = (): never => {
    throw new UserError('The input `needs` must be the results of the needed jobs. Write `${{ toJSON(needs) }}`.')
  }
  const needs = parseJson(text)
  if (typeof needs !== 'object' || needs === null || Array.isArray(needs)) return refuse()
  return Object.fromEntries(
    Object.entries(needs as Record<string, { result?: unknown } | null>).map(([id, job]) => [
      id,
      typeof job?.result === 'string' && RESULT.test(job.result) ? job.result : refuse()
    ])
  )
}
