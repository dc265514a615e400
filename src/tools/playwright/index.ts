import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** Playwright Test. */
export const playwright: Tool = {
  name: grammar.harness,
  traits: { announcesCount: true },
  console: patternConsole(grammar)
}
