import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import type { Failure, Status } from '../../model/tests.ts'

// JUnit XML has no schema for these words, and CTRF passes a tool's own word on. Any word that is not listed fails.

/** `run` and `completed` only say that the case ran to its end, and leave a failure to its elements. */
const PASS_WORDS = new Set(['run', 'completed', 'pass', 'passed', 'ok', 'success', 'successful', 'succeeded'])

const SKIP_WORDS = new Set([
  ...['skip', 'skipped', 'disabled', 'ignored', 'suppressed', 'filtered', 'excluded', 'deselected'],
  ...['notrun', 'not_run', 'not run', 'untested', 'pending', 'todo', 'xfail', 'xfailed']
])

/** Words that plainly mean a failure, and so need no explanation. */
const FAILURE_WORD = /^(?:fail|error|broken|time|crash)/i

/** What a word for a result means. */
export function statusOfWord(word: string): Status {
  if (PASS_WORDS.has(word)) return 'passed'
  const plain = word.trim().toLowerCase()
  return PASS_WORDS.has(plain) ? 'passed' : SKIP_WORDS.has(plain) ? 'skipped' : 'failed'
}

/**
 * Says why a test with an unusual result counts as failed. The message is left as it is: two failures that say nothing
 * must not become the same failure through this sentence.
 */
export function withResultWord(failure: Failure, word: string | undefined): Failure {
  if (word !== undefined && FAILURE_WORD.test(word)) return failure
  const why = word
    ? `The report gives the result "${clip(redact(word), 80)}", which is not known as a pass or a skip.`
    : 'The report gives no result for this test.'
  return { ...failure, excerpt: failure.excerpt ? `${why}\n${failure.excerpt}` : why }
}
