import { join } from 'node:path'
import { folder, runCli } from '../support/cli.js'
import { REPO, withGithub } from '../support/github.js'
import { gtestLog, litLog, repeatedLog } from '../support/histories.js'
import { A, fails, ran, shard, suite } from '../support/scenes.js'
import { cases, gtest, gtestXml, run } from '../support/simulate.js'

const T = 'Race.Wins'
const members = count => Array.from({ length: count }, (_, n) => `All/Race.Wins/${n}`)
const failing = (failures, times, options) => repeatedLog(times, [T], n => (n < failures ? 'f' : 'p'), options)
const sideOf = side => folder(typeof side === 'string' ? { 'out.log': side } : side)
const compare = async (before, after) => (await runCli(['compare', sideOf(before), sideOf(after), '--json'])).json
const counts = (failures, executions) => ({ failures, executions })
const textOf = stream => stream.lines.map(([, line]) => `${line}\n`).join('')

test('150 of 26,496 and then none is fixed', async () => {
  expect(await compare(failing(150, 26_496), failing(0, 26_496))).toMatchObject({
    verdict: 'fixed',
    tests: [{ test: T, before: counts(150, 26_496), after: counts(0, 26_496), verdict: 'fixed' }]
  })
})

test('20 of 11,719 and then 0 of 1,144 is inconclusive, until the executions that it asks for are run', async () => {
  const before = failing(20, 11_719)
  const [one] = (await compare(before, failing(0, 1144))).tests
  expect(one).toMatchObject({ verdict: 'inconclusive', p: expect.closeTo(0.155, 3) })
  expect(one.reason).toContain(`About ${one.moreExecutions.toLocaleString('en-US')} more clean runs`)
  expect((await compare(before, failing(0, 1144 + one.moreExecutions))).verdict).toBe('fixed')
})

test('marking a test as expected to fail is no fix', async () => {
  const verdictAfter = async status => (await compare(litLog('FAIL').repeat(8), litLog(status).repeat(8))).verdict
  expect([await verdictAfter('PASS'), await verdictAfter('XFAIL')]).toEqual(['fixed', 'inconclusive'])
})

describe('a test that failed after others in its process', () => {
  const [FIRST, POLLUTER, LAST] = ['Setup.Runs', 'Cache.Fills', 'Tail.Ends']
  const starts = (names, marks = {}, options) =>
    gtestLog(
      names.map(name => [name, marks[name] ?? 'p']),
      options
    ).repeat(12)
  const all = [FIRST, POLLUTER, T, LAST]
  const before = starts(all, { [T]: 'f' })

  test.each([
    ['the same tests', starts(all), 'fixed'],
    ['all but a later test', starts([FIRST, POLLUTER, T]), 'fixed'],
    ['shuffled orders', starts([POLLUTER, T, LAST, FIRST]) + starts([FIRST, T, POLLUTER, LAST]), 'fixed'],
    ['itself alone', starts([T]), 'inconclusive'],
    ['all but an earlier test', starts([FIRST, T, LAST]), 'inconclusive'],
    ['an earlier test skipped', starts(all, { [POLLUTER]: 's' }), 'inconclusive'],
    ['an earlier test moved behind it', starts([FIRST, T, POLLUTER, LAST]), 'inconclusive'],
    ['an earlier test in another process', starts([FIRST, T, LAST]) + starts([POLLUTER]), 'inconclusive']
  ])('and passes in a run of %s', async (_, after, verdict) => {
    expect((await compare(before, after)).verdict).toBe(verdict)
  })

  test('names the tests that were left out', async () => {
    expect((await compare(before, starts([FIRST, T]))).tests[0].reason).toContain(`such as \`${POLLUTER}\`,`)
  })

  test('is not fixed alone if the earlier tests were not named', async () => {
    expect((await compare(starts(all, { [T]: 'f' }, { brief: true }), starts([T]).repeat(5))).verdict).toBe(
      'inconclusive'
    )
  })

  test('can be shown fixed alone if it also failed alone', async () => {
    expect((await compare(before + starts([T], { [T]: 'f' }), starts([T]))).verdict).toBe('fixed')
  })
})

describe('a family', () => {
  const names = members(138)
  const before = repeatedLog(192, names, (n, index) => (n < 150 && index === n % 138 ? 'f' : 'p'))

  test('is fixed though no member fails often enough to show it', async () => {
    const { verdict, tests } = await compare(before, repeatedLog(192, names))
    expect(verdict).toBe('fixed')
    expect(tests[0]).toMatchObject({ test: 'All/Race.Wins/*', before: counts(150, 26_496), after: counts(0, 26_496) })
    expect(new Set(tests.slice(1).map(one => one.verdict))).toEqual(new Set(['inconclusive']))
  })

  test('is inconclusive after too few executions', async () => {
    const all = members(143)
    const rare = repeatedLog(82, all, (n, index) => (n < 20 && index === n ? 'f' : 'p'))
    const [family] = (await compare(rare, repeatedLog(8, all))).tests
    expect(family).toMatchObject({ verdict: 'inconclusive', before: counts(20, 11_726), after: counts(0, 1144) })
    expect(family.moreExecutions).toBeGreaterThan(1000)
  })

  test('is not fixed without a member that failed', async () => {
    const [family] = (await compare(before, repeatedLog(192, names.slice(1)))).tests
    expect(family).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('All/Race.Wins/0') })
  })

  test('is not fixed by running only its healthy members often', async () => {
    const all = members(3)
    const oneBad = repeatedLog(100, all, (n, index) => (index === 0 && n < 10 ? 'f' : 'p'))
    expect((await compare(oneBad, repeatedLog(1, all) + repeatedLog(900, all.slice(1)))).verdict).toBe('inconclusive')
  })
})

test.each([
  ['skipped', repeatedLog(500, [T], () => 's'), /skipped after/],
  ['missing', repeatedLog(500, ['Other.Test']), /not seen to run after/],
  ['in a quiet log', failing(0, 500, { brief: true }), /do not name their passes/],
  ['failing less', failing(1, 5000), /less often, but it still fails/],
  [
    'beside a report that cannot be read',
    { '1.log': failing(0, 500), '2.xml': '<testsuites><testsuite><testc' },
    /in full/
  ]
])('a test that is %s after is not fixed', async (_, after, reason) => {
  const [one] = (await compare(failing(50, 100), after)).tests
  expect(one).toMatchObject({ verdict: 'inconclusive', reason: expect.stringMatching(reason) })
})

test('a quiet log before does not make a rare failure look certain', async () => {
  expect((await compare(failing(5, 1000, { brief: true }), failing(0, 20))).verdict).toBe('inconclusive')
})

test('a new failure makes the whole worse, though the old one is fixed', async () => {
  const log = bad => repeatedLog(100, [T, 'Other.Test'], (n, index) => (index === bad && n < 30 ? 'f' : 'p'))
  const { verdict, tests } = await compare(log(0), log(1))
  expect([verdict, ...tests.map(one => `${one.test} ${one.verdict}`)]).toEqual([
    'worse',
    'Other.Test worse',
    `${T} fixed`
  ])
})

test('each file of a folder is further executions, but a log and its report count once', async () => {
  const files = {}
  for (let n = 0; n < 6; n++) {
    const stream = gtest([{ name: T, ms: 5 }], n < 2 ? fails(T) : {})
    if (n < 5) files[`console-${n}.log`] = textOf(stream)
    if (n !== 4) files[`results-${n}.xml`] = gtestXml(stream)
  }
  expect((await compare(files, failing(0, 1))).tests[0].before).toMatchObject(counts(2, 6))
})

test('passes past the number that a triage keeps by name are counted', async () => {
  const names = Array.from({ length: 400 }, (_, n) => `S.t${n}`)
  const late = repeatedLog(400, names, (n, index) => (n === 399 && index === 0 ? 'f' : 'p'))
  const [one] = (await compare(late, repeatedLog(400, names))).tests
  expect(one).toMatchObject({ before: counts(1, 400), after: counts(0, 400) })
})

test('a quiet ctest is compared by its entry, since it names only the cases that fail', async () => {
  const logs = failures =>
    Object.fromEntries(
      Array.from({ length: 30 }, (_, n) => [
        `${n}.log`,
        textOf(suite([{ name: T, ms: 5 }], { entry: 'race', ...(n < failures && fails(T)) }, { verbose: false }))
      ])
    )
  expect((await compare(logs(15), logs(0))).tests).toMatchObject([
    { test: T, verdict: 'inconclusive' },
    { test: 'race', verdict: 'fixed', before: counts(15, 30), after: counts(0, 30) }
  ])
})

test('in saved runs, passes in another lane show no fix', async () => {
  const list = [{ name: T, ms: 5 }, ...cases(3)]
  const save = (job, options) => {
    const world = { run: run({ [job]: Array.from({ length: 6 }, () => ran(list, options)) }) }
    const url = `http://gh.localhost/${REPO}/actions/runs/${world.run.id}`
    const path = join(folder(), 'saved')
    return withGithub(world, github => runCli([url, '--save', path, '--logs', 'all'], { github })).then(() => path)
  }
  const before = await save(A, fails(T))
  const verdictWith = async after => (await runCli(['compare', before, after, '--json'])).json.verdict
  expect(await verdictWith(await save(A))).toBe('fixed')
  expect(await verdictWith(await save(shard(1, 'gfx120X-all')))).toBe('inconclusive')
})

test('the text gives the counts, and a name from a log cannot act on the terminal', async () => {
  const name = 'Race.##[error]\u0007x'
  const sides = ['f', 'p'].map(mark => sideOf(gtestLog([[name, mark]]).repeat(10)))
  const { stdout, code } = await runCli(['compare', ...sides])
  expect(code).toBe(0)
  expect(stdout).toMatch(/^Fixed[^]*before: 10 of 10 \(72.2 to 100%\)\. After: 0 of 10/)
  expect([stdout.includes('##['), stdout.includes('\u0007')]).toEqual([false, false])
})

test.each([
  [['a'], /two sides/],
  [['nowhere', 'else'], /no file or folder nowhere/],
  [['a', 'b', '--html', 'x'], /--html does not apply to compare/],
  [['a', 'http://gh.localhost/a/b/actions/runs/1'], /--save/]
])('compare %j exits 2', async (args, message) => {
  expect(await runCli(['compare', ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
})
