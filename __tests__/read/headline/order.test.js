// The logs are written after what such programs print.
import { failedStep, triageText } from '../../support/triage.js'

const EXIT = '##[error]Process completed with exit code 1.'
const firstOf = async (...attempts) => (await triageText(...attempts)).findings[0]

/** Each step is its name, how many seconds it takes, and its lines. */
function logOf(...steps) {
  let time = 1_790_000_000_000
  const stamped = line => `${new Date((time += 10)).toISOString().replace('Z', '0000Z')} ${line}\n`
  const texts = steps.map(([name, seconds, ...lines]) => {
    const header = [`##[group]Run ./${name}`, `./${name}`, 'shell: bash', '##[endgroup]', 'starting'].map(stamped)
    time += seconds * 1000
    return [...header, ...lines.map(stamped)].join('')
  })
  return texts.join('') + stamped('Cleaning up orphan processes')
}

const reportOf = (...messages) =>
  `<testsuite name="s">${messages.map((text, n) => `<testcase name="t${n}"><failure message="${text}"/></testcase>`).join('')}</testsuite>`

test('the first failed step leads the steps that wind up after it', async () => {
  const log = logOf(['build', 5, 'Error: too cold', EXIT], ['upload', 5, 'Error: no files to send', EXIT])
  expect((await firstOf(log)).message).toBe('Error: too cold')
})

test('a failed step does not lead if the job did its work after it', async () => {
  const log = logOf(['fetch-hints', 1, 'Error: no hints today', EXIT], ['build', 600, 'Error: too cold', EXIT])
  expect((await firstOf(log)).message).toBe('Error: too cold')
})

test('a compile error leads the test failures that the build passed over', async () => {
  const output = [
    '[INFO] Running shop.CartTest',
    '[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! - in shop.CartTest',
    '[ERROR] sums(shop.CartTest)  Time elapsed: 0.1 s  <<< FAILURE!',
    'java.lang.AssertionError: expected:<90> but was:<95>',
    '[INFO] Results:',
    '[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0',
    '[INFO] Building till 1.0',
    '[ERROR] /w/Till.java:[4,8] package kiln does not exist',
    '[ERROR] Failed to execute goal compile (default) on project till: Compilation failure'
  ]
  const { findings } = await triageText(failedStep(output.join('\n')))
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('package kiln does not exist'),
    expect.stringContaining('expected:<90>')
  ])
})

test('a failed subtest leads its parent', async () => {
  const output = [
    '--- FAIL: TestCart (0.00s)',
    '    cart_test.go:9: opening the shop',
    '    --- FAIL: TestCart/empty (0.00s)',
    '        cart_test.go:14: got 3, want 0',
    'FAIL',
    'FAIL\texample.com/shop\t0.01s'
  ]
  expect((await firstOf(failedStep(output.join('\n')))).message).toBe('cart_test.go:14: got 3, want 0')
})

test.each(['', 'The engine stopped. See the root cause above.'])('a reason leads the message "%s"', async other => {
  expect((await firstOf(reportOf(other, other, 'no driver'))).message).toBe('no driver')
})

test('a failure that stands leads one that passed its retry', async () => {
  const retried = '<testcase name="a"><flakyFailure message="stale entry"/></testcase>'
  const report = reportOf('no driver').replace('<testcase', `${retried}<testcase`)
  expect((await firstOf(report)).message).toBe('no driver')
})

test('only the last command counts, where the service marks each', async () => {
  const command = (id, text, output) =>
    `travis_time:start:${id}\n$ ${text}\n${output}\ntravis_time:end:${id}:start=1,finish=2,duration=1\n`
  const log =
    command('a1', './probe', 'probe.c:1:2: error: no such header') +
    command('b2', './check', 'the quota is used up') +
    'The command "./check" exited with 1.\n\nDone. Your build exited with 1.\n'
  expect((await firstOf(log)).message).toBe('the quota is used up')
})

test('a step that was stopped leads with its ending and its last output', async () => {
  const closing = "The action 'Build' has timed out after 5 minutes."
  const { message } = await firstOf(failedStep('linking kiln\nstill running', closing))
  expect(message).toBe(`${closing} Last output: linking kiln`)
})

test('a test that was silent until a watchdog stopped it is a hang, and leads with the limit', async () => {
  const limit = 'No output has been received in the last 10 minutes, this potentially indicates a stalled build'
  const log = `travis_time:start:a1\n$ ./tests\n[==========] Running 1 test from 1 test suite.\n[ RUN      ] Kiln.Heats\n${limit}\n`
  expect(await firstOf(log)).toMatchObject({ verdict: 'hang', message: limit, subjects: [{ test: 'Kiln.Heats' }] })
})

test('an error that the step also prints when it passes gives way to a new one', async () => {
  const usual = 'ValueError: the cache is cold'
  const red = logOf(['build', 1, usual, 'upload failed after 3 tries', EXIT])
  expect((await firstOf(red)).message).toBe(usual)
  expect((await firstOf(logOf(['build', 1, usual]), red)).message).toBe('upload failed after 3 tries')
})
