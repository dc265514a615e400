import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { LIMITS } from '../../src/model/limits.ts'
import { failedStep, findingOf, recorded, triageText, verdicts } from '../support/triage.js'

const plain = String(recorded('ctest3-verbose.log'))
const eachLine = change => plain.replace(/^.*\n/gm, change)

test.each([
  ['CRLF', plain.replaceAll('\n', '\r\n')],
  ['a BOM', `\ufeff${plain}`],
  ['BOMs inside', eachLine(line => `\ufeff${line}`)],
  ['UTF-16', Buffer.from(`\ufeff${plain}`, 'utf16le')],
  ['colour', eachLine(line => `\u001b[0;32m${line.replace('] ', '] \u001b[m')}`)],
  ['trailing spaces', plain.replaceAll('\n', ' \t\n')],
  ['no last newline', plain.trimEnd()]
])('a log with %s reads like a clean one', async (_, log) => {
  expect(await triageText(log)).toEqual(await triageText(plain))
})

test.each(['2026-11-20T10:00:00.1234567Z ', '[2026-11-20T10:00:00.123Z] ', '10:00:00  '])(
  'the timestamp %s hides nothing',
  async stamp => {
    const names = report => report.findings.flatMap(({ subjects }) => subjects.map(({ test }) => test)).sort()
    expect(names(await triageText(eachLine(line => stamp + line)))).toEqual(names(await triageText(plain)))
  }
)

test('a Windows exit code that wraps is a crash of the case in flight', async () => {
  const log =
    '    Start 1: all\n1/1 Test #1: all ......Exit code 0xc0000374\n***Exception:  38.80 sec\n[ RUN      ] Kiln.Heats\n\n0% tests passed, 1 tests failed out of 1\n'
  expect((await triageText(log)).findings).toMatchObject([
    { kind: 'crash', message: 'Exit code 0xc0000374', subjects: [{ test: 'Kiln.Heats' }] }
  ])
})

test("MSVC's locations are read, also through a problem matcher", async () => {
  const log = failedStep(
    '[ RUN      ] Kiln.Heats\n##[error]C:\\w\\kiln.cpp(12): error: Value of: hot\n[  FAILED  ] Kiln.Heats (1 ms)'
  )
  expect((await triageText(log)).findings).toMatchObject([
    { message: 'Value of: hot', subjects: [{ location: { file: 'C:\\w\\kiln.cpp', line: 12 } }] }
  ])
})

test("MIGraphX's harness names its cases", async () => {
  const log =
    '[   RUN    ] dot<int8_t, int32_t>\n[ COMPLETE ] dot<int8_t, int32_t> (5.4ms)\n[   RUN    ] gemm\nRMS Error: 0.11\n/src/verify.cpp:254:\n    FAILED: passed [ 0 ]\n[  FAILED  ] gemm (47.9ms): Test failure\n'
  const report = await triageText(log)
  expect([verdicts(report), report.totals.passed]).toEqual([['unconfirmed gemm'], 1])
  expect(findingOf(report, 'gemm').subjects[0].location).toEqual({ file: '/src/verify.cpp', line: 254 })
})

test("a lit crash is known by its top frame, below LLVM's handler", async () => {
  const crash = frame =>
    `FAIL: MLIR :: a.mlir (1 of 1)\n${'*'.repeat(20)} TEST 'MLIR :: a.mlir' FAILED ${'*'.repeat(20)}\nStack dump:\n #0 0x5611 llvm::sys::PrintStackTrace(int)\n #1 0x7f22 ${frame} (/lib/libhip.so+0x21)\n${'*'.repeat(20)}\n`
  const [one, other] = await Promise.all(
    ['hipLaunch', 'hipFree'].map(async frame => (await triageText(crash(frame))).findings[0])
  )
  expect(one.kind).toBe('crash')
  expect(one.fingerprint).not.toBe(other.fingerprint)
})

test("a script's own group is output, and no step's header", async () => {
  const log = failedStep(
    '##[group]Run the tests\n[ RUN      ] Kiln.Heats\n[  FAILED  ] Kiln.Heats (1 ms)\n##[endgroup]'
  )
  expect(verdicts(await triageText(log))).toEqual(['unconfirmed Kiln.Heats'])
})

test("Jenkins' closing lines give the conclusion", async () => {
  expect((await triageText('building\nFinished: SUCCESS\n')).outcome).toBe('passed')
  const outage =
    'curl: (6) Could not resolve host: example.com\n[Pipeline] }\nERROR: script returned exit code 6\nFinished: FAILURE\n'
  expect(verdicts(await triageText(outage))).toEqual(['infrastructure job'])
})

test('failures that pytest only counts are still failures', async () => {
  expect(verdicts(await triageText('..F [100%]\n1 failed, 2 passed in 0.02s\n'))).toEqual([
    'unconfirmed (tests that pytest did not name)'
  ])
})

test.each([
  [
    'GoogleTest',
    '[  FAILED  ] S.X (0 ms)\n',
    passed => `[==========] 3 tests from 1 test suite ran.\n[  PASSED  ] ${passed} tests.\n`,
    '[  SKIPPED ] 1 test.\n'
  ],
  [
    'lit',
    'FAIL: K :: x.test (1 of 3)\n',
    passed => `-- Testing: 3 tests\nTesting Time: 1s\n  Passed: ${passed}\n`.slice(passed === 2 ? 20 : 0),
    '  Unsupported: 1\n'
  ]
])('a quiet run of %s clears a failure only if it skips no more', async (_, failure, summary, skip) => {
  const first = failure + summary(2)
  expect((await triageText(first, summary(3))).outcome).toBe('passed')
  expect((await triageText(first, summary(3) + skip)).outcome).toBe('blocking')
})

test('a session inside captured output is not read as tests', async () => {
  const inner =
    '=== test session starts ===\n=== short test summary info ===\nFAILED test_in.py::test_inner\n=== 1 failed in 0.02s ===\n'
  const log = `=== test session starts ===\n=== PASSES ===\n--- Captured stdout call ---\n${inner}=== 1 passed in 0.07s ===\n`
  expect((await triageText(log)).findings).toEqual([])
})

test('text that says nothing of its end is not passed', async () => {
  expect(await triageText('hello\n')).toMatchObject({
    outcome: 'blocking',
    gaps: [{ why: expect.stringContaining('no test results') }]
  })
})

test('a marker at the end of a very long line is found', async () => {
  const log = `[ RUN      ] Kiln.Heats\n${'x'.repeat(3e6)}[  FAILED  ] Kiln.Heats (1 ms)\n`
  expect((await triageText(log)).findings).toMatchObject([{ kind: 'failure', subjects: [{ test: 'Kiln.Heats' }] }])
})

test('passes past the limit are counted, and one that clears a failure is still seen', async () => {
  const count = LIMITS.namedPasses + 10
  const passes = Array.from({ length: count }, (_, n) => `[       OK ] S.T${n} (0 ms)\n`).join('')
  const frame = (tests, passed) =>
    `[==========] Running 1 test from 1 test suite.\n${tests}[==========] 1 test from 1 test suite ran.\n[  PASSED  ] ${passed} tests.\n`
  const report = await triageText(
    frame('[  FAILED  ] S.X (0 ms)\n', 0) + frame(`${passes}[       OK ] S.X (0 ms)\n`, count + 1)
  )
  expect([verdicts(report), report.totals.passed]).toEqual([['flaky S.X (passes now)'], count + 1])
})

test('a log of endless steps is refused', async () => {
  const steps = Buffer.from('##[error]Process completed with exit code 1.\n'.repeat(LIMITS.stepsPerLog + 1))
  await expect(readLog([steps], DEFAULT_CONFIG)).rejects.toThrow('limit of 10,000 steps')
})

test('a line past the limit is refused without reading the rest', async () => {
  let chunks = 0
  function* endless() {
    for (; ; chunks++) yield Buffer.alloc(2 ** 20, 'x')
  }
  await expect(readLog(endless(), DEFAULT_CONFIG)).rejects.toThrow('line longer than the limit of 64 MiB')
  expect(chunks).toBeLessThan(100)
})
