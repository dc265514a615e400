import type { BisectedCommit, Bisection, RunCounts, Suspect } from '../model/bisection.ts'
import { clip, count, number, percent, shortSha } from '../text/phrases.ts'
import { oneLine } from '../text/plain-text.ts'
import type { Paint } from './terminal-text.ts'

const MOST_SUSPECTS = 10
const MOST_IN_PROGRESS = 3

/** A search is never certain, so a chance is rounded down, and never to 100%. */
const chanceText = (chance: number): string => percent(Math.min(999, Math.floor(chance * 1000 + 1e-9)) / 1000)

const failed = ({ failures, passes }: RunCounts): string =>
  `${number(failures)} of ${count(failures + passes, 'run')} failed`

const likeliest = (suspects: Suspect[], most: number): Suspect[] =>
  suspects.toSorted((a, b) => b.chance - a.chance).slice(0, most)

export function commitText({ sha, title, submodule }: BisectedCommit): string {
  const place = submodule ? ` (in ${submodule.path}, moved by ${shortSha(submodule.movedBy)})` : ''
  return oneLine(`${shortSha(sha)} ${clip(title, 100)}${place}`)
}

export function progressText({ sha }: BisectedCommit, counts: RunCounts, suspects: Suspect[]): string {
  const leading = likeliest(suspects, MOST_IN_PROGRESS).map(each => `${shortSha(each.sha)} ${chanceText(each.chance)}`)
  return `${shortSha(sha)}: ${failed(counts)}. Likeliest: ${leading.join(', ')}`
}

function rangeLines({ suspects }: Bisection): string[] {
  const shown = new Set(likeliest(suspects, MOST_SUSPECTS))
  const lineOf = (suspect: Suspect): string =>
    `${chanceText(suspect.chance).padStart(5)}  ${commitText(suspect)}${suspect.skipped ? ` (skipped, as ${oneLine(suspect.skipped)})` : ''}`
  const hidden = suspects.length - shown.size
  return [
    ...suspects.filter(suspect => shown.has(suspect)).map(lineOf),
    ...(hidden > 0 ? [`--json lists ${count(hidden, 'more commit')}.`] : [])
  ]
}

/** The headline, and the lines under it. */
function findingOf(bisection: Bisection): string[] {
  const { verdict, suspects, before, after } = bisection
  const sure = `${chanceText(bisection.confidence)} sure`
  const [first, last] = [suspects[0], suspects.at(-1)]
  if (verdict === 'not-reproduced')
    return [
      after.failures > 0
        ? 'Older commits fail, but the bad one never did.'
        : `None of ${count(after.passes, 'run')} failed.`,
      'Check the command, the name given to --test and the machine. For a rarer flake, raise --rounds.'
    ]
  if (!first || !last)
    return [
      `The good commit fails too, and no later one makes it much worse: ${failed(after)}.`,
      'Give an older --good, or look at what is not in git, such as the machine or a dependency.',
      'An editable install or a full path may also make every run use the files of your checkout.'
    ]
  if (verdict === 'found')
    return [commitText(first), `Before it, ${failed(before)}. From it on, ${failed(after)}. ${sure}.`]
  const range = `${count(suspects.length, 'commit')}, from ${shortSha(first.sha)} to ${shortSha(last.sha)}`
  return [`The culprit is among ${range}. ${sure}.`, ...rangeLines(bisection)]
}

export function renderBisection(bisection: Bisection, paint: Paint): string {
  const { verdict, failure, notes, builds, runs } = bisection
  const [headline, ...details] = findingOf(bisection)
  const more = [...(failure ? [`The failure: ${failure}`] : []), ...notes].map(oneLine)
  return [
    `${paint('bold', verdict)}  ${headline}`,
    ...[...details, ...more].map(line => `  ${line}`),
    '',
    `That took ${count(builds, 'build')} and ${count(runs, 'run')}.\n`
  ].join('\n')
}
