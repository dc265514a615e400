import { createReadStream } from 'node:fs'
import { readFile, rm, writeFile } from 'node:fs/promises'
import { createInterface } from 'node:readline'
import { unique } from '../../model/collections.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { RunnerFiles } from '../../read/tools/launch.ts'
import { entryListerOf } from '../programs.ts'
import { programsStartedIn, type Watched } from '../watch.ts'
import { Watcher } from '../watcher.ts'

/** What a runner keeps on disk from one run to the next, and what that means for a retry. */

function filesOf(watched: Watched, kind: keyof RunnerFiles): string[] {
  return unique(programsStartedIn(watched).flatMap(runner => entryListerOf(runner.argv)?.filesOf(runner)[kind] ?? []))
}

/** Does the work without the files by which a runner would start the failed entries first, and then puts them back. */
export async function withoutLearnedOrder<T>(first: Watched, work: () => Promise<T>): Promise<T> {
  const setAside = new Map<string, Buffer>()
  try {
    for (const path of filesOf(first, 'order')) {
      const content = await readFile(path).catch(() => undefined)
      if (!content) continue
      await rm(path)
      setAside.set(path, content)
    }
    return await work()
  } finally {
    // The work may have removed the build folder.
    for (const [path, content] of setAside) await writeFile(path, content).catch(() => undefined)
  }
}

/** The keys of the tests that were skipped. A quiet runner shows the output of an entry that passes only in its log. */
export async function skipsInRunnerLogs(run: Watched, failures: TestAttempt[]): Promise<Set<string>> {
  const watcher = new Watcher()
  for (const path of failures.some(({ session }) => session.entry !== undefined) ? filesOf(run, 'log') : []) {
    try {
      for await (const line of createInterface({ input: createReadStream(path) })) watcher.read(line, '')
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
    }
  }
  watcher.close(0)
  const passed = new Set(watcher.output.testAttempts.filter(({ status }) => status === 'passed').map(({ key }) => key))
  // Another entry may have a filter or a setting under which the same test always skips.
  const skipped = watcher.output.testAttempts.filter(({ status, key }) => status === 'skipped' && !passed.has(key))
  return new Set(skipped.map(({ key }) => key))
}
