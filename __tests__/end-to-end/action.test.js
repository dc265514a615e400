// The built action, started as a runner starts it, against a stand-in for GitHub on loopback.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Ajv from 'ajv'
import { listArchive } from '../../src/read/reports/archive.ts'
import { runAction, TOKEN } from '../support/action.js'
import { ROOT } from '../support/cli.js'
import { withGithub } from '../support/github.js'
import { A, bump, fails, limited, ran, reported, suite } from '../support/scenes.js'
import { cases, history, host, on, reseed, run } from '../support/simulate.js'
import { recorded, verdicts } from '../support/triage.js'

const act = (world, options) =>
  withGithub(world, async github => ({ ...(await runAction(github, options)), seen: github.seen }))
let tests, X
beforeEach(() => {
  reseed(4)
  tests = cases(20)
  X = tests[5].name
})
const broken = () => ({ run: run({ [A]: [ran(tests, fails(X)), ran(tests, fails(X))] }) })

test('a red bump of 110 jobs and 4 attempts gets its five verdicts, within 60 requests', async () => {
  const { run, names } = bump({ greenJobs: 105, attempts: 4 })
  const { code, report, summary, outputs, seen } = await act({ run })
  expect(code).toBe(0)
  expect(verdicts(report)).toEqual([
    `flaky ${names[2]} (passes now)`,
    `hang ${names[1]}`,
    'rate-limit job (passes now)',
    `regression ${names[0]}`,
    'slow-runner job (passes now)'
  ])
  expect(seen.requests.length).toBeLessThanOrEqual(60)
  expect(summary.split('\n')[0]).toBe('## ❌ Blocking: fix 1 regression and 1 hang')
  expect(outputs.replace(/<<.*\n(.*)\n.*/g, '=$1')).toMatch(
    /^outcome=blocking\nregression=1\norder-dependent=0\nhang=1\nover-budget=0\n/
  )
  const validate = new Ajv().compile(JSON.parse(readFileSync(join(ROOT, 'schemas/report.schema.json'), 'utf8')))
  expect([validate(report), validate.errors]).toEqual([true, null])
})

test('the same run, all green, takes at most 10 requests and three lines', async () => {
  const { report, summary, seen } = await act({ run: bump({ greenJobs: 105 }).green() })
  expect([report.outcome, summary.trim().split('\n\n').length]).toEqual(['passed', 3])
  expect(seen.requests.length).toBeLessThanOrEqual(10)
})

test.each([
  ['none', 0],
  ['blocking', 0],
  ['rerun-needed', 1],
  ['EXCUSED', 1]
])('fail-on %s exits %d for a rate limit', async (failOn, code) => {
  expect(await act({ run: run({ [A]: [limited()] }) }, { inputs: { 'fail-on': failOn } })).toMatchObject({
    code,
    report: { outcome: 'rerun-needed' }
  })
})

test.each([
  [{ 'fail-on': 'always' }, 'The input `fail-on` must be one of none, excused, rerun-needed, blocking, not "always".'],
  [{ 'baseline-runs': 'five' }, 'The input `baseline-runs` must be a whole number from 0 to 100'],
  [{ check: 'maybe' }, 'The input `check` must be one of true, false'],
  [{ 'run-id': '12345' }, 'Could not read run 12345 of acme/libs (HTTP 404: Not Found). Check the id'],
  [{ repository: 'libs' }, 'owner/name'],
  [{ token: '' }, 'The input `token` is empty'],
  [{ config: 'ci/triage.yml' }, 'ci/triage.yml is not on the base branch develop'],
  [{ paths: 'none/*.xml' }, 'No file matches `paths`']
])('%j gives one clear error and exit 1', async (inputs, message) => {
  const { code, output } = await act(broken(), { inputs })
  expect([code, output.split('\n').filter(line => line.startsWith('::error'))]).toEqual([
    1,
    [expect.stringContaining(message)]
  ])
})

test('a missing permission is named', async () => {
  const intercept = (_, response) =>
    response.writeHead(403, { 'content-type': 'application/json' }).end('{"message":"Resource not accessible"}')
  expect(await act({ ...broken(), intercept })).toMatchObject({
    code: 1,
    report: null,
    output: expect.stringContaining('`actions: read`')
  })
})

test('an unreadable report is a gap, and the rest is still reported', async () => {
  const execution = reported(tests, fails(X))
  execution.upload.files['other.xml'] = ''
  const { report } = await act({ run: run({ [A]: [execution] }) })
  expect([verdicts(report), report.gaps]).toEqual([
    [`unconfirmed ${X}`],
    [{ what: expect.stringContaining('other.xml'), why: 'it is empty' }]
  ])
})

test('artifacts are read by default only if they look like results, else when named', async () => {
  const world = () => ({ run: run({ [A]: [reported(tests, fails(X), { name: 'build-output' })] }) })
  const skipped = (await act(world())).report
  expect([verdicts(skipped), skipped.notes]).toEqual([['unconfirmed job'], [expect.stringContaining('build-output')]])
  expect(verdicts((await act(world(), { inputs: { artifacts: 'BUILD-*' } })).report)).toEqual([`unconfirmed ${X}`])
})

test('an artifact that is one bare file is read', async () => {
  const execution = reported(tests, fails(X), { name: 'gtest.xml' })
  execution.upload.bytes = Buffer.from(execution.upload.files['gtest.xml'])
  expect(verdicts((await act({ run: run({ [A]: [execution] }) })).report)).toEqual([`unconfirmed ${X}`])
})

test('the HTML page is uploaded on request', async () => {
  await withGithub(broken(), async github => {
    await runAction(github, { inputs: { html: 'true', digests: 'false' } })
    const [{ name, bytes }] = github.artifacts.values()
    const [page] = await listArchive(bytes, /html$/, 1e9)
    expect([name, String(await page.read())]).toEqual([
      expect.stringMatching(/^flake-triage-report-/),
      expect.stringContaining(X)
    ])
  })
})

test('uploads that stall share one deadline, and the result is still delivered', async () => {
  const intercept = request => request.method === 'PUT'
  const { code, summary, seconds, seen } = await act(
    { ...broken(), intercept },
    { inputs: { html: 'true', 'max-minutes': '0.05' } }
  )
  expect([code, seen.checks.length, summary.match(/did not finish within 3 s/g).length]).toEqual([0, 1, 2])
  expect(seconds).toBeLessThan(20)
})

test('paths reads local files in place of the API', async () => {
  const options = { files: { 'out/Kiln.XML': recorded('pytest.xml') }, inputs: { paths: '**/*.xml', check: 'false' } }
  const { report, seen } = await act(broken(), options)
  expect([report.outcome, report.totals, seen.requests]).toEqual(['blocking', { passed: 2, failed: 4, skipped: 1 }, []])
})

describe('a pull request cannot excuse itself', () => {
  const CONFIG = '.github/flake-triage.yml'
  const excuse = 'known-issues: [{ test: "*", ticket: T, expiry: 2999-01-01 }]'

  test("the base branch's config counts, and its own does not", async () => {
    expect((await act({ ...broken(), files: { [CONFIG]: excuse } })).report.outcome).toBe('excused')
    expect((await act(broken(), { files: { [CONFIG]: excuse } })).report.outcome).toBe('blocking')
  })

  test("nor by the default branch's failures, when its own base cannot be found", async () => {
    const world = () => ({ ...broken(), fork: true, base: history(1, () => ({ [A]: [ran(tests, fails(X))] })) })
    const intercept = (request, response) => request.url.includes('/pulls') && response.writeHead(403).end()
    expect((await act(world(), { event: 'workflow_run' })).report.outcome).toBe('excused')
    const { report } = await act({ ...world(), intercept }, { event: 'workflow_run' })
    expect([report.outcome, report.gaps[0].why]).toEqual(['blocking', expect.stringContaining('pull-requests: read')])
  })

  const FAILED_REPORT = '<testsuite><testcase name="adds"><failure message="no"/></testcase></testsuite>'

  test('nor with paths', async () => {
    const options = { files: { [CONFIG]: excuse, 'a.xml': FAILED_REPORT }, inputs: { paths: 'a.xml' } }
    expect((await act(broken(), options)).report.outcome).toBe('blocking')
    expect((await act(broken(), { ...options, event: 'push' })).report.outcome).toBe('excused')
  })
})

test('no credential in a report reaches anything that is published or stored', async () => {
  const secrets = [`ghp_${'a1'.repeat(18)}`, 'AKIAIOSFODNN7EXAMPLE', 'hunter2hunter2', 'c2lnbmF0dXJl']
  const message = `login ${secrets[0]} ${secrets[1]}\npassword=${secrets[2]} at https://example.com/a?sig=${secrets[3]}`
  const world = {
    run: run({
      [A]: [reported(tests, { fail: { [X]: message } }, { name: `junit ${secrets[0]}` })],
      [secrets[0]]: [on(host(secrets[1]), suite(tests, { ...fails(X), entry: secrets[0] }))]
    }),
    base: history(1, () => ({ [A]: [ran(tests)] }))
  }
  await withGithub(world, async github => {
    const { output, summary, report } = await runAction(github, { inputs: { comment: 'true' } })
    const [file] = await listArchive(
      [...github.artifacts.values()].find(({ name }) => name.includes('digest')).bytes,
      /gz$/,
      1e9
    )
    const digest = String(gunzipSync(await file.read()))
    const published = [
      output.replace(/^::add-mask::.*/gm, ''),
      summary,
      digest,
      JSON.stringify([report, github.seen.checks, github.seen.comments])
    ].join()
    expect(digest).toContain('login *** ***')
    for (const secret of [...secrets, TOKEN, 's3cr3t', 'upl04d']) expect(published).not.toContain(secret)
    expect(github.seen.violations).toEqual([])
  })
})
