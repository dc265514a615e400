import { consoleFormats } from '../output/output.ts'
import { TOOLS } from './index.ts'

const IN_ENTRIES = consoleFormats(TOOLS.filter(tool => !tool.traits.runsPrograms).map(tool => tool.console))

/** The readers that may open on a step's output. */
export const IN_STEPS = consoleFormats(
  TOOLS.map(tool => tool.console),
  IN_ENTRIES
)
