// Simulated runs whose base fails too, in a way that may or may not be the same.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { DIGEST_FILE, writeDigest } from '../../src/collect/digests/digest.ts'
import { Recorder } from '../../src/collect/sources/recorder.ts'
import { SavedRun } from '../../src/collect/sources/saved-run.ts'
import { job, OLD_TEST, testsWithOld } from '../support/broken-base.js'
import { zip } from '../support/github.js'
import { ctest, failing, gtest, history, run, text } from '../support/simulate.js'
import { SCOPE, sourceOf, TODAY, triage, triageServed, triageWhole, verdicts } from '../support/triage.js'

const TESTS = testsWithOld()
const jobsOf = (stream, command = './unit') => ({ Linux: [job(['Unit', command, stream])] })
/** The change prints `now`, and the base's runs print the others, newest first. */
const worldOf = (now, onBase, command) => ({
  run: run(jobsOf(now, command)),
  base: history(onBase.length, age => jobsOf(onBase[age], command))
})
const failsWith = (message, line) => gtest(TESTS, { fail: { [OLD_TEST]: message }, line })
const outcomeOf = async world => (await triage(world)).outcome
const cluesOf = ({ findings }) => findings.flatMap(({ clues }) => clues).join('\n')

test.each([
  ['an id that varies on the base', 'no order 70412', ['no order 51877', 'no order 93020'], 'excused'],
  ['an id that is steady on the base', 'no order 70412', ['no order 51877', 'no order 51877'], 'blocking'],
  ['an id with one base run', 'no order 70412', ['no order 51877'], 'blocking'],
  ['a word in place of an id that varies', 'no order None', ['no order 51877', 'no order 93020'], 'blocking'],
  ['a steady value beside one that varies', 'order 7 costs 5', ['order 8 costs 4', 'order 9 costs 4'], 'blocking'],
  ['a value that one commit changed', 'got 7', ['got 5', 'got 5', 'got 3', 'got 3'], 'blocking'],
  ['a fraction that is steady on the base', 'off by 0.31', ['off by 0.25', 'off by 0.25'], 'blocking'],
  ['an exact fraction that varies on the base', 'got 1.3, want 1', ['got 1.2, want 1', 'got 1.4, want 1'], 'excused'],
  [
    'an exact fraction far from those of the base',
    'got 9.5, want 1',
    ['got 1.2, want 1', 'got 1.4, want 1'],
    'blocking'
  ],
  ['a port that varies on the base', 'bound port 40003', ['bound port 40001', 'bound port 51000'], 'excused'],
  ['a port that is steady on the base', 'bound port 40003', ['bound port 40001', 'bound port 40001'], 'blocking'],
  [
    'an order that varies on the base',
    'got [fig, pear, date]',
    ['got [date, fig, pear]', 'got [pear, date, fig]'],
    'excused'
  ],
  [
    'an order that is steady on the base',
    'got [fig, pear, date]',
    ['got [date, fig, pear]', 'got [date, fig, pear]'],
    'blocking'
  ],
  ['a fraction that varies on the base', 'off by 0.31', ['off by 0.25', 'off by 0.28'], 'excused']
])('%s: %j against %j is %s', async (_, now, onBase, outcome) => {
  const streams = onBase.map(message => failsWith(message))
  expect(await outcomeOf(worldOf(failsWith(now), streams))).toBe(outcome)
})

test('a refusal shows the first line that differs', async () => {
  const report = await triage(
    worldOf(failsWith('no index\nshelf 4 is empty'), [failsWith('no index\nshelf 2 is empty')])
  )
  expect(cluesOf(report)).toContain('`shelf 4 is empty` here, and `shelf 2 is empty` on the base')
})

describe('a check with a twin seven lines below it', () => {
  const FILE = 'test/gtest/ops.cpp'
  const MESSAGE = 'Value of: shelf.ok()\n  Actual: false\nExpected: true'
  const source = Array.from({ length: 30 }, (_, n) => ([10, 17].includes(n + 1) ? 'check();' : `step${n}();`)).join(
    '\n'
  )
  function movedBy(added, line) {
    const world = worldOf(failsWith(MESSAGE, line), [failsWith(MESSAGE, 10), failsWith(MESSAGE, 10)])
    world.run.sources = { [FILE]: '// A note.\n'.repeat(added) + source }
    for (const baseRun of world.base) baseRun.sources = { [FILE]: source }
    return { ...world, tree: [FILE] }
  }

  test.each([
    [7, 17, 'excused'],
    [0, 17, 'blocking'],
    [3, 20, 'blocking']
  ])('moved by %i lines, a failure at line %i is %s', async (added, line, outcome) => {
    expect((await triageServed(movedBy(added, line))).report.outcome).toBe(outcome)
  })

  test("a pull request's lines are those of the merge that its job checked out", async () => {
    const merge = 'ab'.repeat(20)
    const world = { ...movedBy(3, 17), commits: { [merge]: movedBy(7, 17).run.sources } }
    expect(await outcomeOf(world)).toBe('blocking')
    const [linux] = world.run.jobs
    const fetched = `[command]/usr/bin/git fetch --depth=1 origin +${merge}:refs/remotes/pull/77/merge`
    linux.log = linux.log.replace(/(\S+ )Runner name.*\n/, `$&$1${fetched}\n`)
    expect(await outcomeOf(world)).toBe('excused')
  })

  test('a saved run holds the source that the verdict rests on', async () => {
    const world = movedBy(0, 17)
    const folder = mkdtempSync(join(tmpdir(), 'moved-'))
    try {
      const recorder = await Recorder.open(sourceOf(world), folder, SCOPE, TODAY)
      await triageWhole(world, {}, { source: recorder })
      recorder.close()
      const { report } = await triageWhole(world, {}, { source: await SavedRun.open(folder) })
      expect(cluesOf(report)).toContain("which is line 10 in this change's source")
    } finally {
      rmSync(folder, { recursive: true })
    }
  })
})

describe('a failure that is longer than a digest keeps', () => {
  const long = ending => failsWith(`${'the shelf said '.repeat(60)}${ending}`)
  async function withDigest(now, { format, logsExpired }) {
    const world = worldOf(long(now), [long('no')])
    const [baseRun] = world.base
    const written = writeDigest((await triageWhole({ run: baseRun })).evidence)
    const json = JSON.parse(gunzipSync(written), (key, value) =>
      format < 3 && key === 'hash' && typeof value === 'string' ? undefined : value
    )
    if (logsExpired) for (const baseJob of baseRun.jobs) baseJob.log = null
    const source = {
      ...sourceOf(world),
      digests: async () => [{ id: 1, name: 'digest', runId: baseRun.id, sizeBytes: 1, createdAt: 0 }],
      artifact: async () => zip({ [DIGEST_FILE]: gzipSync(JSON.stringify({ ...json, format })) })
    }
    return (await triageWhole(world, {}, { source })).report.outcome
  }

  test.each([
    ['no', 3, true, 'excused'],
    ['yes', 3, true, 'blocking'],
    ['no', 2, false, 'excused'],
    ['yes', 2, false, 'blocking'],
    ['no', 2, true, 'blocking']
  ])('ending in %j, with format %i and expired logs %s, is %s', async (now, format, logsExpired, outcome) => {
    expect(await withDigest(now, { format, logsExpired })).toBe(outcome)
  })
})

describe('a test that hits its own time limit', () => {
  const session = (...lines) =>
    [
      '======== test session starts ========',
      'collected 2 items',
      '',
      'test_till.py::test_opens PASSED [ 50%]',
      ...lines
    ].join('\n')
  const passes = text(session('test_till.py::test_syncs PASSED [100%]', '======== 2 passed in 0.11s ========'))
  const timesOut = failing(
    session(
      'test_till.py::test_syncs FAILED [100%]',
      '======== FAILURES ========',
      '________ test_syncs ________',
      '>       sync()',
      'E       Failed: Timeout >2.0s',
      'test_till.py:9: Failed',
      '======== 1 failed, 1 passed in 2.11s ========'
    )
  )

  test.each([
    ['flaky', 'now and then', [passes, timesOut, passes, timesOut, passes]],
    ['hang', 'never', [passes, passes, passes, passes, passes]]
  ])('is %s if the base does so %s', async (verdict, _, onBase) => {
    const report = await triage(worldOf(timesOut, onBase, 'pytest -v'))
    expect(verdicts(report)).toEqual([`${verdict} test_till.py::test_syncs`])
  })
})

test.each([
  ['no till', 'preexisting'],
  ['no shelf', 'unconfirmed']
])('a conftest.py that fails to load with %j is %s, and blocks since no test ran', async (error, verdict) => {
  const stream = (line, message) =>
    failing(
      [
        "ImportError while loading conftest '/work/shop/tests/conftest.py'.",
        `tests/conftest.py:${line}: in <module>`,
        '    import shop',
        `E   ValueError: ${message}`
      ].join('\n')
    )
  const report = await triage(worldOf(stream(5, error), [stream(3, 'no till')], 'pytest'))
  expect(verdicts(report)).toContain(`${verdict} conftest.py`)
  expect(report.outcome).toBe('blocking')
})

describe('a program that names no tests', () => {
  const entry = line =>
    ctest({
      sums: failing(
        [line, ...Array.from({ length: 400 }, (_, n) => `checked row ${n}`), 'error: the last row is wrong'].join('\n')
      )
    })

  test.each([
    ['the header is fine', 'excused'],
    ['error: the header is wrong', 'blocking']
  ])('that prints %j long before its old error is %s', async (line, outcome) => {
    expect(await outcomeOf(worldOf(entry(line), [entry('the header is fine')], 'ctest -V'))).toBe(outcome)
  })
})

test.each([
  [99, 'excused'],
  [100, 'blocking']
])('a build with %i errors, where the base has 99, is %s', async (count, outcome) => {
  const errors = length =>
    failing(Array.from({ length }, (_, n) => `/src/a.cpp:${n + 1}:9: error: no member named 'f${n}'`).join('\n'))
  const report = await triage(worldOf(errors(count), [errors(99)], 'make'))
  expect(verdicts(report).includes('preexisting job')).toBe(outcome === 'excused')
})

test.each([
  [17, 'preexisting'],
  [21, 'unconfirmed']
])("Gradle's short form at line %i, where the base has line 17, is %s", async (line, verdict) => {
  const stream = at =>
    failing(
      `> Task :test FAILED\n\nTillTest > pays() FAILED\n    shop.Refused at TillTest.java:${at}\n\n1 test completed, 1 failed`
    )
  const report = await triage(worldOf(stream(line), [stream(17)], './gradlew test --continue'))
  expect(report.findings.map(finding => finding.verdict)).toContain(verdict)
})
