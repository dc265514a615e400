// These fixtures come from the real tools; scripts/record-fixtures.sh makes them.
import { findingOf, recorded, triageText, verdicts } from '../support/triage.js'

const read = (...names) => triageText(names.map(recorded))
const HANGS = ['hang Chatty.Hangs', 'hang Door.Hang', 'hang silent_hang']
const CASES = [
  'Crash.Segfaults',
  'Depot',
  'Kiln.Flake',
  'Kiln.Regression',
  'Plain.Throws',
  'Small/Sized.Fits/1',
  'Typed/0.Halves'
]
const ENTRIES = ['crash_on_exit', 'fail_regex', 'fixture_setup', 'missing', 'needs_fixture']
const once = names => names.map(name => `unconfirmed ${name}`)

describe.each(['ctest3', 'ctest4'])('%s', ctest => {
  test.each(['verbose.log', 'on-failure.log', 'parallel.log', 'junit.xml', 'Test.xml'])(
    '%s names the innermost failures',
    async file => {
      const report = await read(`${ctest}-${file}`)
      expect(verdicts(report)).toEqual([...HANGS, ...once([...CASES, ...ENTRIES])])
      expect(findingOf(report, 'Kiln.Regression').subjects[0]).toMatchObject({
        entry: 'planted_suite',
        location: { file: expect.stringMatching(/gtest.planted.cpp$/), line: 7 }
      })
    }
  )

  test('a report counts its own entries, and one that could not start has failed', async () => {
    for (const file of ['junit.xml', 'Test.xml', 'quiet.log'])
      expect((await read(`${ctest}-${file}`)).totals).toEqual({ passed: 1, failed: 11, skipped: 2 })
  })

  test('a quiet log and its report are one execution, with no entry beside its cases', async () => {
    const report = await read(`${ctest}-quiet.log`, `${ctest}-junit.xml`)
    expect(verdicts(report)).toEqual([...HANGS, ...once([...CASES, ...ENTRIES])])
    expect(report.totals).toEqual({ passed: 1, failed: 11, skipped: 2 })
  })

  test('--repeat gives further tries', async () => {
    expect(verdicts(await read(`${ctest}-repeat.log`))).toEqual([
      'flaky Kiln.Flake (passes now)',
      'regression Kiln.Regression'
    ])
  })
})

describe('GoogleTest', () => {
  test('a log and a report give a failure the same fingerprint', async () => {
    const [log, xml] = await Promise.all(
      ['gtest.log', 'gtest.xml'].map(async name => findingOf(await read(name), 'Small/Sized.Fits/1'))
    )
    expect(log.message).toBe('Expected: (GetParam()) < (10), actual: 20 vs 10')
    expect(xml.fingerprint).toBe(log.fingerprint)
  })

  test('output glued to a marker hides no pass', async () => {
    expect((await read('gtest.log')).totals).toEqual({ passed: 3, failed: 4, skipped: 2 })
  })

  test('brief output names failures and counts passes', async () => {
    expect((await read('gtest-brief.log')).totals).toMatchObject({ passed: 3, failed: 3 })
  })

  test('under --gtest_repeat a later pass shows a flake but does not undo the failure', async () => {
    const report = await read('gtest-repeat.log')
    expect(verdicts(report)).toEqual(['flaky Kiln.Flake', 'regression Kiln.Regression'])
    expect(findingOf(report, 'Kiln.Flake').seed).toBe(41)
  })
})

test('Catch2 names each failing case once, and knows a signal for a crash', async () => {
  const report = await read('catch2.log')
  expect(verdicts(report)).toEqual(once(['valve bursts', 'valve may leak', 'valve seals']))
  expect(findingOf(report, 'valve bursts').kind).toBe('crash')
  expect(verdicts(await read('catch2.xml'))).toContain('unconfirmed valve seals/when hot')
})

describe('lit', () => {
  const FAILURES = ['hang KILN :: timeout.test', ...once(['KILN :: sub/check.test', 'KILN :: unresolved.test'])]

  test.each(['lit-succinct.log', 'lit.xml'])('%s gives the FileCheck line', async name => {
    const report = await read(name)
    expect(verdicts(report)).toEqual(FAILURES)
    expect(findingOf(report, 'KILN :: sub/check.test').subjects[0].location).toEqual({
      file: '/src/lit/sub/check.test',
      line: 2
    })
  })

  test('an unexpected pass is a failure that says so, and the report adds no second try', async () => {
    const report = await read('lit-verbose.log', 'lit.xml')
    expect(verdicts(report)).toEqual([...FAILURES, 'unconfirmed KILN :: xpass.test'])
    expect(findingOf(report, 'KILN :: xpass.test').reason).toContain('passed unexpectedly')
  })

  test("Ninja's closing FAILED is no build error", async () => {
    const log = `${recorded('lit-succinct.log')}FAILED: test/CMakeFiles/check\nninja: build stopped: subcommand failed.\n`
    expect(verdicts(await triageText(log))).toEqual(FAILURES)
  })
})

describe('pytest', () => {
  const IDS = ['TestDoor::test_shuts[left - top]', 'test_flake', 'test_mended', 'test_stocks'].map(
    name => `test_kiln.py::${name}`
  )

  test.each(['pytest-default.log', 'pytest-quiet.log', 'pytest-verbose.log', 'pytest-xdist.log', 'pytest.xml'])(
    '%s gives node ids, messages and lines',
    async name => {
      const report = await read(name)
      expect(verdicts(report)).toEqual(once(IDS))
      expect(report.totals).toMatchObject({ passed: 2, failed: 4 })
      expect(findingOf(report, IDS[3])).toMatchObject({
        message: 'OSError: no depot',
        subjects: [{ location: { file: 'test_kiln.py', line: 23 } }]
      })
    }
  )

  test('reruns are further tries, also beside the report', async () => {
    const expected = [`flaky ${IDS[1]} (passes now)`, ...[0, 2, 3].map(index => `regression ${IDS[index]}`)]
    expect(verdicts(await read('pytest-reruns.log', 'pytest-reruns.xml'))).toEqual(expected)
  })

  test('a quiet session that passes clears its failures, unless it skips more', async () => {
    const again = counts => triageText(recorded('pytest-quiet.log'), `.....s [100%]\n${counts} in 0.02s\n`)
    expect((await again('6 passed, 1 skipped')).outcome).toBe('passed')
    expect((await again('5 passed, 2 skipped')).outcome).toBe('blocking')
  })

  test('an error in collection belongs to its file, and passes once a test of that file runs', async () => {
    expect(verdicts(await read('pytest-collection.log'))).toEqual(['unconfirmed test_import.py'])
    const mended = 'test_import.py::test_one PASSED [100%]\n=== 1 passed in 0.01s ===\n'
    expect(verdicts(await triageText(recorded('pytest-collection.log'), mended))).toEqual([
      'flaky test_import.py (passes now)'
    ])
  })

  test.each(['signal', 'thread'])('pytest-timeout by %s is a hang', async method => {
    expect(verdicts(await read(`pytest-timeout-${method}.log`))).toEqual(['hang test_hang.py::test_waits'])
  })

  test.each(['crash', 'crash-verbose', 'crash-xdist'])(
    'a fatal signal in pytest-%s belongs to the test in flight',
    async name => {
      expect((await read(`pytest-${name}.log`)).findings).toMatchObject([
        { kind: 'crash', subjects: [{ test: 'test_crash.py::test_segfaults', location: { line: 10 } }] }
      ])
    }
  )
})
