import { readLimits } from '../../live/limits.ts'
import { Log } from '../../live/log.ts'
import { rateInterval } from '../../live/stress/sequential.ts'
import { contest, measure, type Rates } from '../../live/stress/stress.ts'
import { Supervisor } from '../../live/supervisor.ts'
import type { Comparison } from '../../model/comparison.ts'
import { UserError } from '../../text/errors.ts'
import type { Rate } from '../../model/history.ts'
import { count, number, percent } from '../../text/phrases.ts'
import { oneLine } from '../../text/plain-text.ts'
import { renderComparison } from '../../render/comparison.ts'
import { gapSentences } from '../../render/details.ts'
import { renderJson } from '../../render/json.ts'
import { rateText } from '../../render/rate.ts'
import { items, section } from '../../render/terminal-text.ts'
import { flagValues, type Arguments } from '../arguments.ts'
import { paint, print, tell } from '../console.ts'
import { ProgressLine } from '../progress-line.ts'

const ROUNDS = 100
const MOST_TESTS = 30

function roundText(round: number, rounds: number, [leading, ...others]: string[]): string {
  const more = others.length > 0 ? `, and ${count(others.length, 'other test')}` : ''
  return `Round ${number(round)} of ${number(rounds)}: ${leading ?? 'no failure yet'}${more}`
}

const failed = ({ failures, executions }: Rate): string => `${number(failures)} of ${number(executions)}`

const ratesSoFar = ({ tests }: Rates): string[] => tests.map(rate => `${failed(rate)} failed in ${rate.test}`)

const contestSoFar = ({ tests }: Comparison): string[] =>
  tests.map(({ test, before, after }) => `${failed(before)} failed before and ${failed(after)} after in ${test}`)

function renderRates({ rounds, settled, tests, gaps }: Rates): string {
  const bound = rounds > 0 ? ` A failure rate above ${percent(rateInterval(0, rounds).high)} is ruled out.` : ''
  const headline =
    tests.length === 0
      ? `No test failed in ${count(rounds, 'round')}.${bound}`
      : `${count(tests.length, 'test')} failed in ${count(rounds, 'round')}.${settled ? '' : ' More rounds would narrow the rates.'}`
  const lines = [
    paint()('bold', headline),
    ...tests.slice(0, MOST_TESTS).map(rate => `  ${oneLine(rate.test)}  ${rateText(rate)}`),
    ...(tests.length > MOST_TESTS ? [`  --json lists ${count(tests.length - MOST_TESTS, 'more test')}.`] : []),
    ...section('Could not be read', items(gapSentences(gaps)), paint())
  ]
  return `${lines.join('\n')}\n`
}

export async function stressCommand({ operands, flags }: Arguments): Promise<number> {
  const [before, after] = operands
  if (before === undefined || operands.length > 2 || operands.some(script => /^\s*(?:-|$)/.test(script)))
    throw new UserError('Give stress one shell command, or two to compare. Put each in quotes.')
  const values = flagValues(flags)
  const rounds = values.whole('rounds', ROUNDS, 1)
  const supervisor = new Supervisor(new Log(false), readLimits(values))
  const progress = new ProgressLine()
  const text = await supervisor.guard(async () => {
    if (after === undefined) {
      const onRound = (round: number, soFar: Rates): void => progress.show(roundText(round, rounds, ratesSoFar(soFar)))
      const rates = await measure(before, { rounds, supervisor, onRound })
      return flags.json ? renderJson(rates) : renderRates(rates)
    }
    const onRound = (round: number, soFar: Comparison): void =>
      progress.show(roundText(round, rounds, contestSoFar(soFar)))
    const comparison = await contest(before, after, { rounds, supervisor, onRound })
    return flags.json ? renderJson(comparison) : renderComparison(comparison, paint())
  })
  progress.end()
  if (!supervisor.mayStartTests) tell('Interrupted. This is the result so far.')
  print(text)
  return supervisor.cancelCode ?? 0
}
