import { delimiter, dirname, isAbsolute, join } from 'node:path'
import which from 'which'
import { unique } from '../../model/collections.ts'
import { GPU_TOOLKITS } from '../../read/profiles/gpu-toolkits.ts'
import type { Member } from '../processes/tree.ts'

/** The folders in which a process's own toolkit may be: beside its program, on its PATH, or named by a variable. */
function foldersOf({ origin }: Member): string[] {
  if (!origin) return []
  const { env } = origin.program
  const beside = dirname(origin.executable)
  const toolkits = [dirname(beside), ...GPU_TOOLKITS.variables.flatMap(variable => env[variable] ?? [])]
  return [beside, ...toolkits.map(folder => join(folder, 'bin')), ...(env.PATH ?? '').split(delimiter)]
}

/**
 * The path of a GPU tool, or just its name if it is nowhere. CI often unpacks a toolkit together with the tests, and
 * leaves it off the PATH. That one fits the tests' libraries, so it is preferred.
 */
export async function findGpuTool(name: string, processes: Member[]): Promise<string> {
  const folders = [
    ...processes.flatMap(foldersOf),
    ...(process.env.PATH ?? '').split(delimiter),
    ...GPU_TOOLKITS.usualFolders.map(folder => join(folder, 'bin'))
  ]
  return (await which(name, { path: unique(folders).filter(isAbsolute).join(delimiter), nothrow: true })) ?? name
}
