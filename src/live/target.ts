import type { Entry, Program } from '../read/tools/launch.ts'
import { isWithin, TREE_VARIABLE, type Member, type ProcessTree } from './processes/tree.ts'
import { isEntryRunner, listEntries, runsEntry, toolOfProcess, type LaunchableTool } from './programs.ts'
import type { Clock } from './progress.ts'
import { busyWorkers, type ToolWithWorkers } from './workers/find.ts'

/** The processes that a stall is in. */
export interface Target {
  /** Absent for the whole tree. */
  processes?: Member[]
  tool?: LaunchableTool
  /** In place of `tool`, if they are the workers of a tool that goes on without them. */
  workersOf?: ToolWithWorkers
  /** Whether they are known to be the stalled test's or entry's, so that other output can be disregarded. */
  isCertain: boolean
}

/** The processes that are test programs, without those that a test program started itself. */
export async function testProcesses(members: Member[]): Promise<Map<Member, LaunchableTool>> {
  const found = new Map<Member, LaunchableTool>()
  for (const member of members) {
    const tool = await toolOfProcess(member)
    if (tool) found.set(member, tool)
  }
  const hasToolAbove = ({ parent }: Member): boolean =>
    parent !== undefined && (found.has(parent) || hasToolAbove(parent))
  return new Map([...found].filter(([member]) => !hasToolAbove(member)))
}

/** Asks the runners among the processes for their entries, the latest runner first. */
export async function* entriesOf(command: Program, members: Member[], cancel: AbortSignal): AsyncGenerator<Entry> {
  // A runner's child has the runner's arguments until it starts its own program.
  const runners = members.filter(({ argv, parent }) => isEntryRunner(argv) && !isEntryRunner(parent?.argv ?? []))
  const programs = isEntryRunner(command.argv) ? [command] : runners.flatMap(({ origin }) => origin?.program ?? [])
  for (const runner of programs.toReversed()) yield* await listEntries(runner, cancel)
}

export async function findEntry(name: string, ...request: Parameters<typeof entriesOf>): Promise<Entry | undefined> {
  for await (const entry of entriesOf(...request)) if (entry.name === name) return entry
  return undefined
}

/** The processes that runners have started for the entry. Of several running entries, its command tells which. */
async function processesOfEntry(
  name: string,
  command: Program,
  members: Member[],
  cancel: AbortSignal
): Promise<{ roots: Member[]; isCertain: boolean }> {
  const started = members.filter(({ parent }) => isEntryRunner(parent?.argv ?? []))
  if (started.length <= 1) return { roots: started, isCertain: started.length === 1 }
  const entry = await findEntry(name, command, members, cancel)
  const sameCommand = started.filter(member => entry && runsEntry(member, entry))
  // Entries may differ only in their variables, as shards do.
  const variables = Object.entries(entry?.program.env ?? {}).filter(([variable]) => variable !== TREE_VARIABLE)
  const sameSetting = sameCommand.filter(({ origin }) =>
    variables.every(([variable, value]) => origin?.program.env[variable] === value)
  )
  const [match, ...rivals] = sameCommand.length > 1 ? sameSetting : sameCommand
  return match && rivals.length === 0 ? { roots: [match], isCertain: true } : { roots: started, isCertain: false }
}

/** The narrowest set of processes that holds the stall: a test program, or else an entry, or else the whole tree. */
export async function targetOf(
  clock: Clock,
  command: Program,
  tree: ProcessTree,
  cancel: AbortSignal
): Promise<Target> {
  const members = tree.scan()
  const entry = clock.entry === undefined ? undefined : await processesOfEntry(clock.entry, command, members, cancel)
  const roots = entry?.roots.length ? entry.roots : undefined
  const inside = members.filter(member => roots?.some(root => isWithin(member, root)) ?? true)
  const programs = [...(await testProcesses(inside))]
  const matching = programs.filter(([, { name }]) => name === clock.harness)
  const chosen = matching.length > 0 ? matching : programs
  const tool = chosen[0]?.[1]
  const isCertain = entry ? entry.isCertain : matching.length > 0
  const processes = chosen.filter(([, other]) => other === tool).map(([member]) => member)
  const workers = busyWorkers(inside, tree)
  const isInWorker = (member: Member): boolean => workers?.processes.some(worker => isWithin(member, worker)) ?? false
  if (workers && (workers.tool === tool || processes.every(isInWorker)))
    return {
      processes: workers.processes,
      workersOf: workers.tool,
      isCertain: entry?.isCertain ?? clock.harness === workers.tool.name
    }
  if (!tool) return { processes: roots, isCertain }
  // A program that prints into a file is not the one whose test is seen in flight.
  const printingHere = processes.filter(({ pid }) => !tree.table.trafficOf?.(pid)?.bytesInFile)
  return { processes: matching.length > 0 && printingHere.length > 0 ? printingHere : processes, tool, isCertain }
}

/** Workers, and programs that a script has started side by side, each have a stall of their own. */
export const eachProcessOf = (target: Target, { entry }: Clock): Target[] =>
  target.processes && (target.workersOf || (target.tool && entry === undefined))
    ? target.processes.map(member => ({ ...target, processes: [member] }))
    : [target]
