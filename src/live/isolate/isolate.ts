import { UserError } from '../../text/errors.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { Program } from '../../read/tools/launch.ts'
import { programsBehind } from '../find-program.ts'
import { inScratch, listTests } from '../programs.ts'
import { resetBefore } from '../reset.ts'
import { runRound, type Round } from '../resume.ts'
import { programFrom, shellLine } from '../shell.ts'
import type { Supervisor } from '../supervisor.ts'
import { watch, type Watched } from '../watch.ts'
import { searchAcrossPrograms } from './across-programs.ts'
import { diagnose, type Diagnosis } from './search.ts'
import { holding, programsOfCommand, programsSeenIn } from './suites.ts'
import { listedAs, type Suite } from '../suite.ts'

const TRIES_TO_REPRODUCE = 3

export interface Isolation extends Diagnosis {
  /** One shell line that runs the polluters and the test, and nothing else. */
  command: string
  /** How many times tests were started. */
  launches: number
}

/** With the program that holds the test. */
type Answer = Isolation & { suite: Suite }

/** The search was cancelled, or the machine is unfit for more. */
export class Abandoned extends Error {}

/** A failure of the test, in the run that showed it. */
interface Sighting {
  watched: Watched
  attempt: TestAttempt
}

/** Looks for the earlier tests that make one test fail. */
export class Isolator {
  private launches = 0

  /** `tell` is called after each launch, with the number of earlier tests that it ran unless it ran them all. */
  constructor(
    private readonly test: string,
    private readonly supervisor: Supervisor,
    private readonly tell: (launch: number, earlier: number | undefined, failed: boolean) => void,
    private readonly reset?: string
  ) {}

  async isolate(command: Program, suspects: string[]): Promise<Isolation> {
    const { suite, ...found } = await this.searchItsProgram(command, suspects)
    if (found.verdict !== 'flaky' && found.verdict !== 'not-reproduced') return found
    const alone = suite.tool.launcher.select(suite.program, { tests: [listedAs(this.test, suite.tests) ?? this.test] })
    const failsAfter = async (programs: Program[]): Promise<boolean> => {
      const watched = await this.launch(async () => {
        for (const program of programs) if (this.supervisor.mayStartTests) await watch(program, this.supervisor)
        return watch(alone, this.supervisor)
      })
      const failed = this.failureIn(watched) !== undefined
      this.tell(this.launches, programs.length, failed)
      return failed
    }
    const across = await searchAcrossPrograms(command, { suite, alone, failsAfter }, suspects, this.supervisor.cancel)
    return { ...(across ?? found), launches: this.launches }
  }

  private async searchItsProgram(command: Program, suspects: string[]): Promise<Answer> {
    const { test } = this
    const { cancel } = this.supervisor
    const known = await programsOfCommand(command, cancel)
    let suites = await holding(test, known ?? [], cancel)
    // A runner's other entries, and a script, must be run to see what they start.
    if (suites.length === 0 && known?.[0]?.program !== command) {
      const { round, sighting } = await this.runWhole(command)
      const session = round.first.watcher.output.sessions.find(({ scope }) => scope === sighting?.attempt.session.scope)
      const first = sighting?.watched === round.first ? sighting.attempt.session : session
      const [suite] = first ? await holding(test, await programsBehind(first, round.first, cancel), cancel) : []
      if (suite && sighting) return this.search(suite, sighting, suspects)
      suites = await holding(test, await programsSeenIn(round.first, cancel), cancel)
      if (suites.length === 0) throw this.notFound(sighting !== undefined)
    }
    for (let attempt = 0; attempt < TRIES_TO_REPRODUCE; attempt++)
      for (const suite of suites) {
        const { sighting } = await this.runWhole(suite.program)
        const passedInThisOrder = attempt > 0 && sighting?.attempt.session.seed === undefined
        if (sighting && passedInThisOrder) return this.answer(suite, { verdict: 'flaky', polluters: [] })
        if (sighting) return this.search(suite, sighting, suspects)
      }
    if (!suites[0]) throw this.notFound(false)
    return this.answer(suites[0], { verdict: 'not-reproduced', polluters: [] })
  }

  private notFound(failed: boolean): Error {
    if (!this.supervisor.mayStartTests) return new Abandoned()
    return new UserError(
      failed
        ? `${this.test} failed, but not in a program whose tests can be selected. Give isolate the test program itself.`
        : `The command has no test named ${this.test} that can be selected. Give its full name, and check the filter and the shard.`
    )
  }

  private failureIn({ watcher }: Watched): TestAttempt | undefined {
    return watcher.output.testAttempts.find(({ name, failure }) => failure && listedAs(name, [this.test]))
  }

  private async launch<T>(start: () => Promise<T>): Promise<T> {
    await resetBefore(programFrom([]), this.reset, this.supervisor)
    const result = this.supervisor.mayStartTests ? await start() : undefined
    if (result === undefined || !this.supervisor.mayStartTests) throw new Abandoned()
    this.launches++
    return result
  }

  private async runWhole(program: Program): Promise<{ round: Round; sighting?: Sighting }> {
    const suffices = (part: Watched): boolean => this.failureIn(part) !== undefined
    const round = await this.launch(() => runRound(program, this.supervisor, { suffices }))
    const watched = round.all.find(part => this.failureIn(part))
    const attempt = watched && this.failureIn(watched)
    this.tell(this.launches, undefined, attempt !== undefined)
    return { round, sighting: attempt && { watched, attempt } }
  }

  /** The tests that ran before the failure in its process, by their names in the listing. */
  private async earlierTests(suite: Suite, { watched, attempt }: Sighting): Promise<string[]> {
    const { session } = attempt
    if (session.namesPasses) {
      const ran = watched.watcher.output.testAttempts.filter(other => other.session === session)
      const listed = new Set(suite.tests)
      const names = ran.slice(0, ran.indexOf(attempt)).map(({ name }) => name)
      return [...new Set(names.flatMap(name => (listed.has(name) ? name : (listedAs(name, suite.tests) ?? []))))]
    }
    const listed =
      session.seed === undefined ? suite.tests : await listTests(suite, session.seed, this.supervisor.cancel)
    // If the order is not known, any test may have run earlier. The seed still keeps them in that order.
    if (session.seed !== undefined && !suite.tool.launcher.listsShuffled)
      return listed.filter(name => name !== this.test)
    return listed.slice(0, listed.indexOf(listedAs(this.test, listed) ?? ''))
  }

  private async search(suite: Suite, sighting: Sighting, suspects: string[]): Promise<Answer> {
    const { launcher } = suite.tool
    const { seed } = sighting.attempt.session
    const victim = listedAs(this.test, suite.tests) ?? this.test
    const earlier = (await this.earlierTests(suite, sighting)).filter(name => name !== victim)
    const inFirstOrder = launcher.withSeed(suite.program, seed)
    const diagnosis = await diagnose(
      earlier,
      suspects.flatMap(suspect => listedAs(suspect, earlier) ?? []),
      {
        whole: async () => (await this.runWhole(inFirstOrder)).sighting !== undefined,
        after: (chosen, asOffered) =>
          inScratch(async (scratch, prepare) => {
            const wanted = new Set(chosen)
            const tests = [...earlier.filter(name => wanted.has(name)), victim]
            const subset = { tests, seed, standalone: true, scratch: asOffered ? undefined : scratch }
            const program = await prepare(launcher.select(suite.program, subset))
            const watched = await this.launch(() => watch(program, this.supervisor))
            if (watched.watcher.output.sessions.length === 0 && chosen.length === 0)
              throw new UserError(`${this.test} could not be run by itself. This ran no test: ${shellLine(program)}`)
            const failed = this.failureIn(watched) !== undefined
            this.tell(this.launches, chosen.length, failed)
            return failed
          })
      }
    )
    return this.answer(suite, diagnosis, seed)
  }

  private answer(suite: Suite, diagnosis: Diagnosis, seed?: number): Answer {
    const { tool, program, tests: listed } = suite
    const tests = [...diagnosis.polluters, listedAs(this.test, listed) ?? this.test]
    const needsAll = diagnosis.verdict === 'order-dependent' && diagnosis.polluters.length === 0
    const whole = tool.launcher.withSeed(program, seed)
    const command = shellLine(needsAll ? whole : tool.launcher.select(program, { tests, seed }))
    return { ...diagnosis, command, launches: this.launches, suite }
  }
}
