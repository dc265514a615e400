import { mkdir } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import type { BisectedCommit, Bisection, RunCounts, Suspect } from '../../model/bisection.ts'
import { median, sumOf } from '../../model/collections.ts'
import { UserError } from '../../text/errors.ts'
import { count, list, shortSha } from '../../text/phrases.ts'
import { programFrom } from '../shell.ts'
import type { Supervisor } from '../supervisor.ts'
import { environmentOutsideCheckout, openRepository, type Git } from './git.ts'
import { bisectionOf, suspectsOf } from './result.ts'
import { resolveRevision, revisionsBetween, revisionsInside, type Revision } from './revisions.ts'
import { SavedSearch, type Candidate, type SearchState } from './saved-search.ts'
import { totalOf } from './search/belief.ts'
import type { Costs } from './search/next-commit.ts'
import { decide, type Conclusion, type Decision, type Goal } from './search/search.ts'
import { evidenceOf, failsOtherwise, formerNameOf, together } from './sought-failure.ts'
import { Trial, type Commands, type Skip } from './trial.ts'
import { WorkTree } from './work-tree.ts'

/** Without `--stall`, a run is a hang once it is idle for this many times the longest pass. */
const STALL = { passes: 10, leastMs: 60_000, beforeAnyPassMs: 30 * 60_000 }
/** The costs are the medians of this many of the latest times, so that the first build, from nothing, soon drops out. */
const TIMES_KEPT = 5
const OWN_TREE_HINT =
  'The commands run in a fresh checkout: give --build to build there, and name a script that git does not track by its full path.'

export interface BisectRequest {
  good: string
  bad: string
  commands: Commands
  stallMs?: number
  goal: Goal
}

export interface BisectListener {
  onNote(sentence: string): void
  onBuild(commit: BisectedCommit): void
  /** `counts` are those of the commit's runs so far. */
  onRun(commit: BisectedCommit, counts: RunCounts, suspects: Suspect[]): void
}

const untried = (revision: Revision, weight: number): Candidate => ({
  ...revision,
  weight,
  failures: 0,
  passes: 0,
  skipped: false
})

function costsOf({ timesMs: { build, pass, failure } }: SearchState): Costs {
  const typical = (...choices: number[][]): number => median(choices.find(times => times.length > 0) ?? [1])
  return { build: typical(build), pass: typical(pass, failure), failure: typical(failure, pass) }
}

/** Does what the search decides, and keeps what comes of it. */
class Bisector {
  private readonly state: SearchState
  private readonly tree: WorkTree
  private readonly cwd: string
  private readonly trial: Trial
  private readonly notes: string[] = []
  /** A saved search's last build may have been cut short, so each start builds anew. */
  private built: Candidate | undefined
  private skipOfBad: Skip | undefined

  constructor(
    private readonly git: Git,
    subfolder: string,
    private readonly saved: SavedSearch,
    private readonly request: BisectRequest,
    private readonly supervisor: Supervisor,
    private readonly listener: BisectListener
  ) {
    this.state = saved.state
    this.tree = new WorkTree(git, join(saved.folder, basename(git.folder)), supervisor.cancel)
    this.cwd = resolve(this.tree.folder, subfolder)
    const program = programFrom(request.commands.argv, { ...environmentOutsideCheckout(), PWD: this.cwd }, this.cwd)
    this.trial = new Trial(program, request.commands, supervisor)
  }

  async search(): Promise<Bisection> {
    const { state, supervisor } = this
    let decision = this.decide()
    try {
      while (supervisor.mayStartTests) {
        const { next, conclusion } = decision
        if (next !== undefined) await this.tryCommit(next)
        else if (!this.looksFurtherBack(conclusion) && !(await this.goInside(conclusion))) break
        this.saved.save()
        decision = this.decide()
        if (this.built) this.listener.onRun(this.built.commit, this.built, suspectsOf(state, decision))
      }
    } catch (error) {
      if (supervisor.mayStartTests) throw error
    }
    const interrupted = !supervisor.mayStartTests
    const { failures, passes } = totalOf(state.candidates)
    if (!interrupted && failures + passes === 0)
      throw this.errorOf('Neither the good nor the bad commit can be tested. On the bad one,', this.skipOfBad)
    const [good] = state.candidates
    if (good?.skipped && decision.conclusion.first === 1)
      this.notes.push(`The good commit may fail too. It was skipped, as ${good.whySkipped}.`)
    const others = state.candidates.filter(candidate => failsOtherwise(candidate, state))
    if (others.length > 0)
      this.notes.push(
        `These fail in another way than the bad commit, which was not counted: ${list(others.map(({ commit }) => shortSha(commit.sha)))}.`
      )
    const { emptySubmodules } = this.tree
    if (emptySubmodules.size > 0)
      this.notes.push(`Submodules that are not initialised were left empty: ${list([...emptySubmodules])}.`)
    return bisectionOf(state, decision, this.notes, interrupted)
  }

  private decide(): Decision {
    return decide(evidenceOf(this.state), this.request.goal, costsOf(this.state), this.state.built)
  }

  private errorOf(opening: string, skip: Skip | undefined): UserError {
    const why = skip?.why ?? this.state.candidates.at(-1)?.whySkipped
    return new UserError([`${opening} ${why}.`, ...(skip?.output ?? []), OWN_TREE_HINT].join('\n'))
  }

  /** Work that was interrupted says nothing of the commit, so that throws. */
  private async timed<T>(work: () => Promise<T>): Promise<[result: T, elapsedMs: number]> {
    const startedAt = performance.now()
    const result = await work()
    this.supervisor.cancel.throwIfAborted()
    return [result, performance.now() - startedAt]
  }

  private keepTime(kind: keyof Costs, elapsedMs: number): void {
    this.state.timesMs[kind] = [...this.state.timesMs[kind], elapsedMs].slice(-TIMES_KEPT)
  }

  private async build(candidate: Candidate): Promise<Skip | undefined> {
    this.state.isTreeWhole = false
    this.saved.save()
    const missing = await this.tree.checkOut(candidate.pins)
    this.state.isTreeWhole = true
    this.saved.save()
    if (missing) return { kind: 'skip', why: missing, output: [] }
    await mkdir(this.cwd, { recursive: true })
    this.state.builds++
    return this.trial.build()
  }

  /** Runs the command once on a commit, after a build if that is needed. */
  private async tryCommit(index: number): Promise<void> {
    const { state, request } = this
    const candidate = state.candidates[index] as Candidate
    if (candidate !== this.built) {
      this.listener.onBuild(candidate.commit)
      state.built = index
      const [skip, buildMs] = await this.timed(() => this.build(candidate))
      if (skip) return this.skip(candidate, skip)
      this.built = candidate
      this.keepTime('build', buildMs)
      this.saved.save()
    }
    const { longestPassMs } = state
    const test = candidate.formerName ?? request.commands.test
    const usualStallMs = longestPassMs ? Math.max(STALL.leastMs, STALL.passes * longestPassMs) : STALL.beforeAnyPassMs
    const [outcome, runMs] = await this.timed(() => this.trial.run(request.stallMs ?? usualStallMs, test))
    if (outcome.kind === 'skip') return this.skip(candidate, outcome)
    this.keepTime(outcome.kind, runMs)
    candidate.hidesTest = outcome.hidesTest
    candidate.otherFailures = together(candidate.otherFailures, outcome.otherFailures)
    if (outcome.kind === 'failure') {
      candidate.failures++
      candidate.failure = outcome.message
      candidate.symptoms = together(candidate.symptoms, outcome.symptoms)
    } else if (outcome.lacksTest && candidate === state.candidates.at(-1) && totalOf(state.candidates).failures === 0)
      throw new UserError(
        `On the bad commit, the command's output shows no test named ${request.commands.test}. Check its name and the filter.`
      )
    else {
      candidate.passes++
      if (!outcome.lacksTest) state.longestPassMs = Math.max(longestPassMs ?? 0, runMs)
    }
  }

  private skip(candidate: Candidate, skip: Skip): void {
    if (candidate === this.state.candidates.at(-1)) {
      if (skip.isMistake) throw this.errorOf('On the bad commit,', skip)
      this.skipOfBad = skip
    }
    Object.assign(candidate, { skipped: true, whySkipped: skip.why })
    this.built = undefined
    const output = skip.output.length > 0 ? ` Its last line: ${skip.output.at(-1)}` : ''
    this.listener.onNote(`${shortSha(candidate.commit.sha)} is skipped, as ${skip.why}.${output}`)
  }

  /** An answer holds only if the commit before it is sound. It is not if it fails in other words or under another name. */
  private looksFurtherBack({ first, last }: Conclusion): boolean {
    const { state, listener } = this
    const [before, culprit] = [state.candidates[first - 1], state.candidates[last]]
    if (last < first || !before || !culprit) return false
    if (failsOtherwise(before, state)) {
      state.countsEveryFailure = true
      listener.onNote(`${shortSha(before.commit.sha)} fails too, in another way, so every failure counts from here on.`)
      return true
    }
    const formerName = formerNameOf(before, culprit)
    if (formerName === undefined) return false
    const renew = ({ commit, pins, weight }: Candidate): Candidate => ({
      ...untried({ commit, pins }, weight),
      formerName
    })
    state.candidates = state.candidates.map((candidate, index) => (index < first ? renew(candidate) : candidate))
    this.built = state.built = undefined
    this.notes.push(`Up to ${shortSha(before.commit.sha)}, the test was followed as ${formerName}.`)
    return true
  }

  /** Puts a submodule's commits in the place of a culprit that only moves it. The last keeps the culprit's runs. */
  private async goInside({ verdict, first: index }: Conclusion): Promise<boolean> {
    if (verdict !== 'found') return false
    const { state } = this
    const culprit = state.candidates[index] as Candidate
    const inside = await revisionsInside(this.git, culprit)
    if (typeof inside === 'string') this.notes.push(inside)
    if (!Array.isArray(inside)) return false
    const weight = culprit.weight / inside.length
    const inner: Candidate[] = inside.map(revision => ({
      ...untried(revision, weight),
      formerName: culprit.formerName
    }))
    const last = Object.assign(inner.at(-1) as Candidate, culprit, inside.at(-1), { weight })
    state.candidates = [...state.candidates.slice(0, index), ...inner, ...state.candidates.slice(index + 1)]
    if (this.built === culprit) this.built = last
    state.built = this.built && state.candidates.indexOf(this.built)
    const moves = `${last.commit.submodule?.path} by ${count(inner.length - 1, 'commit')}`
    this.listener.onNote(`${shortSha(culprit.commit.sha)} only moves ${moves}, so the search goes on there.`)
    return true
  }
}

/** Finds the commit from which the command fails, or fails more often. It goes on from a search that was cut short. */
export async function bisect(
  request: BisectRequest,
  supervisor: Supervisor,
  listener: BisectListener
): Promise<Bisection> {
  const { git, subfolder } = await openRepository(supervisor.cancel)
  const good = await resolveRevision(git, '--good', request.good)
  const bad = await resolveRevision(git, '--bad', request.bad)
  const candidates = (await revisionsBetween(git, good, bad)).map(revision => untried(revision, 1))
  const start = candidates[0]?.commit.sha ?? good
  if (start !== good)
    listener.onNote(`--good is no first parent of --bad, so ${shortSha(start)}, where they part, stands in for it.`)

  const identity = [good, bad, subfolder, request.commands, request.stallMs]
  const fresh = { candidates, builds: 0, timesMs: { build: [], pass: [], failure: [] } }
  const saved = new SavedSearch(git.gitDir ?? git.folder, identity, fresh)
  const runsSoFar = (): number => sumOf(saved.state.candidates, ({ failures, passes }) => failures + passes)
  listener.onNote(
    runsSoFar() > 0
      ? `Going on after ${count(runsSoFar(), 'run')}, in ${saved.folder}. To start anew, delete ${saved.path}.`
      : `Searching ${count(candidates.length - 1, 'commit')}, in ${saved.folder}.`
  )
  let isOver = false
  try {
    const bisection = await new Bisector(git, subfolder, saved, request, supervisor, listener).search()
    isOver = !bisection.interrupted
    return bisection
  } catch (error) {
    // Without a failure, there is little to keep, and the next start will have other commands.
    isOver = totalOf(saved.state.candidates).failures === 0
    throw error
  } finally {
    if (isOver) saved.discard()
    else saved.putAside()
  }
}
