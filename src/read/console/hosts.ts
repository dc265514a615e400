import { anyOf } from '../../text/any-of.ts'

/** The hosts that an error or a command names. */
// prettier-ignore
const HOST = anyOf({ after: /([a-z\d][\w.-]{0,200})(?![\w.-]|:\/\/| \w{1,20}\b(?<!port|on|via))/, flags: 'gi' }, [
  [/\b(?:https?|wss?|grpc|tcp):\/\/(?:[^\s/@]{1,200}@)?/, 'https://example.com/libs'],
  [/\bhost(?:=|: )'?/, 'Could not resolve host: example.com'],
  [/\b(?:connect(?:ing)? to(?: host|(?! host ))|Connection to(?= \S+ port )|lookup|dial tcp|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|resolving|UnknownHostException:) '?/, 'Failed to connect to example.com port 443']
])
/** A name with no domain, or an address that does not leave the machine or its containers. */
const LOCAL_HOST =
  /^[^.]+$|^(?:127\.|0\.0\.0\.0|172\.(?:1[7-9]|2\d|3[01])\.)|\.(?:localhost|test)$|^host\.(?:docker|containers)\.internal$/i

export const hostsIn = (lines: readonly string[]): string[] =>
  lines.flatMap(line => [...line.matchAll(HOST)].map(match => match[1]?.replace(/\.$/, '') ?? ''))

export const isLocalHost = (host: string): boolean => LOCAL_HOST.test(host)
