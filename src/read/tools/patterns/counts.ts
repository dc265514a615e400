import type { Summary } from './summary.ts'

/** The words that a tool documents for its counts, each as alternatives of a pattern. */
export interface CountWords {
  passed?: string
  failed?: string
  skipped?: string
  /** The number of all tests. */
  total?: string
  /** Counts of something other than results, such as assertions. */
  neutral?: string
}

export type Counts = Required<Pick<Summary, 'passed' | 'failed' | 'skipped' | 'unknown'>> & Pick<Summary, 'announced'>

/** `2 failed`, `Failures: 2`, `failures=2` or `failed 2`. */
const COUNT = /^(\d+) (\D+)$|^(\D+?)[:= ] *(\d+)$/

/**
 * Reads a list of counts that are parted by commas or bars. A word that is not listed counts as unknown, and so
 * blocks. Where a tool has no word for its passes, they are the rest of the total.
 */
export function countsIn(list: string, words: CountWords): Counts {
  const sums = { passed: 0, failed: 0, skipped: 0, total: 0, neutral: 0, unknown: 0 }
  const kinds = Object.keys(words) as (keyof CountWords)[]
  for (const item of list.split(/[,|]/)) {
    const [, before, wordAfter, wordBefore, after] = COUNT.exec(item.trim()) ?? []
    const word = wordAfter ?? wordBefore
    if (word === undefined) continue
    const kind = kinds.find(kind => new RegExp(`^(?:${words[kind]})$`).test(word))
    sums[kind ?? 'unknown'] += Number(before ?? after)
  }
  const { failed, skipped, total, unknown } = sums
  if (words.passed === undefined)
    return { passed: Math.max(0, total - failed - skipped - unknown), failed, skipped, unknown }
  return { passed: sums.passed, failed, skipped, unknown, ...(total > 0 && { announced: total }) }
}
