import { HARNESS_LINES, type Config } from '../../model/config.ts'
import { hashOf } from '../../text/hash.ts'

/** Equal for two configs whose harnesses read a log in the same way. Undefined if there are none. */
export function hashOfHarnesses({ harnesses }: Config): string | undefined {
  const sources = harnesses.map(harness => [harness.name, ...HARNESS_LINES.map(kind => harness[kind]?.source)])
  return harnesses.length > 0 ? hashOf(JSON.stringify(sources)) : undefined
}
