import type { Tally } from '../../trends/compare/tally.ts'
import { byText } from '../../model/collections.ts'
import type { Rate } from '../../model/history.ts'
import { redact } from '../../text/redact.ts'
import { rateInterval } from './sequential.ts'

export interface TestRate extends Rate {
  test: string
}

/** The failure rate of each test that has failed, the highest first. */
export function ratesOf({ lanes }: Tally): TestRate[] {
  return [...lanes.values()]
    .flatMap(({ tests, quietRuns }) =>
      [...tests.values()]
        .filter(({ failures, standsAlone }) => failures > 0 && standsAlone)
        .map(({ name, failures, executions: named, program }) => {
          // A quiet run names its failures, and has run the test in the rounds that do not name it too.
          const executions = Math.max(named, named - failures + (quietRuns.get(program) ?? 0))
          return { test: redact(name), failures, executions, ...rateInterval(failures, executions) }
        })
    )
    .sort((a, b) => b.failures - a.failures || byText(a.test, b.test))
}
