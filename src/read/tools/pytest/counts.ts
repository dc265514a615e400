import { entryOf } from '../../../model/collections.ts'

/** What the closing line counts. A test's subtests and its tear-down may each add to a count. */
export interface Counts {
  passed: number
  unexpectedPasses: number
  failed: number
  errors: number
  skipped: number
  deselected: number
  /** Results under a word that is not known to be a pass or a skip. */
  unknown: number
  /** Whether pytest was only asked to list its tests. */
  listedOnly: boolean
}

type Meaning = Exclude<keyof Counts, 'listedOnly'> | 'listed' | 'no result'

/** The words of pytest and of its plug-ins for subtests and retries. */
const MEANINGS: [RegExp, Meaning][] = [
  [/^passed$/, 'passed'],
  [/^xpassed$/, 'unexpectedPasses'],
  [/^(?:subtests? )?failed$/, 'failed'],
  [/^errors?$/, 'errors'],
  [/^(?:skipped|xfailed)$/, 'skipped'],
  [/^deselected$/, 'deselected'],
  [/^tests? collected$/, 'listed'],
  [/^(?:(?:pytest-)?warnings?|reruns?|retried|subtests? (?:passed|skipped|xfailed))$/, 'no result']
]

/** Reads text such as `1 failed, 2 passed`. */
export function readCounts(text: string): Counts {
  const found = new Map<Meaning, number[]>()
  for (const [, digits, word = ''] of text.matchAll(/(\d+) ([^\d,()]*[^\d,() ])/g)) {
    const meaning = MEANINGS.find(([pattern]) => pattern.test(word))?.[1] ?? 'unknown'
    entryOf(found, meaning, () => []).push(Number(digits))
  }
  const total = (meaning: Meaning): number => found.get(meaning)?.reduce((sum, count) => sum + count) ?? 0
  return {
    passed: total('passed'),
    unexpectedPasses: total('unexpectedPasses'),
    failed: total('failed'),
    errors: total('errors'),
    skipped: total('skipped'),
    deselected: total('deselected'),
    unknown: total('unknown'),
    listedOnly: found.has('listed')
  }
}
