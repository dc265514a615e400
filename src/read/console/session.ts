import type { Harness, TestSession } from '../../model/tests.ts'

export type ResultSource = Pick<TestSession, 'origin' | 'source' | 'entry' | 'stage'>

export function newSession(harness: Harness, { origin, source, entry, stage }: ResultSource): TestSession {
  const scope = entry === undefined ? source : `${source}\n${entry}`
  const counts = { skipped: 0, unrun: 0, unnamedPasses: 0 }
  return { harness, origin, source, scope, entry, stage, finished: false, passed: false, namesPasses: true, ...counts }
}
