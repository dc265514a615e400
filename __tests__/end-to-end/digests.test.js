import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { DIGEST_FILE, readDigest, writeDigest } from '../../src/collect/digests/digest.ts'
import { wilson } from '../../src/judge/compare/statistics.ts'
import { lineHash } from '../../src/read/console/failure-signs.ts'
import { triageRun } from '../../src/pipeline.ts'
import { runAction } from '../support/action.js'
import { runCli } from '../support/cli.js'
import { withGithub, zip } from '../support/github.js'
import { A, fails, ran, shard } from '../support/scenes.js'
import { cases, history, reseed, run } from '../support/simulate.js'
import { SCOPE, sourceOf, TODAY, verdicts } from '../support/triage.js'

const FORMAT_1 = join(import.meta.dirname, '../fixtures/format-1')
const evidenceOf = async one =>
  (
    await triageRun(sourceOf({ run: one }), {
      scope: { ...SCOPE, logs: 'all' },
      config: { read: async () => undefined },
      date: TODAY
    })
  ).evidence

let tests, X
beforeEach(() => {
  reseed(9)
  tests = cases(20)
  X = tests[3].name
})
const bad = () => ran(tests, fails(X))

test('a digest of 70,000 tests is under 1 MB, and keeps each result', async () => {
  const evidence = await evidenceOf(
    run(Object.fromEntries([1, 2, 3, 4].map(n => [shard(n), [ran(cases(17_500, 40))]])))
  )
  const bytes = writeDigest(evidence)
  const results = ({ executions }) =>
    executions.flatMap(({ testAttempts }) => testAttempts.map(({ key, status }) => `${key} ${status}`)).join()
  expect(bytes.length).toBeLessThan(1e6)
  expect(results(readDigest(bytes)) === results(evidence)).toBe(true)
})

test('a duration too large for a number is stored as unknown', async () => {
  const evidence = await evidenceOf(run({ [A]: [ran(tests)] }))
  evidence.executions[0].testAttempts[0].durationMs = Infinity
  expect(readDigest(writeDigest(evidence)).executions[0].testAttempts[0].durationMs).toBeUndefined()
})

test('base runs are read from their digests once their logs are gone', async () => {
  await withGithub(
    { run: run({ [A]: [bad()] }), base: history(3, age => ({ [A]: age === 1 ? [bad(), ran(tests)] : [ran(tests)] })) },
    async github => {
      for (const workflowRun of github.baseRuns)
        await runAction(github, { event: 'push', workflowRun, inputs: { logs: 'all', check: 'false' } })
      github.expireBaseLogs()
      const { report, summary } = await runAction(github)
      expect([verdicts(report), report.gaps]).toEqual([[`flaky ${X}`], []])
      expect(summary).toContain(
        'It failed 1 of 3 runs on the base branch since 17 Nov, so its failure rate there is probably 6.1 to 79.2%.'
      )
      expect(verdicts((await runAction(github, { inputs: { digests: 'false' } })).report)).toEqual([`regression ${X}`])
    }
  )
})

test('a digest is used only with the harnesses that it was read with', async () => {
  const harness = name =>
    `harnesses: [{ name: ${name}, pass: { pattern: '^good: (.+)', example: 'good: a' }, fail: { pattern: '^bad: (.+)', example: 'bad: a' } }]`
  const CONFIG = '.github/flake-triage.yml'
  const files = { [CONFIG]: harness('kiln') }
  const world = { run: run({ [A]: [bad()] }), base: history(1, () => ({ [A]: [bad()] })), files }
  await withGithub(world, async github => {
    const verdictsNow = async () => verdicts((await runAction(github)).report)
    await runAction(github, { event: 'push', workflowRun: github.baseRuns[0], inputs: { logs: 'all', check: 'false' } })
    github.expireBaseLogs()
    expect(await verdictsNow()).toEqual([`preexisting ${X}`])
    for (const other of [harness('oven'), '# none']) {
      files[CONFIG] = other
      expect(await verdictsNow()).toEqual([`unconfirmed ${X}`])
    }
  })
})

describe('a digest that says the base fails too', () => {
  /** The base passes; `place` says in which run's artifacts the digest lies. */
  async function triageWith(place, spoil = bytes => bytes) {
    const world = { run: run({ [A]: [bad()] }), base: history(1, () => ({ [A]: [ran(tests)] })) }
    const [base] = world.base
    const told = await evidenceOf(run({ [A]: [bad()] }))
    Object.assign(told.run, { id: base.id, sha: base.sha })
    told.executions[0].id = base.jobs[0].record.id
    const bytes = zip({ [DIGEST_FILE]: spoil(writeDigest(told)) })
    place(world).artifacts.push({
      id: 7,
      name: 'flake-triage-digest-9-develop',
      bytes,
      created_at: '2026-11-20T02:00:00Z'
    })
    return withGithub(world, async github => (await runAction(github)).report)
  }

  test("is believed from the base's own run, and never from a pull request's", async () => {
    expect(verdicts(await triageWith(world => world.base[0]))).toEqual([`preexisting ${X}`])
    expect(verdicts(await triageWith(world => world.run))).toEqual([`regression ${X}`])
  })

  test.each([
    ['corrupt', bytes => bytes.subarray(0, 90)],
    ['newer than this flake-triage', () => gzipSync('{"format":99}')],
    ['corrupt at run', () => gzipSync('{"format":1}')]
  ])('is a gap if it is %s, and the logs are read', async (why, spoil) => {
    const report = await triageWith(world => world.base[0], spoil)
    expect([verdicts(report), report.gaps]).toEqual([
      [`regression ${X}`],
      [{ what: 'the digest in artifact 7', why: expect.stringContaining(why) }]
    ])
  })
})

test('a failed upload is a warning', async () => {
  const result = await withGithub({ run: run({ [A]: [bad()] }) }, github =>
    runAction(github, { env: { ACTIONS_RUNTIME_TOKEN: '' } })
  )
  expect(result).toMatchObject({
    code: 0,
    report: { outcome: 'blocking' },
    output: expect.stringContaining('::warning::The digest could not be published')
  })
})

test('the Wilson interval of 4 in 61 is 2.6 to 15.7%', () => {
  expect(wilson(4, 61)).toEqual({ low: expect.closeTo(0.026, 3), high: expect.closeTo(0.157, 3) })
})

// These files must never be made anew: each later release must open them as they are.
describe('format 1', () => {
  test('a digest opens whole', () => {
    const { run, executions } = readDigest(readFileSync(join(FORMAT_1, DIGEST_FILE)))
    const failures = executions.flatMap(({ testAttempts }) => testAttempts.filter(one => one.failure))
    expect([run.repository, executions.length, executions.flatMap(({ testAttempts }) => testAttempts).length]).toEqual([
      'acme/libs',
      8,
      65
    ])
    expect(failures.map(({ name, failure }) => `${name} ${failure.kind}`)).toContain(
      'GPU_Softmax_FP16.BackwardLogChannel timeout'
    )
    expect(failures[0].failure).toMatchObject({
      message: expect.stringContaining('no model files found'),
      location: { line: 88 }
    })
    expect(executions[0].host).toMatchObject({ name: 'lab-navi-81', traits: { computeUnits: '64' } })
    expect(executions.flatMap(({ causes }) => causes.map(({ kind }) => kind))).toEqual(['rate-limit'])
  })

  test('a saved run opens whole', async () => {
    const { json } = await runCli([join(FORMAT_1, 'saved-run'), '--json'])
    expect(json.gaps).toEqual([])
    expect(json.findings.map(({ verdict }) => verdict).sort()).toEqual([
      'flaky',
      'hang',
      'known-issue',
      'rate-limit',
      'slow-runner',
      'unconfirmed'
    ])
  })
})

test('a digest of format 2 opens whole, and its hashes still match the lines that they were made of', () => {
  const { executions } = readDigest(readFileSync(join(FORMAT_1, '../format-2', DIGEST_FILE)))
  const failedSteps = executions.flatMap(({ loggedSteps = [] }) => loggedSteps.filter(({ failed }) => failed))
  expect([executions.length, executions.flatMap(({ testAttempts }) => testAttempts).length]).toEqual([9, 68])
  expect(failedSteps[0]).toMatchObject({ name: 'Test', exitCode: 8, harnesses: ['ctest'] })
  expect(failedSteps.flatMap(({ signs }) => signs.map(({ hash }) => hash))).toEqual([
    lineHash('Unexpected HTTP response: 429')
  ])
})
