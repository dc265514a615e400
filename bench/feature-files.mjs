// Simulated local files in the shapes that projects write. A maker takes a folder and a size, and gives the verdict that
// `subjects` tests or jobs must get.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FAMILIES, runnerLog, selected, TIERS } from '../__tests__/support/categories.js'
import { fails } from '../__tests__/support/scenes.js'
import { cases, gtest } from '../__tests__/support/simulate.js'
import { failWith, range, STAMP, word } from './parts.mjs'

const step = (command, lines) => [`##[group]Run ${command}`, command, '##[endgroup]', ...lines]
const FAILED = '##[error]Process completed with exit code 1.'

function writeLog(dir, name, lines) {
  writeFileSync(join(dir, name), [...lines, 'Cleaning up orphan processes'].map(line => `${STAMP}${line}\n`).join(''))
}

/** One small report for each class, with its properties, its output and a deep stack trace in every tenth. */
export function surefireReports(dir, size) {
  const properties = range(60).map(n => `<property name="java.${word(n)}" value="/opt/jdk/lib/${word(n)}"/>\n`)
  const frames = range(70).map(n => `\tat org.junit.platform.engine.Node${n}.execute(Node${n}.java:${n + 40})\n`)
  for (const n of range(size)) {
    const owner = `post.Sorter${word(n)}Test`
    const trace = `java.lang.AssertionError: no bin for ${word(n)}\n\tat ${owner}.sorts0(SorterTest.java:31)\n${frames.join('')}`
    const body = k =>
      k + (n % 10)
        ? ''
        : `<failure message="no bin for ${word(n)}" type="java.lang.AssertionError"><![CDATA[${trace}]]></failure>`
    const testCase = k =>
      `<testcase name="sorts${k}" classname="${owner}" time="0.01">${body(k)}<system-out><![CDATA[sorted ${k}]]></system-out></testcase>\n`
    const suite = `<testsuite name="${owner}" tests="12">\n<properties>\n${properties.join('')}</properties>\n${range(12).map(testCase).join('')}</testsuite>\n`
    writeFileSync(join(dir, `TEST-${owner}.xml`), suite)
  }
  return { verdict: 'unconfirmed', subjects: size / 10 }
}

/** Many files have a failing test of the same name, each with a traceback. */
export function pytestTracebacks(dir, size) {
  const file = n => `tests/test_${word(n)}.py`
  const traceback = n => [
    '________ test_heats ________',
    ...range(30).map(k => `        shelf_${k} = kiln.load(${k})`),
    '>       assert kiln.heat() == 90',
    `E       KeyError: '${word(n)}'`,
    '',
    `${file(n)}:41: KeyError`
  ]
  const lines = [
    '=== test session starts ===',
    ...range(size).map(n => `${file(n)} ....F....  [ 50%]`),
    '=== FAILURES ===',
    ...range(size).flatMap(traceback),
    '=== short test summary info ===',
    ...range(size).map(n => `FAILED ${file(n)}::test_heats - KeyError: '${word(n)}'`),
    `=== ${size} failed, ${size * 8} passed in 90.00s ===`
  ]
  writeLog(dir, 'job.log', step('pytest', [...lines, FAILED]))
  return { verdict: 'unconfirmed', subjects: size }
}

/** Each package has a failing test, and each test prints a line. */
export function goPackages(dir, size) {
  const test = n => k => [
    `=== RUN   TestHeats${k}`,
    `    kiln_test.go:${k + 9}: ${k ? 'warming up' : `no fuel for ${word(n)}`}`,
    `--- ${k ? 'PASS' : 'FAIL'}: TestHeats${k} (0.01s)`
  ]
  const lines = range(size).flatMap(n => [...range(20).flatMap(test(n)), 'FAIL', `FAIL\texample.com/${word(n)}\t1.0s`])
  writeLog(dir, 'job.log', step('go test -v ./...', [...lines, FAILED]))
  return { verdict: 'unconfirmed', subjects: size }
}

export function lintErrors(dir, size) {
  const lines = range(size).flatMap(n => [
    `src/${word(n)}.ts`,
    `  ${n}:1  error  '${word(n)}' is never used  no-unused-vars`
  ])
  writeLog(dir, 'job.log', step('npm run lint', [...lines, FAILED]))
  return { verdict: 'unconfirmed', subjects: 1 }
}

export function manySteps(dir, size) {
  const output = n => range(100).map(k => (k % 25 ? `packed ${word(k)}` : `could not sign ${word(n)}`))
  const steps = range(size).flatMap(n => step(`./pack.sh ${word(n)}`, output(n)))
  writeLog(dir, 'job.log', [...steps, FAILED])
  return { verdict: 'unconfirmed', subjects: 1 }
}

/** `job.log` and `base.log`, in which each step fails in the same test. */
export function failedSteps(dir, size) {
  const test = { name: 'Kiln.Heats', ms: 5 }
  const output = n => gtest([test], { fail: { [test.name]: `no fuel for ${word(n)}` } }).lines.map(([, line]) => line)
  const steps = range(size).flatMap(n => step(`./suite --shelf ${word(n)}`, [...output(n), FAILED]))
  for (const name of ['job.log', 'base.log']) writeLog(dir, name, steps)
  return { verdict: 'preexisting', subjects: 1 }
}

/** `job.log` and `base.log`, in which each step fails to compile a file. */
export function failedBuilds(dir, size) {
  const error = n => `/src/${word(n)}.cpp:4:9: error: use of undeclared identifier '${word(n)}'`
  const steps = range(size).flatMap(n => step(`c++ -c ${word(n)}.cpp`, [error(n), FAILED]))
  for (const name of ['job.log', 'base.log']) writeLog(dir, name, steps)
  return { verdict: 'preexisting', subjects: 1 }
}

/** A `test_categories.yaml` with a key for each GPU family, and a log of `size` tests. Gives twenty of their names. */
export function categories(dir, size) {
  const names = cases(size).map(({ name }) => name)
  const keyOf = (gpu, n) => [
    `  exclude_gpu_${gpu}:`,
    '    test_patterns:',
    ...range(size / 100).map(k => `      - "*/Old${word(k)}${n}.*" # OLD-${k}`),
    `    labels: [${TIERS}, ex_gpu_${gpu}]`
  ]
  const tiers = TIERS.map(tier => `  ${tier}: { test_patterns: ['*'], exclude: ['*DISABLED*'], labels: [${tier}] }`)
  const file = ['test_categories:', ...tiers, 'exclude_gpu:', ...FAMILIES.flatMap(keyOf), ''].join('\n')
  writeFileSync(join(dir, 'test_categories.yaml'), file)
  const job = { gpu: 'gfx94X', os: 'linux', category: 'standard' }
  const entries = selected({ lib: file }, job).map(entry => ({ ...entry, tests: names }))
  const chosen = range(20).map(n => names[(n * size) / 20])
  writeFileSync(join(dir, 'job.log'), runnerLog(entries, { ...job, fails: chosen }))
  return chosen
}

/** The log of each job of a run, as GitHub's archive names them. */
export function jobLogs(dir, size) {
  for (const n of range(size)) {
    const lines = range(500).map(k => `[${k}/500] Building CXX object ${word(n)}/${word(k)}.o`)
    const error = n % 10 ? [] : [`/src/${word(n)}.cpp:4:9: error: use of undeclared identifier '${word(n)}'`, FAILED]
    writeLog(dir, `${n}_Build ${word(n)}.txt`, step('ninja', [...lines, ...error]))
  }
  return { verdict: 'unconfirmed', subjects: size / 10 }
}

/** ctest's JUnit report, with the output of one GoogleTest case in each entry. */
export function ctestReport(dir, size) {
  const entry = (test, n) => {
    const { lines, status } = gtest([test], n % 100 ? {} : fails(test.name))
    const result = status === 'Passed' ? 'status="run">' : 'status="fail"><failure message="Failed"/>'
    const output = lines.map(([, line]) => line.replaceAll('<', '&lt;')).join('\n')
    return `<testcase name="${test.name}" classname="${test.name}" time="0.2" ${result}<system-out>${output}</system-out></testcase>\n`
  }
  writeFileSync(join(dir, 'ctest.xml'), `<testsuite name="(empty)">\n${cases(size).map(entry).join('')}</testsuite>\n`)
  return { verdict: 'unconfirmed', subjects: size / 100 }
}

/** `before.log` and `after.log`, each with `rounds` runs of a suite. Only in the first do `size` tests fail. */
export function beforeAndAfter(dir, size, rounds) {
  const tests = cases(size * 2)
  const round = options => gtest(tests, options).lines.map(([, line]) => line)
  const write = (name, options, end) =>
    writeLog(dir, name, step('./suite', [...range(rounds).flatMap(() => round(options)), ...end]))
  const broken = tests.slice(size).map(({ name }) => name)
  const failures = failWith(broken, n => `no kernel for ${word(n)}`)
  write('before.log', failures, [FAILED])
  write('after.log', {}, [])
}
