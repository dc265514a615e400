import { lanesOf, type Occurrence } from '../compare/base.ts'
import { memoize } from '../../model/collections.ts'
import type { Config } from '../../model/config.ts'
import { quote } from '../../text/phrases.ts'
import { hostsIn, isLocalHost } from '../../read/console/hosts.ts'
import { signatureOf } from '../../read/console/outages.ts'
import { LASTING_ATTEMPTS } from '../problems/lasting-outage.ts'
import { recentBaseRuns } from '../problems/past.ts'
import type { Context, Problem, Rule } from '../problems/problem.ts'
import { newestBaseView, RERUN } from '../findings/wording.ts'

interface Outage {
  kind: 'rate-limit' | 'network'
  host: string
}

/** Thousands of tests may share one fixture, and so one error. */
const outagesByMessage = memoize<Config, Map<string, Outage | undefined>>(() => new Map())

const EXCEPTION = /^(?:E +)?[\w.]*(?:Error|Exception)\b/

/** The last error must be a signature, and every host that the nearest lines name must be an outside one. */
function findOutage({ message, excerpt }: Occurrence['failure'], { signatures }: Config): Outage | undefined {
  const lines = message.split('\n')
  const line = lines.findLast(line => EXCEPTION.test(line) || signatureOf(line, signatures)) ?? ''
  const kind = signatureOf(line, signatures)
  if (kind !== 'rate-limit' && kind !== 'network') return undefined
  const hosts = [[line], lines, excerpt.split('\n')].map(hostsIn).find(({ length }) => length > 0) ?? []
  const [host] = hosts
  return host === undefined || hosts.some(isLocalHost) ? undefined : { kind, host }
}

function outageOf({ failure }: Occurrence, config: Config): Outage | undefined {
  if (!failure.inSetUp && failure.kind !== 'not-started') return undefined
  const known = outagesByMessage(config)
  const key = `${failure.message}\n${failure.excerpt}`
  if (!known.has(key)) known.set(key, findOutage(failure, config))
  return known.get(key)
}

/** A test that the base lacks may ask for a wrong address, and one that the base fails may be an old failure. */
function passesOnBase({ base, last, lane }: Problem, { evidence }: Context): boolean {
  const view = newestBaseView(base)
  if (view || last.failure.kind !== 'not-started') return view?.state === 'passing'
  // A hook is named only when it fails.
  const newest = recentBaseRuns(evidence)
    .map(run => lanesOf(run).get(lane))
    .find(Boolean)
  return newest?.every(({ green }) => green) ?? false
}

/** A test's fixture or hook could not reach an outside service, so the test's own code never ran. */
export const outageInSetUp: Rule = (problem, context) => {
  const { config } = context
  const { test, last, failures, failedIn, unread, stillFailing } = problem
  const outage = test === null ? undefined : outageOf(last, config)
  if (!outage || unread.length > 0 || !passesOnBase(problem, context)) return undefined
  if (stillFailing && failedIn.length >= LASTING_ATTEMPTS) return undefined
  if (!failures.every(failure => outageOf(failure, config))) return undefined
  const isLimit = outage.kind === 'rate-limit'
  const rerun = isLimit ? 'Wait for the limit to lift, then re-run the failed jobs.' : RERUN
  return {
    verdict: isLimit ? 'rate-limit' : 'infrastructure',
    reason: `${isLimit ? 'A rate limit of' : 'A failed request to'} ${quote(outage.host)} stopped the test in its set-up. It passes on the base branch.`,
    nextStep: stillFailing ? rerun : 'Nothing; a later attempt got past it.',
    groupBy: `${outage.kind} ${outage.host}`
  }
}
