// Failures that are easy to leave without their names. The plain `FAIL` lines are made up, and the rest is recorded.
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { failing, history, host, on, run } from '../support/simulate.js'
import { failedStep, triage, triageText, triageTextWith, verdicts } from '../support/triage.js'
import { outcomeOnBase } from './on-base.js'
import { failedNames, failuresOf, scene, stepOf } from './scenes.js'

test.each([
  ['pytest/crash-installed', ['site-packages/test_installed.py::test_heats']],
  ['pytest/nested-quiet', ['test_crash.py::test_cools', 'test_crash.py::test_runs_pytest']],
  ['mocha/nested', ['Cart runs Mocha', 'Cart with these items: sums', 'Till prints']],
  ['jest/long-title', ['code.js › formats:']]
])('%s names %j, each with a message', async (recording, names) => {
  const step = await stepOf(scene(recording))
  expect(failedNames(step)).toEqual(names)
  expect(failuresOf(step).filter(({ failure }) => failure.message === '')).toEqual([])
})

test.each([
  ['pytest/crash-in-fixture', 'test_crash.py'],
  ['pytest/crash-in-fixture-quiet', '/home/runner/app/test_crash.py']
])('%s is shown under its file, and is not excused', async (recording, file) => {
  const crash = scene(recording, 'pytest')
  expect(verdicts(await triageText(crash))).toEqual([`unconfirmed ${file}`])
  expect(await outcomeOnBase(crash, crash)).toBe('blocking')
})

test("a test's output is not taken for the title of its suite, so that its pass is seen", async () => {
  const report = await triageText(scene('mocha/nested'), scene('mocha/nested-pass'))
  expect(verdicts(report)).toContain('flaky Till prints (passes now)')
})

describe('a plain FAIL line', () => {
  const judge = async (...attempts) => verdicts(await triageText(...attempts))

  test.each([
    ['FAIL: heat.sh', 'heat.sh'],
    ['FAIL: kiln/heat.c -O2 (test for excess errors)', 'kiln/heat.c'],
    ['FAIL: kiln/heat.exp: print the heat', 'kiln/heat.exp'],
    ['  [FAIL] heats (0.2 s)', 'heats'],
    ['FAIL heats - got 95', 'heats'],
    ['FAILED: test_heats', 'test_heats'],
    ['[kiln] FAIL: heats', 'heats']
  ])('%j names %s', async (line, name) => {
    expect(await judge(failedStep(line))).toEqual([`unconfirmed ${name}`])
  })

  test.each([
    'FAIL: Broken relative link in docs/kiln.md',
    'FAIL: jsdoc2md not found in PATH',
    'FAIL Required test coverage of 76% not reached',
    '# FAIL: 2',
    'FAIL: 2',
    'FAILED: src/kiln.stamp',
    'XFAIL: heats'
  ])('%j names no test', async line => {
    expect(await judge(failedStep(line))).toEqual(['unconfirmed job'])
  })

  test('far from the end, it still names its test, which is in no count', async () => {
    const report = await triageText(failedStep(`FAIL: heats\nFAIL: cools\n${'PASS: rests\n'.repeat(2000)}`))
    expect(verdicts(report)).toEqual(['unconfirmed cools', 'unconfirmed heats'])
    expect([report.totals.failed, report.findings[0].subjects[0].isOnlyMentioned]).toEqual([0, true])
  })

  test.each([
    ['FAIL: heats', 'excused'],
    ['FAIL: heats\nFAIL: cools', 'blocking']
  ])("with a known issue for the first one's message, %j is %s", async (output, outcome) => {
    const config = JSON.stringify({ 'known-issues': [{ message: 'heats', ticket: 'T-1', expiry: '2027-01-01' }] })
    const jobs = lines => ({ Linux: [on(host('lab-1'), null, { steps: [['Test', './check', failing(lines)]] })] })
    const world = { config, run: run(jobs(output)), base: history(2, () => jobs('FAIL: heats')) }
    expect((await triage(world)).outcome).toBe(outcome)
  })

  test('it is no evidence, for the base or for a known issue', async () => {
    const log = failedStep('FAIL: heats (got 95)')
    expect(await outcomeOnBase(log, log)).toBe('blocking')
    const knownIssues = [{ test: 'heats', ticket: 'T', expiry: '2999-01-01' }]
    expect((await triageTextWith({ ...DEFAULT_CONFIG, knownIssues }, log)).outcome).toBe('blocking')
  })
})
