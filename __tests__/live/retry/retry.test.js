// The retries of `flake-triage run`, on a stand-in for a test program that plays one given scene at each launch.
import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Log } from '../../../src/live/log.ts'
import { ProcessTree } from '../../../src/live/processes/tree.ts'
import { runRound } from '../../../src/live/resume.ts'
import { retry, showsPass } from '../../../src/live/retry/retry.ts'
import { startOf } from '../../../src/live/retry/same-start.ts'
import { Supervisor } from '../../../src/live/supervisor.ts'
import { folder } from '../../support/cli.js'
import { ctest, failuresOf, gtest, seeded, standInGtest, watched } from '../../support/watched.js'
import { NO_PROCESSES } from '../workshop.js'

const PLAYS = `case "$*" in *show-only*) exit; esac
echo "$GTEST_RANDOM_SEED$*" >> launches
n=0; while [ -e played$n ]; do n=$((n + 1)); done; : > played$n; . ./scene$n`
const SCRIPT = ['sh', '-c', './kiln']

/** A scene is shell text. This one prints lines, and exits as GoogleTest would unless it is given a code. */
const prints = (lines, code = Number(lines.join().includes('FAILED'))) =>
  `printf '%s\\n' "${lines.join('" "')}"; exit ${code}`
const scene = played =>
  Array.isArray(played) ? prints(played) : /^[A-Z]/.test(played) ? prints(gtest(played)) : played

/**
 * `prepare` may change the first round and the supervisor. A note that starts with `cancelAt` cancels the command.
 * `processes` are the trees that its launches are seen to have.
 */
async function retried(
  scenes,
  { argv = ['./kiln'], retries = 2, prepare, cancelAt, files, processes = [], hasInput = false } = {}
) {
  const texts = Object.fromEntries(scenes.map((played, index) => [`scene${index}`, scene(played)]))
  const script = `#!/bin/sh\n${PLAYS}`
  const cwd = folder({ kiln: standInGtest(PLAYS), go: script, ctest: script, ...texts, ...files })
  for (const name of ['kiln', 'go', 'ctest']) chmodSync(join(cwd, name), 0o755)
  const supervisor = new Supervisor(new Log(false), { dumpAfterMs: 60_000 }, NO_PROCESSES)
  const said = []
  supervisor.log.write = () => {}
  supervisor.log.record = lines => {
    said.push(...lines.map(line => line.replace('[flake-triage] ', '')))
    const isEndless = said.length > 60
    if (isEndless || (cancelAt && said.some(line => line.startsWith(cancelAt)))) supervisor.controller.abort()
  }
  supervisor.mayRetry = true
  supervisor.newTree = () => {
    const { history } = watched([], { cwd, processes: processes.shift() }).tree
    return Object.defineProperty(new ProcessTree(NO_PROCESSES), 'history', { value: history })
  }
  const program = { argv, cwd, env: { PATH: process.env.PATH } }
  const start = { ...(await startOf(program, supervisor.cancel)), hasInput }
  const first = await runRound(program, supervisor)
  said.length = 0
  prepare?.(first, supervisor)
  const cleared = await retry(first, retries, start, supervisor)
  return {
    cleared,
    said,
    /** The kind of each launch after the first. */
    tries: said.flatMap(line => /^(alone|again)\b/.exec(line)?.[1] ?? []).join(' '),
    launches: readFileSync(join(cwd, 'launches'), 'utf8').split('\n')
  }
}

const refusal = why => `Retrying cannot clear this failure, as ${why}.`
const difference = why => `That retry does not count, as ${why}.`
const NOT_SHOWN = 'The retry passed, but it did not show every failed test pass, so the failure stands.'
const ORDER = difference('it does not show the order in which Kiln.B failed')

/** Each row is a name, the scenes, the launches that follow the first, and the sentence that keeps the step red. */
function check(options, rows) {
  test.each(rows.map(([name, ...row]) => [name, row]))('%s', async (_, [scenes, tries, why]) => {
    const result = await retried(scenes, options)
    expect([result.cleared, result.tries]).toEqual([why === undefined, tries])
    const notes = result.said.filter(line => /^(?:Retrying cannot|That retry|The retry)/.test(line))
    expect([...new Set(notes)]).toEqual(why ? [why] : [])
  })
}
const RED = ''
const CRASH_IN_C = prints(gtest('A B C D').slice(0, 6), 139)

describe('a test program', () => {
  check({}, [
    ['clears a test that passes alone and in a replay', ['A B!', 'B', 'A B'], 'alone again'],
    ['has as many tries of each kind as retries', ['A B!', 'B!', 'B', 'A B!', 'A B'], 'alone alone again again'],
    ['is not replayed for a test that fails alone', ['A B!', 'B!', 'B!'], 'alone alone', RED],
    ['does not pass alone with a skip, or with a bad exit', ['A B!', 'B?', prints(gtest('B'), 1)], 'alone alone', RED],
    ['stays red if each replay fails', ['A B!', 'B', 'A B!', 'A B!'], 'alone again again', RED],
    [
      'is replayed for a flake beside a real failure',
      ['A! B!', 'A!', 'A!', 'B', 'A! B'],
      'alone alone alone again',
      RED
    ],
    ['stays red if the real failure then passes', ['A! B!', 'A!', 'A!', 'B', 'A B'], 'alone alone alone again', RED],
    [
      'is replayed until each flake has passed',
      ['A! B! C!', 'A!', 'A!', 'B', 'C', 'A! B C!', 'A! B C'],
      'alone alone alone alone again again',
      RED
    ],
    ['is only replayed for a failure that it does not list', ['A Z!', 'A Z'], 'again'],
    ['tries a test that failed twice only once', ['B! B!', 'B', 'B B'], 'alone again'],
    ['goes on after a replay in another order', ['A B!', 'B', 'B A', 'B A'], 'alone again again', ORDER],
    ['clears a crash, and a failure behind it', [CRASH_IN_C, 'D!', 'C', 'D', 'A B C D'], 'alone alone again'],
    ['is held to all the tests before its failure', ['A B!', 'B', 'C A B', 'C A B'], 'alone again again', ORDER]
  ])

  test('is retried with its seed, and keeps its first report', async () => {
    const scenes = ['A B!', 'B', 'A B'].map(cases => seeded(7, gtest(cases)))
    const { said, launches } = await retried(scenes, { argv: ['./kiln', '--gtest_output=xml:k.xml'] })
    expect(launches.slice(1, 3)).toEqual([
      expect.stringMatching(/^--gtest_random_seed=7 --gtest_flagfile=\S+$/),
      '--gtest_random_seed=7 --gtest_output=xml:k.retry-1.xml'
    ])
    expect(said.filter(line => !line.startsWith('ended'))).toEqual([
      'Retrying Kiln.B alone (1 of 2).',
      'alone test="Kiln.B"',
      'Retrying the whole command, in its first order (1 of 2).',
      'again',
      'A retry has cleared Kiln.B. A triage lists that as a flake.'
    ])
  })

  test('is given only the failed test to try alone', async () => {
    const { launches } = await retried(['A B!', 'cat "${1#*=}" >> launches'], { retries: 1 })
    expect(launches[2]).toBe('--gtest_filter=Kiln.B')
  })

  test.each([
    [50, 'Retrying the whole command, in its first order (1 of 1).'],
    [51, refusal('51 tests failed')]
  ])('with %i failures', async (count, note) => {
    const cases = Array.from({ length: count }, (_, index) => `Z${index}!`).join(' ')
    expect((await retried([cases, cases], { retries: 1 })).said[0]).toBe(note)
  })

  test('is not retried if it has read a file on its standard input', async () => {
    const { cleared, said } = await retried(['A B!'], { hasInput: true })
    expect([cleared, said]).toEqual([false, [refusal('the first run has used up the standard input')]])
  })

  test('is refused if a resumed part may not be cleared', async () => {
    const { said } = await retried([CRASH_IN_C, prints(gtest('D!'), 7)])
    expect(said.at(-1)).toBe(refusal('no test explains the exit code 7'))
  })

  test.each([
    ['alone', 'alone'],
    ['ended', 'alone'],
    ['again', 'alone again']
  ])('stays red if it is cancelled at the mark `%s`', async (cancelAt, tries) => {
    const result = await retried(['A B!', 'B', 'A B'], { cancelAt })
    expect([result.cleared, result.tries]).toEqual([false, tries])
  })
})

describe('a hang', () => {
  const stopping = (...stops) => ({
    argv: SCRIPT,
    prepare(round, supervisor) {
      Object.assign(round.first, { stops, exitCode: 124 })
      supervisor.stops++
    }
  })

  check(stopping({ test: 'Kiln.B' }, { test: 'Kiln.D' }), [
    ['is not retried', ['A B!'], '', RED],
    ['stays red when a flake beside it passes', ['A! B!', 'A B'], 'again', RED]
  ])
  check(stopping({ entry: 'kiln' }), [['of an entry is not retried', [ctest(['kiln', 'Failed'])], '', RED]])
})

describe('a script', () => {
  const CHECK = 'error: the glossary is stale'
  const FURTHER = difference(`\`${CHECK}\` may tell of a failure besides the tests`)
  const entry = (result, cases) => prints(ctest(['kiln', result, cases && gtest(cases)]), result === 'Passed' ? 0 : 8)

  check({ argv: SCRIPT }, [
    ['is retried whole', ['A B!', 'A B'], 'again'],
    ['has its steady failures tried alone, once', ['A! B!', 'A B!', 'A B!', 'B!'], 'again again alone', RED],
    ['must show a test pass that failed in a retry', ['A B! C', 'A B C!', 'A B'], 'again again', NOT_SHOWN],
    ['must not skip the test', ['A B!', 'A B?', 'A B?', 'B'], 'again again alone', NOT_SHOWN],
    ['must not hide a failure', ['A B!', prints(gtest('A B C!'), 0), 'A B'], 'again again', NOT_SHOWN],
    [
      'must not fail by itself in a retry',
      ['A B!', prints(gtest('A B'), 1)],
      'again',
      refusal('no test explains the exit code 1')
    ],
    [
      'must not print an error that its retry lacks',
      [[CHECK, ...gtest('A B!')], 'A B', 'A B', 'B'],
      'again again alone',
      FURTHER
    ],
    ['may print an error each time', ['A B!', 'A B'].map(cases => [CHECK, ...gtest(cases)]), 'again'],
    ['is cleared by an entry that passes', [entry('Failed', 'A B!'), entry('Passed')], 'again']
  ])

  check({ argv: SCRIPT, retries: 3 }, [
    [
      'must not print such an error in a retry that fails',
      ['A B!', [CHECK, ...gtest('A B!')], 'A B', 'A B', 'B'],
      'again again again alone',
      FURTHER
    ]
  ])

  check({ argv: ['sh', '-c', 'cmp -s kiln go || rc=1; ./kiln || rc=1; exit $rc'] }, [
    [
      'must have no check that shares the exit code',
      ['A B!'],
      '',
      refusal("`cmp -s kiln go` may have failed too, and shares the tests' exit code")
    ]
  ])

  test("does not count if its runner's log shows that the test skipped", async () => {
    const files = { 'Testing/Temporary/LastTest.log': gtest('A B?').join('\n') }
    const run = await retried([entry('Failed', 'A B!'), entry('Passed')], { argv: ['./ctest'], retries: 1, files })
    expect([run.cleared, run.said]).toEqual([
      false,
      expect.arrayContaining([difference('it may have skipped Kiln.B'), 'differed'])
    ])
  })

  test('must give its test program the same options', async () => {
    const processes = ['./kiln -a', './kiln -b'].map(command => [SCRIPT, [command]])
    const { cleared, said } = await retried(['A B!', 'A B'], { argv: SCRIPT, retries: 1, processes })
    expect([cleared, said]).toEqual([
      false,
      expect.arrayContaining([difference('Kiln.B was given other options or variables')])
    ])
  })

  test('is given the seed of the first test that has one', async () => {
    const scenes = ['A! B!', 'A B'].map(cases => [
      ...gtest(cases.split(' ')[0]),
      ...seeded(7, gtest(cases.split(' ')[1]))
    ])
    const { cleared, launches } = await retried(scenes, { argv: SCRIPT })
    expect([cleared, launches]).toEqual([true, ['', '7', '']])
    expect((await retried(['A B!', 'A B'], { argv: SCRIPT })).launches).toEqual(['', '', ''])
  })

  test('is not retried again once a retry has changed what it starts from', async () => {
    const { said } = await retried(['A B!', `: > .git; ${scene('A B!')}`], { argv: SCRIPT })
    expect(said.at(-1)).toBe(refusal('git cannot tell whether the tracked files have changed'))
  })

  test('is not tried alone once it is cancelled', async () => {
    expect((await retried(['A B!', 'A B!'], { argv: SCRIPT, retries: 1, cancelAt: 'ended' })).tries).toBe('again')
  })
})

describe('a tool that only counts its passes', () => {
  const pytest = (letters, summary) => [
    '============================= test session starts ==============================',
    `test_a.py ${letters} [100%]`,
    ...(letters.includes('F') ? ['=== short test summary info ===', 'FAILED test_a.py::test_b - assert 0'] : []),
    `=========== ${summary} in 0.01s ===========`
  ]
  const FIRST = pytest('.Fs', '1 failed, 1 passed, 1 skipped')
  const SKIPPED = difference('it may have skipped test_a.py::test_b')

  check({ argv: SCRIPT, retries: 1 }, [
    ['may skip as many tests as at first', [FIRST, pytest('..s', '2 passed, 1 skipped')], 'again'],
    ['may skip more in another tool', [FIRST, [...pytest('..s', '2 passed, 1 skipped'), ...gtest('A?')]], 'again'],
    ['must not skip more', [FIRST, [...gtest('A'), ...pytest('.ss', '1 passed, 2 skipped')]], 'again', SKIPPED],
    ['must not skip more where no test is named', [FIRST, pytest('.ss', '1 passed, 2 skipped')], 'again', SKIPPED],
    ['may skip more if it names the pass', ['A B! C', 'A B C?'], 'again']
  ])
})

test('go is told to name its tests in a retry', async () => {
  const first = ['--- FAIL: TestFires (0.00s)', '    a_test.go:3: cracked', 'FAIL', 'FAIL\tkiln\t0.01s']
  const { launches } = await retried([prints(first, 1), prints(first, 1)], { argv: ['./go', 'test'], retries: 1 })
  expect(launches.slice(0, 2)).toEqual(['test', 'test -v'])
})

describe('a reset', () => {
  const resetting = (reset, options) => ({ ...options, prepare: (_, supervisor) => (supervisor.reset = reset) })

  test('runs before each launch', async () => {
    const { cleared, launches } = await retried(['A B!', 'B', 'A B'], resetting('echo reset >> launches'))
    expect([cleared, launches.map(line => line === 'reset')]).toEqual([true, [false, true, false, true, false, false]])
  })

  test.each([[['./kiln']], [SCRIPT]])('that fails ends the retries of %j', async argv => {
    const { cleared, said } = await retried(['A B!'], resetting('echo jammed; exit 3', { argv }))
    expect([cleared, said]).toEqual([false, ['The reset ended with exit code 3.', 'jammed']])
  })

  test('may put back what the tests have changed', async () => {
    const scenes = [`: > .git; ${scene('A B!')}`, 'A B']
    expect((await retried(scenes, resetting('rm .git', { argv: SCRIPT }))).cleared).toBe(true)
    expect((await retried(scenes, resetting('true', { argv: SCRIPT }))).cleared).toBe(false)
  })
})

describe('whether a run shows that a failed test passed', () => {
  const COUNTED = { namesPasses: false, unnamedPasses: 1 }
  const [failed] = failuresOf(watched(ctest(['kiln', 'Failed', gtest('A B!')])))
  const inEntry = (...programs) => ctest(['kiln', 'Passed', programs.flatMap(gtest)])

  test.each([
    ['by name', inEntry('A? B'), {}, true],
    ['in only one of two runs', inEntry('B B?'), {}, false],
    ['in another entry', ctest(['oven', 'Passed', gtest('B')]), {}, false],
    ['among counted passes', inEntry('A', 'C'), COUNTED, true],
    ['among named passes', inEntry('A'), { ...COUNTED, namesPasses: true }, false],
    ['among no passes', inEntry('A'), { ...COUNTED, unnamedPasses: 0 }, false],
    ['in a program that did not finish', inEntry('A'), { ...COUNTED, finished: false }, false],
    ['with its entry', ctest(['oven', 'Failed'], ['kiln', 'Passed']), {}, true],
    ['with an entry that failed', ctest(['oven', 'Passed'], ['kiln', 'Failed']), {}, false],
    ["with a case that has its entry's name", gtest('A').map(line => line.replace('Kiln.A', 'kiln')), {}, false]
  ])('%s', (_, lines, session, expected) => {
    const run = watched(lines, { exitCode: 0 })
    Object.assign(run.watcher.output.sessions.findLast(({ entry }) => entry) ?? {}, session)
    expect(showsPass(run, failed)).toBe(expected)
  })
})
