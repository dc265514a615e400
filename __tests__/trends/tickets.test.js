// The life of a ticket. All data is simulated.
import { readCodeowners } from '../../src/read/codeowners.ts'
import { renderHistorySummary } from '../../src/render/markdown/history.ts'
import { shaOf } from '../github/stand-in/commits.js'
import { REPO } from '../support/github.js'
import { cases, ctest, failing, gtest, host, on, reseed, run } from '../support/simulate.js'
import { CONFIG_PATH, days, tend } from '../support/tickets.js'
import { triageServed } from '../support/triage.js'

const FILE = '/work/libs/projects/rnn/test/lstm.cpp'
const named = (...names) => names.map(name => ({ name, ms: 300 }))
const TESTS = named('Db.Load', 'Db.Save', 'All/Lstm.Forward/0', 'All/Lstm.Forward/1', 'All/Lstm.Forward/2')
const OWNED = {
  tree: ['projects/rnn/test/lstm.cpp'],
  files: { '.github/CODEOWNERS': '* @acme/everyone\n/projects/rnn/ @acme/rnn ann@example.org # recurrent\n' }
}
beforeEach(() => reseed(28))

const unit = (fail = {}, tests = TESTS) => on(host('lab-1'), ctest({ unit: gtest(tests, { fail, file: FILE }) }))
const clean = () => ({ Linux: [unit()] })
const race = day => ({ [`All/Lstm.Forward/${day % 3}`]: 'the state differs, ask @nobody about #1' })
const flaky = day => (day % 2 ? clean() : { Linux: [unit(race(day)), unit()] })
const broken = () => ({ Linux: [unit({ 'Db.Load': 'no such table', 'Db.Save': 'the disk is read-only' })] })
const prose = ({ body }) => body.replace(/(`+)[^]*?\1/g, '')
const titles = issues => issues.map(({ title }) => title)

test('a flaky family gets one ticket, which is updated, closed and reopened', async () => {
  const world = { ...OWNED, issues: [], checkSchema: true }
  const flaking = days(1, 8, flaky)
  expect((await tend(flaking, world, { tickets: 'show' })).history.tickets).toMatchObject([
    { action: 'open', done: false }
  ])
  expect(world.issues).toEqual([])

  await tend(flaking, world)
  const [ticket] = world.issues
  expect(titles(world.issues)).toEqual(['Flaky test: All/Lstm.Forward/*'])
  expect(prose(ticket).match(/[@#][\w/]+/g)).toEqual(['@acme/rnn'])
  for (const part of ['the state differs', '4 of 8', 'flake-triage stress', 'flake-triage quarantine', '/job/'])
    expect(ticket.body).toContain(part)
  expect(ticket.body).toMatch(/^flake-triage stress '(?!.*flake-triage).*'$/m)
  expect((await tend(flaking, world)).writes).toEqual([])

  const nearlyMended = [...days(9, 27, clean), ...flaking]
  await tend(nearlyMended, world)
  expect(ticket).toMatchObject({ state: 'open', body: expect.stringContaining('there have been 19') })
  const mended = [...days(28, 28, clean), ...nearlyMended]
  await tend(mended, world)
  expect(ticket).toMatchObject({ state: 'closed', state_reason: 'completed' })
  expect((await tend(mended, world)).writes).toEqual([])

  const back = [...days(29, 30, flaky), ...mended]
  await tend(back, world)
  expect(world.issues).toMatchObject([{ state: 'open' }])
  Object.assign(ticket, { state: 'closed', state_reason: 'not_planned', closed_at: '2026-01-01T00:00:00Z' })
  expect((await tend(back, world)).writes).toEqual([])
})

describe('an open ticket', () => {
  const filed = async () => {
    const world = { issues: [] }
    await tend(days(1, 6, flaky), world)
    expect(world.issues).toHaveLength(1)
    return world
  }
  const stateAfter = async (runs, options) => {
    const world = await filed()
    await tend(runs, world, options)
    return world.issues.map(({ state }) => state)
  }

  test('closes also once its failures have left the history', async () =>
    expect(await stateAfter(days(40, 60, clean), { logs: 'failed' })).toEqual(['closed']))

  test.each([
    [
      'its runs cannot be read',
      () => days(40, 60, clean).map(one => ({ ...one, jobs: one.jobs.map(job => ({ ...job, log: null })) }))
    ],
    ['its test no longer runs', () => days(40, 60, () => ({ Linux: [unit({}, TESTS.slice(0, 2))] }))],
    ['its test passes only in another lane', () => days(40, 60, () => ({ Windows: [unit()] }))]
  ])('stays open while %s', async (_, runs) => expect(await stateAfter(runs())).toEqual(['open']))

  test('stays open while its test is excluded', async () => {
    const quarantined = [{ pattern: '*Lstm.Forward*', source: 'skip.txt' }]
    expect(await stateAfter(days(40, 60, clean), { quarantined })).toEqual(['open'])
  })

  test.each([
    ['a note above its text', ({ body }) => ({ body: `See the wiki.\r\n\r\n${body}` })],
    ['other labels', () => ({ labels: ['bug'] })]
  ])('is not filed again after a person gave it %s', async (_, edit) => {
    const world = await filed()
    Object.assign(world.issues[0], edit(world.issues[0]))
    await tend(days(1, 8, flaky), { ...world, checkSchema: true })
    expect(world.issues).toMatchObject([{ body: expect.stringContaining('4 of 8') }])
  })

  test('is left alone by the history of another workflow', async () =>
    expect(await stateAfter(days(40, 60, clean), { workflows: ['ci.yml'] })).toEqual(['open']))

  test.each([[{ login: 'visitor', type: 'User' }], [{ login: 'mirror[bot]', type: 'Bot' }]])(
    'is not ours if %j wrote it',
    async user => {
      const world = await filed()
      const copy = { ...Object.assign(world.issues[0], { user }) }
      await tend(days(1, 8, flaky), world)
      expect(world.issues).toEqual([copy, expect.objectContaining({ number: 1001 })])
    }
  )

  test("is linked from a triage's finding, and excuses nothing", async () => {
    const world = await filed()
    const { report } = await triageServed({ ...world, run: run({ Linux: [unit(race(0))] }), base: days(90, 92, clean) })
    expect(report.outcome).toBe('blocking')
    expect(report.findings[0].ticket).toBe(`http://gh.localhost/${REPO}/issues/1000`)
  })
})

test.each([
  ['lanes', day => ({ ...flaky(day), Windows: flaky(day).Linux }), clean],
  ['tests', day => (day > 3 ? broken() : clean()), () => ({ Linux: [unit({}, TESTS.slice(1))] })]
])('a ticket stays open while one of its %s does not run', async (_, before, after) => {
  const world = { issues: [] }
  await tend(days(1, 6, before), world)
  await tend(days(40, 60, after), world)
  expect(world.issues).toMatchObject([{ state: 'open' }])
})

test('a nightly that passed its re-run on newer code shows no flake', async () => {
  const runs = days(1, 6, day =>
    day === 2 || day === 4
      ? { Linux: [unit({ 'Db.Load': day === 2 ? 'no such table' : 'the key is lost' }), unit()] }
      : clean()
  )
  for (const job of runs.flatMap(({ jobs }) => jobs)) {
    const lines = [
      'Syncing repository: acme/inner',
      '[command]/usr/bin/git log -1 --format=%H',
      shaOf(`${job.record.id}`)
    ]
    job.log = job.log.replace(/(\d\S+ ).*\n/, (first, stamp) => first + lines.map(line => `${stamp}${line}\n`).join(''))
  }
  expect((await tend(runs, { issues: [] })).writes).toEqual([])
})

test('tests that broke together share a ticket, with the suspect commit', async () => {
  const runs = days(1, 6, day => (day > 3 ? broken() : clean()))
  const commits = [
    runs[3],
    { sha: shaOf('culprit'), title: 'Drop a table', files: ['projects/rnn/test/lstm.cpp'] },
    runs[2]
  ]
  const world = {
    issues: [],
    commits: { [REPO]: commits.map(({ sha, title = 'Other work', files }) => ({ sha, title, files })) }
  }
  await tend(runs, world)
  expect(titles(world.issues)).toEqual(['Broken test: Db.Load and others'])
  expect(world.issues[0].body).toMatch(/likeliest first:\n\n- .*`Drop a table`/)
})

test('a broken build gets a ticket, and an outage or a mended test none', async () => {
  const stopped = line => [on(host('lab-2'), null, { setup: failing(line) })]
  const world = { issues: [] }
  const jobsOf = day => ({
    Build: day > 2 ? stopped("src/kiln.cpp:4:9: error: use of undeclared identifier 'heat'") : [unit()],
    Fetch: day % 2 ? stopped('##[error]Unexpected HTTP response: 429') : [unit()],
    ...(day === 2 || day === 3 ? broken() : clean())
  })
  await tend(days(1, 6, jobsOf), world)
  expect(titles(world.issues)).toEqual(['Broken build: Build'])
})

test("a slow host's timeouts are no flake, and its ticket calls on no test's owner", async () => {
  const long = cases(100)
  const lab = (name, pace) => on(host(`lab-${name}`), ctest({ suite: gtest(long, { pace }) }))
  const world = { ...OWNED, issues: [] }
  const { history } = await tend(
    days(1, 8, day => ({ Linux: day % 3 ? [lab(day, 1)] : [lab('slow', 6), lab(day, 1)] })),
    world
  )
  expect([history.flakes, history.breakages]).toEqual([[], []])
  expect(titles(world.issues)).toEqual(['Faulty machine: lab-slow'])
  expect(prose(world.issues[0])).not.toContain('@')
})

test('at most five tickets are opened in a go, and the rest in the next', async () => {
  const tests = named(...'abcdefg'.split('').map(letter => `Area.${letter}`))
  const all = Object.fromEntries(tests.map(({ name }) => [name, `${name} went wrong`]))
  const runs = days(1, 4, day => ({ Linux: day % 2 ? [unit({}, tests)] : [unit(all, tests), unit({}, tests)] }))
  const world = { issues: [] }
  expect((await tend(runs, world)).writes).toHaveLength(5)
  expect((await tend(runs, world)).writes).toHaveLength(2)
  expect(new Set(titles(world.issues)).size).toBe(7)
})

test.each([
  [{ readOnly: true }, 'needs the permission issues: write'],
  [{ issuesOff: true }, 'issues are turned off']
])('%j is a gap', async (fault, why) => {
  const { history } = await tend(days(1, 6, flaky), { issues: [], ...fault })
  expect(history.gaps).toEqual([expect.objectContaining({ why: expect.stringContaining(why) })])
  expect(history.tickets).toMatchObject([{ action: 'open', done: false }])
})

test("a file in a submodule has the owners of the submodule's own repository", async () => {
  const world = {
    issues: [],
    files: { CODEOWNERS: '* @acme/infrastructure' },
    commits: { [REPO]: [{ sha: 'develop', submodules: { libs: shaOf('pinned') } }] },
    remotes: { libs: '../inner.git' },
    submodules: ['libs'],
    filesElsewhere: { 'acme/inner': OWNED.files }
  }
  await tend(days(1, 6, flaky), world)
  expect(prose(world.issues[0]).match(/@[\w/]+/g)).toEqual(['@acme/rnn'])
})

test('a relative path that fits two files calls only on the owners of both', async () => {
  const world = {
    issues: [],
    tree: ['test/lstm.cpp', 'rnn/test/lstm.cpp'],
    files: { CODEOWNERS: '* @acme/top @acme/tests\n/rnn/ @acme/rnn @acme/tests' }
  }
  const first = day => on(host('lab-1'), ctest({ unit: gtest(TESTS, { fail: race(day), file: 'test/lstm.cpp' }) }))
  await tend(
    days(1, 4, day => ({ Linux: [first(day), unit()] })),
    world
  )
  expect(prose(world.issues[0]).match(/@[\w/]+/g)).toEqual(['@acme/tests'])
})

test('known issues that can go are listed with their --lift line', async () => {
  const entry = (test, ticket, expiry = '2030-01-01') =>
    `  - { test: ${test}, ticket: '${ticket}', expiry: ${expiry} }\n`
  const entries = [
    entry('Gone.A', '#7'),
    entry('Gone.B', 'ROCM-1', '2026-01-01'),
    entry('Db.Load', 'ROCM-2'),
    entry('Gone.C', '#8')
  ]
  const issue = (number, state) => ({ number, state, title: '', labels: [], user: { login: 'someone' } })
  const world = {
    issues: [issue(7, 'closed'), issue(8, 'open')],
    files: { [CONFIG_PATH]: `known-issues:\n${entries.join('')}` },
    checkSchema: false
  }
  const { history } = await tend(days(1, 20, clean), world)
  expect(history.lifts.map(({ ticket, why }) => `${ticket} ${why}`)).toEqual([
    '#7 closed',
    'ROCM-1 expired',
    'ROCM-2 released'
  ])
  expect(history.lifts[0].command).toBe(`flake-triage quarantine --file ${CONFIG_PATH} --lift '#7' --write`)
})

test('the summary opens with the week', async () => {
  const runs = days(1, 20, day => (day > 15 ? flaky(day) : day > 11 && day < 15 ? broken() : clean()))
  const { history } = await tend(runs, {}, { tickets: 'off' })
  expect(history.week).toMatchObject({ new: ['All/Lstm.Forward/*'], fixed: ['Db.Load', 'Db.Save'] })
  expect(history.week.lostMs).toBeGreaterThan(history.week.lostMsBefore)
  expect(history.week.lostMsBefore).toBeGreaterThan(0)
  expect(renderHistorySummary(history)).toMatch(/^## 1 flaky test .*\n\n.*\n\n### The week up to .*\n\n- New: `All/)
})

test.each([
  ['*.js @a', 'src/x.js', ['@a']],
  ['*.js @a', 'src/x.JS', []],
  ['docs/* @a', 'docs/x.md', ['@a']],
  ['docs/* @a', 'docs/deep/x.md', []],
  ['apps/ @a', 'src/apps/deep/x', ['@a']],
  ['/apps/ @a', 'src/apps/x', []],
  ['**/logs @a', 'build/logs/.x', ['@a']],
  ['/a/b @a', 'a/b', ['@a']],
  ['* @a\r\n/apps/github', 'apps/github/x', []],
  ['* @a @org/b # not @c', 'x', ['@a', '@org/b']],
  ['* @a\n!x @b\n[x] @b\nx b', 'x', ['@a']],
  ['my\\ dir/ @a', 'my dir/x', ['@a']]
])('CODEOWNERS %j gives %s the owners %j', (text, path, owners) => expect(readCodeowners(text)(path)).toEqual(owners))
