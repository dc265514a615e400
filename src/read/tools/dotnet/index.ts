import { patternConsole } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { commands } from './commands.ts'
import { grammar } from './console.ts'

/** `dotnet test`, on VSTest or on Microsoft.Testing.Platform. */
export const dotnet: Tool = { name: 'dotnet', traits: {}, console: tool => patternConsole(tool, grammar), commands }
