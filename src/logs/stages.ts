import { entryOf } from '../model/collections.ts'
import { LIMITS } from '../model/limits.ts'
import { redact } from '../model/secrets.ts'
import { detach } from '../output/lines.ts'

/** Jenkins prints this when a pipeline enters a stage, whose name is captured, or asks for a node. */
const STAGE_START = /^\[Pipeline\] (?:\{ \((.{1,300})\)|node)$/

/** Names the parts of a Jenkins log. A test that runs again in another stage or on another node is no retry. */
export class Stages {
  private name = ''
  private readonly entered = new Map<string, { times: number }>()

  /** The name of the part that this line starts, if it starts one. It is the same in every run of the pipeline. */
  read(line: string): string | undefined {
    const start = STAGE_START.exec(line)
    if (!start) return undefined
    if (start[1] && this.entered.size < LIMITS.stepsPerLog) this.name = detach(redact(start[1]))
    const stage = entryOf(this.entered, this.name, () => ({ times: 0 }))
    return `${this.name} (${++stage.times})`
  }
}
