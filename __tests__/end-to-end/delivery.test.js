import { runAction } from '../support/action.js'
import { withGithub } from '../support/github.js'
import { A, fails, limited, ran } from '../support/scenes.js'
import { cases, reseed, run } from '../support/simulate.js'

const SOURCE = 'projects/miopen/test/plan.cpp'
let tests
beforeEach(() => {
  reseed(6)
  tests = cases(130)
})
const bad = () => ran(tests, { ...fails(tests[1].name), file: `/__w/libs/libs/${SOURCE}`, line: 351 })
const broken = more => ({ run: run({ [A]: [bad(), bad()] }), tree: [SOURCE], ...more })
const throttled = (attempts = 1, more) => ({ run: run({ [A]: Array.from({ length: attempts }, limited) }), ...more })

/** Runs the action once for each of `rounds`; `before` may change the stand-in first. */
const act = (world, options, { rounds = 1, before } = {}) =>
  withGithub(world, async github => {
    let result
    for (let round = 0; round < rounds; round++) {
      before?.(github, round)
      result = await runAction(github, {
        event: 'workflow_run',
        ...options,
        inputs: { digests: 'false', ...options?.inputs }
      })
    }
    return { ...result, ...github.seen }
  })

/** Lets the first matching write land, and loses its answer. */
function losingAnswer(pattern) {
  let lost = false
  return (request, response) => {
    if (lost || request.method === 'GET' || !pattern.test(request.url)) return false
    lost = true
    response.end = () => response.destroy()
    return false
  }
}

describe('the check', () => {
  test("stands once on a fork's head commit, with each line annotated once", async () => {
    const world = broken({ fork: true })
    const { checks } = await act(world, {}, { rounds: 2 })
    expect(checks).toMatchObject([
      {
        head_sha: world.run.sha,
        conclusion: 'failure',
        annotations: [{ path: SOURCE, start_line: 351, annotation_level: 'failure' }]
      }
    ])
  })

  test('takes many annotations in requests of 50, and survives a lost answer without doubles', async () => {
    const execution = ran(tests, fails(...tests.map(({ name }) => name)))
    const world = {
      run: run({ [A]: [execution] }),
      tree: ['test/gtest/ops.cpp'],
      intercept: losingAnswer(/check-runs/)
    }
    let line = 0
    world.run.jobs[0].log = world.run.jobs[0].log.replaceAll(':119:', () => `:${++line}:`)
    const { checks } = await act(world)
    expect(
      checks.map(({ annotations }) => [annotations.length, new Set(annotations.map(one => one.start_line)).size])
    ).toEqual([[130, 130]])
  })

  test('is replaced when its annotations have become wrong', async () => {
    const before = ({ seen }, round) =>
      round === 1 && seen.checks[0].annotations.push({ path: 'gone.cpp', start_line: 1 })
    expect(
      (await act(broken(), {}, { rounds: 2, before })).checks.map(({ annotations }) => annotations.length)
    ).toEqual([2, 1])
  })

  test('is made anew when it cannot be updated', async () => {
    const intercept = (request, response) => request.method === 'PATCH' && response.writeHead(403).end()
    const { checks, summary } = await act(broken({ intercept }), {}, { rounds: 2 })
    expect(checks.map(({ annotations }) => annotations.length)).toEqual([1, 1])
    expect(summary).not.toContain('checks: write')
  })

  test('falls back to workflow commands with a read-only token, and names the permission', async () => {
    const { code, output, summary } = await act(broken({ readOnly: true }), {
      event: 'pull_request',
      inputs: { comment: 'true' }
    })
    expect(code).toBe(0)
    expect(output).toMatch(new RegExp(`^::error title=.*,file=${SOURCE},line=351::`, 'm'))
    expect(summary).toMatch(/^## ❌[^]*checks: write[^]*pull-requests: write/)
  })

  test('is its own for each job of a matrix that can be told apart', async () => {
    const world = { run: run({ 'test (a)': [ran(tests)], 'test (b)': [ran(tests)] }), live: true }
    for (const { record } of world.run.jobs) Object.assign(record, { status: 'in_progress', conclusion: null })
    await withGithub(world, async github => {
      for (const [index, body] of ['<failure/>', ''].entries()) {
        const files = { 'a.xml': `<testsuite><testcase name="t">${body}</testcase></testsuite>` }
        await runAction(github, {
          files,
          inputs: { paths: 'a.xml', comment: 'true' },
          env: { RUNNER_NAME: world.run.jobs[index].record.runner_name }
        })
      }
      expect(github.seen.checks.map(({ name, conclusion }) => `${name} ${conclusion}`)).toEqual([
        'flake-triage (CI / test (a)) failure',
        'flake-triage (CI / test (b)) success'
      ])
      expect(github.seen.comments).toMatchObject([{ body: expect.stringContaining('Blocking') }])
    })
  })

  test('is no success while jobs are still running', async () => {
    const world = { run: run({ [A]: [ran(tests)] }), live: true }
    Object.assign(world.run.jobs[0].record, { status: 'queued', conclusion: null })
    expect((await act(world)).checks).toMatchObject([
      { conclusion: 'failure', output: { summary: expect.stringContaining('1 job had not finished') } }
    ])
  })

  test('is published even if the report file cannot be written', async () => {
    expect(await act(broken(), { inputs: { 'report-file': 'event.json/report.json' } })).toMatchObject({
      code: 1,
      checks: [{ conclusion: 'failure' }]
    })
  })

  test('is not turned green by a passing job of the same matrix', async () => {
    await withGithub(broken(), async github => {
      for (const body of ['<failure/>', ''])
        await runAction(github, {
          files: { 'a.xml': `<testsuite><testcase name="t">${body}</testcase></testsuite>` },
          inputs: { paths: 'a.xml' }
        })
      expect(github.seen.checks).toMatchObject([{ conclusion: 'failure' }])
    })
  })
})

describe('the comment', () => {
  const options = { inputs: { comment: 'true' } }

  test('is one, even if the answer to its creation is lost', async () => {
    const { comments } = await act(broken({ intercept: losingAnswer(/comments/) }), options, { rounds: 2 })
    expect(comments).toMatchObject([{ body: expect.stringContaining('Blocking') }])
  })

  test('shrinks to a line once the run is green, and is never made for a run that was never red', async () => {
    const green = () => ({ run: run({ [A]: [ran(tests)] }) })
    expect((await act(green(), options)).comments).toEqual([])
    const before = ({ seen }) =>
      seen.comments.push({ id: 1, body: '<!-- flake-triage 9 -->\n## Blocking\n\nlong', user: { type: 'Bot' } })
    expect((await act(green(), options, { before })).comments[0].body).toMatch(/^<!-- flake-triage 9 -->\n.*Passed.*$/)
  })

  test("leaves alone a person's comment that bears the marker", async () => {
    const body = '<!-- flake-triage 9 -->\nmine'
    const before = ({ seen }) => seen.comments.push({ id: 1, body, user: { login: 'visitor', type: 'User' } })
    expect((await act(broken(), options, { before })).comments).toMatchObject([{ body }, { user: { type: 'Bot' } }])
  })
})

describe('the re-run', () => {
  const options = { inputs: { rerun: 'true' } }

  test('is one call, and the summary says so', async () => {
    const { reruns, summary } = await act(throttled(), options)
    expect([reruns, summary]).toEqual([
      ['rerun-failed-jobs'],
      expect.stringContaining('Re-ran the failed jobs as attempt 2')
    ])
  })

  test('is not sent again when its answer is lost', async () => {
    const { requests } = await act(throttled(1, { intercept: losingAnswer(/rerun/) }), options)
    expect(requests.filter(request => request.includes('rerun'))).toHaveLength(1)
  })

  const restarted = () => {
    const world = throttled()
    world.intercept = request => void (request.url.includes('/pulls/') && (world.live = true))
    return world
  }

  test.each(
    [
      ['a failure blocks', broken],
      ['has had 3 attempts', () => throttled(3)],
      ['while it is active', () => throttled(1, { live: true })],
      ['something else has restarted', restarted],
      ['no longer the head', throttled, ({ pull }) => (pull.head.sha = 'f'.repeat(40))]
    ].map(([why, make, before]) => ({ why, make, before }))
  )('is withheld: $why', async ({ why, make, before }) => {
    const { reruns, summary } = await act(make(), options, { before })
    expect([reruns, summary]).toEqual([[], expect.stringMatching(new RegExp(`Not re-run: .*${why}`))])
  })
})
