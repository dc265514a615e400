// In each case the run and the base have the same old failure, so it is excused just if the jobs are matched.
import { tierOf } from '../../src/judge/compare/lanes/tier.ts'
import { parseJobName } from '../../src/judge/compare/lanes/job-name.ts'
import { navi, ran, somePod, strix, suite } from '../support/scenes.js'
import { between, cases, history, host, on, reseed, run } from '../support/simulate.js'
import { triage, triageWhole, verdicts } from '../support/triage.js'

const OLD = { name: 'Db.Load', ms: 300 }
const BROKEN = { fail: { [OLD.name]: 'no model files found' } }
const hosted = (pool = 'ubuntu-24.04') => host(`GitHub Actions ${between(1e9, 2e9)}`, { pool, arch: '' })
let tests
beforeEach(() => {
  reseed(14)
  tests = [...cases(8), OLD]
})

const inNightly = runs => runs.map(baseRun => ({ ...baseRun, workflowId: 12 }))
async function isMatched(now, before, { hosts = [somePod, somePod], nightly = false, baseTests = tests } = {}) {
  const jobs = (names, where, list) =>
    Object.fromEntries([names].flat().map(name => [name, [on(where(), suite(list, BROKEN))]]))
  const base = history(1, () => jobs(before, hosts[1], baseTests))
  const { report } = await triageWhole({ run: run(jobs(now, hosts[0], tests)), base: nightly ? inNightly(base) : base })
  return report.outcome === 'excused'
}
const onHosted = { hosts: [hosted, hosted] }

test.each([
  [
    'Linux (hipblaslt,miopen | gfx94X-dcgpu) / Test miopen (shard 1 of 4)',
    'Linux (miopen | gfx94X-dcgpu) / Test miopen (shard 2 of 3)'
  ],
  ['Linux (miopen | gfx94X-dcgpu) / Test miopen', 'Linux (rocblas | gfx94X-dcgpu) / Test miopen'],
  [
    'Test miopen | gfx94X-dcgpu | linux-gfx942-1gpu-ccs-rocm',
    'Test miopen | gfx94X-dcgpu | linux-mi325-1gpu-ossci-rocm'
  ],
  ['Test wheels 7.11.0a20261120 (py3.12)', 'Test wheels 7.10.0a20261031 (py3.12)'],
  ['Test torch 2.9.0+rocm7.11.0a20261120', 'Test torch 2.9.0+rocm7.11.0a20261119'],
  ['test (2026-11-20, 5e1f0aa)', 'test (2026-11-19, 09bc7d2)'],
  ['test (api,web)', 'test (web)'],
  ['Test miopen (quick)', 'Test miopen (full)'],
  ['Test miopen', 'backend / Test miopen'],
  ['Linux::release / Test gfx94X-dcgpu / Test miopen (gfx94X-dcgpu)', 'test / Test miopen (gfx94X-dcgpu)'],
  [
    'Linux (miopen | gfx94X-dcgpu) / Test miopen (shard 1 of 4)',
    'Linux::release / Test gfx94X-dcgpu / Test miopen / Test miopen (shard 1/4) (gfx94X-dcgpu)'
  ]
])('%s is matched to %s', async (now, before) => {
  expect(await isMatched(now, before)).toBe(true)
})

test.each([
  ['Linux (miopen | gfx94X-dcgpu) / Test miopen', 'Linux (miopen | gfx950-dcgpu) / Test miopen'],
  ['Linux (miopen | gfx94X-dcgpu) / Test miopen', 'Windows (miopen | gfx94X-dcgpu) / Test miopen'],
  ['Linux (miopen,rocfft | gfx94X-dcgpu) / Test miopen', 'Linux (miopen,rocfft | gfx94X-dcgpu) / Test rocfft'],
  ['Linux (miopen | gfx94X-dcgpu) / Test', 'Linux (rocfft | gfx94X-dcgpu) / Test'],
  ['Linux (clang | gfx94X-dcgpu) / Test miopen', 'Linux (gcc | gfx94X-dcgpu) / Test miopen'],
  ['Linux::release / Test miopen', 'Linux::asan / Test miopen'],
  ['Test miopen | linux-gfx942-1gpu-rocm', 'Test miopen | linux-gfx942-8gpu-rocm'],
  ['Test miopen | linux-mi325-1gpu-rocm', 'Test miopen | linux-mi355-1gpu-rocm'],
  ['Test | linux-navi31-1gpu', 'Test | linux-navi48-1gpu'],
  ['Test | linux.g5.4xlarge.nvidia.gpu', 'Test | linux.g6.4xlarge.nvidia.gpu'],
  ['Test wheels 7.11.0a20261120 (py3.12)', 'Test wheels 7.11.0a20261119 (py3.13)'],
  ['Test torch 2.9.0+rocm7.11.0a20261120', 'Test torch 2.10.0+rocm7.11.0a20261119'],
  ['test (3.12)', 'test (3.13)'],
  ['test (20)', 'test (22)'],
  ['test (gcc-13)', 'test (gcc-14)'],
  ['test (gcc,release)', 'test (gcc,debug)'],
  ['(intel,release) / Test api', '(gnu,release) / Test api'],
  ['test (openmpi,fp16)', 'test (mpich,fp16)'],
  ['test (Release)', 'test'],
  ['test (nightly)', 'test'],
  ['test (x64)', 'test (arm64)'],
  ['test (ubuntu-22.04-16core)', 'test (ubuntu-24.04-16core)'],
  ['test (api,web)', 'test (cli)'],
  ['redis / Test api', 'memcached / Test api'],
  ['unit', 'integration']
])('%s is never matched to %s', async (now, before) => {
  expect(await isMatched(now, before)).toBe(false)
})

test('names that differ are not matched when the runners show another GPU or system', async () => {
  const names = ['Test miopen (quick)', 'Test miopen (full)']
  expect(await isMatched(...names, { hosts: [somePod, () => ({ ...navi(1), pool: 'linux-gpu' })] })).toBe(false)
  expect(await isMatched(...names, { hosts: [() => strix(1), () => ({ ...strix(2), os: 'linux' })] })).toBe(false)
  expect(await isMatched(...names, { hosts: [hosted, () => hosted('ubuntu-22.04')] })).toBe(false)
})

test('even one name is two lanes on two systems or GPU families, but not on two GPUs of a family', async () => {
  const on = hosts => isMatched('Test', 'Test', { hosts })
  expect(await on([somePod, () => navi(1)])).toBe(false)
  expect(await on([() => strix(1), () => ({ ...strix(2), os: 'linux' })])).toBe(false)
  expect(await on([() => navi(1), () => ({ ...navi(2), arch: 'gfx1200' })])).toBe(true)
})

test('a pool is no longer a passing detail when a run has the job on two', async () => {
  const [east, west, north] = ['east', 'west', 'north'].map(place => `Test api | linux-runners-${place}`)
  expect(await isMatched(east, west)).toBe(true)
  expect(await isMatched([east, west], west)).toBe(false)
  expect(await isMatched(east, [west, north])).toBe(false)
})

describe('in another workflow', () => {
  const nightly = { ...onHosted, nightly: true }

  test('a job with another title is matched if it runs the same tests', async () => {
    expect(await isMatched('unit', 'Nightly regression', nightly)).toBe(true)
    expect(await isMatched('unit', 'Nightly regression', { ...nightly, baseTests: [...cases(8), OLD] })).toBe(false)
  })

  test.each([
    ['unit gcc', 'regression clang'],
    ['unit', 'regression debug'],
    ['unit (3.12)', 'regression (3.13)'],
    ['e2e chrome', 'e2e firefox'],
    ['unit', ['regression small', 'regression large']]
  ])('%s is not matched to %s', async (now, before) => {
    expect(await isMatched(now, before, nightly)).toBe(false)
  })
})

test("a build type in the name of another workflow's run holds for all its jobs", async () => {
  const outcomeWith = async runName => {
    const jobs = () => ({ 'Test miopen': [ran(tests, BROKEN)] })
    return (
      await triage({ run: run(jobs()), base: inNightly(history(1, jobs)).map(baseRun => ({ ...baseRun, runName })) })
    ).outcome
  }
  expect([await outcomeWith('Nightly (release)'), await outcomeWith('Nightly (asan)')]).toEqual(['excused', 'blocking'])
})

test('the matched job keeps its real name beside the lane and job of the run', async () => {
  const [now, before] = ['Test (a,b) (shard 1/2)', 'Test (b) (shard 1 of 2)']
  const world = {
    run: run({ [now]: [ran(tests, BROKEN)] }),
    base: history(1, () => ({ [before]: [ran(tests, BROKEN)] }))
  }
  const { evidence, report } = await triageWhole(world)
  expect(evidence.base[0].executions).toMatchObject([{ job: now, lane: 'Test (a,b)', matchedFrom: before }])
  expect(JSON.stringify(report.findings)).toContain(before)
})

describe('a bare number', () => {
  const shards = (lists, count = lists.length) =>
    Object.fromEntries(lists.map((list, index) => [`test (default, ${index + 1}, ${count}, big)`, [ran(list, BROKEN)]]))

  test('is a shard when the tests are disjoint, so a test may move, and the count may change', async () => {
    const [first, second, third] = [cases(6), cases(6), cases(6)]
    const now = run(shards([[...first, OLD], second]))
    for (const lists of [
      [first, [...second, OLD]],
      [first, second, [...third, OLD]]
    ])
      expect(verdicts(await triage({ run: now, base: history(1, () => shards(lists)) }))).toEqual([
        'preexisting Db.Load'
      ])
  })

  test('is no shard when the jobs run the same tests', async () => {
    const common = cases(6)
    const world = {
      run: run(shards([[...common, OLD], common])),
      base: history(1, () => shards([common, [...common, OLD]]))
    }
    expect((await triage(world)).outcome).toBe('blocking')
  })

  test('beside the shard must still be equal', async () => {
    const named = (version, lists) =>
      Object.fromEntries(lists.map((list, index) => [`test (${version}, ${index + 1})`, [ran(list, BROKEN)]]))
    const lists = [cases(6), tests]
    expect((await triage({ run: run(named(20, lists)), base: history(1, () => named(22, lists)) })).outcome).toBe(
      'blocking'
    )
  })
})

test("a tier is known by the workflow, the job's name and the test programs' names", () => {
  const tier = (workflowId, job, entry) => tierOf({ workflowId }, { job, sessions: [{ entry }] })
  expect(tier(1, 'Test (a,b)', 'lib_quick_suite')).toBe(tier(1, 'Test (b)', 'lib_quick_suite'))
  expect(new Set([tier(1, 'Test', 'lib_quick'), tier(1, 'Test', 'lib_full'), tier(2, 'Test', 'lib_full')]).size).toBe(3)
})

test('a very long name does not make a pattern backtrack', () => {
  const started = performance.now()
  for (const unit of ['a,', 'linux-', '(', '1.', 'a1', 'a']) parseJobName(`Linux (${unit.repeat(100_000)}`)
  expect(performance.now() - started).toBeLessThan(10_000)
})
