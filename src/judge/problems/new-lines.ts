import { newSigns, referencesOf } from '../compare/difference.ts'
import type { Cause, Execution } from '../../model/execution.ts'
import type { FailureSign } from '../../model/logged-step.ts'
import type { Failure, Lead } from '../../model/tests.ts'
import { causeScore } from '../../read/console/cause.ts'
import { lineHash } from '../../read/console/failure-signs.ts'
import type { Context } from './problem.ts'

const MOST_LINES = 12

/** A failure made of the lines that look most like a cause. Its message opens with the best. */
export function failureOfSigns(signs: Pick<FailureSign, 'text' | 'echo' | 'location'>[]): Failure {
  const ranked = signs
    .map(sign => ({ sign, score: sign.echo ? -1 : causeScore(sign.text) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_LINES)
    .map(({ sign }) => sign)
  return {
    kind: 'failure',
    message: ranked.map(({ text }) => text.trim()).join('\n'),
    excerpt: signs
      .filter(sign => ranked.includes(sign))
      .map(({ text }) => text)
      .join('\n'),
    location: ranked.find(({ location }) => location)?.location
  }
}

/**
 * The failure of a step of no known kind. If the line that it opens with is one that the step also prints when it
 * succeeds, the lines that are new take its place.
 */
export function withNewLinesFirst({ step: name, failure }: Cause, execution: Execution, context: Context): Failure {
  const step = execution.loggedSteps?.findLast(logged => logged.failed && (logged.name ?? name) === name)
  if (!step) return failure
  const { green } = referencesOf(step, context.jobs.get(execution.job) ?? [], context.evidence.base)
  // The message drops a line's label and location, which the excerpt keeps.
  const [opening = ''] = failure.message.split('\n', 1)
  const leading = lineHash(failure.excerpt.split('\n').find(line => line.includes(opening)) ?? opening)
  const usual = new Set(green.flatMap(({ signs }) => signs.map(({ hash }) => hash)))
  if (usual.size === 0) return failure
  const fresh = newSigns(step, { green, red: [] })
  const isNew = ({ line }: Lead): boolean => fresh.some(({ hash }) => hash === lineHash(line))
  const [best] = failure.leads ?? []
  const leads = best && usual.has(lineHash(best.line)) ? failure.leads?.filter(isNew) : failure.leads
  return { ...(usual.has(leading) && fresh.length > 0 ? failureOfSigns(fresh) : failure), leads }
}
