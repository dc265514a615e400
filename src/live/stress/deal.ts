import { createHash } from 'node:crypto'
import { byText, unique } from '../../model/collections.ts'
import { TOOLS } from '../../read/tools/index.ts'
import type { Launch, Launcher, Program } from '../../read/tools/launch.ts'
import type { Shard, Stressing } from '../../read/tools/stressing.ts'
import { isLaunchable, listEntries, listTests } from '../programs.ts'
import type { Suite } from '../suite.ts'
import type { Subject } from './subject.ts'

/** One of the programs that run side by side in a round. */
export interface Part {
  launchIn(scratch: string): Launch
  /** The tests that it was dealt. */
  known?: Suite
}

const withVariables = (program: Program, variables: Program['env']): Program => ({
  ...program,
  env: { ...program.env, ...variables }
})

/** A script or a runner may start any tool, so it gets the variables of them all. */
const forAnyTool = (program: Program, variablesOf: (stressing: Stressing) => Program['env'] | undefined): Program =>
  TOOLS.reduce((sofar, { stressing }) => withVariables(sofar, (stressing && variablesOf(stressing)) ?? {}), program)

function inOrderOf(seed: number, tests: string[]): string[] {
  const ranks = new Map(tests.map(test => [test, createHash('sha256').update(`${seed} ${test}`).digest('hex')]))
  return tests.toSorted((a, b) => byText(ranks.get(a) ?? '', ranks.get(b) ?? ''))
}

/** Divides a subject into shards and shuffles them: by the tool's own means, or else by selecting its tests. */
export class Dealer {
  private readonly launcher: Launcher | undefined
  private listed?: Promise<string[]>
  private entries?: Promise<unknown[]>

  constructor(
    private readonly subject: Subject,
    private readonly cancel: AbortSignal
  ) {
    this.launcher = subject.tool?.launcher ?? subject.tool?.workers?.launcher
  }

  async partsOf(count: number, seed: number | undefined): Promise<Part[]> {
    const { subject, launcher } = this
    const { tool } = subject
    const program = seed === undefined ? subject.program : this.shuffled(seed)
    const shards = Array.from({ length: count }, (_, index) => ({ index, count }))
    const orderSeed = tool?.stressing?.shuffle ? undefined : seed
    const needsSelection = orderSeed !== undefined || (count > 1 && !tool?.stressing?.shard)
    const all = subject.tests ?? (needsSelection ? await this.list() : [])
    if (!launcher || all.length === 0) {
      const programs = count > 1 ? await Promise.all(shards.map(shard => this.sharded(program, shard))) : [program]
      return programs.map(launch => ({ launchIn: () => launch }))
    }
    return shards.slice(0, all.length).map(({ index }) => {
      const dealt = all.filter((_, at) => at % count === index)
      const tests = orderSeed === undefined ? dealt : inOrderOf(orderSeed, dealt)
      return {
        launchIn: scratch => launcher.select(program, { tests, scratch, standalone: subject.tests !== undefined }),
        known: isLaunchable(tool) ? { tool, program, tests, isUnreported: true } : undefined
      }
    })
  }

  private list(): Promise<string[]> {
    const { subject, launcher } = this
    if (!subject.tool || !launcher) return Promise.resolve([])
    const program = { tool: { ...subject.tool, launcher }, program: subject.program }
    return (this.listed ??= listTests(program, undefined, this.cancel).then(unique))
  }

  private shuffled(seed: number): Program {
    const { program, tool } = this.subject
    const shuffled = tool?.stressing?.shuffle?.(program, seed) ?? program
    if (tool && !tool.entries) return shuffled
    const told = withVariables(shuffled, { FLAKE_TRIAGE_SEED: String(seed) })
    return forAnyTool(told, stressing => stressing.shuffleVariables?.(seed))
  }

  private async sharded(program: Program, shard: Shard): Promise<Program> {
    const entries = await (this.entries ??= listEntries(this.subject.program, this.cancel))
    const byTool = this.subject.tool?.stressing?.shard?.(program, shard, entries.length)
    if (byTool) return byTool
    const variables = { FLAKE_TRIAGE_SHARD: String(shard.index + 1), FLAKE_TRIAGE_SHARDS: String(shard.count) }
    return forAnyTool(withVariables(program, variables), stressing => stressing.shardVariables?.(shard, program.env))
  }
}
