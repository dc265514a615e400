import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `deno test`. */
export const deno: Tool = {
  name: 'deno',
  traits: { stopOption: /--fail-fast\b/, keepGoing: 'remove `--fail-fast`' },
  console: tool => patternConsole(tool, grammar)
}
