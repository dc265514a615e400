// With CHECK_SCHEMA set, as in .ci/run, every other test that uses the stand-in is held to the schema too.
import { runAction } from '../support/action.js'
import { withGithub } from '../support/github.js'
import { violationsOf } from './stand-in/openapi.js'
import { A, B, fails, limited, ran, reported } from '../support/scenes.js'
import { cases, history, reseed, run } from '../support/simulate.js'

test("every request of a full triage, and every reply of the stand-in, fits GitHub's schema", async () => {
  reseed(1)
  const tests = cases(12)
  const broken = () => reported(tests, fails(tests[1].name))
  const world = {
    run: { ...run({ [A]: [broken()], [B]: [limited()] }), runName: 'Try it' },
    base: history(1, () => ({ [A]: [broken()], [B]: [ran(tests)] })),
    files: { '.github/flake-triage.yml': 'ignored-jobs: []' },
    tree: ['test/gtest/ops.cpp'],
    fork: true,
    checkSchema: true
  }
  const routes = await withGithub(world, async github => {
    const options = { event: 'workflow_run', inputs: { comment: 'true', rerun: 'true' } }
    await runAction(github, options)
    await runAction(github, options)
    return new Set(github.seen.requests.map(request => request.replace(/\/repos\/acme\/libs|\/[\da-f]+(?=\/|$)/g, '')))
  })
  expect([...routes].sort()).toEqual([
    'GET /actions/artifacts',
    'GET /actions/artifacts/zip',
    'GET /actions/jobs/logs',
    'GET /actions/runs',
    'GET /actions/runs/artifacts',
    'GET /actions/runs/jobs',
    'GET /actions/workflows',
    'GET /actions/workflows/runs',
    'GET /check-runs/annotations',
    'GET /commits/check-runs',
    'GET /contents/.github/flake-triage.yml',
    'GET /git/trees',
    'GET /issues',
    'GET /issues/comments',
    'GET /pulls',
    'PATCH /check-runs',
    'PATCH /issues/comments',
    'POST /actions/runs/rerun-failed-jobs',
    'POST /check-runs',
    'POST /issues/comments'
  ])
})

test.each([
  ['an unknown route', 'GET', '/actions/runs/1/steps', {}, 'no such route'],
  ['an unknown parameter', 'GET', '/actions/runs/1/jobs?attempt=2', {}, 'no parameter attempt'],
  ['a wrong value', 'GET', '/actions/runs/1/jobs?filter=every', {}, 'filter: '],
  ['a reply that lacks a field', 'GET', '/actions/runs/1/jobs', { total_count: 1, jobs: [{ id: 1 }] }, 'the reply: '],
  ['a request that lacks a field', 'POST', '/check-runs', {}, 'the request: ']
])('the check finds %s', (_, method, path, reply, problem) => {
  const url = new URL(`http://gh.localhost/repos/a/b${path}`)
  expect(violationsOf({ method, url, body: {}, status: 200, reply })).toContainEqual(expect.stringContaining(problem))
})
