import { Repository } from '../../src/github/repository.ts'
import { triageRun } from '../../src/pipeline.ts'
import { GithubSource } from '../../src/collect/sources/github-source.ts'
import { REPO, withGithub } from '../support/github.js'
import { A, B, fails, limited, ran, reported } from '../support/scenes.js'
import { between, cases, history, pick, random, reseed, run } from '../support/simulate.js'
import { SCOPE, TODAY } from '../support/triage.js'

reseed(8)
const tests = cases(12)
const WORLD = {
  run: run({ [A]: [ran(tests, fails(tests[2].name))], [B]: [limited(), reported(cases(12))] }),
  base: history(1, () => ({ [A]: [ran(tests)] }))
}

async function triageAt(github, connection, hints = {}) {
  const defaults = {
    token: 'simulated',
    apiUrl: github.url,
    maxRequests: 200,
    maxMs: 30_000,
    stallMs: 1500,
    backOffMs: 1
  }
  const repository = new Repository({ ...defaults, ...connection }, REPO)
  const source = await GithubSource.open(repository, WORLD.run.id, hints, {
    configPath: 'config.yml',
    configRequired: false
  })
  return (
    await triageRun(source, { scope: SCOPE, config: { path: 'config.yml', read: () => source.config() }, date: TODAY })
  ).report
}
const triageWith = (more, connection) => withGithub({ ...WORLD, ...more }, github => triageAt(github, connection))

const answer =
  (status, headers, body = '{"message":"No"}') =>
  response =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body)
const FAULTS = {
  'a 500': answer(500),
  'a 503 page': answer(503, { 'content-type': 'text/html' }, '<html>'),
  'a 429': answer(429, { 'retry-after': '0' }),
  'a spent quota': response =>
    answer(403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.floor(Date.now() / 1000)) })(response),
  'a dropped connection': response => response.destroy(),
  'a body cut short': response =>
    response
      .writeHead(200, { 'content-type': 'application/json', 'content-length': 999 })
      .write('{"total_c', () => response.destroy()),
  'a stalled connection': () => {},
  'a stalled body': response => response.writeHead(200, { 'content-length': 999 }).write('{')
}

/** Strikes the first `times` requests for each address that matches. */
function striking(pattern, fault, times = 1) {
  const struck = new Map()
  return (request, response) => {
    const count = struck.get(request.url) ?? 0
    if (!pattern.test(request.url) || count >= times) return false
    struck.set(request.url, count + 1)
    fault(response)
    return true
  }
}

let clean
beforeAll(async () => {
  clean = await triageWith()
})

test('the run has a regression and no gap when nothing goes wrong', () => {
  expect(clean).toMatchObject({
    outcome: 'blocking',
    gaps: [],
    findings: [{ verdict: 'regression' }, { verdict: 'rate-limit' }]
  })
})

test('each kind of fault on every first request changes nothing', async () => {
  // They run side by side, since the stalls are mostly waiting.
  const outcomes = Object.entries(FAULTS).map(async ([name, fault]) => [
    name,
    await triageWith({ intercept: striking(/./, fault) }, { stallMs: name.includes('stalled') ? 400 : 5000 })
  ])
  expect(await Promise.all(outcomes)).toEqual(Object.keys(FAULTS).map(name => [name, clean]))
})

test.each([
  ['JSON that ends early under a true length', /jobs\?/, answer(200, {}, '{"total_count":4,"jo')],
  ['a page with fewer jobs than it counts', /jobs\?/, answer(200, {}, '{"total_count":4,"jobs":[]}')],
  ['a signed URL that has expired', /sig=/, answer(403)],
  ['an artifact that does not match its digest', /zip\?sig=/, answer(200, {}, 'PK')]
])('%s is asked for again', async (_, pattern, fault) => {
  expect(await triageWith({ intercept: striking(pattern, fault) })).toEqual(clean)
})

test('smaller pages are used when large ones get 502', async () => {
  expect(await triageWith({ faults: { maxJobsPage: 30 } })).toEqual(clean)
})

test('no request is sent until retry-after has passed', async () => {
  await withGithub({ ...WORLD, faults: { throttle: [3] } }, async github => {
    expect(await triageAt(github)).toEqual(clean)
    expect(github.seen.violations).toEqual([])
  })
})

test('a job list that cannot be read is an error', async () => {
  await expect(triageWith({ intercept: striking(/jobs\?/, FAULTS['a 500'], Infinity) })).rejects.toThrow(
    'Could not read the jobs of run'
  )
})

test.each([
  ['the budget', {}, { maxRequests: 6 }, 'max-requests'],
  [
    'the deadline',
    { intercept: striking(/logs$/, () => {}, Infinity) },
    { maxMs: 1000, stallMs: 60_000 },
    'max-minutes'
  ],
  [
    'a long rate limit',
    { intercept: striking(/logs$/, answer(429, { 'retry-after': '3600' })) },
    {},
    'past the deadline'
  ],
  [
    'the quota',
    {
      intercept: striking(/contents/, answer(200, { 'x-ratelimit-remaining': '3', 'x-ratelimit-limit': '1000' }, '{}'))
    },
    {},
    'quota'
  ],
  ['deleted evidence', { intercept: striking(/logs$/, answer(410), Infinity) }, {}, 'HTTP 410'],
  [
    'a log past the limit',
    { intercept: striking(/txt\?sig/, response => response.writeHead(200, { 'content-length': 5e9 }).write('x')) },
    {},
    'larger than the limit'
  ]
])('after %s, what is known is reported with gaps, and is no greener', async (_, world, connection, why) => {
  const report = await triageWith(world, connection)
  expect(report.outcome).toBe('blocking')
  expect(report.gaps.map(gap => gap.why)).toContainEqual(expect.stringContaining(why))
})

test('in a soak with random faults, each report equals the fault-free one or lists a gap', async () => {
  const rounds = Number(process.env.SOAK_RUNS ?? 40)
  const quick = Object.keys(FAULTS)
    .filter(name => !name.includes('stalled'))
    .map(name => FAULTS[name])
  const counts = { equal: 0, gaps: 0, errors: 0 }
  let share = 0
  const intercept = (request, response) => {
    if (random() >= share) return false
    const lasting = /logs|zip|annotations/.test(request.url) && between(1, 8) === 1
    ;(lasting ? answer(404) : between(1, 400) === 1 ? FAULTS['a stalled body'] : pick(quick))(response)
    return true
  }
  await withGithub({ ...WORLD, intercept }, async github => {
    for (let round = 0; round < rounds; round++) {
      share = pick([0.05, 0.2, 0.45])
      for (const list of Object.values(github.seen)) list.length = 0
      const report = await triageAt(github, { stallMs: 300 }).catch(error =>
        expect(error.message).toMatch(/^Could not read (?:run|the jobs of run) /)
      )
      counts[!report ? 'errors' : report.gaps.length > 0 ? 'gaps' : 'equal']++
      if (report?.gaps.length === 0) expect(report).toEqual(clean)
      if (report) expect([report.outcome, JSON.stringify(report).includes('s3cr3t')]).toEqual(['blocking', false])
    }
  })
  expect(Math.min(counts.equal, counts.gaps)).toBeGreaterThan(rounds / 20)
  expect(counts.errors).toBeLessThan(rounds / 10)
}, 1_200_000)

test.each([
  ['at once if the event has settled its attempt', 0, ['jobs', 'run']],
  ['again if a further attempt has begun', 1, ['jobs', 'run', 'jobs']],
  ['only after the run if it may end meanwhile', undefined, ['run', 'jobs']]
])("a run's jobs are listed %s", async (_, attemptsOff, expected) => {
  const answered = []
  let isHeld = true
  const intercept = ({ url }, response) => {
    if (url.includes(`/runs/${WORLD.run.id}/jobs`)) answered.push('jobs')
    if (!url.endsWith(`/runs/${WORLD.run.id}`)) return false
    if (!isHeld) return void answered.push('run')
    // The first request for the run fails late, so that any early list is answered before it.
    isHeld = false
    return setTimeout(() => answer(502)(response), 500)
  }
  await withGithub({ ...WORLD, intercept }, async github => {
    const settledAttempt = attemptsOff === undefined ? undefined : github.workflowRun.run_attempt + attemptsOff
    expect((await triageAt(github, {}, { settledAttempt })).gaps).toEqual([])
  })
  expect(answered).toEqual(expected)
})
