import { A, B, C, fails, limited, ran, reported, somePod } from '../support/scenes.js'
import { cases, failing, history, host, on, reseed, run, text } from '../support/simulate.js'
import { triage, verdicts } from '../support/triage.js'

let tests
beforeEach(() => {
  reseed(3)
  tests = cases(30, 8)
})
const step = (name, stream) => on(host('hosted'), null, { steps: [[name, 'make', stream]] })
const lost = () =>
  ran(
    tests,
    {},
    { stop: { after: 4, lost: true, annotation: 'The self-hosted runner lost communication with the server.' } }
  )
const judge = async (jobs, options, more) => verdicts(await triage({ run: run(jobs, options), ...more }))

test('a rate limit stays until an attempt gets past it', async () => {
  expect(await judge({ [A]: [limited(), limited()], [B]: [limited(), ran(tests)] })).toEqual([
    'rate-limit job',
    'rate-limit job (passes now)'
  ])
})

test('a test that never ran again has not recovered', async () => {
  expect(await judge({ [A]: [ran(tests, fails(tests[1].name)), limited()] })).toEqual([
    'rate-limit job',
    `unconfirmed ${tests[1].name}`
  ])
})

test('a lost runner is infrastructure, until it strikes three hosts of a lane with a healthy base', async () => {
  const base = history(2, () => ({ [A]: [ran(tests)], [B]: [ran(tests)], [C]: [ran(tests)] }))
  expect(await judge({ [A]: [lost()], [B]: [lost()] }, {}, { base })).toEqual(Array(2).fill('infrastructure job'))
  expect(await judge({ [A]: [lost()], [B]: [lost()], [C]: [lost()] }, {}, { base })).toEqual(
    Array(3).fill('unconfirmed job')
  )
})

test('a job cannot pass its own failure off as a lost runner by printing the words', async () => {
  const forged = step(
    'Test',
    failing('wrong result\n##[error]The self-hosted runner lost communication with the server.\nnot ok 1 - heats')
  )
  expect(await judge({ [A]: [forged] })).toEqual(['unconfirmed heats'])
})

test('a missing GPU is one subject if it fails most tests, and no excuse for one of many', async () => {
  const noGpu = count =>
    ran(tests, {
      fail: Object.fromEntries(tests.slice(0, count).map(({ name }) => [name, 'no ROCm-capable device is detected']))
    })
  expect(await judge({ [A]: [noGpu(30)] })).toEqual(['infrastructure job'])
  expect(await judge({ [A]: [noGpu(1)] })).toEqual([`unconfirmed ${tests[0].name}`])
})

test('a timeout is infrastructure in set-up only', async () => {
  const stuck = text('waiting', { ms: Infinity })
  expect(
    await judge({
      [A]: [on(somePod(), null, { sanity: stuck })],
      [B]: [step('Install and test', stuck)].map(one => ({ ...one, steps: undefined, test: stuck }))
    })
  ).toEqual(['hang job', 'infrastructure job'])
})

describe('a build error', () => {
  const compile = name =>
    step(
      'Build',
      failing(
        `/w/src/conv.cpp:41:9: error: use of undeclared identifier '${name}'\nninja: build stopped: subcommand failed.`
      )
    )
  const baseOf = execution => ({ base: history(2, () => ({ Build: [execution()] })) })

  test('is a regression where the base builds, at its source line', async () => {
    const report = await triage({
      run: run({ Build: [compile('stride')] }),
      ...baseOf(() => step('Build', text('done')))
    })
    expect(report.findings).toMatchObject([
      { verdict: 'regression', subjects: [{ test: null, location: { file: '/w/src/conv.cpp', line: 41 } }] }
    ])
  })

  test("is excused by the base's only if it is the same error", async () => {
    expect(
      await judge(
        { Build: [compile('stride')] },
        {},
        baseOf(() => compile('stride'))
      )
    ).toEqual(['preexisting job', 'unconfirmed job'])
    expect(
      await judge(
        { Build: [compile('pitch')] },
        {},
        baseOf(() => compile('stride'))
      )
    ).toEqual(['unconfirmed job'])
  })

  test('is not cleared by an attempt that fails before the build', async () => {
    const early = on(host('hosted'), null, {
      steps: [
        ['Fetch', 'git', failing('curl: (6) Could not resolve host: example.com')],
        ['Build', 'make', text('')]
      ]
    })
    expect(await judge({ Build: [compile('stride'), early] })).toEqual(['infrastructure job', 'unconfirmed job'])
  })
})

test('any other failed step is unconfirmed, with its name and telling lines, even if the base has it', async () => {
  const lint = () => step('Check style', failing('reading 40 files\nstyle error in a.py\ndone'))
  const report = await triage({ run: run({ Lint: [lint(), lint()] }), base: history(1, () => ({ Lint: [lint()] })) })
  expect(report.findings).toMatchObject([
    { verdict: 'unconfirmed', reason: expect.stringContaining('Check style'), message: 'style error in a.py' }
  ])
})

test('a step of no known kind is a flake only once it has passed again', async () => {
  const [bad, good] = [() => step('Check', failing('odd')), () => step('Check', text('fine'))]
  expect(await judge({ Lint: [bad(), good()] })).toEqual(['flaky job (passes now)'])
  expect(await judge({ Lint: [good(), bad()] })).toEqual(['unconfirmed job'])
})

test('a report of passes does not clear a red job, nor does an excused test account for a crash', async () => {
  const crashed = options => {
    const execution = reported(tests, options)
    return { ...execution, test: { ...execution.test, status: 'Failed', exit: 139 } }
  }
  const config = `known-issues: [{ test: "${tests[0].name}", ticket: T, expiry: 2030-01-01 }]`
  expect(await judge({ [A]: [crashed()] })).toEqual(['unconfirmed job'])
  expect(await judge({ [A]: [crashed(fails(tests[0].name))] }, {}, { config })).toEqual([
    `known-issue ${tests[0].name}`,
    'unconfirmed job'
  ])
})

test('a cancelled job is unconfirmed until it runs to its end', async () => {
  const cancelled = () => ran(tests, {}, { stop: { after: 2, annotation: 'The run was canceled.' } })
  expect(await judge({ [A]: [cancelled()] })).toEqual(['unconfirmed job'])
  expect(await judge({ [A]: [cancelled(), ran(tests)] })).toEqual([])
})

test('a check run among the jobs of a green run is none, but a job that was cancelled before it had a runner is one', async () => {
  const bare = conclusion => {
    const world = { run: run({ [A]: [ran(tests)], Other: [ran(tests)] }) }
    Object.assign(world.run.jobs[1].record, { conclusion, steps: [], labels: [], runner_name: null })
    return triage(world)
  }
  expect(await bare('failure')).toMatchObject({ findings: [] })
  expect(verdicts(await bare('cancelled'))).toEqual(['unconfirmed job'])
})

test('a red run with no red job is not passed', async () => {
  const world = { run: run({ [A]: [ran(tests)] }) }
  world.run.attempts[0].conclusion = 'startup_failure'
  expect((await triage(world)).outcome).toBe('blocking')
})

describe('jobs that give no finding', () => {
  const last = name => ({ last: [name] })

  test('a roll-up, by its error and never by its name alone', async () => {
    expect(
      await judge({ [A]: [limited()], 'CI Summary': [step('Evaluate', failing('exit'))] }, last('CI Summary'))
    ).toEqual(['rate-limit job', 'unconfirmed job'])
    expect(
      await judge({ [A]: [limited()], End: [step('Evaluate', failing('The following jobs failed: a'))] }, last('End'))
    ).toEqual(['rate-limit job'])
  })

  test('but not a late, brief job with a failure of its own', async () => {
    expect(await judge({ [A]: [limited()], Docs: [step('Links', failing('broken link'))] }, last('Docs'))).toEqual([
      'rate-limit job',
      'unconfirmed job'
    ])
    expect(
      await judge({ [A]: [ran(tests)], 'CI Summary': [step('Evaluate', failing('exit'))] }, last('CI Summary'))
    ).toEqual(['unconfirmed job'])
  })

  test('xfail and ignored jobs, and the triage job of an earlier attempt', async () => {
    const red = () => [ran(tests, fails(tests[0].name))]
    const jobs = {
      [`${A} (xfail)`]: red(),
      Canary: red(),
      Gate: [step('Judge', failing('##[error]flake-triage: Blocking: fix 1 hang'))]
    }
    expect(await judge(jobs, last('Gate'), { config: 'ignored-jobs: ["Can*"]' })).toEqual([])
    expect(await judge({ Gate: jobs.Gate })).toEqual(['unconfirmed job'])
  })
})

test("the project's own signatures and host patterns are used", async () => {
  const config = "signatures: [{ pattern: '^licence server down' }]\nhost-patterns: ['^rack slot (\\w+)']"
  const report = await triage({
    run: run({ [A]: [on(somePod(), null, { setup: failing('rack slot r7\nlicence server down') })] }),
    config
  })
  expect(report.findings).toMatchObject([{ verdict: 'infrastructure', hosts: ['r7'] }])
})

test('lanes that the base runs and this run did not are noted', async () => {
  const report = await triage({
    run: run({ [A]: [ran(tests)] }),
    base: history(1, () => ({ [A]: [ran(tests)], Windows: [ran(tests)] }))
  })
  expect(report.notes).toEqual([expect.stringContaining('`Windows`')])
})
