import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { grammar } from './console.ts'

/** `meson test`. */
export const meson: Tool = {
  name: grammar.harness,
  traits: { announcesCount: true, runsPrograms: true, isolatesTests: true, exitsWithFailureCount: true },
  console: patternConsole(grammar)
}
