import { entryOf } from '../../model/collections.ts'
import type { Conditions, Provocation, Trial } from '../../model/stress.ts'
import { shellWord } from '../../text/plain-text.ts'
import { redact } from '../../text/redact.ts'
import { shellLine } from '../shell.ts'
import { canUseOneCore } from './processors.ts'
import { RateMeter } from './rates.ts'
import { ConditionSearch } from './search-conditions.ts'
import type { RoundResult } from './side.ts'
import { roundsWithin, seedFor, sideOf, withGaps, type StressOptions } from './stress.ts'

/** What failed under one set of conditions. */
interface Evidence {
  meter: RateMeter
  failedLaunch?: string
}

function commandOf(script: string, { shards, shuffle, load, oneCore }: Conditions, reset: string | undefined): string {
  const options = [
    shards === undefined ? [] : ['--shards', String(shards)],
    shuffle === undefined ? [] : ['--shuffle', String(shuffle)],
    load ? ['--load'] : [],
    oneCore ? ['--one-core'] : [],
    reset === undefined ? [] : ['--reset', reset]
  ]
  return ['flake-triage', 'stress', ...options.flat(), script].map(word => shellWord(redact(word))).join(' ')
}

/** A shell line that repeats the round, unless it had several programs, files of its own or a load. */
function lineOf({ launches: [launch, another] }: RoundResult, { load }: Conditions): string | undefined {
  return launch && !another && !launch.files && !load ? shellLine(launch) : undefined
}

/** Looks for the conditions under which a command fails most often. */
export async function provoke(script: string, options: StressOptions<Provocation>): Promise<Provocation> {
  const side = await sideOf(script, options)
  const search = new ConditionSearch(options.conditions, ({ oneCore }) => !oneCore || canUseOneCore())
  const evidence = new Map<Trial, Evidence>()
  let result: Provocation = { schemaVersion: 1, rounds: 0, settled: false, tests: [], gaps: [], trials: [] }
  for (const rounds of roundsWithin(options)) {
    const trial = search.next()
    const { conditions } = trial
    const seed = seedFor(conditions)
    await side.prepare(conditions, seed)
    const startedAt = performance.now()
    const round = await side.runRound(conditions, seed)
    if (!round) break
    const failed = round.execution.testAttempts.some(({ status }) => status === 'failed')
    search.record(trial, failed, (performance.now() - startedAt) / 1000, seed)
    const seen = entryOf(evidence, trial, (): Evidence => ({ meter: new RateMeter() }))
    seen.meter.addRound(round.execution)
    if (failed) seen.failedLaunch = lineOf(round, conditions)

    const trials = search.ranked()
    const [best = trial] = trials
    const { meter, failedLaunch } = evidence.get(best) ?? seen
    const command = best.failingRounds > 0 ? commandOf(script, best.conditions, options.reset) : undefined
    const gaps = withGaps(result.gaps, round)
    result = { ...result, rounds, settled: search.isSettled, tests: meter.rates(), gaps, trials, command, failedLaunch }
    options.onRound(rounds, result)
    if (result.settled) break
  }
  return result
}
