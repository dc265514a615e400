// A job, a step or an ending makes an outcome milder only if it is known to be safe.
import { job, onBrokenBase, quiet } from '../support/broken-base.js'
import { A, fails, ran, somePod } from '../support/scenes.js'
import { cases, failing, gtest, history, on, reseed, run, text } from '../support/simulate.js'
import { triage, triageServed, triageText, verdicts } from '../support/triage.js'

let tests
beforeEach(() => {
  reseed(21)
  tests = cases(6, 1)
})
const printed = stream => stream.lines.map(([, line]) => line).join('\n')

describe('a log with no ending', () => {
  test.each([
    ['', 'Done in 3 s', 'passed'],
    ['', 'src/a.c:3:1: error: no comment', 'blocking'],
    ['travis_fold:start:script', 'relay | BAD', 'blocking'],
    ['section_start:1700000000:step_script', '$ ./more.sh', 'blocking'],
    ['section_start:1700000000:step_script', 'Job succeeded', 'passed']
  ])('with %j before a passing summary and %j after it is %s', async (before, after, outcome) => {
    expect((await triageText(`${before}\n${printed(gtest(tests))}\n${after}\n`)).outcome).toBe(outcome)
  })
})

test.each([
  ['[Pipeline] { (Test on B)', 'unconfirmed'],
  ['[Pipeline] node', 'unconfirmed'],
  ['Retrying', 'flaky']
])('in a red Jenkins job, a test that passes after %j is %s', async (between, verdict) => {
  const { name } = tests[2]
  const log = ['[Pipeline] { (Test on A)', printed(gtest(tests, fails(name))), between, printed(gtest(tests))]
  const report = await triageText([...log, 'ERROR: script returned exit code 1', 'Finished: FAILURE\n'].join('\n'))
  expect(verdicts(report).find(found => found.includes(name))).toMatch(verdict)
})

describe('a record with no runner, label or step', () => {
  const outcomeWith = async checkRun => {
    const world = onBrokenBase(({ unit, isChange }) => ({
      Linux: [job(['Unit', './unit', unit])],
      ...(isChange && { Other: [job(['Other', './other', quiet()])] })
    }))
    const other = world.run.jobs.find(({ record }) => record.name === 'Other')
    Object.assign(other.record, { conclusion: 'failure', steps: [], labels: [], runner_name: null })
    const intercept = ({ url }, response) =>
      checkRun !== undefined &&
      url.endsWith(`/check-runs/${other.record.id}`) &&
      Boolean(response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(checkRun)))
    return (await triageServed({ ...world, intercept })).report.outcome
  }

  test.each([
    [{ external_id: '', output: { summary: '1 test failed' } }, 'excused'],
    [{ external_id: 'ca395085-040a-526b-2ce8-bdc85f692774', output: { summary: null } }, 'blocking'],
    [undefined, 'blocking']
  ])('beside an old failure, with the check run %j, leaves the run %s', async (checkRun, outcome) => {
    expect(await outcomeWith(checkRun)).toBe(outcome)
  })
})

test.each([
  ['Run acme/flake-triage@v1', 'excused'],
  ['Run acme/flake-triage/run@v1', 'blocking'],
  ['flake-triage of the GPU tests', 'blocking']
])('a red job with no log whose step is %j leaves the run %s', async (name, outcome) => {
  const jobs = ({ unit, broken }) => ({
    Linux: [job(['Unit', './unit', unit])],
    Last: [job([name, 'acme/action@v1', broken ? failing('') : quiet()])]
  })
  const world = onBrokenBase(jobs, { last: ['Last'] })
  world.run.jobs.at(-1).log = null
  expect((await triage(world)).outcome).toBe(outcome)
})

describe('a failed step', () => {
  /** Lets the job's second step run and fail after its first has, as with `if: always()`. */
  function withSecondFailure(name, command) {
    const world = onBrokenBase(({ unit }) => ({ Linux: [job(['Unit', './unit', unit])] }))
    const [{ record }] = world.run.jobs
    const at = new Date(Date.parse(record.completed_at) + 10_000).toISOString()
    record.steps.push({ name, conclusion: 'failure', started_at: at, completed_at: at })
    const lines = [`##[group]Run ${command}`, command, '##[endgroup]', '##[error]It is not as it should be']
    const added = lines.map(line => `${at.replace('Z', '0000Z')} ${line}\n`).join('')
    world.run.jobs[0].log = world.run.jobs[0].log.replace(/^.*Cleaning up orphan processes/m, end => added + end)
    return world
  }

  test.each([
    ['Results', 'dorny/test-reporter@v2', 'excused'],
    ['Check the coverage report', './coverage-floor.sh', 'blocking'],
    ['Post results check', './verify.sh', 'blocking']
  ])('named %j that runs %s after an old failure leaves the run %s', async (name, command, outcome) => {
    expect((await triage(withSecondFailure(name, command))).outcome).toBe(outcome)
  })

  test.each([
    ['Prepare', 'sudo apt-get update && sudo apt-get install -y libfoo-dev', 'infrastructure job'],
    ['Sources', 'actions/checkout@v5', 'infrastructure job'],
    ['Cache sanity', './cache-sanity.sh', 'hang job'],
    ['Install', 'pip install -r requirements.txt && ./smoke', 'hang job']
  ])('named %j that times out in %j is %s', async (name, command, verdict) => {
    const world = { run: run({ [A]: [on(somePod(), text('waiting', { ms: Infinity }), { limit: 10 })] }) }
    const [entry] = world.run.jobs
    entry.record.steps.find(step => step.name === 'Test').name = name
    const header = /(##\[group\]Run ).*\n(\S+ ).*\n(?=.*shell: .*\n.*endgroup\]\n.*waiting)/
    entry.log = entry.log.replace(header, `$1${command}\n$2${command}\n`).replace("action 'Test'", `action '${name}'`)
    expect(verdicts(await triage(world))).toEqual([verdict])
  })
})

test('a container that fails to start on three machines, and not on the base, may be the change', async () => {
  const attempt = () => on(somePod(), null, { setup: failing('Error: Docker create failed with exit code 1') })
  const base = history(2, () => ({ [A]: [ran(tests)] }))
  expect(verdicts(await triage({ run: run({ [A]: [attempt(), attempt()] }), base }))).toEqual(['infrastructure job'])
  expect(verdicts(await triage({ run: run({ [A]: [attempt(), attempt(), attempt()] }), base }))).toEqual([
    'unconfirmed job'
  ])
})

test('a green attempt whose log is gone clears a failure only if it ran the step that failed', async () => {
  const world = { run: run({ [A]: [ran(tests, fails(tests[0].name)), ran(tests, {}, { logGone: true })] }) }
  expect((await triage(world)).outcome).toBe('passed')
  world.run.jobs.at(-1).record.steps.find(({ name }) => name === 'Test').conclusion = 'skipped'
  expect((await triage(world)).outcome).toBe('blocking')
})

describe("an outage in a test's set-up", () => {
  const LIMITED = 'HTTPError: 429 Client Error: Too Many Requests for url: https://models.example.org/a.bin'
  const session = (result, ...lines) =>
    [
      '=== test session starts ===',
      'collected 1 item',
      '',
      `test_a.py::test_ranks ${result} [100%]`,
      '',
      ...lines
    ].join('\n')
  const red = (error, inSetUp = true) =>
    failing(
      session(
        inSetUp ? 'ERROR' : 'FAILED',
        `======== ${inSetUp ? 'ERRORS' : 'FAILURES'} ========`,
        `________ ${inSetUp ? 'ERROR at setup of ' : ''}test_ranks ________`,
        '',
        '>       return fetch(MODEL)',
        `E       ${error}`,
        '',
        'conftest.py:4: HTTPError',
        `======== 1 ${inSetUp ? 'error' : 'failed'} in 0.11s ========`
      )
    )
  const green = () => text(session('PASSED', '======== 1 passed in 0.11s ========'))
  async function verdictOf(attempts, onBase = green) {
    const jobsOf = streams => ({
      Linux: streams.map(stream => on(somePod(), null, { steps: [['Test', 'pytest -v', stream]] }))
    })
    const report = await triage({ run: run(jobsOf(attempts)), base: history(2, () => jobsOf([onBase()])) })
    return report.findings.map(({ verdict }) => verdict).join()
  }

  test.each([
    [LIMITED, 'rate-limit'],
    ["ConnectionError: HTTPSConnectionPool(host='models.example.org', port=443): Read timed out.", 'infrastructure'],
    [LIMITED.replace('https://models.example.org', 'http://127.0.0.1:8000'), 'regression'],
    [LIMITED.replace('models.example.org', 'api:8000'), 'regression'],
    ['HTTPError: HTTP Error 429: Too Many Requests', 'regression'],
    [`AssertionError: ${LIMITED}`, 'regression']
  ])('%s is %s', async (error, verdict) => {
    expect(await verdictOf([red(error)])).toBe(verdict)
  })

  test("is none in the test's own code, in a third attempt, or in a test that the base lacks", async () => {
    expect(await verdictOf([red(LIMITED, false)])).toBe('regression')
    expect(await verdictOf([red(LIMITED), red(LIMITED), red(LIMITED)])).toBe('regression')
    expect(await verdictOf([red(LIMITED)], () => gtest(tests))).not.toBe('rate-limit')
  })
})
