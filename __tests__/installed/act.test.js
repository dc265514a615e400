// The documented workflows under act, a real workflow runner, in host mode. The API is the stand-in on loopback, so the
// jobs and logs that the action reads there are simulated; act gives it its inputs, its `needs` and its files.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'yaml'
import { ROOT } from '../support/cli.js'
import { RUNNING } from '../support/github.js'
import { fails, ran } from '../support/scenes.js'
import { cases, history, host, on, reseed, run, text } from '../support/simulate.js'
import { days } from '../support/tickets.js'

const read = path => readFileSync(join(ROOT, path), 'utf8')
const SOURCE = 'test/gtest/ops.cpp'

/** Returns act's exit code, and the outputs, summary, annotations and result of the job with the given id. */
function act(jobId, input) {
  const folder = mkdtempSync(join(tmpdir(), 'flake-triage-test-'))
  const unshare = ['--net', ...(process.getuid() === 0 ? [] : ['--map-root-user'])]
  try {
    const printed = execFileSync(
      'unshare',
      [...unshare, process.execPath, join(import.meta.dirname, 'act/in-namespace.js')],
      {
        input: JSON.stringify({ ...input, folder })
      }
    )
    const { log, ...rest } = JSON.parse(printed)
    const entries = log.filter(({ jobID }) => jobID === jobId)
    const commands = name => entries.filter(({ command }) => command === name)
    return {
      ...rest,
      result: entries.findLast(({ jobResult }) => jobResult)?.jobResult,
      outputs: Object.fromEntries(commands('set-output').map(({ name, arg }) => [name, arg])),
      summary: commands('summary')
        .map(({ content }) => content)
        .join(''),
      errors: commands('error').map(({ kvPairs, arg }) => ({ ...kvPairs, message: arg })),
      printed: entries
        .filter(entry => entry.raw_output)
        .map(({ msg }) => msg)
        .join('')
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** A run in progress whose last job has the given name and is the triage. */
function runEndingIn(name, jobs) {
  const result = run(
    { ...jobs, [name]: [on(host('nektos/act'), null, { steps: [['Run', 'run', text('')]] })] },
    { last: [name] }
  )
  const last = result.jobs.at(-1)
  Object.assign(last, { log: null, record: { ...last.record, ...RUNNING, runner_name: null, steps: [] } })
  return result
}

let tests, X
beforeEach(() => {
  reseed(17)
  tests = cases(20)
  X = tests[4].name
})

describe("the README's workflow", () => {
  const workflow = `name: CI
on: pull_request
jobs:
  build:
    runs-on: ubuntu-24.04
    steps: [{ run: 'true' }]
  test:
    runs-on: ubuntu-24.04
    steps: [{ run: 'false' }]
${/```yaml\n([^]*?)```/.exec(read('README.md'))[1]}`
  const world = () => ({
    run: runEndingIn('triage', { build: [ran(cases(3))], test: [ran(tests, fails(X))] }),
    base: history(2, () => ({ test: [ran(tests)] })),
    tree: [SOURCE],
    live: true
  })

  test('reports a regression in its outputs, summary and check, and uploads a digest', () => {
    expect(act('triage', { workflow, world: world() })).toMatchObject({
      result: 'success',
      outputs: { outcome: 'blocking', regression: '1', unconfirmed: '0' },
      summary: expect.stringMatching(/^## ❌ Blocking/),
      checks: [{ name: 'flake-triage (CI)', conclusion: 'failure', annotations: [{ path: SOURCE, start_line: 119 }] }],
      artifacts: ['flake-triage-digest-9-proposal']
    })
  })

  test('annotates the job itself when the token is read-only', () => {
    expect(act('triage', { workflow, world: { ...world(), readOnly: true } })).toMatchObject({
      result: 'success',
      errors: [{ file: SOURCE, line: '119' }],
      checks: []
    })
  })
})

describe('the required check', () => {
  const SHARDS = ['test (shard 1/2)', 'test (shard 2/2)']
  const gate = (command, world) =>
    act('gate', {
      workflow: read('examples/workflows/required-check.yml'),
      world: { ...world, live: true },
      files: {
        'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)\nproject(kiln NONE)\nenable_testing()
add_test(NAME first COMMAND ${command})\nadd_test(NAME second COMMAND true)\n`
      }
    })
  const shards = options => ({ [SHARDS[0]]: [ran(tests, options)], [SHARDS[1]]: [ran(cases(5))] })
  const OLD = () => ({ fail: { [X]: 'no model files found' } })

  test('passes a green run', () => {
    expect(gate('true', { run: runEndingIn('gate', shards()) })).toMatchObject({
      code: 0,
      result: 'success',
      outputs: { outcome: 'passed' }
    })
  })

  test('passes a failure that the base has too', () => {
    expect(
      gate('false', { run: runEndingIn('gate', shards(OLD())), base: history(2, () => shards(OLD())) })
    ).toMatchObject({
      result: 'success',
      outputs: { outcome: 'excused', preexisting: '1' }
    })
  })

  test('fails a regression', () => {
    expect(gate('false', { run: runEndingIn('gate', shards(OLD())), base: history(2, () => shards()) })).toMatchObject({
      code: 1,
      result: 'failure',
      outputs: { outcome: 'blocking' },
      errors: [{ message: expect.stringMatching(/^flake-triage: Blocking/) }]
    })
  })

  test('fails when `needs` shows a failure that GitHub does not list', () => {
    expect(gate('false', { run: runEndingIn('gate', { lint: [ran(tests)] }) })).toMatchObject({
      result: 'failure',
      outputs: { outcome: 'blocking', unconfirmed: '1' },
      summary: expect.stringContaining('no job that GitHub lists is known to be that one')
    })
  })
})

test('the workflow for tickets files one, and proposes a known issue and a lift', () => {
  const CONFIG = '.github/flake-triage.yml'
  const config = 'known-issues:\n  - test: Old.Gone\n    ticket: OLD-1\n    expiry: 2020-01-01\n'
  const composite = (inputs, script) =>
    JSON.stringify({
      name: 'A stand-in',
      description: 'A stand-in',
      inputs: Object.fromEntries(inputs.map(name => [name, { description: name }])),
      runs: { using: 'composite', steps: [{ shell: 'bash', run: script }] }
    })
  const [newest, ...older] = days(93, 100, day => ({
    test: day % 3 === 0 ? [ran(tests, fails(X)), ran(tests)] : [ran(tests)]
  }))
  const { code, issues, printed } = act('tickets', {
    event: 'schedule',
    workflow: read('examples/workflows/tickets.yml'),
    world: { run: newest, base: older, issues: [], files: { [CONFIG]: config } },
    files: { [CONFIG]: config },
    actions: {
      'actions/checkout@v5': composite(['repository', 'ref', 'path'], 'cp -r "$ACTION_FOLDER" "${{ inputs.path }}"'),
      'peter-evans/create-pull-request@v8': composite(
        ['branch', 'delete-branch', 'add-paths', 'title', 'commit-message', 'body-path'],
        'cat "${{ inputs.body-path }}"; echo "The proposed file:"; cat "${{ inputs.add-paths }}"'
      )
    }
  })
  const [body, proposed] = printed.split('The proposed file:')
  expect(code).toBe(0)
  expect(issues).toMatchObject([{ state: 'open', title: expect.stringMatching(/^Flaky test: /) }])
  expect(body).toMatch(/^ {4}- {2}- test: Old\.Gone$/m)
  expect(parse(proposed)['known-issues']).toMatchObject([
    { test: X, ticket: `http://gh.localhost/acme/libs/issues/${issues[0].number}` }
  ])
})

describe('the `run` action', () => {
  const wrapping = (script, inputs = '') =>
    act('test', {
      world: { run: runEndingIn('test', {}), live: true },
      files: { 'suite.sh': script },
      workflow: `name: CI
on: pull_request
jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/flake-triage/run@v1
        with:
          command: bash suite.sh
          report: report.json
          ${inputs}
      - if: always()
        run: node -p "'the report says ' + require('./report.json').outcome"
`
    })
  const START = `echo '[==========] Running 1 test from 1 test suite.'; echo '[ RUN      ] Kiln.Heats'\n`
  const PASS = `echo '[       OK ] Kiln.Heats (1 ms)'; echo '[==========] 1 test from 1 test suite ran. (1 ms total)'
echo '[  PASSED  ] 1 test.'\n`

  test('passes the output and the success of its command through', () => {
    expect(wrapping(START + PASS)).toMatchObject({
      code: 0,
      result: 'success',
      printed: expect.stringMatching(/OK \] Kiln.Heats[^]*the report says passed/)
    })
  })

  test('stops a stalled test and fails the job', () => {
    expect(wrapping(`${START}sleep 50`, 'stall: 1s')).toMatchObject({
      code: 1,
      result: 'failure',
      printed: expect.stringContaining('the report says blocking')
    })
  })
})
