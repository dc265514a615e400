import { consoleFormats } from '../console/output.ts'
import { TOOLS } from './index.ts'

const CONSOLES = TOOLS.map(tool => tool.console(tool))
const IN_ENTRIES = consoleFormats(CONSOLES.filter((_, index) => !TOOLS[index]?.traits.runsPrograms))

/** The readers that may open on a step's output. */
export const IN_STEPS = consoleFormats(CONSOLES, IN_ENTRIES)
