import type { Tool } from '../tool.ts'
import { goConsole } from './json.ts'

/** `go test`: plain, with `-v` or `-json`, and under gotestsum. */
export const go: Tool = { name: 'go', traits: {}, console: goConsole }
