// The action as a job of the run that it judges.
import { findOwnJob, guessOwnJob } from '../../src/collect/target/own-job.ts'
import { readNeeds } from '../../src/action/needs.ts'
import { runAction } from '../support/action.js'
import { RUNNING, withGithub } from '../support/github.js'
import { A, fails, ran } from '../support/scenes.js'
import { cases, host, on, reseed, run, text } from '../support/simulate.js'
import { triageServed, verdicts } from '../support/triage.js'

let tests, X
beforeEach(() => {
  reseed(11)
  tests = cases(12)
  X = tests[3].name
})

/** A run in progress whose last job, `Gate`, is the triage. The jobs in `going` have not ended either. */
function gated(jobs, going = []) {
  const gate = on(host('runner-of-the-gate'), null, { steps: [['Judge', 'judge', text('')]] })
  const result = run({ ...jobs, Gate: [gate] }, { last: ['Gate'] })
  for (const job of result.jobs.filter(({ record }) => ['Gate', ...going].includes(record.name)))
    Object.assign(job, { log: null, record: { ...job.record, ...RUNNING, steps: [] } })
  return { run: result, live: true }
}
const inside = { job: 'gate_id', runner: 'runner-of-the-gate', settleMs: 60 }
const fromInside = (world, more) => triageServed(world, { inside: { ...inside, ...more } })
const jobLists = ({ requests }) => requests.filter(request => request.endsWith('/jobs')).length

test('a settled run is listed once, and the gate is not among its jobs', async () => {
  const { report, evidence, seen } = await fromInside(gated({ [A]: [ran(tests)] }))
  expect([report.outcome, report.gaps, evidence.pendingJobs, jobLists(seen)]).toEqual(['passed', [], [], 1])
})

test('a failed job that is still listed as running is waited for', async () => {
  const world = { ...gated({ [A]: [ran(tests, fails(X))] }), faults: { staleJobs: { name: A, lists: 3 } } }
  const { report } = await fromInside(world)
  expect([verdicts(report), report.gaps]).toEqual([[`unconfirmed ${X}`], []])
})

test('a log that comes late is waited for', async () => {
  const { report } = await fromInside({ ...gated({ [A]: [ran(tests, fails(X))] }), faults: { lateLogs: 3 } })
  expect([verdicts(report), report.gaps]).toEqual([[`unconfirmed ${X}`], []])
})

test('the waits end: for a job that goes on, and for a log that never comes', async () => {
  const going = await fromInside(gated({ [A]: [ran(tests)] }, [A]))
  expect([going.report.outcome, going.evidence.pendingJobs, jobLists(going.seen)]).toEqual(['blocking', [A], 6])
  const { report } = await fromInside(gated({ [A]: [ran(tests, fails(X), { logGone: true })] }))
  expect([report.outcome, report.gaps[0].why]).toEqual(['blocking', expect.stringContaining('404')])
})

test("another job is not taken for the gate when the gate's record is missing", async () => {
  const world = gated({ [A]: [ran(tests)] }, [A])
  world.run.jobs.pop()
  expect((await fromInside(world)).evidence.pendingJobs).toEqual([A])
})

test('a run that lists no job but the gate does not pass, unless its jobs were skipped', async () => {
  const empty = gated({})
  expect((await fromInside(empty)).report).toMatchObject({ outcome: 'blocking', gaps: [{ why: 'GitHub lists none' }] })
  empty.run.jobs.pop()
  expect((await fromInside(empty)).report.outcome).toBe('blocking')
  const skipped = gated({ [A]: [ran(tests)] })
  Object.assign(skipped.run.jobs[0].record, { conclusion: 'skipped', steps: [] })
  expect((await fromInside(skipped)).report.outcome).toBe('passed')
})

describe('the own job', () => {
  const job = (name, more) => ({ name, conclusion: null, runner: '', steps: [], createdAt: 0, startedAt: 0, ...more })
  const signs = { job: 'gate', runner: 'mine' }
  const triageStep = { name: 'Run acme/flake-triage@v1', conclusion: null, startedAt: 1 }

  test.each([
    ['is the one on this runner', [job('gate', { runner: 'other' }), job('Merge', { runner: 'mine' })], 'Merge'],
    ['is not an earlier job of this runner', [job('build', { runner: 'mine', conclusion: 'success' })], undefined],
    ['is known by its id while it reads as queued', [job('test'), job('checks / Gate')], 'checks / Gate'],
    ['is not a namesake on another runner', [job('gate', { runner: 'other' })], undefined],
    ['is not a job that merely uses the action', [job('test'), job('Merge', { steps: [triageStep] })], undefined],
    ['is not one of two that have its name', [job('a / gate'), job('b / gate')], undefined]
  ])('%s', (_, jobs, name) => {
    expect(findOwnJob(jobs, signs)?.name).toBe(name)
  })

  test('is the one with the id of its check run, and then no other', () => {
    const jobs = [job('gate', { id: 1, runner: 'mine' }), job('Merge', { id: 2 })]
    expect(findOwnJob(jobs, { ...signs, checkRunId: 2 }).name).toBe('Merge')
    expect(findOwnJob(jobs, { ...signs, checkRunId: 3 })).toBeUndefined()
    expect(guessOwnJob(jobs.slice(1), { checkRunId: 3 })).toBeUndefined()
  })

  test('is guessed only if it was queued after all other jobs had ended', () => {
    const built = job('build', { conclusion: 'success', completedAt: 60_000 })
    expect(guessOwnJob([built, job('Merge', { createdAt: 61_000 })], {})?.name).toBe('Merge')
    expect(guessOwnJob([built, job('GPU tests', { createdAt: 1000 })], {})).toBeUndefined()
    const started = [built, job('Merge', { createdAt: 61_000, runner: 'other' })]
    expect([guessOwnJob(started, { runner: 'mine' }), guessOwnJob(started, {})?.name]).toEqual([undefined, 'Merge'])
  })
})

describe('the input `needs`', () => {
  test('keeps the results and drops the outputs', () => {
    expect(readNeeds('{"a": {"result": "failure", "outputs": {"key": "x"}}}')).toEqual({ a: 'failure' })
  })

  test('takes a result that GitHub does not document, as no success', async () => {
    const needs = readNeeds('{"test": {"result": "abandoned"}}')
    expect((await fromInside(gated({ plan: [ran(tests)] }), { needs })).report.outcome).toBe('blocking')
  })

  test.each(['Object', '[]', 'null', '{"a": {}}', '{"a": "failure"}'])('%s is refused', value => {
    expect(() => readNeeds(value)).toThrow('Write `${{ toJSON(needs) }}`')
  })

  test('makes a failed job that has no record block', async () => {
    const world = gated({ plan: [ran(tests)] })
    expect((await fromInside(world, { needs: { plan: 'success', test: 'failure' } })).report.outcome).toBe('blocking')
  })
})

describe('through the action', () => {
  const act = (world, options) =>
    withGithub(world, async github => ({ ...(await runAction(github, options)), ...github.seen, github }))

  test('with `fail-on`, a job that is still going fails the step', async () => {
    const inputs = { 'fail-on': 'blocking', 'max-minutes': '0.1', digests: 'false' }
    const { code, report } = await act(gated({ [A]: [ran(tests)] }, [A]), {
      inputs,
      env: { RUNNER_NAME: inside.runner }
    })
    expect([code, report.run.pendingJobs]).toEqual([1, 1])
  })

  test('the id of its check run shows a gate that has another name and no runner yet', async () => {
    const world = gated({ [A]: [ran(tests)], Slow: [ran(tests)] }, ['Slow'])
    const gate = world.run.jobs.at(-1).record
    const inputs = { 'check-run-id': String(gate.id), 'max-minutes': '0.1', digests: 'false' }
    expect((await act(world, { inputs })).report.findings).toMatchObject([{ subjects: [{ job: 'Slow' }] }])
  })

  test('the workflow file shows which red job `needs` calls a success', async () => {
    const workflow = 'jobs:\n  triage: {}\n  exp: { name: "Try ${{ matrix.gpu }}", continue-on-error: true }'
    const world = { ...gated({ 'Try navi': [ran(tests, fails(X))] }), files: { '.github/workflows/ci.yml': workflow } }
    const inputs = { needs: '{"exp": {"result": "success"}}', digests: 'false' }
    const env = { RUNNER_NAME: inside.runner, GITHUB_WORKFLOW_SHA: 'develop' }
    const GITHUB_WORKFLOW_REF = 'acme/libs/.github/workflows/ci.yml@refs/pull/77/merge'
    expect((await act(world, { inputs, env: { ...env, GITHUB_WORKFLOW_REF } })).report.outcome).toBe('passed')
    expect((await act(world, { inputs, env })).report.outcome).toBe('blocking')
  })

  test("the check has the workflow's name and not the run's", async () => {
    const world = { run: { ...run({ [A]: [ran(tests)] }), runName: 'Deploy by @someone' } }
    const { checks } = await act(world, { event: 'workflow_run', inputs: { digests: 'false' } })
    expect(checks).toMatchObject([{ name: 'flake-triage (CI)' }])
  })

  test("nothing is published for a fork's run that awaits approval", async () => {
    const world = { run: { ...run({ [A]: [ran(tests)] }), jobs: [] }, fork: true }
    world.run.attempts[0].conclusion = 'action_required'
    const inputs = { comment: 'true', rerun: 'true', html: 'true' }
    const { code, report, summary, requests, github } = await act(world, { event: 'workflow_run', inputs })
    expect([code, report.outcome, summary]).toEqual([0, 'blocking', expect.stringContaining('awaits approval')])
    expect([requests.filter(request => !request.startsWith('GET')), github.artifacts.size]).toEqual([[], 0])
  })
})
