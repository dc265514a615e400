import type { BaseView } from '../compare/base.ts'
import type { Pace } from '../compare/pace.ts'
import { unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count, duration, isoDay, list, number, percent, quote, shortDay } from '../../text/phrases.ts'
import type { Run } from '../../model/run.ts'
import type { Problem } from '../problems/problem.ts'
import type { Slowness } from '../problems/slowness.ts'

/** Phrases that several rules use. */

export const hostNames = (executions: Execution[]): string[] => unique(executions.map(({ host }) => host.name))

export function onHosts(executions: Execution[]): string {
  const names = hostNames(executions).filter(name => name !== 'unknown host')
  return names.length === 0 ? '' : ` on ${names.length > 3 ? count(names.length, 'machine') : list(names.map(quote))}`
}

export const times = (value: number): string =>
  value === 1 ? 'once' : value === 2 ? 'twice' : `${number(value)} times`

export const chance = (probability: number): string => (probability < 0.001 ? 'under 0.1%' : percent(probability))

export const timesAsLong = ({ ratio, against }: Pace): string =>
  `${ratio.toFixed(1)}× as long as ${against === 'the base' ? 'on the base branch' : 'in another attempt'}`

/** Follows the name of what was slow, as in "It took …". */
export const howSlow = ({ pace, start }: Slowness): string =>
  [
    pace && `took ${timesAsLong(pace)} over the same ${count(pace.tests, 'test')}`,
    start && `took ${duration(start.ms)} to start the test program, not ${duration(start.usualMs)}`
  ]
    .filter(Boolean)
    .join(', and ')

export const inStep = ({ step }: Pick<Problem, 'step'>): string => (step ? ` in the step ${quote(step)}` : '')

export const runName = ({ id, sha, createdAt }: Run): string =>
  sha ? `run ${id} (${quote(sha.slice(0, 7))}, ${shortDay(isoDay(createdAt))})` : `base run ${id}`

/** The newest base run that ran the test or job, or that may have run it. */
export const newestBaseView = (base: BaseView[]): BaseView | undefined => base.find(({ state }) => state !== 'silent')

export const RERUN = 'Re-run the failed jobs.'
