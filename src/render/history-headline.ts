import type { History, HistoryRun } from '../model/history.ts'
import { count, duration, number, quote } from '../text/phrases.ts'
import { distinctFlakes, isUnhealthy } from './history-tables.ts'
import { sumOf } from '../model/collections.ts'

/** The two lines that open a history. They claim nothing about runs that were not read. */

/** A run that was green at its first attempt needs no log to show that no flake turned it red. */
const wasRead = ({ executionsRead, executions, green, attempts }: HistoryRun): boolean =>
  executionsRead > 0 || (executions > 0 && green && attempts === 1)

function flakesClause(history: History): string {
  const [{ runs }, flakes] = [history, distinctFlakes(history)]
  const read = runs.filter(wasRead).length
  const lostMs = sumOf(flakes, flake => flake.lostMs)
  const found =
    flakes.length > 0
      ? `${count(flakes.length, 'flaky test')} cost ${duration(lostMs)} of runner time`
      : 'No flake was seen'
  return read === runs.length
    ? `${found} in ${count(read, 'run')}`
    : `Only ${number(read)} of ${count(runs.length, 'run')} could be read. ${found} in ${read === 1 ? 'it' : 'those'}`
}

export function historyHeadline(history: History): string {
  const { runs, breakages, hosts, quarantines } = history
  if (runs.length === 0) return 'No finished run was found.'
  if (!runs.some(wasRead)) return `None of ${count(runs.length, 'run')} could be read.`
  const counts = [
    [breakages.filter(({ stillFailing }) => stillFailing).length, 'test', 'tests', 'failing when last seen'],
    [hosts.filter(isUnhealthy).length, 'host', 'hosts', 'slow or failing'],
    [quarantines.filter(({ state }) => state === 'release').length, 'entry', 'entries', 'to release']
  ] as const
  const rest = counts
    .filter(([value]) => value > 0)
    .map(([value, singular, plural, state]) => `${count(value, singular, plural)} ${state}`)
  return `${[flakesClause(history), ...rest].join('; ')}.`
}

export function historyScope({ repository, branch, runs, hosts }: History): string {
  const where = `${quote(branch)} of ${quote(repository)}`
  const [first, last] = [runs[0], runs.at(-1)]
  if (!first || !last) return `Looked at ${where}.`
  const read = sumOf(runs, run => run.executionsRead)
  const all = sumOf(runs, run => run.executions)
  const digests = runs.filter(({ readFrom }) => readFrom === 'digest').length
  const days = `${first.createdAt.slice(0, 10)} to ${last.createdAt.slice(0, 10)}`
  const machines = count(hosts.length, 'host or pool', 'hosts and pools')
  const saved = digests > 0 ? `; ${count(digests, 'run')} came from saved digests` : ''
  return `${where}, ${days}. Read the results of ${number(read)} of ${count(all, 'job run')} on ${machines}${saved}.`
}
