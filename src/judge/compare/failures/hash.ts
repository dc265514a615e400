import { scryptSync } from 'node:crypto'
import { entryOf } from '../../../model/collections.ts'
import { hashOf } from '../../../text/hash.ts'
import type { Failure } from '../../../model/tests.ts'
import { comparedLinesOf } from './lines.ts'

/** Each takes some 50 ms. A failure with yet another credential gets no hash, and its log is read when it matters. */
const MOST_SLOW_HASHES = 40

/** Gives a `wholeHashOf` with a limit of its own on different credentials. */
export function wholeHasher(mostSlowHashes: number): (failure: Failure) => string {
  const slowHashes = new Map<string, string>()

  /** A weak password could be found by trying words against a quick hash, so it gets a password's hash. */
  function slowHashOf(credentials: string): string | undefined {
    if (!slowHashes.has(credentials) && slowHashes.size >= mostSlowHashes) return undefined
    return entryOf(slowHashes, credentials, () => scryptSync(credentials, 'flake-triage digest', 16).toString('hex'))
  }

  return failure => {
    if (failure.hash !== undefined) return failure.hash
    const credentials = failure.credentials ? slowHashOf(failure.credentials) : ''
    const { lines, dropped } = comparedLinesOf(failure)
    return credentials === undefined ? '' : hashOf([...lines, dropped, credentials].join('\n'))
  }
}

/** One hash of all the compared text of a failure, as a digest keeps it. Empty if there is none to be had. */
export const wholeHashOf = wholeHasher(MOST_SLOW_HASHES)

/** Whether a failure has the text for which a digest kept only a hash. */
export const hasHashedText = (failure: Failure, { hash }: Failure): boolean =>
  Boolean(hash) && hash === wholeHashOf(failure)
