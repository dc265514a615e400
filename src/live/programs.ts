import { createReadStream } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import which from 'which'
import { entryOf } from '../model/collections.ts'
import { TOOLS } from '../read/tools/index.ts'
import type { Entry, EntryLister, Launch, Launcher, Program, RunSettings } from '../read/tools/launch.ts'
import type { Tool } from '../read/tools/tool.ts'
import { runHelper } from './processes/helper.ts'
import type { Origin } from './processes/table.ts'
import type { Member } from './processes/tree.ts'

/** Listing may load a large data file, or import a large framework. */
const LIST_LIMIT_MS = 120_000
const OVERLAP_BYTES = 64

export type LaunchableTool = Tool & { launcher: Launcher }

/** A program that is known to be a test tool, so that its tests can be listed and selected. */
export interface TestProgram {
  tool: LaunchableTool
  program: Program
}

export const isLaunchable = (tool: Tool | undefined): tool is LaunchableTool => tool?.launcher !== undefined

/** A script that only mentions a tool is not that tool, so a file that does not look compiled is passed over. */
async function searchExecutable(path: string): Promise<LaunchableTool | undefined> {
  let carried: Buffer | undefined
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    if (!carried && !chunk.subarray(0, OVERLAP_BYTES).includes(0)) return undefined
    const bytes = carried ? Buffer.concat([carried, chunk]) : chunk
    const tool = TOOLS.filter(isLaunchable).find(({ launcher }) =>
      launcher.executableMarks?.some(mark => bytes.includes(mark))
    )
    if (tool) return tool
    carried = bytes.subarray(-OVERLAP_BYTES)
  }
  return undefined
}

const executables = new Map<string, Promise<LaunchableTool | undefined>>()

async function toolOf(argv: string[], executable: string | null): Promise<LaunchableTool | undefined> {
  const byName = TOOLS.filter(isLaunchable).find(({ launcher }) => launcher.recognises?.(argv))
  if (byName || !executable) return byName
  return entryOf(executables, executable, () => searchExecutable(executable).catch(() => undefined))
}

export const locate = ({ argv: [file = ''], cwd, env }: Program): Promise<string | null> =>
  which(/[\\/]/.test(file) ? resolve(cwd, file) : file, { path: env.PATH, nothrow: true })

/** Tells the tool without starting the program: an unknown program might take a listing option as an order to run. */
export async function recognise(program: Program): Promise<TestProgram | undefined> {
  const tool = await toolOf(program.argv, await locate(program))
  return tool && { tool, program }
}

export const toolOfProcess = async ({ argv, origin }: Member): Promise<LaunchableTool | undefined> =>
  toolOf(argv, origin?.executable ?? (await locate({ argv, cwd: '.', env: process.env })))

/** How to start a process again. Its first argument may be relative to a folder that it has left. */
export async function programOf({ program, executable }: Origin): Promise<Program> {
  return (await locate(program)) ? program : { ...program, argv: program.argv.with(0, executable) }
}

/** Gives `use` a way to write a launch's files into a scratch folder, which is removed afterwards. */
export async function inScratch<T>(
  use: (scratch: string, prepare: (launch: Launch) => Promise<Program>) => Promise<T>
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), 'flake-triage-'))
  try {
    return await use(scratch, async launch => {
      for (const [name, text] of Object.entries(launch.files ?? {})) await writeFile(join(scratch, name), text)
      return launch
    })
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

export interface Listing extends RunSettings {
  /** The tests that the program would run, with its filter and shard. Empty if it cannot list them. */
  tests: string[]
}

export const listSuite = (
  { tool: { launcher }, program }: TestProgram,
  seed: number | undefined,
  cancel: AbortSignal,
  limitMs = LIST_LIMIT_MS
): Promise<Listing> =>
  inScratch(async (scratch, prepare) => {
    for (const launch of launcher.list(program, scratch, seed)) {
      const { ending, stdout } = await runHelper(await prepare(launch), Math.min(limitMs, LIST_LIMIT_MS), cancel)
      if (ending !== 'ended') break
      const tests = launcher.readList(stdout, program)
      if (tests.length > 0) return { tests, ...launcher.readSettings?.(stdout, program) }
    }
    return { tests: [], ...launcher.readSettings?.('', program) }
  })

export const listTests = async (...request: Parameters<typeof listSuite>): Promise<string[]> =>
  (await listSuite(...request)).tests

export const entryListerOf = (argv: string[]): EntryLister | undefined =>
  TOOLS.find(({ entries }) => entries?.recognises(argv))?.entries

export const isEntryRunner = (argv: string[]): boolean => entryListerOf(argv) !== undefined

/** The programs that a runner starts. Empty for a program that is no runner. */
export async function listEntries(runner: Program, cancel: AbortSignal): Promise<Entry[]> {
  const lister = entryListerOf(runner.argv)
  if (!lister) return []
  return inScratch(async (scratch, prepare) => {
    const { ending, stdout } = await runHelper(await prepare(lister.list(runner, scratch)), LIST_LIMIT_MS, cancel)
    return ending === 'ended' ? lister.readList(stdout, runner) : []
  })
}

/** Whether a process is an entry's program. An interpreter puts its own name before a script's. */
export const runsEntry = ({ argv }: Member, { program }: Entry): boolean =>
  argv.slice(-program.argv.length).join('\0') === program.argv.join('\0')
