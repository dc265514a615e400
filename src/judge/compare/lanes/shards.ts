import { groupBy, memoize, sumOf } from '../../../model/collections.ts'
import type { Execution } from '../../../model/execution.ts'

/** A bare number in a job's name, as in `test (default, 2, 5)`, is a shard only if such jobs run disjoint tests. */

const NUMBER = /(?<![\w.+])\d{1,3}(?![\w.])/g

const numbersIn = (name: string): number[] => (name.match(NUMBER) ?? []).map(Number)

/** Equal for names that differ only in bare numbers. */
export const templateOf = (name: string): string => name.replace(NUMBER, '\n')

/** The tests that an execution names, if it passed any. Failures alone are too few to compare. */
export const testsOf = memoize(({ testAttempts }: Execution): Set<string> => {
  const counted = testAttempts.filter(attempt => attempt.counted)
  return new Set(counted.some(({ status }) => status === 'passed') ? counted.map(({ key }) => key) : [])
})

const ranToTheEnd = (execution: Execution): boolean =>
  testsOf(execution).size > 0 && execution.sessions.every(({ finished }) => finished)

function areDisjoint(jobs: Execution[][]): boolean {
  const tests = jobs.map(attempts => new Set(attempts.flatMap(execution => [...testsOf(execution)])))
  return new Set(tests.flatMap(ofJob => [...ofJob])).size === sumOf(tests, ({ size }) => size)
}

export interface NumberedShards {
  /** The names of the jobs whose tests show them to be shards. */
  jobs: Set<string>
  /** Their name without the shard's number. */
  lane: string
  /** Whether a job of another run is a shard of the same work. */
  includes(job: string): boolean
}

/** `siblings` are jobs whose names differ only in the number at `position`. */
function shardsAmong(siblings: Execution[], position: number): NumberedShards | undefined {
  const read = groupBy(siblings.filter(ranToTheEnd), ({ job }) => job)
  const [name] = read.keys()
  if (name === undefined || read.size < 2 || !areDisjoint([...read.values()])) return undefined
  const numbers = numbersIn(name)
  const isFollowedByCount = numbers[position + 1] === new Set(siblings.map(({ job }) => job)).size
  const isShardNumber = (index: number): boolean => index === position || (index === position + 1 && isFollowedByCount)
  let index = -1
  return {
    jobs: new Set(read.keys()),
    lane: name
      .replace(NUMBER, number => (isShardNumber(++index) ? '\n' : number))
      .replace(/(?<=\()(?:\n, )+|,? ?\n/g, '')
      .replace(/ ?\(\)/, ''),
    includes: job =>
      templateOf(job) === templateOf(name) &&
      numbersIn(job).every((number, at) => isShardNumber(at) || number === numbers[at])
  }
}

export function numberedShardsOf(executions: Execution[]): NumberedShards[] {
  const unsharded = executions.filter(({ job, lane }) => job === lane)
  return [...groupBy(unsharded, ({ job }) => templateOf(job)).values()].flatMap(alike =>
    numbersIn(alike[0].job).flatMap((_, position) => {
      const siblings = groupBy(alike, ({ job }) => numbersIn(job).toSpliced(position, 1).join())
      return [...siblings.values()].flatMap(jobs => shardsAmong(jobs, position) ?? [])
    })
  )
}

/** The executions of a run, with the numbered jobs that prove to be shards in one lane. */
export function withNumberedShards(executions: Execution[]): Execution[] {
  const groups = numberedShardsOf(executions)
  return executions.map(execution => {
    const lane = groups.find(({ jobs }) => jobs.has(execution.job))?.lane
    return lane === undefined ? execution : { ...execution, lane }
  })
}
