// Simulated inputs for the benchmark. Each maker writes into `dir` and returns the counts that a reader must find.
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cases, gtest, gtestXml, reseed } from '../__tests__/support/simulate.js'
import { failWith, STAMP, word } from './parts.mjs'

/** Cases with distinct names, of which every `every`th fails. */
function results(count, every, prefix = '', causes = 20) {
  const list = cases(count).map(({ name, ms }, n) => ({ name: `${prefix}${name}_${n}`, ms }))
  const failing = list.filter((_, n) => n % every === every - 1)
  const failures = failWith(
    failing.map(({ name }) => name),
    n => `Expected: (${word(n % causes)}) < (threshold), actual: 0.1${n} vs 0.07`
  )
  return { stream: gtest(list, failures), failed: failing.length }
}

export function gtestReports(dir, { count, files = 1, every = 1000, causes }) {
  reseed(count + files)
  let failed = 0
  for (let file = 0; file < files; file++) {
    const made = results(count / files, every, `F${file}`, causes)
    writeFileSync(join(dir, `report-${file}.xml`), gtestXml(made.stream))
    failed += made.failed
  }
  return { passed: count - failed, failed }
}

/** A surefire-like report whose cases each carry captured output. */
export function chattyReport(dir, { count, lines }) {
  const output = '12:00:01 INFO pool-1 &lt;request&gt; handled in 12 ms by the kiln controller\n'.repeat(lines)
  const one = n =>
    `<testcase classname="post.Sorter${n >> 4}Test" name="sorts${n}" time="0.01">${n % 500 ? '' : '<failure message="wrong bin">wrong bin</failure>'}<system-out>${output}</system-out></testcase>\n`
  writeFileSync(
    join(dir, 'report.xml'),
    `<testsuite name="post" tests="${count}">\n${Array.from({ length: count }, (_, n) => one(n)).join('')}</testsuite>\n`
  )
  const failed = Math.ceil(count / 500)
  return { passed: count - failed, failed }
}

/** Writes blocks until the log has `megabytes`. A block is { lines, passed, failed }. */
function log(dir, megabytes, block, { head = [], tail = () => [] } = {}) {
  const path = join(dir, 'job.log')
  const write = lines => {
    const text = lines.map(line => `${STAMP}${line}\n`).join('')
    appendFileSync(path, text)
    return text.length
  }
  const totals = { passed: 0, failed: 0 }
  write(['##[group]Run ./test.sh', './test.sh', '##[endgroup]', ...head])
  for (let size = 0, n = 1; size < megabytes * 1e6; n++) {
    const { lines, passed, failed } = block(n)
    size += write(lines)
    totals.passed += passed
    totals.failed += failed
  }
  write([...tail(totals), '##[error]Process completed with exit code 1.', 'Cleaning up orphan processes'])
  return totals
}

/** `ctest -V` over GoogleTest programs of 5,000 cases; each case prints `chatter` lines. */
export function ctestLog(dir, { megabytes, chatter = 3 }) {
  reseed(megabytes)
  const noise = Array.from(
    { length: chatter },
    (_, n) => `MIOpen(HIP): Info [FindSolution] solver ConvDirectNaive${n} workspace 0 time 0.0${n}31`
  )
  const block = n => {
    const { stream, failed } = results(5000, 2500, `E${n}`)
    const own = stream.lines.flatMap(([, line]) => (line.startsWith('[ RUN') ? [line, ...noise] : line))
    const lines = [
      `    Start ${n}: suite_${n}`,
      `${n}: Test command: /w/suite`,
      ...own.map(line => `${n}: ${line}`),
      `${n}/${n} Test #${n}: suite_${n} ....***Failed  720.00 sec`
    ]
    return { lines, passed: 5000 - failed, failed }
  }
  return log(dir, megabytes, block, {
    head: ['Test project /w'],
    tail: () => ['0% tests passed, 9 tests failed out of 9']
  })
}

/** Two logs of `--gtest_repeat` over a family of 100; only the first has failures. */
export function repeatedLogs(dir, { executions }) {
  const iteration = broken => {
    const one = k =>
      `[ RUN      ] Full/Conv.Run/${k}\n[${k === broken ? '  FAILED  ' : '       OK '}] Full/Conv.Run/${k} (3 ms)\n`
    const body = Array.from({ length: 100 }, (_, k) => one(k)).join('')
    return `Repeating all tests (iteration 1) . . .\n[==========] Running 100 tests from 1 test suite.\n${body}[==========] 100 tests from 1 test suite ran.\n`
  }
  const write = (name, brokenIn) =>
    writeFileSync(join(dir, name), Array.from({ length: executions / 100 }, (_, n) => iteration(brokenIn(n))).join(''))
  write('before.log', n => (n % 2 ? n % 100 : -1))
  write('after.log', () => -1)
  return { verdict: 'fixed', rows: executions }
}

const thousand = line => Array.from({ length: 1000 }, (_, index) => line(index))

export const pytestLog = (dir, { megabytes }) =>
  log(
    dir,
    megabytes,
    n => ({
      lines: thousand(
        k => `tests/test_ops${n}.py::TestOps::test_add[float32-${k}] ${k ? 'PASSED' : 'FAILED'}      [ 12%]`
      ),
      passed: 999,
      failed: 1
    }),
    {
      head: ['=========== test session starts ==========='],
      tail: ({ passed, failed }) => [`=== ${failed} failed, ${passed} passed in 900.00s ===`]
    }
  )

export const litLog = (dir, { megabytes }) =>
  log(
    dir,
    megabytes,
    n => ({
      lines: thousand(k => `${k ? 'PASS' : 'FAIL'}: LLVM :: CodeGen/AMDGPU/group${n}/case-${k}.ll (${k} of 1000)`),
      passed: 999,
      failed: 1
    }),
    {
      tail: ({ passed }) => ['Testing Time: 9.00s', `  Passed: ${passed}`]
    }
  )

/** A log of blocks of a thousand tests, of which the first fails. */
const blocksOf =
  (linesOf, ends) =>
  (dir, { megabytes }) =>
    log(dir, megabytes, n => ({ lines: linesOf(n), passed: 999, failed: 1 }), ends)

export const jestLog = blocksOf(
  n => [
    `FAIL src/kiln${n}.test.js`,
    '  kiln',
    ...thousand(k => `    ${k ? '✓' : '✕'} holds the temperature of shelf ${k} within its band (${k % 40} ms)`),
    '',
    '  ● kiln › holds the temperature of shelf 0 within its band',
    '',
    '    expect(received).toBe(expected)',
    ''
  ],
  {
    tail: ({ passed, failed }) => [
      `Test Suites: ${failed} failed, ${failed} total`,
      `Tests:       ${failed} failed, ${passed} passed, ${passed + failed} total`
    ]
  }
)

export const goLog = blocksOf(n => [
  ...thousand(k => [
    `=== RUN   TestHoldsTemperature${k}`,
    ...(k ? [] : ['    kiln_test.go:21: got 3, want 4']),
    `--- ${k ? 'PASS' : 'FAIL'}: TestHoldsTemperature${k} (0.01s)`
  ]).flat(),
  'FAIL',
  `FAIL\texample.com/kiln/shelf${n}\t9.000s`
])

export const cargoLog = blocksOf(n => [
  `     Running tests/shelf${n}.rs (target/debug/deps/shelf${n}-0123456789abcdef)`,
  'running 1000 tests',
  ...thousand(k => `test kiln::shelf${n}::holds_temperature_${k} ... ${k ? 'ok' : 'FAILED'}`),
  'test result: FAILED. 999 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 9.00s'
])

export const mavenLog = blocksOf(
  n => [
    `[INFO] Running post.Sorter${n}Test`,
    ...thousand(k => `12:00:01.${k} [main] INFO  post.Sorter - parcel ${k} went to its bin in 12 ms`),
    `[ERROR] Tests run: 1000, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 9 s <<< FAILURE! -- in post.Sorter${n}Test`,
    `[ERROR] post.Sorter${n}Test.sortsParcels -- Time elapsed: 0.01 s <<< FAILURE!`,
    'java.lang.AssertionError: wrong bin',
    ''
  ],
  {
    tail: ({ passed, failed }) => [
      '[INFO] Results:',
      `[ERROR] Tests run: ${passed + failed}, Failures: ${failed}, Errors: 0, Skipped: 0`
    ]
  }
)

export const tapLog = blocksOf(n => [
  '1..1000',
  ...thousand(k => `${k ? 'ok' : 'not ok'} ${k + 1} kiln ${n} holds the temperature of shelf ${k}`)
])

export const buildLog = (dir, { megabytes }) =>
  log(dir, megabytes, n => ({
    lines: thousand(k => `[${k}/9000] Building CXX object src/CMakeFiles/kiln.dir/solver/conv_${n}_${k}.cpp.o`),
    passed: 0,
    failed: 0
  }))

/** A build that prints its commands and warnings, so that no line is a test tool's or one of known progress. */
export const compilerLog = (dir, { megabytes }) =>
  log(dir, megabytes, n => ({
    lines: thousand(k =>
      k % 50
        ? `  CC      drivers/kiln/shelf${n}/${word(k)}_controller.o`
        : [
            `drivers/kiln/shelf${n}/${word(k)}.c:${k}:9: warning: unused variable 'heat' [-Wunused-variable]`,
            `  ${k} |     int heat = read_sensor(shelf);`,
            '      |         ^~~~'
          ]
    ).flat(),
    passed: 0,
    failed: 0
  }))

export const longLineLog = (dir, { megabytes }) =>
  log(dir, megabytes, n => ({
    lines: [`[ RUN      ] Dump.Tensor${n}`, `${'0.125, '.repeat(700_000)}[       OK ] Dump.Tensor${n} (9 ms)`],
    passed: 1,
    failed: 0
  }))
