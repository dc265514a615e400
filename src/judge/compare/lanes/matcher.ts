import { entryOf, groupBy, unique } from '../../../model/collections.ts'
import type { Execution, RunEvidence } from '../../../model/execution.ts'
import { shardOf } from '../../../text/names.ts'
import { parseJobName, settingsIn, type JobName } from './job-name.ts'
import { likenessOf, type Likeness } from './likeness.ts'
import { isSameKindOfMachine, machineOf, ranElsewhere, type Placement } from './machine.ts'
import { numberedShardsOf, templateOf, testsOf } from './shards.ts'
import { tierWordsOf } from './tier.ts'
import { inSameVariant } from './variant.ts'
import { mayServeAsBase, onLatestCode } from '../tested-code.ts'

/** With more possible lanes than this, reading them all to compare their tests would cost too much. */
const MOST_POSSIBLE = 4

/** A base lane that may be a lane of the target under another name. */
interface Pair {
  lane: string
  executions: [Execution, ...Execution[]]
  targetLane: string
  likeness: Likeness
}

/** Whether most tests of the smaller side are on the other side too. */
function shareTests(first: Execution[], second: Execution[]): boolean {
  const [a = new Set<string>(), b = a] = [first, second].map(
    executions => new Set(executions.flatMap(execution => [...testsOf(execution)]))
  )
  return [...a].filter(key => b.has(key)).length * 2 > Math.min(a.size, b.size)
}

/**
 * Finds the target's lanes in base runs whose jobs have other names. A name is matched only if it is missing from the
 * other run: where both runs have it, it is a lane of its own.
 */
export class LaneMatcher {
  private readonly lanes: Map<string, Execution[]>
  private readonly laneOfJob: Map<string, string>
  private readonly names = new Map<string, JobName>()
  private parsedTargets: [lane: string, name: JobName][] | undefined
  private readonly alike = new Map<string, { targetLane: string; likeness: Likeness }[]>()

  constructor(private readonly target: RunEvidence) {
    this.lanes = groupBy(target.executions, ({ lane }) => lane)
    this.laneOfJob = new Map(target.executions.map(({ job, lane }) => [job, lane]))
  }

  /** The base run, with each matched execution under the target's lane, and under its job if the shard is the same. */
  match(base: RunEvidence): RunEvidence {
    const numbered = { ...base, executions: this.withNumberedShards(this.comparable(base)) }
    const renamed = new Map<Execution, Execution>()
    for (const [targetLane, pairs] of groupBy(this.chosenPairs(numbered), pair => pair.targetLane)) {
      // Two base jobs under one name would look like attempts of one job.
      const targetJobs = pairs.length === 1 ? (this.lanes.get(targetLane) ?? []) : []
      for (const execution of pairs.flatMap(({ executions }) => executions)) {
        const { job } = targetJobs.find(targetJob => shardOf(targetJob.job) === shardOf(execution.job)) ?? execution
        renamed.set(execution, { ...execution, job, lane: targetLane, matchedFrom: execution.job })
      }
    }
    const matched = { ...base, executions: numbered.executions.map(execution => renamed.get(execution) ?? execution) }
    const isOwnCommit = base.run.sha !== '' && base.run.sha === this.target.run.sha
    const executions = onLatestCode(inSameVariant(matched, this.target)).filter(
      execution => !isOwnCommit || mayServeAsBase(base.run, execution, this.lanes.get(execution.lane) ?? [])
    )
    return { ...base, executions }
  }

  /** The executions of a matched base run whose tests, once read, may show them to be in one of the given lanes. */
  undecided(base: RunEvidence, lanes: ReadonlySet<string>): Execution[] {
    const templates = new Set([...lanes].flatMap(lane => this.lanes.get(lane) ?? []).map(({ job }) => templateOf(job)))
    const numbered = base.executions.filter(({ job, lane }) => job === lane && templates.has(templateOf(job)))
    // Two jobs that share a test show that the number is no shard, and then the rest need not be read.
    const mayBeShards = [...groupBy(numbered, ({ job }) => templateOf(job)).values()].filter(jobs => {
      const [first, second] = groupBy(
        jobs.filter(job => testsOf(job).size > 0),
        ({ job }) => job
      ).values()
      return !first || !second || !shareTests(first, second)
    })
    const possible = groupBy(
      this.pairs(base).filter(pair => lanes.has(pair.targetLane)),
      pair => pair.targetLane
    )
    const fewPossible = [...possible.values()].filter(pairs => pairs.length <= MOST_POSSIBLE).flat()
    const executions = [
      ...mayBeShards.flat(),
      ...fewPossible.filter(({ likeness }) => likeness === 'possible').flatMap(pair => pair.executions)
    ]
    return executions.filter(({ lane }) => !lanes.has(lane))
  }

  /** Whether a base lane of this name could be matched to one of the given lanes. */
  mayMatch(lane: string, lanes: ReadonlySet<string>): boolean {
    const jobs = [...lanes].flatMap(wanted => this.lanes.get(wanted) ?? [])
    return (
      lanes.has(lane) ||
      jobs.some(({ job }) => templateOf(job) === templateOf(lane)) ||
      (!this.lanes.has(lane) && this.alikeLanes(lane, true).some(({ targetLane }) => lanes.has(targetLane)))
    )
  }

  /**
   * Leaves out the executions that only share a name with the target's: they ran on another kind of machine, or in
   * another workflow that gives its build type only in its own name or its run's.
   */
  private comparable({ run, executions }: RunEvidence): Execution[] {
    const { workflowId, workflowName } = this.target.run
    const hasSameSettings = (job: string): boolean =>
      run.workflowId === workflowId ||
      settingsIn(`${job} | ${run.workflowName}`) === settingsIn(`${job} | ${workflowName}`)
    return executions.filter(
      execution =>
        hasSameSettings(execution.job) &&
        !ranElsewhere(execution, this.lanes.get(execution.lane) ?? [], this.nameOf(execution.lane).machine)
    )
  }

  private withNumberedShards(executions: Execution[]): Execution[] {
    const laneOfJob = new Map(this.laneOfJob)
    for (const shards of numberedShardsOf(executions)) {
      const targetJobs = this.target.executions.filter(
        targetJob => shards.includes(targetJob.job) && testsOf(targetJob).size > 0
      )
      const [lane, another] = unique(targetJobs.map(targetJob => targetJob.lane))
      if (lane !== undefined && another === undefined) for (const job of shards.jobs) laneOfJob.set(job, lane)
    }
    return executions.map(execution => {
      const lane = laneOfJob.get(execution.job) ?? execution.lane
      return lane === execution.lane ? execution : { ...execution, lane }
    })
  }

  private pairs(base: RunEvidence): Pair[] {
    const baseLanes = groupBy(base.executions, ({ lane }) => lane)
    const inOtherWorkflow = base.run.workflowId !== this.target.run.workflowId
    return [...baseLanes]
      .filter(([lane]) => !this.lanes.has(lane))
      .flatMap(([lane, executions]) =>
        this.alikeLanes(lane, inOtherWorkflow)
          .filter(({ targetLane }) => !baseLanes.has(targetLane))
          .filter(({ targetLane }) =>
            isSameKindOfMachine(
              this.placement(lane, executions),
              this.placement(targetLane, this.lanes.get(targetLane))
            )
          )
          .map(found => ({ ...found, lane, executions }))
      )
  }

  /**
   * The accepted pairs. A lane that could be paired with several lanes that differ in pool or title is paired with
   * none.
   */
  private chosenPairs(base: RunEvidence): Pair[] {
    const targetOf = ({ targetLane }: Pair): Execution[] => this.lanes.get(targetLane) ?? []
    const isSameTier = (pair: Pair): boolean =>
      targetOf(pair).some(targetJob => tierWordsOf(targetJob) === tierWordsOf(pair.executions[0]))
    const best = (pairs: Pair[]): Pair[] =>
      [({ likeness }: Pair): boolean => likeness === 'same', isSameTier].reduce(
        (left, isBetter) => (left.length > 1 && left.some(isBetter) ? left.filter(isBetter) : left),
        pairs
      )
    const shown = this.pairs(base).filter(
      pair => pair.likeness === 'same' || shareTests(pair.executions, targetOf(pair))
    )
    const forTarget = [...groupBy(shown, ({ targetLane }) => targetLane).values()].map(best).filter(pairs => {
      const kinds = pairs.map(({ lane, likeness }) => (likeness === 'same' ? this.nameOf(lane).pool : lane))
      return unique(kinds).length === 1
    })
    const forBase = [...groupBy(forTarget.flat(), ({ lane }) => lane).values()].map(best)
    return forBase.filter(pairs => pairs.length === 1).flat()
  }

  private alikeLanes(lane: string, inOtherWorkflow: boolean): { targetLane: string; likeness: Likeness }[] {
    return entryOf(this.alike, `${inOtherWorkflow} ${lane}`, () => {
      const name = this.nameOf(lane)
      const found = []
      for (const [targetLane, targetName] of this.targetNames) {
        const likeness = likenessOf(name, targetName, inOtherWorkflow)
        if (likeness) found.push({ targetLane, likeness })
      }
      return found
    })
  }

  private get targetNames(): [lane: string, name: JobName][] {
    return (this.parsedTargets ??= [...this.lanes.keys()].map(lane => [lane, this.nameOf(lane)]))
  }

  private placement(lane: string, executions: Execution[] = []): Placement {
    return { named: this.nameOf(lane).machine, seen: machineOf(executions) }
  }

  private nameOf(lane: string): JobName {
    return entryOf(this.names, lane, () => parseJobName(lane))
  }
}
