import type { SuspectCommit } from '../model/commits.ts'
import { quote } from '../text/phrases.ts'
import type { History, Origin } from '../model/history.ts'
import { distinctFlakes } from './history-tables.ts'

/** The words for a suspect commit, which every view shares. Text from outside is between backticks. */

export const SUSPECTS_TITLE = 'Suspect commits, the likeliest first'

export const ORIGINS_TITLE = 'Where they began'
const MOST_ORIGINS = 10

export const commitName = ({ repository, sha }: SuspectCommit): string => `${repository}@${sha.slice(0, 7)}`

export const commitSentence = ({ title, why }: SuspectCommit): string => `${quote(title)}. ${why}`

export const originSentence = ({ lastGoodRun, firstBadRun }: Origin): string =>
  `It began after run ${lastGoodRun}, and first showed in run ${firstBadRun}.`

/** The broken tests and new flakes whose start is known. */
export const withKnownOrigin = (history: History): { test: string; origin: Origin }[] =>
  [...history.breakages, ...distinctFlakes(history)]
    .flatMap(({ test, origin }) => (origin ? [{ test, origin }] : []))
    .slice(0, MOST_ORIGINS)
