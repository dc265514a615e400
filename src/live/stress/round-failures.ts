import { entryOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'

/** In which rounds the tests of one side have failed. Rounds are independent, and the failures within one are not. */
export class RoundFailures {
  rounds = 0
  /** A round is there once for each failure in it. */
  private readonly roundsOf = new Map<string, number[]>()

  add({ testAttempts }: Execution): void {
    for (const { name, status } of testAttempts)
      if (status === 'failed') entryOf(this.roundsOf, name, () => []).push(this.rounds)
    this.rounds++
  }

  /** How many failures these tests had together, in each round. */
  of(tests: string[]): number[] {
    const failures = new Array<number>(this.rounds).fill(0)
    for (const test of tests)
      for (const round of this.roundsOf.get(test) ?? []) failures[round] = (failures[round] ?? 0) + 1
    return failures
  }
}
