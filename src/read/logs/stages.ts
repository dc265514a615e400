import { entryOf } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { redact } from '../../text/redact.ts'
import type { TestSession } from '../../model/tests.ts'
import { detach } from '../console/lines.ts'

/** Jenkins prints this when a pipeline enters a stage, whose name is captured, or asks for a node. */
const STAGE_START = /^\[Pipeline\] (?:\{ \((.{1,300})\)|node)$/
const PARALLEL_START = '[Pipeline] parallel'
const PARALLEL_END = '[Pipeline] // parallel'

/** Names the parts of a Jenkins log. A test that runs again in another stage or on another node is no retry. */
export class Stages {
  /** Where the tests to come run. It is the same in every run of the pipeline. */
  place: Pick<TestSession, 'source' | 'stage'> | undefined
  private readonly entered = new Map<string, { times: number }>()
  private readonly parallelSources = new Set<string>()
  private readonly started = new Map<string, { times: number }>()
  private parallelDepth = 0

  read(line: string): void {
    if (line === PARALLEL_START) this.parallelDepth++
    else if (line === PARALLEL_END) this.parallelDepth--
    const start = STAGE_START.exec(line)
    if (!start || this.parallelSources.size >= LIMITS.stepsPerLog) return
    const stage = start[1] && this.entered.size < LIMITS.stepsPerLog ? detach(redact(start[1])) : this.place?.stage
    const source = `${stage ?? ''} (${nextNumber(this.entered, stage ?? '')})`
    this.place = { source, stage }
    if (this.parallelDepth > 0) this.parallelSources.add(source)
  }

  /** Parallel branches print in turns with no mark of whose turn it is, so there no test program is another's retry. */
  separateBranches(sessions: TestSession[]): void {
    for (const session of sessions)
      if (this.parallelSources.has(session.source) && !session.restarted)
        session.scope += `\n${nextNumber(this.started, session.scope)}`
  }
}

const nextNumber = (counts: Map<string, { times: number }>, key: string): number =>
  ++entryOf(counts, key, () => ({ times: 0 })).times
