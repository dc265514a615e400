import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'
import { workers } from './launch.ts'

/** `cargo test`, and other programs with Rust's built-in harness. */
export const cargo: Tool = {
  name: 'cargo',
  traits: { announcesCount: true, keepGoing: 'add `--no-fail-fast`' },
  console: tool => patternConsole(tool, grammar),
  commands,
  workers
}
