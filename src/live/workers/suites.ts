import { entryOf, groupBy } from '../../model/collections.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import type { Program } from '../../read/tools/launch.ts'
import type { Member } from '../processes/tree.ts'
import { listSuite, programOf } from '../programs.ts'
import type { Watched } from '../watch.ts'
import type { StoppedWorker } from './examine.ts'
import type { ToolWithWorkers } from './find.ts'
import type { Suite } from '../suite.ts'

/** Whether the first is a subtest of the second. */
export const isPartOf = (name: string, test: string): boolean => name.startsWith(`${test}/`)

/** The listed tests that have no result. A name may be listed twice, and a test may fail only through its subtest. */
export function unfinishedOf(listed: string[], results: TestAttempt[]): string[] {
  const byName = groupBy(results, ({ name }) => name)
  const failed = results.filter(({ failure }) => failure)
  return listed.filter(test => !byName.get(test)?.pop() && !failed.some(({ name }) => isPartOf(name, test)))
}

/** Finds the process that started a session's worker, and lists its tests, once. */
export class RunnerSuites {
  private readonly suites = new Map<string, Promise<Suite>>()

  constructor(
    private readonly watched: Watched,
    private readonly cancel: AbortSignal
  ) {}

  /** The suite that ends with the test. */
  async of(
    tool: ToolWithWorkers,
    session: TestSession,
    test: string,
    worker?: StoppedWorker
  ): Promise<Suite | undefined> {
    if (this.watched.known) return this.watched.known
    const { launcher } = tool.workers
    const runner = worker?.member.parent ?? this.runnerOf(tool, session)
    const whole = await this.programOf(tool, runner)
    const program = whole && tool.workers.narrow ? tool.workers.narrow(whole, test) : whole
    if (!launcher || !program) return undefined
    const listable = { tool: { ...tool, launcher }, program }
    return entryOf(this.suites, `${runner?.pid} ${program.argv.join(' ')}`, async () => ({
      ...listable,
      ...(await listSuite(listable, session.seed, this.cancel))
    }))
  }

  /** The results of all sessions of the same runner. */
  resultsBeside(tool: ToolWithWorkers, session: TestSession): TestAttempt[] {
    const { sessions, testAttempts } = this.watched.watcher.output
    const runner = this.runnerOf(tool, session)
    const beside = new Set(
      sessions.filter(other => other.harness === tool.name && this.runnerOf(tool, other) === runner)
    )
    return testAttempts.filter(attempt => beside.has(attempt.session))
  }

  private async programOf({ workers }: ToolWithWorkers, runner: Member | undefined): Promise<Program | undefined> {
    const { program } = this.watched
    if (workers.launcher?.recognises?.(program.argv)) return program
    return runner?.origin && workers.launcher?.recognises?.(runner.argv) ? programOf(runner.origin) : undefined
  }

  private runnerOf({ workers }: ToolWithWorkers, session: TestSession): Member | undefined {
    const { tree, watcher } = this.watched
    const noticedAt = watcher.noticedAt.get(session) ?? Infinity
    const isRunner = (member: Member | undefined): boolean =>
      workers.launcher?.recognises?.(member?.argv ?? []) ?? false
    // A runner's child has the runner's arguments until it starts its own program.
    return tree.history.findLast(member => member.seenAt <= noticedAt && isRunner(member) && !isRunner(member.parent))
  }
}
