import { relative } from 'node:path'
import { LEADS } from '../../read/marks/mark.ts'
import type { InspectedTest, LastWordsReader, WorkerThreads } from '../../read/tools/workers.ts'
import { isWithin, type Member, type ProcessTree } from '../processes/tree.ts'
import { inspectNode, isNode } from '../stacks/inspector.ts'
import type { ToolWithWorkers } from './find.ts'

/** What is known of a worker that is stopped. */
export interface StoppedWorker {
  tool: ToolWithWorkers
  member: Member
  threads: WorkerThreads
  /** The tests that its inspector named, each with the line that leads its stack. */
  inspected: Map<string, string[]>
  lastWords?: LastWordsReader
}

/** A test that awaits something has no frames, so the line that declares it stands for them. */
function leadOf({ file, declaration }: InspectedTest, frames: string[]): string {
  const frame = frames.findLast(frame => frame.includes(` at ${file}:`)) ?? frames.at(-1)
  if (frame) return LEADS.test + frame
  const line = /^\d+/.exec(declaration?.split(`${file}:`)[1] ?? '')?.[0]
  return `${LEADS.test}none, as it awaits something that does not come. It is declared ${line ? `at ${file}:${line}` : `in ${file}`}`
}

/** Asks the Node.js processes of a worker for their tests. Also returns the frames of each process that answered. */
export async function inspect(
  { workers: { inspection } }: ToolWithWorkers,
  worker: Member,
  tree: ProcessTree,
  cancel: AbortSignal
): Promise<{ tests: Map<string, string[]>; frames: Map<Member, string[][]> }> {
  const [tests, frames] = [new Map<string, string[]>(), new Map<Member, string[][]>()]
  if (!inspection) return { tests, frames }
  const children = tree.alive.filter(member => isWithin(member.parent, worker))
  for (const member of [...children, worker].filter(isNode)) {
    // Closing an inspector can crash Node.js, so the main process is asked last, and only if it may run the test itself.
    if (member === worker && tests.size > 0) {
      frames.set(worker, [])
      break
    }
    const threads = await inspectNode(member, tree, inspection.expression, cancel)
    if (threads)
      frames.set(
        member,
        threads.map(thread => thread.frames).filter(({ length }) => length > 0)
      )
    for (const { test, frames } of threads ?? []) {
      if (!test) continue
      const file = relative(worker.origin?.program.cwd ?? '.', test.file)
      tests.set(inspection.nameOf({ ...test, file }), [leadOf(test, frames)])
    }
  }
  return { tests, frames }
}

export function stoppedWorker(
  tool: ToolWithWorkers,
  member: Member,
  { table }: ProcessTree,
  frames: string[][],
  inspected: Map<string, string[]>
): StoppedWorker {
  const program = member.origin?.program ?? { argv: member.argv, cwd: '', env: {} }
  const threads = { frames, names: table.threadNamesOf?.(member.pid) ?? [] }
  return { tool, member, threads, inspected, lastWords: tool.workers.readLastWords?.(program) }
}

/** Whether a worker was stopped in the same test as an earlier one of the same runner, or in the same place. */
export function hangsAgain(worker: StoppedWorker, earlier: StoppedWorker[]): boolean {
  const signsOf = ({ lastWords }: StoppedWorker): string[] => {
    const { tests = [], threads = [] } = lastWords?.hang() ?? {}
    return [...tests, threads[0]?.join() ?? '']
  }
  const signs = signsOf(worker)
  return earlier.some(
    other => other.member.parent === worker.member.parent && signsOf(other).some(sign => signs.includes(sign))
  )
}
