// A job, a step or an ending makes an outcome milder only if it is known to be safe.
import { job, onBrokenBase, quiet } from '../support/broken-base.js'
import { folder, runCli } from '../support/cli.js'
import { A, fails, ran, somePod } from '../support/scenes.js'
import { cases, failing, gtest, history, on, reseed, run, text } from '../support/simulate.js'
import { failedStep, sourceOf, triage, triageServed, triageText, triageWhole, verdicts } from '../support/triage.js'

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
    ['', 'relay | BAD', 'blocking'],
    ['', 'Terminated', 'blocking'],
    ['', '+ ./more.sh', 'blocking'],
    ['Started by user ci', 'more', 'blocking'],
    ['##[section]Starting: Test', 'more', 'blocking'],
    ['##[section]Starting: Test', '##[section]Finishing: Test', 'passed'],
    ['travis_fold:start:script', 'relay | BAD', 'blocking'],
    ['section_start:1700000000:step_script', '$ ./more.sh', 'blocking'],
    ['section_start:1700000000:step_script', 'Job succeeded', 'passed']
  ])('with %j before a passing summary and %j after it is %s', async (before, after, outcome) => {
    expect((await triageText(`${before}\n${printed(gtest(tests))}\n${after}\n`)).outcome).toBe(outcome)
  })

  test('does not pass when a failure is followed by many other lines', async () => {
    const log = `${printed(gtest(tests))}\nFAIL relay\n${'copying a file\n'.repeat(400)}`
    expect((await triageText(log)).outcome).toBe('blocking')
  })
})

describe('in Jenkins', () => {
  const stage = (name, result) => `[Pipeline] { (${name})\n[Pipeline] sh\n${printed(gtest(tests, result))}\n`
  const RED = 'ERROR: script returned exit code 1\nFinished: FAILURE\n'
  const broken = { fail: {} }
  beforeEach(() => (broken.fail = { [tests[2].name]: 'Value of: db.ok()\n  Actual: false\nExpected: true' }))

  test('a pass in a parallel branch is no retry, although no mark stands between the two', async () => {
    const start = '[Pipeline] parallel\n[Pipeline] { (Branch: A)\n'
    const report = await triageText(`${start}${stage('Branch: B', broken)}${printed(gtest(tests))}\n${RED}`)
    expect(verdicts(report)).toEqual([`unconfirmed ${tests[2].name}`])
  })

  test('a pass in another stage clears nothing, in a green job or a later attempt', async () => {
    const green = 'Finished: SUCCESS\n'
    expect((await triageText(stage('A', broken) + stage('B') + green)).outcome).toBe('blocking')
    expect((await triageText(stage('A', broken) + RED, stage('B') + green)).outcome).toBe('blocking')
    expect((await triageText(stage('A', broken) + RED, stage('A') + green)).outcome).toBe('passed')
  })

  test('a failure in another stage of the base is no excuse', async () => {
    const cwd = folder({ 'a.log': stage('A', broken) + RED, 'b.log': stage('B', broken) + RED })
    const verdictWith = async base =>
      verdicts((await runCli(['--json', '--base', base, 'a.log'], { cwd })).json).filter(found => !/ job$/.test(found))
    expect(await verdictWith('a.log')).toEqual([`preexisting ${tests[2].name}`])
    expect(await verdictWith('b.log')).toEqual([`unconfirmed ${tests[2].name}`])
  })
})

test.each([
  ['./serve-and-probe', 'ConnectionResetError: [Errno 104] Connection reset by peer', 1, 'unconfirmed job'],
  ['pip install numpy', 'ConnectionResetError: [Errno 104] Connection reset by peer', 1, 'infrastructure job'],
  ['./solve', 'Killed', 137, 'infrastructure job'],
  ['timeout -s KILL 600 ./solve', 'Killed', 137, 'unconfirmed job']
])('the step %j that ends with %j and exit code %i is %s', async (command, line, code, verdict) => {
  const log = failedStep(line, `Process completed with exit code ${code}.`).replaceAll('./work.sh', command)
  expect(verdicts(await triageText(log))).toEqual([verdict])
})

test('a green attempt that skipped the step which timed out does not clear the timeout', async () => {
  const stuck = on(somePod(), text('waiting', { ms: Infinity }), { limit: 10 })
  const world = { run: run({ [A]: [stuck, on(somePod(), text('done'))] }) }
  const isStillFailing = async () => (await triage(world)).findings[0].subjects[0].stillFailing
  expect(await isStillFailing()).toBe(false)
  world.run.jobs.at(-1).record.steps.find(({ name }) => name === 'Test').conclusion = 'skipped'
  expect(await isStillFailing()).toBe(true)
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

test.each([
  ['Test (gfx1151) (xfail)', 'passed'],
  ['Markers (xfail)', 'blocking']
])('the red job %j leaves the run %s', async (name, outcome) => {
  const world = { run: run({ [A]: [ran(tests)], [name]: [ran(tests, fails(tests[0].name))] }) }
  const source = sourceOf(world)
  Object.assign(source.target, { status: 'in_progress', conclusion: null })
  expect((await triageWhole(world, {}, { source })).report.outcome).toBe(outcome)
})

test.each([
  ['E       RuntimeError: No HIP GPUs are available', 'infrastructure job'],
  ['E       KeyError: 3', 'unconfirmed test_a.py::test_sums']
])('a test whose source speaks of a missing GPU, and that fails with %j, is %s', async (error, verdict) => {
  const lines = [
    ...['=== test session starts ===', 'collected 1 item', '', 'test_a.py F [100%]', '', '======== FAILURES ========'],
    ...['________ test_sums ________', '', '    def test_sums():', '        need(gpu, "No HIP GPUs are available")'],
    ...['>       sums[3]', error, '', 'test_a.py:4: Error', '======== short test summary info ========'],
    ...['FAILED test_a.py::test_sums', '======== 1 failed in 0.11s ========']
  ]
  expect(verdicts(await triageText(failedStep(lines.join('\n'))))).toEqual([verdict])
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
    [`AssertionError: ${LIMITED}`, 'regression'],
    [`${LIMITED}\nE       KeyError: 'mirror'`, 'regression']
  ])('%s is %s', async (error, verdict) => {
    expect(await verdictOf([red(error)])).toBe(verdict)
  })

  test.each([
    [
      "pytest's report",
      'xml',
      error =>
        `<testsuites><testsuite name="pytest" tests="1"><testcase classname="test_a" name="test_ranks">${
          error &&
          `<error message="failed on setup with &quot;${error}&quot;">E   ${error}\n\nconftest.py:4: HTTPError</error>`
        }</testcase></testsuite></testsuites>`
    ],
    [
      "a hook of mocha's",
      'log',
      error =>
        error
          ? `\n  ranks\n    1) "before all" hook for "sorts"\n\n  0 passing (3ms)\n  1 failing\n\n  1) ranks\n       "before all" hook for "sorts":\n     ${error}\n      at Context.<anonymous> (test/a.js:4:9)\n\n`
          : '\n  ranks\n    ✔ sorts\n\n  1 passing (3ms)\n'
    ]
  ])('is seen in %s', async (_, extension, contentOf) => {
    const [base, change] = [`base.${extension}`, `change.${extension}`]
    const cwd = folder({ [base]: contentOf(''), [change]: contentOf(LIMITED) })
    expect((await runCli(['--json', '--base', base, change], { cwd })).json.outcome).toBe('rerun-needed')
  })

  test("is none in the test's own code, in a third attempt, or in a test that the base lacks", async () => {
    expect(await verdictOf([red(LIMITED, false)])).toBe('regression')
    expect(await verdictOf([red(LIMITED), red(LIMITED), red(LIMITED)])).toBe('regression')
    expect(await verdictOf([red(LIMITED)], () => gtest(tests))).not.toBe('rate-limit')
  })
})
