import { A, B, C, ran, shard, somePod, strix, suite } from '../support/scenes.js'
import { cases, ctest, gtest, history, MINUTE, on, reseed, run, text } from '../support/simulate.js'
import { triage, verdicts } from '../support/triage.js'

let tests, X
beforeEach(() => {
  reseed(2)
  tests = cases(200, 14)
  X = tests[100].name
})
const at = (n, pace, options) => on(strix(n), suite(tests, { pace, ...options }))
const base = (jobs = [A]) => history(3, age => Object.fromEntries(jobs.map(job => [job, [at(50 + age, 1)]])))

describe('hang', () => {
  test('stays a hang when a later try passes', async () => {
    const report = await triage({ run: run({ [A]: [ran(tests, { hang: X }), ran(tests)] }) })
    expect([report.outcome, verdicts(report), report.findings[0].yours]).toEqual([
      'passed',
      [`hang ${X} (passes now)`],
      true
    ])
  })

  test("is found under a monitor's lines at a step's limit", async () => {
    const execution = on(somePod(), suite(tests, { hang: X }, { timeout: 7200 }), { limit: 60, heartbeat: true })
    expect(verdicts(await triage({ run: run({ [A]: [execution] }) }))).toEqual([`hang ${X}`])
  })

  test("is found at a job's limit", async () => {
    const stop = { after: 50, annotation: 'The job has exceeded the maximum execution time of 50m0s' }
    expect(verdicts(await triage({ run: run({ [A]: [ran(tests, { hang: X }, { stop })] }) }))).toEqual([`hang ${X}`])
  })

  test('is found late in a run, by ten times the slowest peer', async () => {
    const long = cases(900, 52)
    expect(verdicts(await triage({ run: run({ [A]: [ran(long, { hang: long[890].name })] }) }))).toEqual([
      `hang ${long[890].name}`
    ])
  })

  test('is found in a step that runs no known tool', async () => {
    const execution = on(somePod(), text('starting', { ms: Infinity }), { limit: 30, heartbeat: true })
    expect(verdicts(await triage({ run: run({ [A]: [execution] }) }))).toEqual(['hang job'])
  })

  test('is not excused by a slow host while only the base has passed the test', async () => {
    const early = tests[30].name
    const report = await triage({
      run: run({ [A]: [at(1, 3, { hang: early })], [B]: [on(strix(2), suite(tests.slice(50)))] }),
      base: base([A, B])
    })
    expect([report.outcome, verdicts(report)]).toEqual(['blocking', [`hang ${early}`, 'slow-runner job (passes now)']])
  })
})

describe('slow-runner', () => {
  test('is found on a first attempt and in a green job, with a witness in another job', async () => {
    const report = await triage({
      run: run({ [A]: [at(1, 6)], [B]: [at(2, 2.6)], [C]: [at(3, 1)] }),
      base: base([A, B, C])
    })
    expect([report.outcome, verdicts(report)]).toEqual([
      'rerun-needed',
      ['slow-runner job', 'slow-runner job (passes now)']
    ])
    expect(report.findings).toMatchObject([
      { hosts: [strix(1).name, strix(2).name], reason: expect.stringMatching(/[56]\.\d× as long/) }
    ])
  })

  test('is found by a slow start alone', async () => {
    const stream = gtest(tests)
    const late = {
      ...stream,
      ms: stream.ms + 11 * MINUTE,
      lines: stream.lines.map(([ms, line]) => [ms + 11 * MINUTE, line])
    }
    const jobs = { [A]: [on(strix(1), ctest({ miopen_gtest_standard_suite: late }))], [B]: [at(2, 1)] }
    const report = await triage({ run: run(jobs), base: base([A, B]) })
    expect(report.findings).toMatchObject([
      { verdict: 'slow-runner', reason: expect.stringContaining('11 min to start') }
    ])
  })

  test('is not concluded from shards that do different work', async () => {
    const jobs = { [A]: [ran(cases(2000, 90))], [B]: [ran(cases(100, 3))] }
    expect(verdicts(await triage({ run: run(jobs) }, { logs: 'all' }))).toEqual(['over-budget job'])
  })

  test('does not hide a failure on the slow host', async () => {
    const jobs = { [A]: [at(1, 6, { fail: { [tests[3].name]: 'wrong' } })], [B]: [on(strix(2), suite(tests.slice(9)))] }
    expect(verdicts(await triage({ run: run(jobs), base: base([A, B]) }))).toEqual([
      `regression ${tests[3].name}`,
      'slow-runner job'
    ])
  })
})

describe('a slow host whose lane ran well nowhere', () => {
  const [FFT, BLAS] = ['rocfft', 'rocblas'].map(name => shard(1, 'gfx94X-dcgpu', 'Linux', name))
  /** Each job is given as its host's number and its pace. */
  async function judge(now, before = () => ({})) {
    const lists = { [A]: tests, [B]: cases(200, 14), [FFT]: cases(60, 5), [BLAS]: cases(60, 5) }
    const jobsOf = (given, age) =>
      Object.fromEntries(
        Object.keys(now).map(job => {
          const [n, pace] = given[job] ?? [50 + age, 1]
          return [job, [on(strix(n), suite(lists[job], { pace }))]]
        })
      )
    const report = await triage({ run: run(jobsOf(now)), base: history(3, age => jobsOf(before(age), age)) })
    return report.findings.map(({ verdict, outcome, yours }) => `${verdict} ${outcome}${yours ? ' yours' : ''}`)
  }

  test('is not blamed because another library ran well on another host', async () => {
    expect(await judge({ [A]: [1, 6], [FFT]: [2, 1] })).toEqual(['over-budget blocking yours'])
  })

  test('leaves a green job to look at, without blocking', async () => {
    expect(await judge({ [A]: [1, 3], [B]: [2, 3], [FFT]: [3, 1] })).toEqual(['over-budget passed yours'])
  })

  test('is blamed if it is slow in an unrelated library too', async () => {
    expect(await judge({ [A]: [1, 6], [BLAS]: [1, 5], [FFT]: [2, 1] })).toEqual(['slow-runner rerun-needed'])
  })

  test('is not blamed if it ran every job, since the change may slow them all', async () => {
    expect(await judge({ [A]: [1, 6], [BLAS]: [1, 5] })).toEqual([
      'over-budget blocking yours',
      'over-budget passed yours'
    ])
  })

  test('is blamed if it is slow on the base too', async () => {
    expect(await judge({ [A]: [1, 6] }, age => (age === 1 ? { [A]: [1, 4] } : {}))).toEqual([
      'slow-runner rerun-needed'
    ])
  })

  test('is not blamed for one slow run among several on the base', async () => {
    expect(await judge({ [A]: [1, 6] }, age => ({ [A]: [1, age === 1 ? 4 : 1] }))).toEqual([
      'over-budget blocking yours'
    ])
  })

  test('is not blamed for being far slower than it ever was', async () => {
    expect(await judge({ [A]: [1, 9] }, age => (age === 1 ? { [A]: [1, 2.4] } : {}))).toEqual([
      'over-budget blocking yours'
    ])
  })
})

test('a pace is the same figure in the reason and in the list of executions', async () => {
  // Against the base it is 3×, and against the other attempt 6×.
  const { findings, executions } = await triage(
    { run: run({ [A]: [at(1, 3), at(2, 0.5)] }), base: base() },
    { logs: 'all' }
  )
  expect(findings[0].reason).toContain(`took ${executions[0].pace.toFixed(1)}× as long`)
})

describe('over-budget', () => {
  test('is a change that slows every host, and names the tests that grew most', async () => {
    const report = await triage({ run: run({ [A]: [at(1, 6), at(2, 6)] }), base: base() })
    expect(verdicts(report)).toEqual(['over-budget job'])
    expect(report.findings[0].clues[0]).toMatch(/^The tests that grew most: `/)
  })

  test('is a job that is slow on three hosts, whatever other jobs show', async () => {
    const jobs = { [A]: [at(1, 6), at(2, 6), at(3, 6)], [B]: [at(4, 1)] }
    expect(verdicts(await triage({ run: run(jobs), base: base([A, B]) }))).toEqual(['over-budget job'])
  })

  test('is a slow job on a host that ran another job at a healthy pace', async () => {
    const jobs = { [A]: [at(1, 6)], [B]: [at(1, 1)], [C]: [at(2, 1)] }
    expect(verdicts(await triage({ run: run(jobs), base: base([A, B, C]) }))).toEqual(['over-budget job'])
  })

  test('is a suite that outgrew its limit at a healthy pace', async () => {
    const report = await triage({ run: run({ [A]: [ran([...tests, ...cases(900, 70)])] }), base: base() })
    expect(report.findings).toMatchObject([
      { verdict: 'over-budget', reason: expect.stringContaining('ran at normal speed') }
    ])
  })
})
