import { fingerprintOf } from '../compare/failures/fingerprint.ts'
import type { Judged } from '../problems/problem.ts'
import type { Context } from '../problems/problem.ts'

/** What a person would notice about a failure, whatever its verdict. */

export function identicalValues({ problem: { failures, history, last, test }, ruling }: Judged): string | undefined {
  const { text, values } = fingerprintOf(last.failure)
  // A steady failure always repeats its whole numbers. Repeated ones are worth a mention only if the failure comes and
  // goes.
  const measured = values.some(value => !Number.isInteger(value)) || (values.length > 0 && ruling.verdict === 'flaky')
  if (test === null || !measured) return undefined
  const alike = [...failures, ...history.flatMap(view => view.failures)].filter(
    occurrence => fingerprintOf(occurrence.failure).text === text
  )
  const executions = new Set(alike.map(occurrence => occurrence.execution)).size
  if (executions < 2 || alike.some(occurrence => String(fingerprintOf(occurrence.failure).values) !== String(values)))
    return undefined
  return `The values repeat exactly: it printed identical numbers in ${executions} runs, which points to a wrong code path and not to noise.`
}

export function sharedBuild({ problem: { failedIn, test, job }, ruling }: Judged, { jobs }: Context): string[] {
  const [first, second] = failedIn
  if (test === null || ruling.verdict !== 'regression' || !first || !second) return []
  const builds = [...jobs].filter(
    ([name, [built]]) => name !== job && /\bbuild\b/i.test(name) && built && built.completedAt <= first.startedAt
  )
  const once = builds.length > 0 && builds.every(([, executions]) => executions.length === 1)
  return once
    ? ['No build job was run again, so every attempt used the same build, and a re-run cannot rule out a bad build.']
    : []
}
