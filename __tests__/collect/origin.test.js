// From a failure to the other pull requests that have it, and to the commit that brought it. All data is simulated.
import { repositoryOfRemote } from '../../src/github/commits.ts'
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { blameOf } from '../../src/render/labels.ts'
import { renderSummary } from '../../src/render/markdown/summary.ts'
import { beganFlakingBetween, brokeBetween } from '../../src/trends/history/ranges.ts'
import { shaOf } from '../github/stand-in/commits.js'
import { folder, runCli } from '../support/cli.js'
import { REPO, withGithub } from '../support/github.js'
import { A, ran } from '../support/scenes.js'
import { cases, history, reseed, run } from '../support/simulate.js'
import { triageServed, verdicts } from '../support/triage.js'

const TEST = 'LstmForward.Works'
const FILE = '/work/rock/libraries/projects/miopen/test/lstm_test.cpp'
const LIBRARIES = 'acme/libraries'
let tests
beforeEach(() => {
  reseed(26)
  tests = [...cases(6), { name: TEST, ms: 300 }]
})
const healthy = () => ({ [A]: [ran(tests)] })
const failing = (message = 'the hidden state differs') => ran(tests, { fail: { [TEST]: message }, file: FILE })
const broken = message => ({ [A]: [failing(message)] })
const lookUps = ({ requests }) => requests.filter(request => /\/compare\/|\/commits$/.test(request))
const titles = finding => finding.suspectCommits?.map(({ title }) => title)

/** A library's history, in which the culprit is at position 137. */
function libraryCommits(count = 300, culprit = { title: 'Fuse two kernels', files: ['projects/miopen/src/lstm.cpp'] }) {
  return Array.from({ length: count + 1 }, (_, n) => {
    const project = n % 10 ? ['rocblas', 'rocfft', 'hipsparse'][n % 3] : 'miopen'
    const usual = { title: `[${project}] Tune case ${n}`, files: [`projects/${project}/src/case${n % 40}.cpp`] }
    return { sha: shaOf(`library ${n}`), ...(n === 137 ? culprit : usual) }
  })
}

/** A pull request that moves a submodule over the commits. */
function bump(inner = libraryCommits(), remote = `http://gh.localhost/${LIBRARIES}.git`) {
  const world = { run: run(broken()), base: history(2, healthy), remotes: { libraries: remote } }
  const outer = [
    { sha: world.base[0].sha, title: 'Earlier work', submodules: { libraries: inner[0].sha } },
    { sha: world.run.sha, title: 'Bump libraries', submodules: { libraries: inner.at(-1).sha } }
  ]
  return { ...world, commits: { [REPO]: outer, [LIBRARIES]: inner } }
}

/** Makes each job of a run check out a commit of the libraries, as actions/checkout prints that. */
function checkingOut(simulated, sha, fields = {}) {
  const lines = [`Syncing repository: ${LIBRARIES}`, '[command]/usr/bin/git log -1 --format=%H', sha]
  for (const job of simulated.jobs)
    job.log = job.log.replace(/(\d\S+ ).*\n/, (first, stamp) => first + lines.map(line => `${stamp}${line}\n`).join(''))
  return Object.assign(simulated, fields)
}

describe('a submodule bump', () => {
  test('lists its culprit first, with a link, a reason and the line that settles it', async () => {
    const world = bump()
    const { report, seen } = await triageServed({ ...world, checkSchema: true })
    const [finding] = report.findings
    expect(finding.suspectCommits[0]).toEqual({
      repository: LIBRARIES,
      sha: shaOf('library 137'),
      title: 'Fuse two kernels',
      url: `http://gh.localhost/${LIBRARIES}/commit/${shaOf('library 137')}`,
      why: expect.stringContaining('`projects/miopen/src/lstm.cpp`')
    })
    expect(titles(finding).slice(1)).toEqual(Array(4).fill(expect.stringContaining('[miopen]')))
    expect(finding.bisect.repository).toBe(REPO)
    expect(finding.bisect.command).toContain(
      `flake-triage bisect --good ${world.base[0].sha} --bad ${world.run.sha} --test ${TEST} -- `
    )
    expect(report).toMatchObject({ outcome: 'blocking', gaps: [] })
    expect(lookUps(seen).length).toBeLessThanOrEqual(8)
  })

  test('gives the line for a hang a time without progress that ends each run', async () => {
    const world = bump()
    world.run = { ...run({ [A]: [ran(tests, { hang: TEST })] }), sha: world.run.sha }
    const { report } = await triageServed(world)
    expect(report.findings[0].bisect.command).toMatch(/ --stall \d+m --test LstmForward.Works -- /)
  })

  test("finds a change of the failing file that GitHub's list of 300 files leaves out", async () => {
    const inner = libraryCommits(300, { title: 'Tidy', files: ['projects/miopen/test/lstm_test.cpp'] })
    inner[5].files = Array.from({ length: 400 }, (_, n) => `docs/page${n}.md`)
    const { report } = await triageServed(bump(inner))
    expect(titles(report.findings[0])[0]).toBe('Tidy')
    expect(report.gaps).toEqual([expect.objectContaining({ what: expect.stringContaining('some changed files') })])
  })

  test("shows a commit's title as text", async () => {
    const title = 'Fuse @everyone <img src=x> `kernels` [a](http://example.org)'
    const { report } = await triageServed(bump(libraryCommits(300, { title, files: ['projects/miopen/src/lstm.cpp'] })))
    const summary = renderSummary(report, { maxBytes: 60_000 })
    expect(summary).toContain('@everyone')
    expect(summary.replace(/(`+)[^]*?\1/g, '')).not.toMatch(/@everyone|<img|example\.org/)
  })

  test.each([
    ['that the token cannot read', () => bump(undefined, '../private.git'), /contents: read on acme\/private/],
    [
      'on another server',
      () => bump(undefined, 'https://example.org/acme/libraries'),
      /not known to be on this server/
    ],
    ['over too many commits', () => bump(libraryCommits(1200)), /1,200 commits, too many/]
  ])('of a repository %s is a gap', async (_, world, why) => {
    const { report } = await triageServed(world())
    expect(report.gaps).toEqual([expect.objectContaining({ why: expect.stringMatching(why) })])
    expect(verdicts(report)).toEqual([`regression ${TEST}`])
  })

  test('is not looked into when the budget is tight', async () => {
    const { report, seen } = await triageServed(bump(), { connection: { maxRequests: 28 } })
    expect(lookUps(seen)).toEqual([])
    expect(report).toMatchObject({ outcome: 'blocking', gaps: [] })
  })

  test('gives the same suspects from a saved run', async () => {
    const world = { ...bump(), others: [Object.assign(run(broken(), { daysAgo: 0.2 }), { pull: 61 })] }
    const cwd = folder()
    const live = await withGithub(world, ({ url }) =>
      runCli(['--json', '--save', 'saved', `http://gh.localhost/${REPO}/actions/runs/${world.run.id}`], {
        cwd,
        env: { GITHUB_API_URL: url, GITHUB_TOKEN: 'simulated' }
      })
    )
    expect(live.json.findings[0]).toMatchObject({ alsoIn: [{ pull: 61 }], suspectCommits: { length: 5 } })
    expect((await runCli(['--json', 'saved'], { cwd })).json.findings).toEqual(live.json.findings)
  })
})

test('an ordinary pull request gets no suspects, and a green run no look-up', async () => {
  const world = bump()
  world.commits[REPO][1] = { sha: world.run.sha, title: 'My change', files: ['src/lstm.cpp'] }
  const [finding] = (await triageServed(world)).report.findings
  expect([finding.suspectCommits, finding.bisect]).toEqual([undefined, undefined])

  const flaked = await triageServed({ ...bump(), run: run({ [A]: [failing(), ran(tests)] }) })
  expect(flaked.report.outcome).toBe('passed')
  expect(lookUps(flaked.seen)).toEqual([])
})

test('a broken base lists the commits between its last good run and its first bad one', async () => {
  const base = history(4, age => (age < 2 ? broken() : healthy()))
  const commits = [
    { sha: base[3].sha, title: 'Too old' },
    { sha: base[2].sha, title: 'Last good' },
    { sha: shaOf('a'), title: 'Speed up the LSTM', files: ['src/cells.cpp'] },
    { sha: base[1].sha, title: 'Reword a page', files: ['README.md'] },
    { sha: base[0].sha, title: 'Too new: LSTM' }
  ]
  const { report } = await triageServed({ run: run(broken()), base, commits: { [REPO]: commits } })
  expect(report.outcome).toBe('excused')
  expect(titles(report.findings[0])).toEqual(['Speed up the LSTM', 'Reword a page'])
})

describe('nightlies of one commit that test another repository', () => {
  const inner = libraryCommits()
  const nightlies = (...pairs) => {
    const [target, ...base] = pairs.map(([jobs, position], age) => {
      const nightly = Object.assign(run(jobs, { daysAgo: age, base: true }), { sha: shaOf('same'), event: 'schedule' })
      return position === undefined ? nightly : checkingOut(nightly, inner[position].sha)
    })
    return { run: target, base, commits: { [LIBRARIES]: inner } }
  }

  test('are compared by the commit that they checked out', async () => {
    const { report } = await triageServed(nightlies([broken(), 300], [broken(), 200], [healthy(), 100]))
    const [finding] = report.findings
    expect(verdicts(report)).toEqual([`preexisting ${TEST}`])
    expect(finding.clues[0]).toContain(
      `/${LIBRARIES}/compare/${inner[100].sha.slice(0, 12)}...${inner[200].sha.slice(0, 12)}`
    )
    expect(titles(finding)[0]).toBe('Fuse two kernels')
    expect(finding.bisect.repository).toBe(LIBRARIES)
  })

  test.each([
    ['checked out the same commit', [300, 300]],
    ['does not show what it checked out', [300, undefined]],
    ['tests nothing but its own commit', [undefined, undefined]]
  ])('get no excuse from one that %s', async (_, [now, before]) => {
    const { report } = await triageServed(nightlies([broken(), now], [broken(), before]))
    expect(report.outcome).toBe('blocking')
  })

  test.each([
    ['workflow_dispatch', ['nightly[bot]', 'Bot'], 'excused'],
    ['workflow_dispatch', ['ann', 'User'], 'blocking'],
    ['repository_dispatch', ['relay[bot]', 'Bot'], 'blocking']
  ])('after a %s by %j that failed alike are %s', async (event, actor, outcome) => {
    const world = nightlies([broken(), 300], [broken(), 200], [healthy(), 100])
    Object.assign(world.base[0], { event, actor })
    expect((await triageServed(world)).report.outcome).toBe(outcome)
  })

  test('get no excuse from a failure that the same code has passed since', async () => {
    const { report } = await triageServed(nightlies([broken(), 300], [healthy(), 300], [broken(), 200]))
    expect(report.outcome).toBe('blocking')
  })

  test.each([
    ['the base failed, and passed', 1, () => [failing(), ran(tests)]],
    ['they passed, and failed', 0, () => [ran(tests), failing()]]
  ])('show no flake if %s on newer code', async (_, age, attempts) => {
    const world = nightlies(
      ...[
        [broken(), 300],
        [healthy(), 200]
      ].with(age, [{ [A]: attempts() }, 300 - 100 * age])
    )
    const [first] = [world.run, ...world.base][age].jobs
    first.log = first.log.replace(inner[300 - 100 * age].sha, inner[100].sha)
    expect((await triageServed(world)).report.outcome).toBe('blocking')
  })

  test('excuse no push of that commit', async () => {
    const world = nightlies([broken(), 300], [broken(), 200])
    world.run.event = 'push'
    expect((await triageServed(world)).report.outcome).toBe('blocking')
  })

  test('show their commit also late in a long log', async () => {
    const lines = [
      ...['##[group]Run actions/checkout@v5', '##[endgroup]', `Syncing repository: ${LIBRARIES}`],
      ...Array.from({ length: 3000 }, (_, n) => `Receiving objects: ${n}`),
      ...["[command]/usr/bin/git log -1 --format='%H'", `'${inner[0].sha}'`, 'done']
    ]
    const log = Buffer.from(lines.map(line => `2026-11-20T02:00:00.0000000Z ${line}\n`).join(''))
    const { checkouts } = await readLog([log], DEFAULT_CONFIG)
    expect(checkouts).toEqual({ [LIBRARIES]: inner[0].sha })
  })
})

describe('other pull requests', () => {
  const other = (pull, jobs, daysAgo, branch) => Object.assign(run(jobs, { daysAgo }), { pull, branch })
  const beside = async (...others) =>
    (await triageServed({ run: run(broken()), base: history(3, healthy), others, checkSchema: true })).report

  test('that fail the same way are listed with what they share, and excuse nothing', async () => {
    const others = [61, 62].map((pull, n) => other(pull, broken(), 0.5 - n / 10, `bump-rocm-systems-${n}abcdef`))
    const { outcome, findings } = await beside(...others, other(63, healthy(), 0.1), other(64, broken('no model'), 0.1))
    expect(outcome).toBe('blocking')
    expect(findings[0].alsoIn).toEqual(others.map(({ pull, id }) => ({ pull, runId: id })))
    expect(findings[0].reason).toContain(
      '2 other pull requests (61 and 62), first on 19 Nov. They all come from branches named `bump-rocm-systems-*`.'
    )
    expect(blameOf(findings[0])).toBe('fails in other pull requests too')
  })

  test.each([
    ['ran before the base last passed', () => [other(61, broken(), 1.5)]],
    ['have passed since', () => [other(61, broken(), 0.5), other(61, healthy(), 0.2)]],
    ['passed on a re-run', () => [other(61, { [A]: [failing(), ran(tests)] }, 0.5)]],
    ['are this one', () => [run(broken(), { daysAgo: 0.5 })]]
  ])('that %s are not', async (_, others) => {
    const [finding] = (await beside(...others())).findings
    expect(finding.alsoIn).toBeUndefined()
    expect(blameOf(finding)).toBe('probably your change')
  })
})

test('the history of earlier bumps gives the range inside the submodule', async () => {
  const inner = libraryCommits()
  const bumps = [healthy(), healthy(), broken(), broken()].map((jobs, n) =>
    Object.assign(run(jobs, { daysAgo: 5 - n }), { pull: 60 + n, branch: `bump-libraries-${n}` })
  )
  const outer = bumps.map(({ sha }, n) => ({ sha, title: 'Bump', submodules: { libraries: inner[n * 100].sha } }))
  const world = {
    run: run(healthy()),
    others: bumps.toReversed(),
    commits: { [REPO]: outer, [LIBRARIES]: inner },
    remotes: { libraries: '../libraries' }
  }
  const { json } = await withGithub(world, ({ url }) =>
    runCli(['history', REPO, '--json', '--history-pulls', 'bump-*'], {
      env: { GITHUB_API_URL: url, GITHUB_TOKEN: 'simulated' }
    })
  )
  expect(json.runs).toHaveLength(4)
  const [{ origin }] = json.breakages
  expect(origin).toMatchObject({ lastGoodRun: bumps[1].id, firstBadRun: bumps[2].id })
  expect(origin.suspectCommits[0].title).toBe('Fuse two kernels')
})

test.each([
  ['pp-xx-x', { good: 1, bad: 3 }],
  ['pxpfx', { good: 3, bad: 4 }],
  ['pxxp', undefined],
  ['-xx', undefined]
])('the trend %s broke between %j', (trend, pair) => expect(brokeBetween(trend)).toEqual(pair))

test.each([
  ['ppppppppfpf', { good: 3, bad: 8 }],
  ['pppfppppfppp', undefined],
  ['pppp', undefined]
])('the trend %s began to flake between %j', (trend, pair) => expect(beganFlakingBetween(trend)).toEqual(pair))

test.each([
  ['https://github.com/ROCm/llvm-project.git', 'ROCm/llvm-project'],
  ['git@github.com:ROCm/half', 'ROCm/half'],
  ['../tools.git', 'acme/tools'],
  ['../../other/tools', 'other/tools'],
  ['https://github.com.example.org/ROCm/half', undefined]
])('the remote %s is the repository %s', (remote, name) =>
  expect(repositoryOfRemote(remote, 'acme/libs', 'https://github.com/acme/libs/compare/a...b')).toBe(name)
)
