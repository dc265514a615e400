import type { TestCommand } from '../../read/tools/commands.ts'
import { isIntact } from './shell-line.ts'

type Variables = NonNullable<TestCommand['variables']>

const SECRET = /TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|(?:^|_)(?:KEY|PASS|PAT|DSN|COOKIE)(?:_|$)/i
/** Variables of the CI system, of set-up actions and of the shell. */
const OF_THE_MACHINE =
  /^(?:GITHUB|GH|RUNNER|ACTIONS|AWS|AZURE|S?CCACHE|CARGO|RUSTUP|VSCMD|VCPKG|UV|PIP|BASH)_|^(?:PATH|HOME|ENV|IFS|SHELLOPTS|PS4|PROMPT_COMMAND)$/
const ABSOLUTE_PATH = /(?:^|[\s:;=,])(?:\/|[A-Za-z]:[\\/])/
const MOST_VALUE_CHARS = 200

export const variablesOf = (lines: string[] = []): Map<string, string> =>
  new Map(lines.map(line => [line.split('=', 1)[0] ?? '', line.slice(line.indexOf('=') + 1)]))

/** The step's variables that may change what a test does. Most of the others describe the CI machine. */
export const testSettings = (stepVariables: Map<string, string>): Variables =>
  Object.fromEntries(
    [...stepVariables].filter(
      ([name, value]) =>
        /^[A-Z][A-Z\d_]*$/.test(name) &&
        !OF_THE_MACHINE.test(name) &&
        value !== '' &&
        value.length <= MOST_VALUE_CHARS &&
        !ABSOLUTE_PATH.test(value)
    )
  )

/** Leaves out credentials, whether or not the log masked them. */
export const withoutSecrets = (variables: Variables): Variables =>
  Object.fromEntries(
    Object.entries(variables).filter(
      ([name, value]) => !SECRET.test(name) && [value].flat().every(part => typeof part !== 'string' || isIntact(part))
    )
  )
