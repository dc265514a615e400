import { entryOf, groupBy, unique } from '../../model/collections.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { toolNamed } from '../../read/tools/index.ts'
import { LEADS, leadsFirst } from '../../read/marks/mark.ts'
import { isComplete } from '../../read/marks/retries.ts'
import { describeStacks } from '../stacks/fold.ts'
import type { Stop } from '../stalls.ts'
import type { Supervisor } from '../supervisor.ts'
import type { Watched } from '../watch.ts'
import type { StoppedWorker } from './examine.ts'
import { hasWorkers, type ToolWithWorkers } from './find.ts'
import { isPartOf, RunnerSuites, unfinishedOf } from './suites.ts'
import { endedItsProgram, type Interruption, type Suite } from '../suite.ts'

/** The tests with which a worker's process ended. */
interface Ending {
  tool: ToolWithWorkers
  session?: TestSession
  tests: string[]
  stop?: Stop
  /** The failure that the console shows in place of those tests. */
  standIn?: string
  inSubtest?: boolean
}

/** Names the tests of a stopped worker: by what it said, by what the console shows, or by its threads. */
async function endingOf(stop: Stop, worker: StoppedWorker, watched: Watched, suites: RunnerSuites): Promise<Ending> {
  const { tool, inspected, lastWords, threads } = worker
  const { sessions, testAttempts } = watched.watcher.output
  const failed = testAttempts.filter(({ failure, session }) => failure && session.harness === tool.name)
  const isStandIn = ({ name }: TestAttempt): boolean => tool.commands?.isWholeSuite?.(name) ?? false
  if (lastWords) {
    const said = lastWords.hang()
    // The console may know the subtest, where the stack shows only its parent.
    const named = failed.filter(attempt =>
      said.tests.some(test => attempt.name === test || (isPartOf(attempt.name, test) && endedItsProgram(attempt)))
    )
    const tests = said.tests.flatMap(test => {
      const parts = named.filter(({ name }) => isPartOf(name, test)).map(({ name }) => name)
      return parts.length > 0 ? unique(parts) : test
    })
    const standIn = failed.findLast(({ name }) => name === said.standIn)
    return {
      tool,
      stop,
      tests,
      session: (named.at(-1) ?? standIn)?.session,
      standIn: standIn?.name,
      inSubtest: said.inSubtest
    }
  }
  const session = sessions.slice(stop.sessionsFrom).find(({ harness, finished }) => harness === tool.name && !finished)
  if (!tool.workers.testsOn || !session) return { tool, stop, tests: [...inspected.keys()], session }
  const cutShort = failed.filter(attempt => attempt.session === session && endedItsProgram(attempt))
  const suite = await suites.of(tool, session, '', worker)
  const unfinished = unfinishedOf(
    suite?.tests ?? [],
    suites.resultsBeside(tool, session).filter(attempt => !cutShort.includes(attempt))
  )
  const shown = cutShort.filter(attempt => !isStandIn(attempt)).map(({ name }) => name)
  const tests = unique([...shown, ...tool.workers.testsOn(threads, unfinished)])
  return { tool, stop, tests, session, standIn: cutShort.find(isStandIn)?.name }
}

function markHangs({ tests, standIn }: Ending, stop: Stop, worker: StoppedWorker, { log }: Supervisor): void {
  const { tool, inspected, lastWords, threads, member } = worker
  const said = lastWords?.hang()
  const where = said?.worker === undefined ? `process ${member.pid}` : `worker ${said.worker}`
  const printed = describeStacks({ host: said?.threads ?? [], gpu: [] })
  for (const test of tests) {
    const frame = tool.workers.frameOf?.(threads, test)
    const lead = inspected.get(test) ?? (frame === undefined ? [] : [LEADS.test + frame])
    const stack = leadsFirst([
      ...lead,
      ...(printed.length > 0 ? [`${tool.name}'s ${where}, as it was stopped:`, ...printed] : [])
    ])
    const mark = { kind: 'hung', id: stop.id, tool: tool.name, entry: stop.entry, test, standIn } as const
    log.mark(mark, { note: `${test} had hung in ${where}.`, stack })
  }
}

/** The programs that a test crashed. One that ran into its own time limit has had its time. */
function crashesIn({ watcher: { output }, exitCode }: Watched, stopped: Ending[]): Ending[] {
  const crashed = exitCode === 0 ? [] : output.testAttempts.filter(({ failure }) => failure?.kind === 'crash')
  return [...groupBy(crashed, ({ session }) => session)].flatMap(([session, attempts]) => {
    const tool = toolNamed(session.harness)
    // A tool with a launcher of its own is resumed by that.
    if (!hasWorkers(tool) || tool.launcher || stopped.some(ending => ending.session === session)) return []
    return { tool, session, tests: attempts.map(({ name }) => name) }
  })
}

/** Whether a session that does not name its passes has ended with as many results as its suite has tests. */
function countsEveryTest(session: TestSession, { tests }: Suite, { watcher: { output } }: Watched): boolean {
  const failed = output.testAttempts.filter(attempt => attempt.session === session && attempt.failure)
  return session.finished && session.unnamedPasses + unique(failed.map(({ key }) => key)).length === tests.length
}

/** Says in the log which tests the stopped workers were running. Returns the programs that have tests left. */
export async function workerInterruptionsOf(watched: Watched, supervisor: Supervisor): Promise<Interruption[]> {
  const suites = new RunnerSuites(watched, supervisor.cancel)
  const stopped: Ending[] = []
  for (const stop of watched.stops) {
    if (!stop.worker) continue
    const ending = await endingOf(stop, stop.worker, watched, suites)
    markHangs(ending, stop, stop.worker, supervisor)
    stopped.push(ending)
  }
  if (watched.watcher.overflowed) return []
  const endings = [...stopped, ...crashesIn(watched, stopped)]
  const ended = endings.flatMap(({ tests }) => tests)
  const resumed = new Map<Suite, Interruption>()
  const found: Interruption[] = []
  for (const [session, [ending, ...more]] of groupBy(endings, ({ session }) => session)) {
    const {
      tool,
      stop,
      standIn,
      tests: [test]
    } = ending
    const { launcher } = tool.workers
    if (!session || !launcher || test === undefined || (isComplete(session) && standIn === undefined)) continue
    const suite = await suites.of(tool, session, test, stop?.worker)
    const interruption: Interruption = {
      tool: { ...tool, launcher },
      session,
      attempts: [],
      stop,
      test,
      wasRetried: false
    }
    if (suite?.tests.some(listed => listed === test || isPartOf(test, listed))) {
      const results = suites.resultsBeside(tool, session).filter(({ name }) => !ended.includes(name))
      const unfinished = countsEveryTest(session, suite, watched) ? [] : unfinishedOf(suite.tests, results)
      const left = unfinished.filter(listed => !ended.some(name => name === listed || isPartOf(name, listed)))
      const isLeft = new Set(left)
      const started = suite.tests.filter(listed => !isLeft.has(listed))
      // One launch runs all that a suite has left, however many of its workers ended.
      const tests = entryOf(resumed, suite, () => interruption) === interruption ? left : []
      const hasNamesake = suite.tests.indexOf(test) !== suite.tests.lastIndexOf(test)
      const inSubtest = [ending, ...more].some(
        ({ inSubtest, tests }) => inSubtest || tests.some(name => !suite.tests.includes(name))
      )
      interruption.position = { interrupted: test, started }
      interruption.rest = { ...suite, tests, others: [...(suite.others ?? []), ...started] }
      interruption.leavesSomeOut = inSubtest || hasNamesake
    }
    found.push(interruption)
  }
  return found
}
