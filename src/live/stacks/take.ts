import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { unique } from '../../model/collections.ts'
import { clip, count, duration } from '../../model/phrases.ts'
import { redact } from '../../model/secrets.ts'
import { runHelper, type HelperResult } from '../processes/helper.ts'
import { isWithin, type Member, type ProcessTree } from '../processes/tree.ts'
import { LANGUAGE_DEBUGGERS, NATIVE_DEBUGGERS, readThreads, type Debugger } from './debuggers.ts'
import { foldThreads } from './fold.ts'

const SAMPLE_MS = 300
/** A process that used this share of a processor between the two samples is not waiting. */
const SPIN_SHARE = 0.2
const MOST_PROCESSES = 8
const GPU_LINES = 20
const GPU_QUERIES = [
  ['amd-smi', 'monitor'],
  ['nvidia-smi', '--query-gpu=index,name,utilization.gpu,memory.used,temperature.gpu', '--format=csv']
]

type Ask = (argv: string[]) => Promise<HelperResult>

const depthOf = ({ parent }: Member): number => (parent ? depthOf(parent) + 1 : 0)

export const describeProcess = ({ pid, argv }: Member): string =>
  `process ${pid} (${clip(redact([basename(argv[0] ?? '?'), ...argv.slice(1)].join(' ')), 120)})`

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
async function firstAnswer(debuggers: readonly Debugger[], pid: number, ask: Ask, advice: string[]): Promise<string[]> {
  const troubles: string[] = []
  for (const tool of debuggers) {
    const { ending, stdout, stderr } = await ask([tool.name, ...tool.args(String(pid))])
    const threads = readThreads(tool, stdout)
    if (threads.length > 0) return foldThreads(threads)
    const complaint = clip(redact(stderr.trim().split('\n')[0] ?? ''), 200)
    if (ending === 'timed-out') troubles.push(`${tool.name} did not answer in time.`)
    else if (ending === 'ended') troubles.push(`${tool.name} gave no stack: ${complaint || 'it printed nothing'}`)
  }
  advice.push(...troubles)
  if (troubles.some(trouble => /permi|ptrace|denied|attach/i.test(trouble)))
    advice.push('To let a debugger attach, give the container SYS_PTRACE, or set kernel.yama.ptrace_scope to 0.')
  const names = debuggers.map(({ name, comesWith }) => (comesWith ? `${name} (${comesWith})` : name))
  if (troubles.length === 0 && names.length > 0)
    advice.push(`For more of a running process's stack, install ${names.join(' or ')}.`)
  return []
}

async function stacksOf(member: Member, tree: ProcessTree, ask: Ask, advice: string[]): Promise<string[]> {
  const program = basename(member.origin?.executable ?? member.argv[0] ?? '')
  const fitting = LANGUAGE_DEBUGGERS.filter(({ interpreter }) => interpreter?.test(program))
  const stacks = await firstAnswer(fitting, member.pid, ask, advice)
  if (stacks.length > 0 || member.endedAt !== undefined) return stacks
  const native = await firstAnswer(NATIVE_DEBUGGERS, member.pid, ask, advice)
  return native.length > 0 ? native : foldThreads(tree.table.threadsOf?.(member.pid) ?? [])
}

async function gpuState(query: string[], ask: Ask, limitMs: number): Promise<string[]> {
  const { ending, stdout, stderr } = await ask(query)
  if (ending === 'missing') return []
  if (ending === 'timed-out') return [`${query[0]} did not answer in ${duration(limitMs)}: the GPU may be wedged.`]
  const lines = (stdout || stderr).split('\n').filter(line => line.trim() !== '')
  return [`GPU state, from ${query[0]}:`, ...lines.slice(0, GPU_LINES).map(line => `  ${line.trimEnd()}`)]
}

/**
 * The stacks of the targets and all that they started, the innermost process first. With no targets, of the tree.
 * Unless a debugger `mayAttach`, nothing is done that a process could notice.
 */
export async function takeStacks(
  tree: ProcessTree,
  targets: Member[] | undefined,
  limitMs: number,
  cancel: AbortSignal,
  mayAttach: boolean
): Promise<string[]> {
  const env = { ...process.env, DEBUGINFOD_URLS: '' }
  const ask: Ask = argv => runHelper({ argv, cwd: process.cwd(), env }, limitMs, cancel)
  const gpus = Promise.all(GPU_QUERIES.map(query => gpuState(query, ask, limitMs)))
  const activity = await activityOf(tree)
  const members = [...activity.keys()].sort((a, b) => depthOf(b) - depthOf(a))
  const inside = members.filter(member => targets?.some(target => isWithin(member, target)) ?? true)
  const around = members.filter(member => !inside.includes(member) && inside.some(inner => isWithin(inner, member)))
  const shown = inside.filter((member, index) => index < MOST_PROCESSES || targets?.includes(member))
  const advice: string[] = []
  const stacks = await Promise.all(
    shown.map(async member => [
      `${describeProcess(member)} ${activity.get(member)}:`,
      ...(mayAttach ? await stacksOf(member, tree, ask, advice) : foldThreads(tree.table.threadsOf?.(member.pid) ?? []))
    ])
  )
  return [
    ...stacks.flat(),
    ...(inside.length > shown.length
      ? [`and ${count(inside.length - shown.length, 'process', 'processes')} more`]
      : []),
    ...around.map(member => `started by ${describeProcess(member)}`),
    ...(await gpus).flat(),
    ...unique(advice)
  ]
}
