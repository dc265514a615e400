import type { ChangedRates, Conditions, Provocation, Rates, TestRate, Trial } from '../model/stress.ts'
import { count, list, number, percent } from '../text/phrases.ts'
import { inert, oneLine } from '../text/plain-text.ts'
import { gapSentences } from './details.ts'
import { bullets, code, details, sentence, table } from './markdown/text.ts'
import { rateText } from './rate.ts'
import { items, section, type Paint } from './terminal-text.ts'

const MOST_TESTS = 30
const MOST_MEMBERS = 3

function rateLines({ members, failed = [], ...rate }: TestRate): string[] {
  const line = `  ${oneLine(rate.test)}  ${rateText(rate)}`
  if (members === undefined) return [line]
  const worst = failed.slice(0, MOST_MEMBERS).map(({ test, failures }) => `${oneLine(test)} (${number(failures)})`)
  return [line, `    ${number(failed.length)} of its ${count(members, 'test')} failed, most often ${list(worst)}.`]
}

function page(headline: string, { tests, gaps }: Rates, paint: Paint, more: string[] = []): string {
  const lines = [
    paint('bold', headline),
    ...tests.slice(0, MOST_TESTS).flatMap(rateLines),
    ...(tests.length > MOST_TESTS ? [`  --json lists ${count(tests.length - MOST_TESTS, 'more test')}.`] : []),
    ...more,
    ...section('Could not be read', items(gapSentences(gaps)), paint)
  ]
  return `${lines.join('\n')}\n`
}

function whatFailed({ tests, rounds }: Rates): string {
  const families = tests.filter(({ members }) => members !== undefined).length
  const parts = [
    ...(families > 0 ? [count(families, 'family of tests', 'families of tests')] : []),
    ...(tests.length > families ? [count(tests.length - families, 'test')] : [])
  ]
  return `${list(parts)} failed in ${count(rounds, 'round')}.`
}

/** `ruledOut` is the lowest failure rate that so many clean rounds rule out. */
const boundOf = ({ rounds }: Rates, ruledOut: number): string =>
  rounds > 0 ? ` A failure rate above ${percent(ruledOut)} is ruled out.` : ''

export function renderRates(rates: Rates, ruledOut: number, paint: Paint): string {
  const headline =
    rates.tests.length === 0
      ? `No test failed in ${count(rates.rounds, 'round')}.${boundOf(rates, ruledOut)}`
      : `${whatFailed(rates)}${rates.settled ? '' : ' More rounds would narrow the rates.'}`
  return page(headline, rates, paint)
}

function conditionsText({ shards, shuffle, load, oneCore }: Conditions): string {
  const parts = [
    shards !== undefined && count(shards, 'shard'),
    shuffle !== undefined && (shuffle === 'random' ? 'shuffled' : `the order of seed ${shuffle}`),
    load && 'CPU load',
    oneCore && 'one core'
  ]
  return parts.filter(Boolean).join(', ') || 'as given'
}

const trialText = ({ failingRounds, rounds, seconds }: Trial): string =>
  `${number(failingRounds)} of ${count(rounds, 'round')} failed` +
  (failingRounds > 0 ? `, ${number(Number(((failingRounds * 60) / seconds).toPrecision(2)))} a minute` : '')

export function renderProvocation(provocation: Provocation, paint: Paint): string {
  const { trials, command, failedLaunch, rounds } = provocation
  const [best] = trials
  const headline =
    command && best
      ? `Provoked (${conditionsText(best.conditions)}): ${trialText(best)}.`
      : `Not provoked: no test failed in ${count(rounds, 'round')}.`
  return page(headline, provocation, paint, [
    '',
    'Tried:',
    ...trials.map(trial => `  ${conditionsText(trial.conditions)}: ${trialText(trial)}`),
    ...(failedLaunch ? ['', 'A launch that failed:', `  ${inert(failedLaunch)}`] : []),
    ...(command ? ['', 'This fails most often:', `  ${inert(command)}`] : [])
  ])
}

function changedHeadline(result: ChangedRates, revision: string, ruledOut: number): string {
  const { changed, tests, rounds, executions } = result
  const since = `added or edited since ${oneLine(revision)}`
  if (changed.length === 0) return `No test was ${since}, so there is nothing to repeat.`
  const what = `${count(changed.length, 'test')} ${since}`
  if (tests.length > 0) return `Of ${what}, ${whatFailed(result)}`
  if (executions === 0) return `Nothing was repeated: ${what} did not run here.`
  return `${what} did not fail in ${count(rounds, 'round')}.${boundOf(result, ruledOut)}`
}

export function renderChanged(result: ChangedRates, revision: string, ruledOut: number, paint: Paint): string {
  const names = result.changed.slice(0, MOST_TESTS).map(name => `  ${oneLine(name)}`)
  const more = result.changed.length > MOST_TESTS ? ['  --json lists the rest.'] : []
  const listing = names.length > 0 ? ['', 'Added or edited:', ...names, ...more] : []
  return page(changedHeadline(result, revision, ruledOut), result, paint, listing)
}

/** For the summary of a job. */
export function changedMarkdown(result: ChangedRates, revision: string, ruledOut: number): string {
  const { tests, changed, gaps } = result
  const rows = tests.slice(0, MOST_TESTS).map(rate => [code(rate.test), rateText(rate)])
  const shown = changed.slice(0, MOST_TESTS).map(code)
  const more = changed.length > shown.length ? [`and ${count(changed.length - shown.length, 'more test')}`] : []
  const blocks = [
    `## ${tests.length > 0 ? 'A changed test fails' : 'No changed test failed'}`,
    sentence(changedHeadline(result, revision, ruledOut)),
    rows.length > 0 && table(['Test', 'Failures'], rows),
    shown.length > 0 && details('Added or edited', [bullets([...shown, ...more])]),
    bullets(gapSentences(gaps).map(sentence))
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n\n`
}
