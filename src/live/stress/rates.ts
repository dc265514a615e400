import { byText, groupBy, sumOf } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { TestRate } from '../../model/stress.ts'
import { redact } from '../../text/redact.ts'
import { Tally } from '../../trends/compare/tally.ts'
import { RoundFailures } from './round-failures.ts'
import { designEffect, independentCounts, rateInterval } from './sequential.ts'
import { Units } from './units.ts'

interface Counted {
  test: string
  failures: number
  executions: number
}

const mostFailuresFirst = (a: Counted, b: Counted): number => b.failures - a.failures || byText(a.test, b.test)

/** The failure rates of one command. */
export class RateMeter {
  private readonly tally = new Tally(false)
  private readonly failures = new RoundFailures()
  private readonly units = new Units()

  get rounds(): number {
    return this.failures.rounds
  }

  addRound(execution: Execution): void {
    for (const counter of [this.tally, this.failures, this.units]) counter.add(execution)
  }

  /** The rate of each unit that has failed, the highest first. */
  rates(): TestRate[] {
    const unitOf = this.units.namer()
    return [...groupBy(this.counts(), ({ test }) => unitOf(test))]
      .flatMap(([unit, members]): TestRate[] => {
        const failed = members.filter(({ failures }) => failures > 0).sort(mostFailuresFirst)
        // A family says no more than its member, where only one has failed.
        if (failed.length <= 1) return failed.map(lone => this.rateOf(lone.test, [lone]))
        const named = failed.map(member => ({ ...member, test: redact(member.test) }))
        return [{ ...this.rateOf(unit, members), members: members.length, failed: named }]
      })
      .sort(mostFailuresFirst)
  }

  private counts(): Counted[] {
    return [...this.tally.lanes.values()].flatMap(({ tests, quietRuns }) =>
      [...tests.values()]
        .filter(({ standsAlone }) => standsAlone)
        .map(({ name, failures, executions: named, program }) => {
          // A quiet run names its failures, and has run the test in the rounds that do not name it too.
          const executions = Math.max(named, named - failures + (quietRuns.get(program) ?? 0))
          return { test: name, failures, executions }
        })
    )
  }

  private rateOf(name: string, members: Counted[]): TestRate {
    const failures = sumOf(members, member => member.failures)
    const executions = sumOf(members, member => member.executions)
    const byRound = this.failures.of(members.map(({ test }) => test))
    const independent = independentCounts({ failures, executions }, designEffect(byRound, executions))
    const failingRounds = byRound.filter(Boolean).length
    const interval = rateInterval(independent.failures, independent.executions)
    return { test: redact(name), failures, executions, ...interval, failingRounds }
  }
}
