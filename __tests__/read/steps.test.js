import { readJobLogs, readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { failedStep, findingOf, triageText, verdicts } from '../support/triage.js'

const stamp = n => new Date(1_790_000_000_000 + n * 1000).toISOString().replace('Z', '0000Z')
const stamped = (...parts) => parts.flat().map((line, n) => `${stamp(n)} ${line}\n`)
const job = (...parts) =>
  stamped(...parts, 'Post job cleanup.', 'git version 2', 'Cleaning up orphan processes').join('')
const script = (command, ...output) => [`##[group]Run ${command}`, command, 'shell: bash', '##[endgroup]', ...output]
const action = (name, ...output) => [`##[group]Run ${name}`, 'with:', '  size: 3', '##[endgroup]', ...output]
const read = log => readLog([Buffer.from(log)], DEFAULT_CONFIG)
const outcomeOf = async log => (await triageText(log)).outcome

const EXIT = '##[error]Process completed with exit code 1.'
const GTEST = [
  '[==========] Running 1 test from 1 test suite.',
  '[ RUN      ] Kiln.Heats',
  'kiln.cpp:9: Failure',
  'too cold',
  '[  FAILED  ] Kiln.Heats (1 ms)',
  '[==========] 1 test from 1 test suite ran.'
]

describe('a step with errors and no exit code', () => {
  test.each([
    ['an action whose error is its last line', action('acme/title@v2', '##[error]Bad title')],
    ['an action that prints more after it', action('acme/title@v2', '##[error]Bad title', 'see the guide')],
    [
      'the last action, with an error that points at a line',
      action('acme/lint@v1', '##[error]Bad tab at a.c:3:1', 'done')
    ],
    ['an action before a step that always runs', [...action('acme/title@v2', '##[error]Bad title'), ...script('ls')]],
    [
      'a script that could not start',
      [...script('ls', '##[error]An error occurred trying to start process'), ...script('id')]
    ]
  ])('has failed if it is %s', async (_, lines) => {
    expect((await triageText(job(lines))).findings).toMatchObject([
      { message: expect.stringMatching(/^(Bad|An error)/) }
    ])
  })

  test.each([
    [
      "a matcher's error before further steps",
      [...script('lint', '##[error]a.c:3:1: error: no comment'), ...script('ls')]
    ],
    ["a matcher's error in the last step", script('lint', '##[error]a.c:3:1: error: no comment')],
    [
      "a matcher's error in an action before further steps",
      [...action('acme/lint@v1', '##[error]a.c:3:1: error: no', 'done'), ...script('ls')]
    ]
  ])('has passed with %s', async (_, lines) => {
    expect(await outcomeOf(job(lines))).toBe('passed')
  })
})

describe('a composite action', () => {
  const inner = (outcome, conclusion, ...lines) => [
    '##[start-action display=Set up;id=a]',
    ...lines,
    `##[end-action id=a;outcome=${outcome};conclusion=${conclusion};duration_ms=4]`
  ]
  const limited = action('acme/setup@v1', '##[error]Unexpected HTTP response: 429')

  test('shows the outage of a nested step, whatever is skipped after it', async () => {
    const nested = inner(
      'failure',
      'failure',
      ...inner('failure', 'failure', ...limited),
      ...inner('skipped', 'skipped')
    )
    expect(verdicts(await triageText(job(action('./setup'), nested)))).toEqual(['rate-limit job'])
  })

  test('passes if the failed step may fail, and fails if a step fails without a word', async () => {
    expect(await outcomeOf(job(action('./setup'), inner('failure', 'success', ...limited)))).toBe('passed')
    expect(await outcomeOf(job(action('./setup'), inner('failure', 'failure')))).toBe('blocking')
  })
})

test("a background step's timeout ends its output", async () => {
  const log = job(
    script('./unit', ...GTEST.slice(0, 2), "##[error]The background step 'Unit' has timed out after 5 minutes.")
  )
  expect((await read(log)).sections[0]).toMatchObject({
    ending: 'timeout',
    testAttempts: [{ failure: { kind: 'timeout' } }]
  })
})

test("a step's script and variables go with its tests, without those of several lines", async () => {
  const header = ['##[group]Run cd b', 'cd b', './unit', 'shell: bash', 'env:', '  A: 1', '  B: x', 'y', '##[endgroup]']
  const [step] = (await read(job(header, GTEST, EXIT))).sections
  expect(step).toMatchObject({ script: ['cd b', './unit'], shell: 'bash' })
  expect(step.sessions[0].invocation).toEqual({ script: 'cd b\n./unit', stepVariables: ['A=1'] })
})

test('the action that wraps a command is read as a script', async () => {
  const header = [
    '##[group]Run acme/flake-triage/run@v1',
    'with:',
    '  command: cd b',
    './unit',
    '  stall: 10m',
    '##[endgroup]'
  ]
  const [step] = (await read(job(header, GTEST, EXIT))).sections
  expect(step).toMatchObject({ title: 'acme/flake-triage/run@v1: cd b', script: ['cd b', './unit'] })
})

describe('forms of a log', () => {
  const listed = (name, lines) =>
    stamped(lines)
      .map(line => `${name}\tUnit\t${line.replace('too cold', '^[[31mtoo cold^[[0m')}`)
      .join('')
  const prefixed = prefix => failedStep(GTEST.map(line => prefix + line).join('\n'))

  test.each([
    ['gh run view --log-failed', listed('linux', script('./unit', ...GTEST, EXIT))],
    ["a browser's copy", ['Run ./unit', ...GTEST, 'Error: Process completed with exit code 1.'].join('\n')],
    [
      'Buildkite',
      [...GTEST, '🚨 Error: The command exited with status 1'].map(line => `\x1b_bk;t=17\x07${line}\n`).join('')
    ],
    [
      'Travis',
      `travis_time:start:1\r\x1b[0K${GTEST.join('\n')}\nThe command "./unit" exited with 1.\n\nDone. Your build exited with 1.\n`
    ],
    ['BuildKit', prefixed('#14 3.600 ')],
    ['compose', prefixed('tests-1  | ')],
    ["a build wrapper's label", prefixed('[Kiln] ')],
    ['turbo', prefixed('@shop/web:test: ')],
    ['pnpm', prefixed('packages/web test: ')],
    ['a logger', prefixed('2026/08/07 06:03:50 ')]
  ])('%s gives the same failure', async (_, log) => {
    const report = await triageText(log)
    expect([verdicts(report), report.gaps]).toEqual([['unconfirmed Kiln.Heats'], []])
    expect(report.findings[0]).toMatchObject({ message: 'too cold', subjects: [{ location: { file: 'kiln.cpp' } }] })
  })

  test('each job in a file is read by itself', async () => {
    const file = listed('linux', script('./unit', ...GTEST, EXIT)) + listed('docs', script('./docs', 'no index', EXIT))
    const jobs = await readJobLogs([Buffer.from(file)], DEFAULT_CONFIG)
    expect(jobs.map(({ job, log }) => [job, log.shape, log.sections.length])).toEqual([
      ['linux', 'whole', 1],
      ['docs', 'whole', 1]
    ])
  })

  test("another task's pass of the same name is no retry", async () => {
    const passes = [GTEST[0], GTEST[1], '[       OK ] Kiln.Heats (1 ms)', GTEST[5]]
    const lines = GTEST.flatMap((line, n) => [`[web] ${line}`, ...(n > 1 ? [`[api] ${passes[n - 2]}`] : [])])
    const report = await triageText(failedStep(lines.join('\n')))
    expect(findingOf(report, 'Kiln.Heats')).toMatchObject({ message: 'too cold', subjects: [{ stillFailing: true }] })
  })

  test('the lines that BuildKit repeats are no second attempt', async () => {
    const lines = [
      ...GTEST.map(line => `#9 1.5 ${line}`),
      '------',
      ' > [3/3] RUN ./unit:',
      ...GTEST.map(line => `1.5 ${line}`)
    ]
    expect(verdicts(await triageText(failedStep(lines.join('\n'))))).toEqual(['unconfirmed Kiln.Heats'])
  })

  test('blank lines at the end change nothing', async () => {
    const log = stamped(script('make', 'a.c:1:2: error: too cold', EXIT)).join('')
    expect(await triageText(`${log}\n\n`)).toEqual(await triageText(log))
  })
})

describe('a log that just stops', () => {
  const heartbeats = minutes =>
    Array.from({ length: minutes }, (_, n) => `[HEARTBEAT 2026-07-07 14:${10 + n}:00] test running...`)

  test.each([
    [45, 'hang Kiln.Heats'],
    [3, 'unconfirmed Kiln.Heats']
  ])('after %i minutes of heartbeats gives %s', async (minutes, verdict) => {
    expect(verdicts(await triageText([...GTEST.slice(0, 2), ...heartbeats(minutes)].join('\n')))).toEqual([verdict])
  })
})

test("a watchdog's silence is a hang of the job", async () => {
  expect(verdicts(await triageText('building\nToo long with no output (exceeded 10m0s)\n'))).toEqual(['hang job'])
})
