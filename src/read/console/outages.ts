import type { Signature } from '../../model/config.ts'
import type { OutageKind } from '../../model/execution.ts'
import { anyOf } from '../../text/any-of.ts'
import { SIGNATURES } from './signatures.ts'

/**
 * A line that only looks like an outage: text from a test, an error of a service that the job started, or an error that
 * is retried.
 */
const NO_OUTAGE = anyOf({ flags: 'i' }, [
  [/assert|expect(?:ed|ing)?\b(?<!unexpected)/, 'AssertionError: Connection timed out'],
  [/\bshould\b/, 'it should report a 503'],
  [/\bmock/, 'mock server: socket hang up'],
  anyOf({ before: /^\s*/ }, [
    [/[✓✔✕✗●]|(?:not )?ok \d|PASS/, '  ✓ survives a connection reset'],
    [/[-+] (?!Curl error)/, '- Connection timed out'],
    [/> \d|(?<! {6})> (?!Could not)/, '> 12 | throw timeout'],
    [/npm (?:warn|http)|##\[(?:warning|debug)\]/, 'npm warn tarball ECONNRESET']
  ]),
  [/\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0)\b|\[::1\]/, 'Failed to connect to localhost port 5432'],
  [/ENOTFOUND \w+$/, 'getaddrinfo ENOTFOUND db'],
  [/\bretrying\b(?! \(Retry\(total=0)/, 'Connection timed out, retrying'],
  [/[;{]$/, "throw new Error('socket hang up');"],
  [/will retry|back off/, 'Read timed out, will retry'],
  [/: warning [A-Z]+\d{4}: /, 'kiln.csproj(9,5): warning MSB3924: Connection timed out'],
  [/^\s*warning\b(?!: Retrying)/, 'warning: spurious network error']
])

const LOOPBACK = /localhost|127\.0\.0\.1|0\.0\.0\.0/

/** The outage that a line tells of, if any. */
export function signatureOf(line: string, configured: readonly Signature[]): OutageKind | undefined {
  const fits = ({ pattern }: Signature): boolean => pattern.test(line)
  // A package or file may be named after any word, such as `assert` or `mock`.
  const withoutPaths = line.replace(/[\w@.-]{0,100}\/[\w@./-]+/g, path => (LOOPBACK.test(path) ? path : 'path'))
  return configured.find(fits)?.cause ?? (NO_OUTAGE.test(withoutPaths) ? undefined : SIGNATURES.find(fits)?.cause)
}
