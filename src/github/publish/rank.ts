import { severity, type Outcome } from '../../model/report.ts'
import type { Run } from '../../model/run.ts'

/**
 * Each check and comment carries the rank of its result, and the highest rank must stand whatever the order of the
 * writes. A result of an earlier release has no rank, which is lower than any.
 */
export type Rank = readonly number[]

/**
 * A later run outranks an earlier one, then a later attempt, then a finished attempt one that was still going. Among the
 * jobs of a matrix that share a check or comment, the worst outcome is highest.
 */
export const rankOf = ({ id, attempt, status }: Run, sharedOutcome?: Outcome): Rank => [
  id,
  attempt,
  Number(status === 'completed'),
  sharedOutcome ? severity(sharedOutcome) : 0
]

export const writeRank = (rank: Rank): string => rank.join('/')

export const readRank = (text = ''): Rank => (/^\d+(?:\/\d+){3}$/.test(text) ? text.split('/').map(Number) : [])

export function outranks(rank: Rank, other: Rank): boolean {
  const differsAt = rank.findIndex((part, index) => part !== other[index])
  return (rank[differsAt] ?? -1) > (other[differsAt] ?? -1)
}

/** Of those with the highest rank, the first. */
export const highestRanked = <T extends { rank: Rank }>(items: readonly T[]): T | undefined =>
  items.find(item => !items.some(other => outranks(other.rank, item.rank)))
