import type { Signature } from '../../model/config.ts'
import type { OutageKind } from '../../model/execution.ts'
import { SIGNATURES } from './signatures.ts'

/** A line that only looks like an outage: a test's words, a service of the job's own, or an error that is retried. */
const NO_OUTAGE =
  /assert|expect(?:ed|ing)?\b(?<!unexpected)|\bshould\b|\bmock|^\s*(?:[✓✔✕✗●]|(?:not )?ok \d|PASS|[-+] (?!Curl error)|> \d|(?<! {6})> (?!Could not)|npm (?:warn|http)|##\[(?:warning|debug)\])|\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0)\b|\[::1\]|ENOTFOUND \w+$|\bretrying\b(?! \(Retry\(total=0)|[;{]$|will retry|back off|^\s*warning\b(?!: Retrying)/i

const LOOPBACK = /localhost|127\.0\.0\.1|0\.0\.0\.0/

/** The outage that a line tells of, if any. */
export function signatureOf(line: string, configured: readonly Signature[]): OutageKind | undefined {
  const fits = ({ pattern }: Signature): boolean => pattern.test(line)
  // A package or file may be named after any word, such as `assert` or `mock`.
  const withoutPaths = line.replace(/[\w@.-]{0,100}\/[\w@./-]+/g, path => (LOOPBACK.test(path) ? path : 'path'))
  return configured.find(fits)?.cause ?? (NO_OUTAGE.test(withoutPaths) ? undefined : SIGNATURES.find(fits)?.cause)
}
