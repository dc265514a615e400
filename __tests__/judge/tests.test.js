import { A, B, fails, limited, navi, ran, reported, shard, somePod, suite } from '../support/scenes.js'
import { cases, ctest, failing, gtest, gtestXml, history, on, pod, reseed, run, text } from '../support/simulate.js'
import { findingOf, triage, verdicts } from '../support/triage.js'

const X = 'Kiln.Heats'
const list = () => cases(40, 2).toSpliced(20, 0, { name: X, ms: 500 })
const saying = message => ({ fail: { [X]: message } })
let tests
beforeEach(() => {
  reseed(1)
  tests = list()
})
const bad = () => ran(tests, fails(X))
const good = () => ran(tests)
const judge = (executions, baseOf, count = 5) =>
  triage({ run: run({ [A]: executions }), base: baseOf && history(count, age => ({ [A]: baseOf(age) })) })

describe('with no base', () => {
  test('one failure is unconfirmed, two are a regression of unknown origin', async () => {
    expect(verdicts(await judge([bad()]))).toEqual([`unconfirmed ${X}`])
    const report = await judge([bad(), bad()])
    expect(verdicts(report)).toEqual([`regression ${X}`])
    expect(report.findings[0].reason).toContain('no result from the base branch')
  })

  test('a failure and a pass are a new flake, listed for a look although the run is green', async () => {
    const report = await judge([bad(), good()])
    expect(report).toMatchObject({ outcome: 'passed', findings: [{ verdict: 'flaky', isNew: true, yours: true }] })
  })

  test("a job's copy in a later attempt is no second failure", async () => {
    expect(verdicts(await triage({ run: run({ [A]: [bad()], [B]: [limited(), good()] }) }))).toEqual([
      'rate-limit job (passes now)',
      `unconfirmed ${X}`
    ])
  })

  test('a log and two reports of one execution are one try', async () => {
    const stream = gtest(tests, fails(X))
    const upload = { name: 'junit', files: { 'a.xml': gtestXml(stream), 'copy/a.xml': gtestXml(stream) } }
    expect(verdicts(await judge([on(somePod(), stream, { upload })]))).toEqual([`unconfirmed ${X}`])
  })

  test.each([
    ['a skip', () => ran(tests, { skip: X })],
    ['a run that leaves the test out', () => ran(tests.filter(({ name }) => name !== X))],
    ['a run that finds no tests', () => on(somePod(), text('Test project /b\nNo tests were found!!!'))],
    ['a green step that runs nothing', () => on(somePod(), text('nothing to do'))]
  ])('%s clears no failure', async (_, retry) => {
    expect(verdicts(await judge([bad(), retry()]))).toEqual([`unconfirmed ${X}`])
  })

  test('a passing ctest entry that prints nothing clears the cases in it', async () => {
    const quiet = options => on(somePod(), suite(tests, options, { verbose: false }))
    expect(verdicts(await judge([quiet(fails(X)), quiet()]))).toEqual([`flaky ${X} (passes now)`])
  })

  test('a pass of the same name in another entry clears nothing', async () => {
    const both = () => on(somePod(), ctest({ half: gtest(tests, fails(X)), single: gtest(tests) }))
    expect(verdicts(await judge([both()]))).toEqual([`unconfirmed ${X}`])
    expect(verdicts(await judge([both(), on(somePod(), ctest({ single: gtest(tests) }))]))).toEqual([
      `unconfirmed ${X}`
    ])
  })

  test('a pass in another lane clears nothing', async () => {
    expect(verdicts(await triage({ run: run({ [A]: [bad()], [shard(1, 'gfx90a')]: [reported(tests)] }) }))).toEqual([
      `unconfirmed ${X}`
    ])
  })

  test("a green job's colour stands in for a pass only when its evidence is gone, with a gap", async () => {
    const report = await judge([bad(), { ...good(), logGone: true }])
    expect(verdicts(report)).toEqual([`flaky ${X} (passes now)`])
    expect(report.gaps.map(({ why }) => why)).toContainEqual(expect.stringContaining('stands in'))
  })

  test('jobs that share a name do not clear each other', async () => {
    const world = { run: run({ one: [bad()], two: [good()] }) }
    for (const { record } of world.run.jobs) record.name = 'test'
    expect(verdicts(await triage(world))).toEqual([`unconfirmed ${X}`])
  })

  test('many failures with one cause are one finding', async () => {
    const many = cases(1800, 2)
    const report = await judge([ran(many, fails(...many.slice(83).map(({ name }) => name)))])
    expect(report.findings.map(({ subjects }) => subjects.length)).toEqual([1717])
    expect(report.findings[0].reason).toContain('1,717 failures')
  })
})

describe('preexisting', () => {
  const loop = Array.from({ length: 600 }, (_, n) => `element ${n} is off\n`).join('')
  const compiled = (version, options) =>
    ran(tests, options, { setup: text(`-- The HIP compiler identification is Clang ${version}.0.0`) })

  test('names the first bad run and the tool that changed, from further back than the base', async () => {
    const base = history(9, age => ({ [A]: [age < 7 ? compiled(22, fails(X)) : compiled(20)] }))
    const report = await triage({ run: run({ [A]: [compiled(22, fails(X))] }), base })
    expect(report.outcome).toBe('excused')
    expect(report.findings[0].reason).toMatch(
      new RegExp(`last 7 runs, since run ${base[6].id} .*Clang 20.0.0.*Clang 22.0.0`)
    )
    expect(report.findings[0].past).toMatchObject({ failedRuns: 7, runs: 8 })
  })

  test.each([
    ['another message', saying('invalid stride'), saying('no model files')],
    ['values more than 2× apart', saying('error 0.9 over 0.07'), saying('error 0.1 over 0.07')],
    ['another status code', saying('status is 500'), saying('status is 404')],
    ['another file', { ...saying('no'), file: 'a.cpp' }, { ...saying('no'), file: 'b.cpp' }],
    ['a further assertion', saying('old\nops.cpp:130: Failure\nnew'), saying('old')],
    [
      'the other side of an equality',
      saying('n\n Which is: 1000\nm\n Which is: 3'),
      saying('n\n Which is: 1000\nm\n Which is: 999')
    ],
    [
      'a later turn of a loop',
      saying('off by 0.1\noff by 0.2\noff by 9e9'),
      saying('off by 0.1\noff by 0.2\noff by 0.3')
    ],
    ['long fractions', saying('is 0.90000000000000002'), saying('is 0.00010000000000000')],
    ['a measured time', saying('expected 90000 ms < 100 ms'), saying('expected 210 ms < 100 ms')],
    ['a bit pattern', saying('bits 0x7fc00000'), saying('bits 0x3f800001')],
    ['another folder', saying('no /opt/db/gfx942/kern.db'), saying('no /opt/db/gfx90a/kern.db')],
    [
      'a file of the same name elsewhere',
      { ...saying('no'), file: 'conv/verify.hpp' },
      { ...saying('no'), file: 'pool/verify.hpp' }
    ],
    ['a new line after a long loop', saying(`${loop}heap corrupted`), saying(`${loop}done`)],
    ['a crash in place of an assertion', { crash: X }, saying('old')]
  ])('is not given for %s', async (_, own, onBase) => {
    expect(verdicts(await judge([ran(tests, own)], () => [ran(tests, onBase)]))).toEqual([`unconfirmed ${X}`])
  })

  test('is given whatever the addresses, temporary paths and line', async () => {
    const at = (address, line) => ({
      ...saying(`bad read at 0x7f${address} in /tmp/tmp${address}/db after ${line} ms`),
      line
    })
    expect(verdicts(await judge([ran(tests, at('00aa11bb', 10))], () => [ran(tests, at('99cc22dd', 900))]))).toEqual([
      `preexisting ${X}`
    ])
  })

  test('is not given for a failure that the base has mended', async () => {
    expect(verdicts(await judge([bad()], age => [age === 0 ? good() : bad()]))).toEqual([`regression ${X}`])
  })

  test("is not given when the base's latest run cannot be read", async () => {
    expect(verdicts(await judge([bad()], age => [age === 0 ? { ...bad(), logGone: true } : bad()]))).toEqual([
      `unconfirmed ${X}`
    ])
  })

  test('looks past a base run that did not get to the test', async () => {
    expect(verdicts(await judge([bad()], age => [age === 0 ? limited() : bad()]))).toEqual([`preexisting ${X}`])
  })

  test('finds a case that has moved to another shard', async () => {
    const base = history(2, () => ({ [A]: [ran(cases(10))], [B]: [bad()] }))
    expect(verdicts(await triage({ run: run({ [A]: [bad()] }), base }))).toEqual([`preexisting ${X}`])
  })

  test('reads the reports of a base that prints nothing', async () => {
    expect(verdicts(await judge([reported(tests, fails(X))], () => [reported(tests, fails(X))]))).toEqual([
      `preexisting ${X}`
    ])
  })

  test('is not given to a ctest entry that printed nothing', async () => {
    const silent = () => on(somePod(), ctest({ all: failing('') }, { verbose: false }))
    expect(verdicts(await judge([silent()], () => [silent()]))).toEqual(['unconfirmed all'])
  })

  test('is not given for a namesake in another ctest entry', async () => {
    const both = (half, single) => on(somePod(), ctest({ half: gtest(tests, half), single: gtest(tests, single) }))
    expect((await judge([both({}, fails(X))], () => [both(fails(X), {})])).outcome).toBe('blocking')
  })

  test.each([
    ['a leak at exit', '==7==ERROR: LeakSanitizer: detected memory leaks'],
    [
      'a compile error under make -k',
      "bad.cpp:1:16: error: 'nope' was not declared\nmake: *** [Makefile:5: tool] Error 1"
    ]
  ])('does not hide %s in the same step', async (_, more) => {
    const stream = gtest(tests, fails(X))
    const own = { ...stream, lines: [...stream.lines, ...more.split('\n').map(line => [stream.ms, line])] }
    const report = await judge([on(somePod(), own)], () => [on(somePod(), stream)])
    expect([report.outcome, verdicts(report)]).toEqual(['blocking', [`preexisting ${X}`, 'unconfirmed job']])
  })

  test('does not vouch for ctest entries that an old hang kept from starting', async () => {
    const last = tests.at(-1).name
    const hung = () =>
      on(somePod(), ctest({ one: gtest(tests, { hang: last }), two: gtest(cases(5)) }, { timeout: 7200 }), {
        limit: 60
      })
    expect(verdicts(await judge([hung()], () => [hung()]))).toEqual([`preexisting ${last}`, 'unconfirmed job'])
  })

  test('does not vouch for the tests that an old crash kept from running', async () => {
    const crash = () => ran(tests, { crash: X, crashText: ['std::bad_alloc'] })
    const report = await judge([crash()], () => [crash()])
    expect(verdicts(report)).toEqual([`preexisting ${X}`, 'unconfirmed job'])
    expect(findingOf(report, null).reason).toContain('20 other tests')
  })

  test('does not vouch for jobs that fail-fast cancelled', async () => {
    const cancelled = ran(
      cases(200, 30),
      {},
      { stop: { after: 3, annotation: 'The strategy configuration was canceled because "a" failed' } }
    )
    const report = await triage({
      run: run({ [A]: [bad()], [B]: [cancelled] }),
      base: history(1, () => ({ [A]: [bad()] }))
    })
    expect(verdicts(report)).toEqual([`preexisting ${X}`, 'unconfirmed job'])
  })
})

describe('a flake of the base', () => {
  const flaky = age => (age % 2 ? [bad(), good()] : [good()])

  test('explains a few failures in a row, but not many', async () => {
    const report = await judge([bad()], flaky)
    expect(report).toMatchObject({ outcome: 'rerun-needed', findings: [{ verdict: 'flaky', isNew: false }] })
    expect(report.findings[0].reason).toContain('2 of 7 times')
    expect(verdicts(await judge([bad(), bad(), bad(), bad()], flaky))).toEqual([`regression ${X}`])
  })

  test('is not a base that failed every attempt, twice over', async () => {
    expect(verdicts(await judge([bad()], age => (age % 2 ? [bad(), bad()] : [good()])))).toEqual([`regression ${X}`])
  })

  test('does not explain another failure of the test', async () => {
    expect(verdicts(await judge([ran(tests, saying('invalid stride'))], flaky))).toEqual([`regression ${X}`])
  })

  describe('that wanders through a family', () => {
    const member = n => `Full/Lstm.Run/${n}`
    const at = (...indices) =>
      ran(
        [...tests, ...Array.from({ length: 30 }, (_, n) => ({ name: member(n), ms: 9 }))],
        fails(...indices.map(member))
      )
    const wandering = age => (age % 2 ? [at(age), at()] : [at()])

    test('explains a new index', async () => {
      expect(verdicts(await judge([at(20)], wandering))).toEqual([`flaky ${member(20)}`])
    })

    test('explains neither one index twice nor many at once', async () => {
      expect(verdicts(await judge([at(20), at(20)], wandering))).toEqual([`regression ${member(20)}`])
      expect((await judge([at(1, 20, 21, 22, 23, 24)], wandering)).findings.map(({ verdict }) => verdict)).toEqual([
        'regression'
      ])
    })
  })

  describe('that strikes hundreds of a family at once', () => {
    const family = Array.from({ length: 700 }, (_, n) => ({ name: `Full/Lstm.Run/${n}`, ms: 9 }))
    const at = (from, to) => ran(family, fails(...family.slice(from, to).map(({ name }) => name)))
    const bursting = age => (age % 2 ? [at(0, 300), at(0, 0)] : [at(0, 0)])
    const verdictsAt = async (from, to) =>
      (await judge([at(from, to)], bursting)).findings.map(({ verdict }) => verdict)

    test('explains up to 200 of those tests, and no more', async () => {
      expect(await verdictsAt(0, 200)).toEqual(['flaky'])
      expect(await verdictsAt(0, 201)).toEqual(['regression'])
    })

    test('is no flake if it broke the base for several runs and was mended', async () => {
      const broken = [at(0, 0), at(699, 700), at(0, 300), at(699, 700), at(0, 0)]
      expect(verdicts(await judge([at(699, 700)], age => [broken[age]]))).toEqual(['regression Full/Lstm.Run/699'])
    })
  })
})

describe('hosts', () => {
  const on56 = n => on(navi(n, 56), suite(tests, fails(X)))

  test('a failure that follows the compute units names them', async () => {
    const report = await judge([on56(1), on56(2), on(navi(3), suite(tests))])
    expect(report.findings).toMatchObject([{ verdict: 'environment', hosts: ['lab-navi-1', 'lab-navi-2'] }])
    expect(report.findings[0].reason).toContain(
      'failed on 2 of 2 machines with 56 compute units, and passed on 1 of 1 with 64'
    )
  })

  test('a failure that follows one node is found behind its pods', async () => {
    const sick = () => on(pod('node-7'), suite(tests, fails(X)))
    expect((await judge([sick(), sick(), good()])).findings).toMatchObject([
      { verdict: 'environment', hosts: ['node-7'] }
    ])
  })

  test('a lucky host clears nothing where the base passes on that hardware', async () => {
    const report = await judge([on56(1), on56(2), on(navi(3), suite(tests))], () => [on(navi(1, 56), suite(tests))])
    expect([report.outcome, verdicts(report)]).toEqual(['blocking', [`regression ${X}`]])
  })

  test('nor does another failure of the test, here or on the base, let it', async () => {
    const other = where => on(where, suite(tests, saying('port in use')))
    const base = age => [age === 4 ? other(navi(1, 56)) : on(navi(1, 56), suite(tests))]
    expect(verdicts(await judge([on56(1), on56(2), other(navi(3)), on(navi(4), suite(tests))], base))).toEqual([
      `regression ${X}`
    ])
  })

  test('a flake on one host with the same numbers each time says so', async () => {
    const here = options => on(navi(1), suite(tests, options))
    const same = () => here(saying('actual: 0.117354 vs 0.07'))
    expect((await judge([same(), same(), here()])).findings).toMatchObject([
      { verdict: 'flaky', reason: expect.stringContaining('values repeat exactly') }
    ])
    expect((await judge([here(fails(X)), here(fails(X)), here()])).findings[0].reason).not.toContain('repeat')
  })
})

test('test order that separates failures from passes names the polluter and the seed', async () => {
  const [p, q, r] = [cases(5), cases(5), cases(5)]
  const [victim, polluter] = [
    { name: X, ms: 5 },
    { name: 'Kiln.Leaks', ms: 5 }
  ]
  const attempt = (order, seed, options) => ran(order, { seed, ...options })
  const report = await judge([
    attempt([...p, polluter, victim, ...q, ...r], 11, saying('stale')),
    attempt([polluter, ...q, victim, ...p, ...r], 12, saying('stale')),
    attempt([...r, victim, polluter, ...p, ...q], 13)
  ])
  expect(report.findings).toMatchObject([{ verdict: 'flaky', suspects: ['Kiln.Leaks'], seed: 12 }])
})

describe('a known issue', () => {
  const entry = fields => `known-issues:\n  - { ticket: T-1, ${fields} }`
  const withConfig = config => triage({ run: run({ [A]: [bad()] }), config })

  test('excuses a failure up to its last day', async () => {
    const report = await withConfig(entry('test: "Kiln.*", lane: "*gfx94X*", message: THRESHOLD, expiry: 2026-11-20'))
    expect([report.outcome, verdicts(report), report.notes]).toEqual(['excused', [`known-issue ${X}`], []])
  })

  test.each([
    ['test: Kiln.Heats, expiry: 2026-11-19', 'expired on 2026-11-19'],
    ['test: Kiln.Heat, expiry: 2027-01-01', 'unused'],
    ['test: Kiln.Heats, lane: "*gfx1151*", expiry: 2027-01-01', 'unused'],
    ['test: Kiln.Heats, message: stride, expiry: 2027-01-01', 'unused']
  ])('excuses nothing and is reported with %s', async (fields, note) => {
    expect(await withConfig(entry(fields))).toMatchObject({
      outcome: 'blocking',
      notes: [expect.stringContaining(note), expect.stringContaining('There is no base')]
    })
  })
})
