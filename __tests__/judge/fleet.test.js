import { faults, MEMORY_FAULT, passes } from './fleet-scenes.js'
import { repeatedLog } from '../support/histories.js'
import { A, B, C, fails, ran, shard, somePod, suite } from '../support/scenes.js'
import { ctest, failing, gtest, history, host, on, pod, reseed, run, text } from '../support/simulate.js'
import { findingOf, triage, triageText, verdicts } from '../support/triage.js'

let list
beforeEach(() => {
  reseed(3)
  list = Array.from({ length: 40 }, (_, n) => ({ name: `Suite${n}.Case`, ms: 400 }))
})
const inA = attempts => ({ [A]: [attempts].flat() })
const judge = (attempts, before = () => passes(list)) =>
  triage({ run: run(inA(attempts)), base: history(5, age => inA(before(age))) })
const summary = ({ outcome, findings }) => [outcome, ...findings.map(({ verdict }) => verdict)]
const failingFrom = (from, to, messageOf) => ({
  fail: Object.fromEntries(list.slice(from, to).map(({ name }, n) => [name, messageOf(n)]))
})

describe('a GPU fault that roams the lane on the base', () => {
  const roams = age => (age % 2 ? passes(list) : faults(list, 20 + age))

  test('is a flake in yet another test', async () => {
    const report = await judge(faults(list, 7), roams)
    expect(summary(report)).toEqual(['rerun-needed', 'flaky'])
    expect(report.findings[0].reason).toContain('the same GPU hang in 3 of 5 runs, in 3 different tests')
  })

  test('is one finding when a re-run hits another test', async () => {
    expect(summary(await judge([faults(list, 7), faults(list, 3)], roams))).toEqual(['rerun-needed', 'flaky'])
  })

  test('is no new flake once the test has passed', async () => {
    const report = await judge([faults(list, 7), passes(list)], roams)
    expect(report).toMatchObject({ outcome: 'passed', findings: [{ verdict: 'flaky', yours: false }] })
  })

  test.each([
    ['one test hit twice', () => [[faults(list, 7), faults(list, 7)], roams]],
    ['another kind of fault', () => [faults(list, 7, somePod(), MEMORY_FAULT), roams]],
    ['a crash that is no GPU fault', () => [faults(list, 7, somePod(), () => 'Segmentation fault'), roams]],
    ['a test that the change adds', () => [faults([{ name: 'New.Case', ms: 9 }, ...list], 0), roams]],
    ['a base that had it once', () => [faults(list, 7), age => (age === 2 ? faults(list, 20) : passes(list))]],
    ['a base that has it in one test', () => [faults(list, 7), age => (age % 2 ? passes(list) : faults(list, 20))]],
    [
      'a base that has it on one other host',
      () => [faults(list, 7), age => (age % 2 ? passes(list) : faults(list, 20 + age, pod('gpu4471')))]
    ],
    [
      'more attempts in a row than is plausible',
      () => [
        [9, 8, 7, 6, 5, 4].map(index => faults(list, index)),
        age => (age % 2 ? faults(list, 20 + age) : passes(list))
      ]
    ],
    [
      'far more tests at once',
      () => {
        const crash = n =>
          gtest(list.slice(n * 5, n * 5 + 5), { crash: list[n * 5 + 1].name, crashText: [MEMORY_FAULT()] })
        const entries = Object.fromEntries([0, 1, 2, 3].map(n => [`part${n}`, crash(n)]))
        return [
          on(somePod(), ctest(entries)),
          age => (age % 2 ? passes(list) : faults(list, 20 + age, somePod(), MEMORY_FAULT))
        ]
      }
    ]
  ])('does not excuse %s', async (_, make) => {
    expect((await judge(...make())).outcome).toBe('blocking')
  })

  test('does not excuse a fault in every shard where the base has it in few', async () => {
    const shards = make =>
      Object.fromEntries([1, 2, 3, 4].map(n => [shard(n), [make(list.slice(n * 10 - 10, n * 10), n)]]))
    const base = history(5, age => shards((part, n) => (n === 1 && age < 3 ? faults(part, age) : passes(part))))
    const outcomeWith = async count =>
      (await triage({ run: run(shards((part, n) => (n <= count ? faults(part, 7) : passes(part)))), base })).outcome
    expect([await outcomeWith(1), await outcomeWith(4)]).toEqual(['rerun-needed', 'blocking'])
  })

  test('does not excuse a wrong result before it', async () => {
    const both = ran(list, { ...fails(list[2].name), crash: list[7].name, crashText: [MEMORY_FAULT()] })
    const report = await judge(both, age => (age % 2 ? passes(list) : faults(list, 20 + age, somePod(), MEMORY_FAULT)))
    expect(summary(report)).toEqual(['blocking', 'regression', 'flaky'])
  })
})

describe('one failure against green base runs', () => {
  test('blocks, and says what flake rate they leave open and that a re-run tells', async () => {
    const { outcome, findings } = await judge(ran(list, fails(list[3].name)))
    expect(outcome).toBe('blocking')
    expect(findings[0].reason).toContain(
      'passed in 5 of 5 runs, which does not rule out a flake that fails up to 43.4%'
    )
    expect(findings[0].nextStep).toContain('one re-run tells')
  })

  test('counts every pass of a repeated test on the base', async () => {
    const repeats = (times, markOf) => repeatedLog(times, ['Race.Wins'], markOf)
    const report = await judge(on(somePod(), failing(repeats(1, () => 'f'))), () => on(somePod(), text(repeats(40))))
    expect(report.findings[0].reason).toContain(
      '5 of 5 runs, 200 times in all, which does not rule out a flake that fails up to 1.9%'
    )
  })

  test('counts every pass of a repeated test beside its failure', async () => {
    const report = await triageText(repeatedLog(194, ['Race.Wins'], n => (n === 60 ? 'f' : 'p')))
    expect(report.findings[0].reason).toContain('failed once and passed 193 times')
  })
})

describe('failures after a GPU error in one process', () => {
  const afterError = first => failingFrom(10, 16, n => (n === 0 ? first : `${'wrong '.repeat(n)}result`))

  test.each(['hipMalloc returned hipErrorOutOfMemory', 'HIP error: unspecified launch failure'])(
    'are one finding, led by %s',
    async first => {
      const { outcome, findings } = await judge(ran(list, afterError(first)))
      expect([outcome, findings.length, findings[0].message]).toEqual(['blocking', 1, first])
      expect(findings[0].subjects.map(({ test }) => test)).toEqual(list.slice(10, 16).map(({ name }) => name))
      expect(findings[0].reason).toContain('5 more tests failed after')
    }
  )

  test('do not take in an earlier failure, or one in another process', async () => {
    const [early, apart] = [list[2].name, 'Other.Case']
    const { fail } = afterError('hipErrorOutOfMemory')
    const stream = ctest({
      first: gtest(list, { fail: { ...fail, [early]: 'too early' } }),
      second: gtest([{ name: apart, ms: 9 }], { fail: { [apart]: 'elsewhere' } })
    })
    const report = await triage({ run: run(inA(on(somePod(), stream))) })
    expect(report.findings.map(({ subjects }) => subjects.length)).toEqual([1, 6, 1])
  })

  test('are not excused because the base has the first', async () => {
    const report = await judge(ran(list, afterError('hipErrorOutOfMemory')), () =>
      ran(
        list,
        failingFrom(10, 11, () => 'hipErrorOutOfMemory')
      )
    )
    expect(summary(report)).toEqual(['blocking', 'regression', 'preexisting'])
    expect(report.findings[0].reason).toContain('These 5 failures came after a GPU out-of-memory error')
  })
})

describe('a disk that fills during the tests', () => {
  const NO_SPACE =
    'C++ exception with description "cannot write kernel cache: No space left on device" thrown in the test body.'
  const fills = (where = somePod(), message = NO_SPACE) =>
    on(
      where,
      suite(
        list,
        failingFrom(30, 40, () => message)
      )
    )

  test('is one infrastructure finding', async () => {
    const report = await judge(fills())
    expect(summary(report)).toEqual(['rerun-needed', 'infrastructure'])
    expect(report.findings[0].reason).toMatch(/^The disk filled up .* 10 tests failed/)
  })

  test('stays one when the re-run lands on the same host', async () => {
    expect((await judge([fills(host('lab-7')), fills(host('lab-7'))])).outcome).toBe('rerun-needed')
  })

  test('is named when it crashes the program', async () => {
    const crashText = [
      "terminate called after throwing an instance of 'std::system_error'",
      '  what():  No space left on device'
    ]
    expect(summary(await judge(ran(list, { crash: list[9].name, crashText })))).toEqual([
      'rerun-needed',
      'infrastructure'
    ])
  })

  test('may be the change when it happens a third time, even on one host', async () => {
    expect(summary(await judge([1, 2, 3].map(() => fills(host('lab-7')))))).toEqual(['blocking', 'unconfirmed'])
  })

  test('may be the change when it follows the tests to another host', async () => {
    expect(summary(await judge([fills(), fills()]))).toEqual(['blocking', 'unconfirmed'])
  })

  test('may be the change when it hits three shards, unless the base has it too', async () => {
    const shards = make => Object.fromEntries([A, B, C].map(job => [job, [make()]]))
    const outcomeOver = async before =>
      (await triage({ run: run(shards(fills)), base: history(3, () => shards(before)) })).outcome
    expect([await outcomeOver(() => passes(list)), await outcomeOver(fills)]).toEqual(['blocking', 'rerun-needed'])
  })

  test('does not excuse another failure in the job', async () => {
    const fail = { ...failingFrom(30, 40, () => NO_SPACE).fail, [list[3].name]: 'wrong' }
    expect(summary(await judge(ran(list, { fail })))).toEqual(['blocking', 'regression', 'infrastructure'])
  })

  test.each([
    [
      'a single test',
      () =>
        ran(
          list,
          failingFrom(30, 31, () => NO_SPACE)
        )
    ],
    [
      'tests that expect the error',
      () =>
        fills(somePod(), 'Expected equality of these values:\n  error\n    Which is: ""\n  "No space left on device"')
    ],
    ['tests that write to /dev/full', () => fills(somePod(), 'write /dev/full: No space left on device')],
    [
      'tests of a full disk',
      () => {
        list = list.map((item, n) => ({ ...item, name: `DiskFull.Case${n}` }))
        return fills()
      }
    ]
  ])('is not concluded from %s', async (_, make) => {
    expect(summary(await judge(make()))).toEqual(['blocking', 'regression'])
  })
})

describe('a network failure', () => {
  const offline = (where = somePod()) =>
    on(where, null, { setup: failing('curl: (6) Could not resolve host: downloads.example.org') })

  test('is unconfirmed once it lasts three attempts on different hosts while the base is healthy', async () => {
    expect(summary(await judge([offline(), offline(), offline()]))).toEqual(['blocking', 'unconfirmed'])
  })

  test.each([
    ['for two attempts', () => [[offline(), offline()]]],
    ['on one host', () => [[1, 2, 3].map(() => offline(host('lab-7')))]],
    ['that the base has too', () => [[offline(), offline(), offline()], age => (age === 0 ? offline() : passes(list))]]
  ])('%s is an outage', async (_, make) => {
    expect(summary(await judge(...make()))).toEqual(['rerun-needed', 'infrastructure'])
  })

  test('that lasts three attempts in many jobs at once is an outage to look at', async () => {
    const shards = make => Object.fromEntries([1, 2, 3, 4].map(n => [shard(n), make()]))
    const base = history(2, () => shards(() => [passes(list)]))
    const report = await triage({ run: run(shards(() => [offline(), offline(), offline()])), base })
    expect(report).toMatchObject({ outcome: 'rerun-needed', findings: [{ verdict: 'infrastructure', yours: true }] })
  })

  test('in many jobs at once is one outage', async () => {
    const shards = make => Object.fromEntries([1, 2, 3, 4].map(n => [shard(n), [make()]]))
    const report = await triage({ run: run(shards(offline)), base: history(2, () => shards(() => passes(list))) })
    expect(summary(report)).toEqual(['rerun-needed', 'infrastructure'])
  })
})

describe('a job that no runner took', () => {
  function waiting(pool) {
    const result = run(inA(passes(list, host('lab-1', { pool }))))
    const [job] = result.jobs
    Object.assign(job.record, { conclusion: 'cancelled', steps: [], runner_name: '' })
    Object.assign(job, {
      log: null,
      annotations: ['The job has exceeded the maximum execution time while awaiting a runner for 24h0m0s']
    })
    result.attempts[0].conclusion = 'failure'
    return result
  }

  test.each([
    ['gpu-pool', 'rerun-needed', 'infrastructure'],
    ['gpu-pol', 'blocking', 'unconfirmed']
  ])('with the label %s is %s', async (pool, ...expected) => {
    const base = history(2, () => inA(passes(list, host('lab-1', { pool: 'gpu-pool' }))))
    expect(summary(await triage({ run: waiting(pool), base }))).toEqual(expected)
  })
})

describe('a known flake', () => {
  const bad = () => ran(list, fails(list[3].name))
  const flakes = age => (age === 3 ? [bad(), passes(list)] : passes(list))

  test.each([
    [1, false],
    [2, false],
    [5, true]
  ])('that fails %i times before it passes is listed to look at: %s', async (failures, yours) => {
    const report = await judge([...Array.from({ length: failures }, bad), passes(list)], flakes)
    expect([verdicts(report), findingOf(report, list[3].name).yours]).toEqual([
      [`flaky ${list[3].name} (passes now)`],
      yours
    ])
  })
})
