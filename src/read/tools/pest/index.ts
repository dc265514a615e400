import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Pest, and `php artisan test`, which prints in the same way. */
export const pest: Tool = {
  name: 'pest',
  traits: { stopOption: /--bail\b|--stop-on-/, keepGoing: 'remove `--bail`' },
  console: tool => patternConsole(tool, grammar)
}
