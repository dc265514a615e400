import { faultBehind, HANG, type Fault } from '../fleet/faults.ts'
import { sickHostsOf, type SickHost } from '../fleet/sick-hosts.ts'
import { groupBy, memoize, unique } from '../../model/collections.ts'
import type { Evidence } from '../../model/execution.ts'
import { clip, count, isoDay, list, quote } from '../../text/phrases.ts'
import type { Context, Rule } from '../problems/problem.ts'
import { recentBaseRuns } from '../problems/past.ts'
import { jobsOfSuspectHosts } from '../wants/suspect-hosts.ts'

const MOST_JOBS_IN_NOTE = 10

const sickHostsIn = memoize((evidence: Evidence) =>
  sickHostsOf({ run: evidence.executions, base: recentBaseRuns(evidence).map(run => run.executions) })
)

const kindsOf = (faults: Fault[]): string => list(unique(faults.map(({ name }) => `${name}s`)))

function lineOf({ execution, failure, of, name }: Fault): string {
  const when = execution.startedAt > 0 ? `${isoDay(execution.startedAt)}, ` : ''
  const message = name === HANG ? '' : clip(failure.message.split('\n')[0] ?? '', 200)
  const details = [message, execution.url].filter(Boolean).map(line => `\n  ${line}`)
  return `- ${when}${execution.matchedFrom ?? execution.job}: ${name}${of ? ` in ${of.name}` : ''}${details.join('')}`
}

/** What whoever runs the machines needs in order to act, as plain text. */
function noteOn({ name, faults, components }: SickHost): string {
  const jobs = [...groupBy(faults, ({ execution }) => execution).values()].map(([first]) => first)
  const { architecture, driver, pool } = jobs[0]?.execution.host.traits ?? {}
  const traits = [architecture, driver && `driver ${driver}`, pool && `pool ${pool}`].filter(Boolean).join(', ')
  return [
    `Please take ${name}${traits && ` (${traits})`} out of service and check it.`,
    `It had ${kindsOf(faults)} in ${components} unrelated components, whose jobs pass on other machines:`,
    ...jobs.slice(0, MOST_JOBS_IN_NOTE).map(lineOf),
    ...(jobs.length > MOST_JOBS_IN_NOTE ? [`- and ${count(jobs.length - MOST_JOBS_IN_NOTE, 'more job')}`] : [])
  ].join('\n')
}

const describe = memoize((host: SickHost) => ({
  note: noteOn(host),
  kinds: kindsOf(host.faults),
  faults: new Set(host.faults)
}))

function whereSeen({ faults }: SickHost, { evidence }: Context): string {
  return faults.every(({ execution }) => evidence.executions.includes(execution))
    ? 'in this run'
    : 'in this run and on the base branch'
}

/** Every failure of this test is a GPU fault or a hang, on a host that has such faults whatever it runs. */
export const sickHost: Rule = ({ failures, last, unread, stillFailing }, context) => {
  if (!faultBehind(last) || unread.length > 0) return undefined
  const host = sickHostsIn(context.evidence).find(({ name }) => name === last.execution.host.name)
  if (!host) return undefined
  const { note, kinds, faults } = describe(host)
  if (!failures.map(faultBehind).every(fault => fault && faults.has(fault))) return undefined
  const report = 'the note to whoever runs the machines'
  return {
    verdict: 'infrastructure',
    reason: `The machine ${quote(host.name)} looks faulty: it had ${kinds} in ${host.components} unrelated components ${whereSeen(host, context)}, and those jobs pass on other machines.`,
    nextStep: stillFailing ? `Re-run the failed jobs, and send ${report}.` : `Nothing for this change. Send ${report}.`,
    fleetNote: note,
    groupBy: `host ${host.name}`
  }
}

sickHost.wants = { followUpLogs: jobsOfSuspectHosts }
