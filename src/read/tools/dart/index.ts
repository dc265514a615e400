import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `dart test` and `flutter test`. */
export const dart: Tool = {
  name: 'dart',
  traits: { stopOption: /--fail-fast\b/, keepGoing: 'remove `--fail-fast`' },
  console: tool => patternConsole(tool, grammar)
}
