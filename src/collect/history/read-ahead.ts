import type { RunEvidence } from '../../model/execution.ts'

/** Runs that are being read are held in memory, so the more jobs they have, the fewer are read at a time. */
const JOBS_AT_ONCE = 200
const FEWEST_AT_ONCE = 5
const MOST_AT_ONCE = 20

/** Reads several runs at a time and gives them in order. The next one starts as soon as the first has been taken. */
export async function* readAhead<T, R extends RunEvidence>(
  items: T[],
  read: (item: T, index: number) => Promise<R>
): AsyncGenerator<R> {
  const reading: Promise<R>[] = []
  let [next, mostJobs, atOnce] = [0, 1, FEWEST_AT_ONCE]
  while (next < items.length || reading.length > 0) {
    for (const item of items.slice(next, next + Math.max(0, atOnce - reading.length))) {
      const started = read(item, next++)
      // Its error is thrown when its turn comes.
      started.catch(() => undefined)
      reading.push(started)
    }
    const run = await (reading.shift() as Promise<R>)
    mostJobs = Math.max(mostJobs, run.executions.length)
    atOnce = Math.max(FEWEST_AT_ONCE, Math.min(MOST_AT_ONCE, Math.floor(JOBS_AT_ONCE / mostJobs)))
    yield run
  }
}
