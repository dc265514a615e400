import type { ConsoleFormat, ConsoleReader, Output, OutputEnd, RunningTest } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import type { Tool } from '../tool.ts'
import type { Grammar, LineRule } from './grammar.ts'
import { TestRun } from './test-run.ts'
import type { Stamp } from '../../console/stamps.ts'

/** How long a reader stays awake after a line of its tool, when no run is under way. */
const LINES_AWAKE = 20

/** Applies a grammar to lines. */
export class PatternReader implements ConsoleReader {
  readonly run: TestRun
  private readonly rules: LineRule[]
  /** Matches whatever any rule does, so that another program's line costs one pattern. */
  private readonly wanted: RegExp
  private linesSinceMatch = 0

  constructor(
    private readonly tool: Tool,
    private readonly grammar: Grammar,
    output: Output
  ) {
    this.run = new TestRun(tool.name, grammar, output)
    this.rules = grammar.rules(this.run)
    const patterns = this.rules.map(({ pattern }) => pattern.source)
    this.wanted = new RegExp(`^(?=${grammar.lineStart?.source ?? ''})(?:${patterns.join('|')})`)
  }

  get idle(): boolean {
    return this.linesSinceMatch >= LINES_AWAKE && !this.run.active && !this.run.follower
  }

  read(text: string, stamp: Stamp): boolean {
    const { run } = this
    run.stamp = stamp
    const { follower } = run
    if (follower) {
      if (follower(text)) return true
      if (run.follower === follower) run.follower = undefined
    }
    if (this.idle && !this.grammar.opens.test(text)) return false
    if (this.wanted.test(text)) {
      this.linesSinceMatch = 0
      if (this.apply(text)) return true
    } else this.linesSinceMatch++
    if (run.onOtherLine?.(text)) this.linesSinceMatch = 0
    return false
  }

  shortcut(): Shortcut | undefined {
    return this.run.shortcut?.()
  }

  inFlight(): RunningTest[] {
    return this.run.inFlight()
  }

  close(end: OutputEnd): void {
    const { run, tool } = this
    run.onClose?.(end)
    run.close(end)
    if (run.lastFailed && tool.traits.stopOption?.test(run.command)) run.lastFailed.session.stoppedEarly = true
  }

  private apply(text: string): boolean {
    const { run } = this
    for (const { pattern, act, only } of this.rules) {
      const applies = !only || (only === 'in run' ? run.active : run.latest?.finished)
      const match = applies ? pattern.exec(text) : null
      if (match && act?.(match[1] ?? '', match[2] ?? '', match[3] ?? '', match[4] ?? '', match[5] ?? '') !== false)
        return true
    }
    return false
  }
}

export const patternConsole = (tool: Tool, grammar: Grammar): ConsoleFormat => ({
  opens: grammar.opens,
  open: output => new PatternReader(tool, grammar, output)
})
