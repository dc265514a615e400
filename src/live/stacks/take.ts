import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { unique } from '../../model/collections.ts'
import { clip, count, duration } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { leadsFirst } from '../../read/marks/mark.ts'
import { runHelper, type HelperResult } from '../processes/helper.ts'
import { isWithin, type Member, type ProcessTree } from '../processes/tree.ts'
import {
  GPU_DEBUGGERS,
  LANGUAGE_DEBUGGERS,
  NATIVE_DEBUGGERS,
  readStacks,
  type Debugger,
  type Stacks
} from './debuggers.ts'
import { findGpuTool } from './find-tool.ts'
import { describeStacks } from './fold.ts'

const SAMPLE_MS = 300
/** A process that used this share of a processor between the two samples is not waiting. */
const SPIN_SHARE = 0.2
const MOST_PROCESSES = 8
const GPU_LINES = 20
const GPU_QUERIES = [
  ['amd-smi', 'monitor'],
  ['nvidia-smi', '--query-gpu=index,name,utilization.gpu,memory.used,temperature.gpu', '--format=csv']
]

/** With a large framework loaded, attaching to a GPU takes about 10 seconds. */
const LEAST_GPU_DEBUGGER_MS = 30_000
const NO_STACKS: Stacks = { host: [], gpu: [] }

type Ask = (argv: string[], leastMs?: number) => Promise<HelperResult>

export interface TakenStacks {
  /** For the log. */
  lines: string[]
  /** The native frames of the targets' threads, innermost first. */
  threads: string[][]
}

const depthOf = ({ parent }: Member): number => (parent ? depthOf(parent) + 1 : 0)

export const describeProcess = ({ pid, argv }: Member): string =>
  `process ${pid} (${clip(redact([basename(argv[0] ?? '?'), ...argv.slice(1)].join(' ').trim()), 120)})`

/** Two samples of each process tell a spin from a wait. They come before any debugger, which suspends it. */
async function activityOf(tree: ProcessTree): Promise<Map<Member, string>> {
  const first = new Map(tree.scan().map(member => [member, { ...member }]))
  const startedAt = performance.now()
  await sleep(SAMPLE_MS)
  const members = tree.scan()
  const elapsedMs = performance.now() - startedAt
  return new Map(
    members.map(member => {
      const earlier = first.get(member) ?? member
      const share = (member.cpuMs - earlier.cpuMs) / elapsedMs
      // On a busy machine, a spinning process gets little time but is always ready to run.
      const spins = share >= SPIN_SHARE || (earlier.isRunning && member.isRunning)
      return [member, spins ? `is spinning, at ${Math.round(share * 100)}% of a processor` : 'is waiting']
    })
  )
}

/** The stacks from the first debugger that gives any. What went wrong with the others is added to `advice`. */
async function firstAnswer(
  debuggers: readonly Debugger[],
  member: Member,
  ask: Ask,
  advice: string[]
): Promise<Stacks> {
  const troubles: string[] = []
  let stacks = NO_STACKS
  for (const tool of debuggers) {
    const args = tool.args(String(member.pid))
    const { ending, stdout, stderr } = tool.driver
      ? await ask([await findGpuTool(tool.name, [member]), ...args], LEAST_GPU_DEBUGGER_MS)
      : await ask([tool.name, ...args])
    stacks = readStacks(tool, stdout)
    if (stacks.host.length + stacks.gpu.length > 0) break
    const complaint = clip(redact(stderr.trim().split('\n')[0] ?? ''), 200)
    if (ending === 'cancelled') return NO_STACKS
    if (ending === 'timed-out') troubles.push(`${tool.name} did not answer in time.`)
    else if (ending === 'ended') troubles.push(`${tool.name} gave no stack: ${complaint || 'it printed nothing'}`)
  }
  advice.push(...troubles)
  if (stacks.host.length + stacks.gpu.length > 0) return stacks
  if (troubles.some(trouble => /permi|ptrace|denied|attach/i.test(trouble)))
    advice.push('To let a debugger attach, give the container SYS_PTRACE, or set kernel.yama.ptrace_scope to 0.')
  const names = debuggers
    .filter(({ driver }) => !driver)
    .map(({ name, comesWith }) => (comesWith ? `${name} (${comesWith})` : name))
  if (troubles.length === 0 && names.length > 0)
    advice.push(`For more of a running process's stack, install ${names.join(' or ')}.`)
  return NO_STACKS
}

/** The debugger of the GPU that the process uses comes first. Another maker's would show only the host. */
async function nativeStacksOf(member: Member, tree: ProcessTree, ask: Ask, advice: string[]): Promise<Stacks> {
  const libraries = tree.table.librariesOf?.(member.pid) ?? ''
  const fitting = GPU_DEBUGGERS.filter(({ driver }) => driver?.test(libraries))
  const others = GPU_DEBUGGERS.filter(tool => !fitting.includes(tool))
  for (const { name } of fitting)
    if ((await findGpuTool(name, [member])) === name) advice.push(`To name a GPU kernel that hangs, install ${name}.`)
  return firstAnswer(
    fitting.length > 0 ? [...fitting, ...NATIVE_DEBUGGERS, ...others] : [...others, ...NATIVE_DEBUGGERS],
    member,
    ask,
    advice
  )
}

/** The frames of an interpreted program, and then the native ones, which show what its last call waits for. */
async function stacksOf(member: Member, tree: ProcessTree, ask: Ask, advice: string[]): Promise<[Stacks, Stacks]> {
  const program = basename(member.origin?.executable ?? member.argv[0] ?? '')
  const fitting = LANGUAGE_DEBUGGERS.filter(({ interpreter }) => interpreter?.test(program))
  const interpreted = await firstAnswer(fitting, member, ask, advice)
  const isEnough = interpreted.host.length > 0 && !fitting.some(({ callsNativeCode }) => callsNativeCode)
  return [
    interpreted,
    isEnough || member.endedAt !== undefined ? NO_STACKS : await nativeStacksOf(member, tree, ask, advice)
  ]
}

async function gpuState(
  [name = '', ...args]: string[],
  members: Member[],
  ask: Ask,
  limitMs: number
): Promise<string[]> {
  const { ending, stdout, stderr } = await ask([await findGpuTool(name, members), ...args])
  if (ending === 'missing' || ending === 'cancelled') return []
  if (ending === 'timed-out') return [`${name} did not answer in ${duration(limitMs)}: the GPU may be wedged.`]
  const lines = (stdout || stderr).split('\n').filter(line => line.trim() !== '')
  return [`GPU state, from ${name}:`, ...lines.slice(0, GPU_LINES).map(line => `  ${line.trimEnd()}`)]
}

/**
 * The stacks of the targets and all that they started, the innermost process first. With no targets, of the tree.
 * Unless a debugger `mayAttach`, nothing is done that a process could notice. `inspected` are the threads of the
 * processes that have already been asked.
 */
export async function takeStacks(
  tree: ProcessTree,
  targets: Member[] | undefined,
  limitMs: number,
  cancel: AbortSignal,
  mayAttach: boolean,
  inspected = new Map<Member, string[][]>()
): Promise<TakenStacks> {
  const env = { ...process.env, DEBUGINFOD_URLS: '' }
  const ask: Ask = (argv, leastMs = 0) =>
    runHelper({ argv, cwd: process.cwd(), env }, Math.max(leastMs, limitMs), cancel)
  const gpus = Promise.all(GPU_QUERIES.map(query => gpuState(query, targets ?? tree.alive, ask, limitMs)))
  const activity = await activityOf(tree)
  // Node.js may crash as its inspector closes. The frames that it gave before still count.
  const members = unique([...activity.keys(), ...inspected.keys()]).sort((a, b) => depthOf(b) - depthOf(a))
  const inside = members.filter(member => targets?.some(target => isWithin(member, target)) ?? true)
  const around = members.filter(member => !inside.includes(member) && inside.some(inner => isWithin(inner, member)))
  const shown = inside.filter((member, index) => index < MOST_PROCESSES || targets?.includes(member))
  const advice: string[] = []
  const threads: string[][] = []
  const stacks = await Promise.all(
    shown.map(async member => {
      const heading = `${describeProcess(member)} ${activity.get(member) ?? 'has ended'}:`
      const host = inspected.get(member)
      if (host) return [heading, ...describeStacks({ host, gpu: [] })]
      const [interpreted, native] = mayAttach ? await stacksOf(member, tree, ask, advice) : [NO_STACKS, NO_STACKS]
      if (targets?.includes(member)) threads.push(...native.host)
      const lines = [
        ...describeStacks(interpreted),
        ...(interpreted.host.length > 0 && native.host.length > 0 ? ['  and in native code:'] : []),
        ...describeStacks(native)
      ]
      return [
        heading,
        ...(lines.length > 0 ? lines : describeStacks({ host: tree.table.threadsOf?.(member.pid) ?? [], gpu: [] }))
      ]
    })
  )
  const lines = [
    ...leadsFirst(stacks.flat()),
    ...(inside.length > shown.length
      ? [`and ${count(inside.length - shown.length, 'process', 'processes')} more`]
      : []),
    ...around.map(member => `started by ${describeProcess(member)}`),
    ...(await gpus).flat(),
    ...unique(advice)
  ]
  return { lines, threads }
}
