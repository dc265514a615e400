import type { HarnessPatterns } from '../../model/config.ts'
import { consoleFormats, type ConsoleFormats, type ConsoleReader, type Output } from '../console/output.ts'
import { openHarnesses } from './configured/console.ts'
import { TOOLS } from './index.ts'

const CONSOLES = TOOLS.map(tool => tool.console(tool))
const IN_ENTRIES = consoleFormats(CONSOLES.filter((_, index) => !TOOLS[index]?.traits.runsPrograms))

/** The readers that may open on a step's output. */
export const IN_STEPS = consoleFormats(CONSOLES, IN_ENTRIES)

/** The same with the project's own harnesses, which may run in an entry too. */
export function formatsWith(harnesses: readonly HarnessPatterns[]): ConsoleFormats {
  if (harnesses.length === 0) return IN_STEPS
  const openConfigured = (output: Output): ConsoleReader => openHarnesses(harnesses, output)
  const inEntries = { ...IN_ENTRIES, openConfigured }
  inEntries.inEntries = inEntries
  return { ...IN_STEPS, inEntries, openConfigured }
}
