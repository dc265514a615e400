import type { Traffic } from './processes/table.ts'
import { isWithin, type Member, type ProcessTree } from './processes/tree.ts'
import type { Watcher } from './watcher.ts'

const NO_TRAFFIC = { bytesRead: 0, bytesWritten: 0, bytesInFile: 0 }

/**
 * Notices output that a process prints and that does not get here, because a wrapper buffers it or it goes to a file.
 * Such a silence is no stall.
 */
export class HeldOutput {
  private readonly printedAt = new WeakMap<Member, number>()
  private last: { at: number; chunks: number; traffic: Map<Member, Traffic> } | undefined

  constructor(
    private readonly tree: ProcessTree,
    private readonly watcher: Watcher
  ) {}

  /** Compares what each process has read and written with the last sample, unless that is younger than `gapMs`. */
  sample(gapMs: number): void {
    const { last, tree, watcher } = this
    const at = performance.now()
    if (!tree.table.trafficOf || (last && at - last.at < gapMs)) return
    const traffic = new Map<Member, Traffic>()
    for (const member of tree.alive) {
      const found = tree.table.trafficOf(member.pid)
      if (found) traffic.set(member, found)
    }
    this.last = { at, chunks: watcher.chunks, traffic }
    if (!last) return
    const grew = (member: Member, counter: keyof typeof NO_TRAFFIC): boolean =>
      (traffic.get(member) ?? NO_TRAFFIC)[counter] > (last.traffic.get(member) ?? NO_TRAFFIC)[counter]
    // A hung test may write to anything, such as a socket. It has printed only if the reader of its output has read.
    const wasRead = (writer: Member, { output }: Traffic): boolean =>
      [...traffic].some(
        ([reader, { input }]) => (isWithin(writer.parent, reader) || output === input) && grew(reader, 'bytesRead')
      )
    for (const [member, found] of traffic) {
      if (found.output === tree.outputPipe) continue
      const isBuffered = watcher.chunks === last.chunks && grew(member, 'bytesWritten') && wasRead(member, found)
      // A test in flight shows that its tool prints here, so a file is the test's own business.
      const goesToFile = grew(member, 'bytesInFile') && !watcher.showsRunningTest
      if (isBuffered || goesToFile) this.printedAt.set(member, at)
    }
  }

  /** How long ago one of the processes, or one that they started, printed unseen. With none given, any process. */
  silentMs(processes: Member[] | undefined): number {
    const inside = this.tree.history.filter(member => processes?.some(outer => isWithin(member, outer)) ?? true)
    return performance.now() - inside.reduce((at, member) => Math.max(at, this.printedAt.get(member) ?? at), -Infinity)
  }
}
