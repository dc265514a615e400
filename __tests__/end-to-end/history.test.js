import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runAction } from '../support/action.js'
import { folder, runCli } from '../support/cli.js'
import { REPO, withGithub } from '../support/github.js'
import { branch, historyOf, litLog } from '../support/histories.js'
import { A, B, fails, navi, ran, reported, shard, somePod, suite } from '../support/scenes.js'
import { cases, failing, host, on, reseed, text } from '../support/simulate.js'
import { HANG } from '../judge/fleet-scenes.js'

const T = 'Race.Wins'
const listOf = (minutes, ...names) => [...names.map(name => ({ name, ms: 500 })), ...cases(12, minutes)]
const list = listOf(10, T)
const flaked = (own, name = T) => [ran(own, fails(name)), ran(own)]
/** One run a character: `p` passes, `f` fails and passes when re-run, `x` fails, `s` skips. */
const attemptsFor = mark => (mark === 'f' ? flaked(list) : [ran(list, { x: fails(T), s: { skip: T } }[mark])])
const course = marks => branch(marks.length, n => ({ [A]: attemptsFor(marks[n]) }))

beforeEach(() => reseed(7))

describe('flakes', () => {
  test('are ranked by the runner time that they cost, not by how often they fail', async () => {
    const [quick, long] = [listOf(2, 'Quick.Test'), listOf(30, 'Long.Test')]
    const { flakes, runs } = await historyOf(
      branch(8, n => ({
        [A]: n % 2 ? flaked(quick, 'Quick.Test') : [ran(quick)],
        [B]: n === 3 ? flaked(long, 'Long.Test') : [ran(long)]
      }))
    )
    expect(runs).toHaveLength(8)
    expect(flakes).toMatchObject([
      {
        test: 'Long.Test',
        reruns: 1,
        confirmed: 1,
        unread: 0,
        trend: 'pppfpppp',
        rate: { failures: 1, executions: 9 }
      },
      { test: 'Quick.Test', reruns: 4, trend: 'pfpfpfpf', rate: { failures: 4, executions: 12 } }
    ])
    expect(flakes[0].lostMs / 1_800_000).toBeCloseTo(1, 0)
  })

  test.each([
    ['broke and was fixed', 'ppxxxppp', false],
    ['failed once and was fixed', 'pppxpppp', false],
    ['broke twice, for long', 'pxxxpppxxxpp', false],
    ['is broken still', 'pppppxxx', true]
  ])('do not include a test that %s', async (_, marks, stillFailing) => {
    expect(await historyOf(course(marks))).toMatchObject({
      flakes: [],
      breakages: [{ test: T, stillFailing, trend: marks }]
    })
  })

  test.each([
    [n => `Test wheels 7.11.0a2026110${n + 1}`, ['pfppfpp']],
    [n => `Linux (${n % 2 ? 'miopen' : 'miopen,rocfft'} | gfx94X-dcgpu) / Test miopen`, ['pfppfpp']],
    [n => `Linux (${n % 2 ? 'gcc' : 'clang'} | gfx94X-dcgpu) / Test miopen`, []],
    [n => `Test wheels 3.1${n}`, []]
  ])('are followed through the names %s as %j', async (nameOf, trends) => {
    const { flakes } = await historyOf(branch(7, n => ({ [nameOf(n)]: attemptsFor('pxppxpp'[n]) })))
    expect(flakes.map(({ trend }) => trend)).toEqual(trends)
  })

  test('include lone failures that come and go alike', async () => {
    expect((await historyOf(course('pxppxpp'))).flakes).toMatchObject([{ trend: 'pfppfpp', confirmed: 0, reruns: 0 }])
  })

  test('do not absorb a breakage of the same test', async () => {
    expect(await historyOf(course('pfppppppxxxxx'))).toMatchObject({
      flakes: [{ rate: { failures: 1 } }],
      breakages: [{ failedRuns: 5, stillFailing: true }]
    })
  })

  test('that wander through a family are summed up', async () => {
    const own = listOf(5, 'All/Race.Wins/0', 'All/Race.Wins/1', 'All/Race.Wins/2')
    const { families } = await historyOf(branch(7, n => ({ [A]: [ran(own, n % 2 ? fails(own[n >> 1].name) : {})] })))
    expect(families).toMatchObject([{ test: 'All/Race.Wins/*', members: 3, rate: { failures: 3, executions: 7 } }])
  })

  test('do not include a family that broke all at once, though one member had failed alike', async () => {
    const names = Array.from({ length: 8 }, (_, n) => `All/Race.Wins/${n}`)
    const own = listOf(5, ...names)
    const world = branch(5, n => ({ [A]: [ran(own, { 1: fails(names[0]), 3: fails(...names) }[n])] }))
    expect((await historyOf(world)).flakes).toEqual([])
  })

  test('are found in reports, and so are their passes', async () => {
    const { flakes } = await historyOf(
      branch(4, n => ({ [A]: n === 1 ? [reported(list, fails(T)), reported(list)] : [reported(list)] }))
    )
    expect(flakes).toMatchObject([{ test: T, trend: 'pfpp' }])
  })

  test('count the passing entry of a quiet ctest as a pass', async () => {
    const quiet = options => on(somePod(), suite(list, options, { verbose: false }))
    const { flakes } = await historyOf(branch(3, n => ({ [A]: n === 1 ? [quiet(fails(T)), quiet()] : [quiet()] })))
    expect(flakes).toMatchObject([{ test: T, trend: 'pfp' }])
  })

  test('never count an unread green job as a pass', async () => {
    const world = branch(6, n => ({ [A]: n === 5 ? flaked(list) : [ran(list, {}, { logGone: n < 4 })] }))
    const { flakes, gaps, notes } = await historyOf(world)
    expect(flakes).toMatchObject([{ trend: '----pf', unread: 4, rate: { failures: 1, executions: 3 } }])
    expect(gaps).toHaveLength(4)
    expect(notes.join()).toContain('4 job runs were not read')
  })
})

test('a small budget goes to the newest runs, and the rest is a gap', async () => {
  await withGithub(course('fpppppppppppppppppppppppf'), async github => {
    const { json } = await runCli(['history', REPO, '--json', '--max-requests', '25'], { github })
    expect(github.seen.requests.length).toBeLessThanOrEqual(25)
    expect([json.runs[0].readFrom, json.runs.at(-1).readFrom]).toEqual(['nothing', 'logs'])
    expect(json.gaps[0].why).toContain('max-requests')
  })
})

test('digests stand in for logs that have expired', async () => {
  await withGithub(course('ppfp'), async github => {
    for (const workflowRun of github.baseRuns)
      await runAction(github, { event: 'push', workflowRun, inputs: { logs: 'all', check: 'false' } })
    github.expireBaseLogs()
    github.seen.requests.length = 0
    const { json } = await runCli(['history', `http://gh.localhost/${REPO}.git`, '--json'], { github })
    expect(json).toMatchObject({ flakes: [{ test: T, trend: 'ppfp', rate: { executions: 5 } }], gaps: [] })
    expect(json.runs.map(run => run.readFrom)).toEqual(Array(4).fill('digest'))
    expect(github.seen.requests.filter(request => request.includes('/jobs'))).toEqual([])
  })
})

test('hosts are ranked by their pace and their outages', async () => {
  const full = { setup: failing("OSError: [Errno 28] No space left on device: 'build'") }
  const world = branch(12, n => ({
    [A]: [on(navi(n % 4), suite(list, { pace: n % 4 === 1 ? 3 : 1 }), n === 2 && full)]
  }))
  const { hosts } = await historyOf(world, ['--logs', 'all'])
  expect(hosts.slice(0, 2)).toMatchObject([
    { host: 'lab-navi-1', pace: expect.closeTo(3, 0), slow: { failures: 3, executions: 3 } },
    { host: 'lab-navi-2', outages: { failures: 1, executions: 3 }, causes: { 'disk-full': 1 }, slow: { failures: 0 } }
  ])
  expect(hosts[0].paces.map(Boolean)).toEqual(Array.from({ length: 12 }, (_, n) => n % 4 === 1))
})

test('hosts are ranked by their GPU faults and hangs too', async () => {
  const trouble = [
    { crash: T, crashText: [HANG()] },
    { hang: list[5].name },
    { crash: list[7].name, crashText: [HANG()] }
  ]
  const optionsOf = n =>
    n % 4 === 2 ? trouble[n >> 2] : n === 1 ? { crash: T, crashText: ['Segmentation fault'] } : {}
  const { hosts } = await historyOf(branch(12, n => ({ [A]: [on(navi(n % 4), suite(list, optionsOf(n)))] })))
  expect(hosts.map(({ gpuFaults }) => gpuFaults.failures)).toEqual([3, 0, 0, 0])
  expect(hosts[0]).toMatchObject({ host: 'lab-navi-2', gpuFaults: { executions: 3 } })
})

test('an expected failure is no pass, so it earns no release from quarantine', async () => {
  const historyWith = status => {
    const world = branch(21, () => ({ [A]: [on(navi(1), text(litLog(status)))] }))
    const list = join(folder({ 'skip.txt': 'Kiln :: heat.ll\n' }), 'skip.txt')
    return historyOf(world, ['--logs', 'all', '--quarantine', list])
  }
  expect((await historyWith('PASS')).quarantines).toMatchObject([{ state: 'release' }])
  expect((await historyWith('XFAIL')).quarantines).toMatchObject([{ state: 'unseen' }])
})

test('throw-away machines are summed up by pool', async () => {
  const world = branch(3, n => ({ [A]: [on(host(`GitHub Actions ${n}`, { pool: 'ubuntu-24.04' }), suite(list))] }))
  expect((await historyOf(world)).hosts).toMatchObject([
    { host: 'ubuntu-24.04', pooled: true, outages: { executions: 3 } }
  ])
})

test('a workflow that does not exist is a usage error', async () => {
  const intercept = (request, response) => request.url.includes('/gone.yml/') && response.writeHead(404).end('{}')
  const result = await withGithub({ ...course('p'), intercept }, github =>
    runCli(['history', REPO, '--workflow', 'gone.yml'], { github })
  )
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('no workflow gone.yml. In --workflow') })
})

test('a host that was timed once, with nothing to compare, has no pace', async () => {
  const { hosts } = await historyOf(course('p'), ['--logs', 'all'])
  expect(hosts).toMatchObject([{ slow: { executions: 0 }, paces: [null] }])
})

describe('a ctest entry', () => {
  const many = cases(100, 10)
  const creepOf = async (paceOf, options) => {
    const world = branch(10, n => ({
      [A]: [on(somePod(), suite(many, { pace: paceOf(n) }, { timeout: 1200, ...options }))]
    }))
    return (await historyOf(world, ['--logs', 'all'])).creeping
  }

  test('that grows towards its limit is listed with the runs left', async () => {
    const [one] = await creepOf(n => 1 + n * 0.08)
    expect(one).toMatchObject({ test: 'miopen_gtest_standard_suite', limitMs: 1_200_000, executions: 10 })
    expect(one.runsLeft).toBeGreaterThan(2)
    expect(one.runsLeft).toBeLessThan(10)
  })

  test('that was slow once is not listed', async () => {
    expect(await creepOf(n => (n === 9 ? 1.9 : 1))).toEqual([])
  })

  test('has its limit from a timeout where the log does not state it', async () => {
    expect(await creepOf(n => (n === 4 ? 3 : 1.8), { verbose: false })).toMatchObject([
      { limitMs: 1_200_000, timeouts: 1 }
    ])
  })
})

describe('a quarantined test', () => {
  const clean = 'p'.repeat(20)
  const entriesOf = async (world, name, text, flag = '--quarantine') =>
    (await historyOf(world, ['--logs', 'all', flag, name], { cwd: folder({ [name]: text }) })).quarantines

  test.each([
    [`x${clean}`, 'release', 20],
    [`x${clean.slice(1)}`, 'passing', 19],
    [`f${clean}f${clean}`, 'passing', 20],
    [`${clean}s`, 'passing', 0],
    [`${clean}x`, 'failing', 0],
    ['sss', 'unseen', 0]
  ])('with the course %s is %s', async (marks, state, cleanRuns) => {
    expect(await entriesOf(course(marks), 'q.txt', T)).toMatchObject([{ pattern: T, state, cleanRuns }])
  })

  test('is not released by passes on another GPU or system', async () => {
    const keys = ['gfx120X', 'gfx94X_windows', 'gfx94X_linux']
    const yaml = `exclude_gpu:\n${keys.map(key => `  exclude_gpu_${key}:\n    test_patterns: ["Race.*"]\n`).join('')}`
    const entries = await entriesOf(course(clean), 'c.yaml', yaml)
    expect(entries.map(({ source, state }) => `${source.split('gpu_').at(-1)} ${state}`)).toEqual([
      'gfx94X_linux release',
      'gfx120X unseen',
      'gfx94X_windows unseen'
    ])
  })

  test('is not released while one lane skips it', async () => {
    const world = branch(20, () => ({ [A]: [ran(list)], [shard(1, 'gfx120X-all')]: [ran(list, { skip: T })] }))
    expect(await entriesOf(world, 'q.txt', T)).toMatchObject([{ state: 'passing', cleanRuns: 0 }])
  })

  test('is not released past a red job that could not be read', async () => {
    const world = branch(24, n => ({ [A]: [n === 21 ? ran(list, fails(T), { logGone: true }) : ran(list)] }))
    expect(await entriesOf(world, 'q.txt', T)).toMatchObject([{ state: 'passing', cleanRuns: 2 }])
  })

  test('may be a known issue, by its name or its message', async () => {
    const config = `known-issues:
  - { test: '${T}', ticket: T-1, expiry: '2099-01-01' }
  - { message: threshold, ticket: T-2, expiry: '2099-01-01' }`
    expect(await entriesOf(course(`xx${clean}`), 'c.yml', config, '--config')).toMatchObject([
      { kind: 'known-issue', source: 'T-1', state: 'release', rate: { failures: 2, executions: 22 } },
      { kind: 'known-issue', source: 'T-2', state: 'release', rate: { failures: 2, executions: 22 } }
    ])
  })
})

test('the text gives each rate with its interval, and --html writes the page', async () => {
  const page = join(folder(), 'history.html')
  const { stdout } = await withGithub(course('pfpp'), github => runCli(['history', REPO, '--html', page], { github }))
  expect(stdout).toMatch(/^1 flaky test cost \d+ min of runner time in 4 runs\./)
  expect(stdout).toContain('1 of 5 (3.6 to 62.4%)')
  expect(readFileSync(page, 'utf8')).toContain(T)
})

test('a branch with no runs says so', async () => {
  const { stdout } = await withGithub(course('p'), github => runCli(['history', REPO, '--branch', 'other'], { github }))
  expect(stdout).toContain('No finished run was found.')
})

test.each([
  [[], /one repository/],
  [['libs'], /one repository/],
  [[REPO, '--fail-on', 'blocking'], /--fail-on does not apply to history/],
  [[REPO, '--quarantine', 'gone.txt'], /gone\.txt cannot be read/],
  [['acme/other'], /Could not read the runs of acme\/other/]
])('history %j exits 2', async (args, message) => {
  const result = await withGithub(course('p'), github => runCli(['history', ...args], { github }))
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
})
