import { TOOLS } from '../../read/tools/index.ts'
import type { Workers } from '../../read/tools/workers.ts'
import type { Tool } from '../../read/tools/tool.ts'
import { isWithin, type Member, type ProcessTree } from '../processes/tree.ts'

export type ToolWithWorkers = Tool & { workers: Workers }

export const hasWorkers = (tool: Tool | undefined): tool is ToolWithWorkers => tool?.workers !== undefined

/** The workers of one tool that have tests to run, without any that a test has started. */
export function busyWorkers(
  members: Member[],
  { table }: ProcessTree
): { tool: ToolWithWorkers; processes: Member[] } | undefined {
  const all = members.flatMap(member => {
    const tool = TOOLS.filter(hasWorkers).find(({ workers }) =>
      workers.isWorker(member.argv, member.parent?.argv ?? [])
    )
    return tool ? { member, tool } : []
  })
  const busy = all.filter(({ member, tool: { workers } }) => {
    const [signal] = workers.handlesSignalWhileBusy ? workers.stopSignals : []
    const isIdle = signal !== undefined && table.handles?.(member.pid, signal) === false
    return !isIdle && !all.some(outer => isWithin(member.parent, outer.member))
  })
  const tool = busy[0]?.tool
  return tool && { tool, processes: busy.filter(worker => worker.tool === tool).map(({ member }) => member) }
}
