import { resolve } from 'node:path'
import { plainCallOf } from '../../read/shell/read-script.ts'
import { TOOLS } from '../../read/tools/index.ts'
import type { Program } from '../../read/tools/launch.ts'
import type { Tool } from '../../read/tools/tool.ts'
import { recognise } from '../programs.ts'
import { shellProgram } from '../shell.ts'

/** A program that `stress` repeats. */
export interface Subject {
  program: Program
  /** Absent for a script, or a program of no known tool. */
  tool?: Tool
  /** The only tests to run, as the tool's launcher lists them. */
  tests?: string[]
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)/s

/** The program of a script such as `cd build && MODE=old ./tests`, which needs no shell. */
function programIn(script: string): Program | undefined {
  const call = plainCallOf(script)
  if (!call) return undefined
  const start = call.words.findIndex(word => word !== 'env' && !ASSIGNMENT.test(word))
  if (start < 0) return undefined
  const cwd = resolve(...call.folders)
  const env: Program['env'] = { ...process.env, ...(call.folders.length > 0 && { PWD: cwd }) }
  for (const word of call.words.slice(0, start)) {
    const [, name, value] = ASSIGNMENT.exec(word) ?? []
    if (name) env[name] = value
  }
  return { argv: call.words.slice(start), cwd, env }
}

const toolOf = async (program: Program): Promise<Tool | undefined> =>
  TOOLS.find(({ stressing, entries }) => (entries ?? stressing)?.recognises?.(program.argv)) ??
  (await recognise(program))?.tool

export async function subjectOf(script: string): Promise<Subject> {
  const program = programIn(script)
  const tool = program && (await toolOf(program))
  if (!tool) return { program: await shellProgram(script, []) }
  return { tool, program: tool.stressing?.repeatable?.(program) ?? program }
}
