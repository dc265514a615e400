import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Recorder } from '../../src/collect/sources/recorder.ts'
import { SavedRun } from '../../src/collect/sources/saved-run.ts'
import { ran, shard } from '../support/scenes.js'
import { cases, history, reseed, run } from '../support/simulate.js'
import { SCOPE, TODAY, triageServed, triageWhole, verdicts } from '../support/triage.js'

// Of 110 jobs, 30 are red twice over: 10 with an old failure, 10 with a flake of the base, and 10 with a new failure.
reseed(110)
const JOBS = Array.from({ length: 110 }, (_, index) => ({
  name: shard((index % 3) + 1, 'gfx94X-dcgpu', 'Linux', `lib${Math.floor(index / 3)}`),
  tests: cases(3),
  kind: index % 3 === 0 && index < 90 ? ['preexisting', 'flaky', 'regression'][(index / 3) % 3] : undefined
}))
const fails = ({ tests }) => ran(tests, { fail: { [tests[1].name]: 'wrong result' } })
const each = attemptsOf => Object.fromEntries(JOBS.map(job => [job.name, attemptsOf(job) || [ran(job.tests)]]))
const onBase = (job, age) =>
  job.kind === 'preexisting' ? [fails(job)] : job.kind === 'flaky' && age === 4 && [fails(job), ran(job.tests)]
const WORLD = {
  run: run(each(job => job.kind && [fails(job), fails(job)])),
  base: history(5, age => each(job => onBase(job, age)))
}

test('the default budget gives each of 30 red jobs among 110 its verdict, with 5 base runs', async () => {
  const { report, seen } = await triageServed(WORLD)
  const expected = JOBS.filter(({ kind }) => kind).map(({ kind, tests }) => `${kind} ${tests[1].name}`)
  expect([verdicts(report), report.gaps]).toEqual([expected.sort(), []])
  expect(seen.requests.length).toBeLessThanOrEqual(180)
})

test.each([
  [50, 1],
  [160, 0]
])('a budget of %d requests gives %d gap, and the same report from the saved run', async (maxRequests, gaps) => {
  const folder = mkdtempSync(join(tmpdir(), 'flake-triage-test-'))
  let recorder
  const wrap = async source => (recorder = await Recorder.open(source, folder, SCOPE, TODAY))
  const { report } = await triageServed(WORLD, { connection: { maxRequests }, wrap })
  await recorder.close()
  const replayed = await triageWhole(WORLD, {}, { source: await SavedRun.open(folder) })
  rmSync(folder, { recursive: true })
  expect([report.outcome, report.gaps.length]).toEqual(['blocking', gaps])
  expect(replayed.report).toEqual(report)
})
