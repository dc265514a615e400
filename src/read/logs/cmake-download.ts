import type { Signature } from '../../model/config.ts'
import { signatureOf } from '../console/outages.ts'
import { countFailedTargets } from './failed-targets.ts'
import type { Outage } from './outage.ts'
import { isWindDown } from './wind-down.ts'

/** The error of a script that CMake wrote to fetch an archive or clone a repository. */
const OF_DOWNLOAD = /^ *CMake Error at .{0,400}(?:[\\/]download-[^\\/]+|-gitclone)\.cmake:\d+/
const OF_FETCH_CONTENT = /FetchContent\.cmake:\d+ \(message\):\n +Build step for \S+ failed/
const REQUEST = /downloading '[^']+' failed|Failed to clone repository: '/
/** What one try at one address came to. */
const ANSWER = /returned error ?: \d|status_string: "(?!HTTP response code)|^\s*fatal: |^-- Hash mismatch/
const GAVE_UP = /^\s*(?:-- Configuring incomplete|ninja: build stopped|g?make: \*\*\* )|: error MSB8066: /

/**
 * CMake reports a failed download as a build error, with the server's answer deep in a transcript. It is an outage if
 * nothing else failed to build, every address gave an outage's answer, and the step ended with the build.
 */
export function findDownloadOutage(
  errors: string[],
  lines: string[],
  withEarlierErrors: string[],
  configured: readonly Signature[]
): Outage | undefined {
  const downloads = errors.filter(error => !OF_FETCH_CONTENT.test(error))
  if (downloads.length === 0 || !downloads.every(error => OF_DOWNLOAD.test(error))) return undefined
  // A download is tried several times, so the number of answers says nothing.
  if (countFailedTargets(withEarlierErrors) > downloads.length) return undefined
  const at = lines.findLastIndex(line => ANSWER.test(line))
  const gaveUp = lines.findLastIndex(line => GAVE_UP.test(line))
  const endsThere =
    gaveUp > at && lines.slice(gaveUp + 1).every(line => isWindDown(line) || line.startsWith('See also "'))
  const kinds = lines.filter(line => ANSWER.test(line)).map(line => signatureOf(line, configured))
  const request = lines.findLast(line => REQUEST.test(line))
  const kind = kinds.at(-1)
  return kind && request && endsThere && kinds.every(Boolean) ? { kind, at, request } : undefined
}
