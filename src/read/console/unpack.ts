import type { TestAttempt } from '../../model/tests.ts'

/** The attempts, with an object for each packed pass too. */
export function unpacked(testAttempts: TestAttempt[]): TestAttempt[] {
  const all: TestAttempt[] = []
  for (const attempt of testAttempts) {
    const { laterPasses: later, key, name, status, durationMs, failure, session, counted } = attempt
    all.push(later ? { key, name, status, durationMs, failure, session, counted } : attempt)
    later?.names().forEach((added, index) => {
      const [key, name, durationMs] = [later.keyOf(added), later.prefix + added, later.durationsMs[index]]
      all.push({ key, name, status, durationMs, failure, session, counted })
    })
  }
  return all
}
