import { appendFile } from 'node:fs/promises'
import { durationOf, readLimits } from '../../live/limits.ts'
import { Log } from '../../live/log.ts'
import { scriptOf } from '../../live/shell.ts'
import { stressChanged } from '../../live/stress/changed/changed.ts'
import { provoke } from '../../live/stress/provoke.ts'
import { rateInterval } from '../../live/stress/sequential.ts'
import { contest, measure, MOST_SEED, sideOf, type StressOptions } from '../../live/stress/stress.ts'
import { Supervisor } from '../../live/supervisor.ts'
import type { Comparison } from '../../model/comparison.ts'
import type { Rate } from '../../model/history.ts'
import type { Conditions, Rates } from '../../model/stress.ts'
import type { Values } from '../../read/settings/settings.ts'
import { renderComparison } from '../../render/comparison.ts'
import { renderJson } from '../../render/json.ts'
import { changedMarkdown, renderChanged, renderProvocation, renderRates } from '../../render/stress.ts'
import { UserError } from '../../text/errors.ts'
import { count, number } from '../../text/phrases.ts'
import { flagValues, refuseFlags, type Arguments } from '../arguments.ts'
import { paint, print, tell } from '../console.ts'
import type { Flags } from '../flags.ts'
import { ProgressLine } from '../progress-line.ts'

const ROUNDS = 100
/** They are spread over about eight sets of conditions. */
const ROUNDS_TO_PROVOKE = 400
const MOST_SHARDS = 256
const CHANGED_BUDGET_MS = 5 * 60_000
/** A changed test that hangs must not hold its job for ever, and a short budget must not stop a slow one. */
const LEAST_STALL_MS = 60_000

interface Outcome {
  result: Rates | Comparison
  text: string
  exitCode?: number
}

const failed = ({ failures, executions }: Rate): string => `${number(failures)} of ${number(executions)}`

function roundText(round: number, rounds: number, { tests }: Rates | Comparison): string {
  const [leading, ...others] = tests.flatMap(test => {
    if (!('before' in test)) return `${failed(test)} failed in ${test.test}`
    return test.family ? [] : `${failed(test.before)} failed before and ${failed(test.after)} after in ${test.test}`
  })
  const more = others.length > 0 ? `, and ${count(others.length, 'other test')}` : ''
  return `Round ${number(round)} of ${number(rounds)}: ${leading ?? 'no failure yet'}${more}`
}

function conditionsOf(flags: Flags, values: Values): Conditions {
  const { shards, shuffle, load } = flags
  if (shuffle !== undefined && !/^(?:random|\d+)$/.test(shuffle)) values.refuse('shuffle', 'random, or a seed')
  return {
    ...(shards !== undefined && { shards: values.whole('shards', 1, 1, MOST_SHARDS) }),
    ...(shuffle && { shuffle: shuffle === 'random' ? shuffle : values.whole('shuffle', 1, 1, MOST_SEED) }),
    ...(load && { load }),
    ...(flags['one-core'] && { oneCore: true })
  }
}

const ruledOutBy = ({ rounds }: Rates): number => rateInterval(0, rounds).high

async function checkChanged(revision: string, script: string, options: StressOptions<Rates>): Promise<Outcome> {
  const result = await stressChanged(revision, script, options)
  const summaryPath = process.env.GITHUB_STEP_SUMMARY
  if (summaryPath) await appendFile(summaryPath, changedMarkdown(result, revision, ruledOutBy(result)))
  const text = renderChanged(result, revision, ruledOutBy(result), paint())
  return { result, text, exitCode: Number(result.tests.length > 0) }
}

async function outcomeOf(
  [script, after]: [string, string | undefined],
  flags: Flags,
  options: StressOptions<Rates | Comparison>
): Promise<Outcome> {
  if (flags.changed !== undefined) return checkChanged(flags.changed, script, options)
  if (flags.provoke) {
    const result = await provoke(script, options)
    return { result, text: renderProvocation(result, paint()) }
  }
  if (after === undefined) {
    const result = await measure(await sideOf(script, options), options)
    return { result, text: renderRates(result, ruledOutBy(result), paint()) }
  }
  const result = await contest(script, after, options)
  return { result, text: renderComparison(result, paint()) }
}

/** `--changed` takes one command, so its words may also follow `--` with no quotes around them. */
function scriptsOf({ operands, flags }: Arguments): [string, string | undefined] {
  if (flags.changed !== undefined && operands.length > 1 && !/\s/.test(operands[0] ?? ''))
    return [scriptOf(operands), undefined]
  const [before, after] = operands
  if (before === undefined || operands.length > 2 || operands.some(script => /^\s*(?:-|$)/.test(script)))
    throw new UserError('Give stress one shell command, or two to compare. Put each in quotes.')
  if (after !== undefined) refuseFlags(flags, ['changed', 'provoke'], 'two commands')
  return [before, after]
}

export async function stressCommand(args: Arguments): Promise<number> {
  const { flags } = args
  const scripts = scriptsOf(args)
  const isGate = flags.changed !== undefined
  if (isGate) refuseFlags(flags, ['provoke'], '--changed')
  const values = flagValues(flags)
  const rounds = values.whole('rounds', flags.provoke ? ROUNDS_TO_PROVOKE : ROUNDS, 1)
  const budgetMs = durationOf(values, 'budget') ?? (isGate ? CHANGED_BUDGET_MS : undefined)
  const limits = readLimits(values)
  if (isGate) limits.stallMs ??= Math.max(budgetMs ?? 0, LEAST_STALL_MS)
  const supervisor = new Supervisor(new Log(false), limits)
  const progress = new ProgressLine()
  const options: StressOptions<Rates | Comparison> = {
    rounds,
    budgetMs,
    supervisor,
    reset: flags.reset,
    conditions: conditionsOf(flags, values),
    onRound: (round, soFar) => progress.show(roundText(round, rounds, soFar))
  }
  // Each shard listens for the signals that cancel it.
  process.setMaxListeners(MOST_SHARDS + process.getMaxListeners())
  const { result, text, exitCode = 0 } = await supervisor.guard(() => outcomeOf(scripts, flags, options))
  progress.end()
  if (!supervisor.mayStartTests) tell('Interrupted. This is the result so far.')
  print(flags.json ? renderJson(result) : text)
  return supervisor.cancelCode ?? exitCode
}
