import { setTimeout as sleep } from 'node:timers/promises'
import { isWithin, type Member, type ProcessTree } from './tree.ts'

const POLL_MS = 25

export interface Patience {
  /** How long a process may take to act on a signal that it can handle. */
  graceMs: number
  /** How long a killed process may take to go. Freeing a GPU's memory takes a while. */
  killMs: number
}

async function waitUntil(isDone: () => boolean, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs
  while (!isDone() && performance.now() < deadline) await sleep(POLL_MS)
}

/**
 * Gives the targets each signal in turn, then kills them and all that they started. With no targets, that is the
 * whole tree. Returns the processes that would not die.
 */
export async function endProcesses(
  tree: ProcessTree,
  targets: Member[] | undefined,
  signals: NodeJS.Signals[],
  { graceMs, killMs }: Patience
): Promise<Member[]> {
  const livingTargets = (): Member[] => tree.scan().filter(member => targets?.includes(member) ?? true)
  for (const signal of signals) {
    const listening = livingTargets().filter(({ pid }) => !tree.table.ignores?.(pid, signal))
    if (listening.length === 0) continue
    tree.signal(listening, signal)
    // A suspended process handles nothing until it runs again.
    tree.signal(listening, 'SIGCONT')
    await waitUntil(() => livingTargets().length === 0, graceMs)
  }
  let survivors: Member[] = []
  await waitUntil(() => {
    survivors = tree.scan().filter(member => targets?.some(target => isWithin(member, target)) ?? true)
    tree.signal(survivors, 'SIGKILL')
    return survivors.length === 0
  }, killMs)
  return survivors
}
