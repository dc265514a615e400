import { A, B, ran, shard, somePod, suite } from '../support/scenes.js'
import { cases, failing, history, on, reseed, run, text } from '../support/simulate.js'
import { triage, triageServed, triageWhole, verdicts } from '../support/triage.js'

const OLD = { name: 'Db.Load', ms: 300 }
const BROKEN = { fail: { [OLD.name]: 'no model files found' } }
const NIGHTLY = { id: 12, name: 'Nightly', file: 'nightly.yml' }
let tests
beforeEach(() => {
  reseed(15)
  tests = [...cases(8), OLD]
})
const broken = () => ({ [A]: [ran(tests, BROKEN)] })
const healthy = () => ({ [A]: [ran(tests)] })
const otherLane = () => ({ [shard(1, 'gfx94X-dcgpu', 'Linux', 'rocfft')]: [ran(cases(4))] })

describe('a lane that path filters kept from the recent runs', () => {
  const withBase = byAge => ({ run: run(broken()), base: history(25, age => (byAge[age] ?? otherLane)()) })

  test('is found further back', async () => {
    expect(verdicts(await triage(withBase({ 17: broken })))).toEqual(['preexisting Db.Load'])
  })

  test('is judged by the newest run that has it', async () => {
    expect(verdicts(await triage(withBase({ 8: healthy, 12: broken })))).toEqual(['regression Db.Load'])
  })

  test('gives no excuse from behind a run that could not be listed', async () => {
    const world = withBase({ 8: healthy, 12: broken })
    world.base[8].unlisted = true
    expect((await triage(world)).outcome).toBe('blocking')
  })

  test('brings no other lane of that run into the base', async () => {
    const { evidence } = await triageWhole(withBase({ 8: () => ({ ...broken(), ...otherLane() }) }))
    const compared = evidence.base.slice(5, evidence.baselineRuns)
    expect(compared.map(({ executions }) => executions.map(({ job }) => job))).toEqual([[A]])
  })
})

describe('a base with another tier', () => {
  const tier = (entry, list) => ({ [A]: [ran(list, { ...BROKEN, entry })] })
  const world = newest => ({
    run: run(tier('lib_full_suite', tests)),
    base: history(2, age => (age === 0 ? tier(newest, tests.slice(0, 4)) : tier('lib_full_suite', tests)))
  })

  test('says nothing of a test that it does not run', async () => {
    expect(verdicts(await triage(world('lib_quick_suite')))).toEqual(['preexisting Db.Load'])
  })

  test('is passed over for a nightly that is older than all the recent runs', async () => {
    const outcomeWith = async nightly => {
      const pushes = history(70, () => tier('lib_quick_suite', tests.slice(0, 4)))
      const base = [...pushes, { ...run(nightly, { daysAgo: 71, base: true }), workflow: NIGHTLY }]
      const scope = { baselineWorkflows: ['ci.yml', 'nightly.yml'] }
      return (await triageServed({ run: run(tier('lib_full_suite', tests)), base }, { scope })).report.outcome
    }
    expect([await outcomeWith(tier('lib_full_suite', tests)), await outcomeWith(healthy())]).toEqual([
      'excused',
      'blocking'
    ])
  })

  test('while the same tier without the test shows that the change brought it', async () => {
    expect((await triage(world('lib_full_suite'))).outcome).toBe('blocking')
  })
})

test('a broken build is dated back to its last good run', async () => {
  const error =
    "src/conv.cpp:41:9: error: use of undeclared identifier 'stride'\nninja: build stopped: subcommand failed."
  const build = stream => ({ Build: [on(somePod(), null, { steps: [['Build', 'ninja', stream]] })] })
  const base = history(10, age => build(age < 7 ? failing(error) : text('done')))
  const { findings } = await triage({ run: run(build(failing(error))), base })
  expect(JSON.stringify(findings)).toContain(`${base[7].sha.slice(0, 7)}`)
})

describe('a newer run of the base', () => {
  const nextStepWith = async newer => {
    const base = [run(newer(), { daysAgo: -1, base: true }), ...history(2, broken)]
    const { report } = await triageServed({ run: run(broken()), base })
    expect(verdicts(report)).toEqual(['preexisting Db.Load'])
    return report.findings[0].nextStep
  }

  test('that passes calls for updating the branch, and one that fails or lacks the lane does not', async () => {
    expect(await nextStepWith(healthy)).toMatch(/update/i)
    for (const newer of [broken, otherLane]) expect(await nextStepWith(newer)).not.toMatch(/update/i)
  })

  test('excuses nothing', async () => {
    const base = [run(broken(), { daysAgo: -1, base: true }), ...history(2, healthy)]
    expect((await triageServed({ run: run(broken()), base })).report.outcome).toBe('blocking')
  })
})

describe('baseline-repository', () => {
  const world = (workflow = NIGHTLY) => ({
    run: run(broken()),
    base: history(2, broken).map(baseRun => ({ ...baseRun, elsewhere: true, workflow })),
    elsewhere: 'acme/nightlies'
  })
  const scope = { baselineRepository: 'acme/nightlies', baselineWorkflows: ['nightly.yml'] }

  test("takes runs from the other repository's default branch", async () => {
    const { report } = await triageServed(world(), { scope })
    expect([verdicts(report), report.gaps]).toEqual([['preexisting Db.Load'], []])
  })

  test('takes the workflow of the same file name if none is named, and else asks for one', async () => {
    const unnamed = { scope: { ...scope, baselineWorkflows: [] } }
    expect((await triageServed(world({ ...NIGHTLY, file: 'ci.yml' }), unnamed)).report.outcome).toBe('excused')
    const { report, evidence } = await triageServed(world(), unnamed)
    expect([report.outcome, evidence.baseNote]).toEqual(['blocking', expect.stringContaining('`baseline-workflows`')])
  })

  test('says so when the token cannot read it', async () => {
    const { report } = await triageServed(world(), { scope: { ...scope, baselineRepository: 'acme/private' } })
    expect(report).toMatchObject({
      outcome: 'blocking',
      gaps: [{ why: expect.stringContaining('the token cannot read acme/private') }]
    })
  })
})

test.each([
  ['is switched off', () => history(1, healthy), { baselineRuns: 0 }, '`baseline-runs` is 0'],
  ['has no runs', () => [], {}, 'no earlier finished run of this workflow'],
  ['never ran the job', () => history(7, otherLane), {}, 'no such job is in the last 7 runs']
])('one line says that the base %s', async (_, base, scope, why) => {
  const { report } = await triageServed({ run: run(broken()), base: base() }, { scope })
  expect(report.notes).toContainEqual(expect.stringContaining(why))
})

test('a green run, or one with a base, gets no such line', async () => {
  for (const world of [{ run: run(healthy()) }, { run: run(broken()), base: history(1, healthy) }])
    expect((await triageWhole(world)).evidence.baseNote).toBeUndefined()
})

test('a `slow-pace` under 1.7 gets the log of a job that is just that slow read', async () => {
  const long = cases(30, 20)
  const jobs = pace => ({ [A]: [on(somePod(), suite(long, { pace }))], [B]: [ran(long)] })
  const isRead = async config =>
    (await triageWhole({ run: run(jobs(1.5)), base: history(2, () => jobs(1)), config })).evidence.executions[0].logRead
  expect([await isRead(), await isRead('thresholds: { slow-pace: 1.4, healthy-pace: 1.2 }')]).toEqual([false, true])
})
