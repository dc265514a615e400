// Simulated runs that each lean on one kind of verdict. A maker takes a size, and gives the world to serve and the
// verdict that `subjects` tests or jobs must get.
import { A, fails, navi, ran, shard, somePod, suite } from '../__tests__/support/scenes.js'
import { cases, ctest, failing, gtest, history, on, run, text } from '../__tests__/support/simulate.js'
import { failWith, range, word } from './parts.mjs'

const everyTenth = tests => tests.filter((_, n) => n % 10 === 5).map(({ name }) => name)
const jobsOf = (count, attemptsOf, nameOf = n => shard(1, 'gfx94X-dcgpu', 'Linux', `lib${word(n)}`)) =>
  Object.fromEntries(range(count).map(n => [nameOf(n), attemptsOf(n)]))

export function brokenBase(size) {
  const tests = cases(size * 10)
  const broken = () =>
    ran(
      tests,
      failWith(everyTenth(tests), n => `no kernel for ${word(n)}`)
    )
  const base = history(5, age => ({ [A]: [age < 4 ? broken() : ran(tests)] }))
  return { world: { run: run({ [A]: [broken(), broken()] }), base }, verdict: 'preexisting', subjects: size }
}

export function flakes(size) {
  const tests = cases(size * 10)
  const attempts = [ran(tests, { seed: 1, ...fails(...everyTenth(tests)) }), ran(tests.toReversed(), { seed: 2 })]
  const base = history(5, () => ({ [A]: [ran(tests)] }))
  return { world: { run: run({ [A]: attempts }), base }, verdict: 'flaky', subjects: size }
}

/** One parameterised test, of which other cases fail on the base. */
export function family(size) {
  const tests = range(size * 10).map(n => ({ name: `Full/GPU_Conv_FP32.Run/${n}`, ms: 50 }))
  const failingAt = offset => ran(tests, fails(...tests.filter((_, n) => n % 10 === offset).map(({ name }) => name)))
  const base = history(5, age => ({ [A]: [age % 2 ? failingAt(age) : ran(tests)] }))
  return { world: { run: run({ [A]: [failingAt(9), failingAt(9)] }), base }, verdict: 'regression', subjects: size }
}

export function knockOns(size) {
  const tests = cases(size * 2)
  const messageOf = n => (n ? `no result for ${word(n)}` : 'Memory access fault by GPU node-2 on address 0x7f00')
  const broken = () =>
    ran(
      tests,
      failWith(
        tests.slice(size).map(({ name }) => name),
        messageOf
      )
    )
  const base = history(5, () => ({ [A]: [ran(tests)] }))
  return { world: { run: run({ [A]: [broken(), broken()] }), base }, verdict: 'regression', subjects: size }
}

export function knownIssues(size) {
  const tests = cases(size * 10)
  const names = everyTenth(tests)
  const entries = names.map((name, n) => `  - { test: '${name}', ticket: '${n}', expiry: '2999-01-01' }\n`)
  const files = { '.github/flake-triage.yml': `known-issues:\n${entries.join('')}` }
  return { world: { run: run({ [A]: [ran(tests, fails(...names))] }), files }, verdict: 'known-issue', subjects: size }
}

/** Each job fails in a tool that has no reader, so its cause is found by the difference from the base. */
export function unknownTools(size) {
  const output = (n, error) =>
    range(2000)
      .map(k => (k % 40 ? `checked ${word(k)} of lib${word(n)}` : `cannot cache ${word(k)}`))
      .concat(error)
      .join('\n')
  const job = stream => [on(somePod(), null, { steps: [['Check', './check.sh', stream]] })]
  const base = history(2, () => jobsOf(size, n => job(text(output(n, [])))))
  const red = jobsOf(size, n => job(failing(output(n, `schema of ${word(n)} is stale`))))
  return { world: { run: run(red), base }, verdict: 'unconfirmed', subjects: size }
}

/** No job has the name that it has on the base, since names hold the list of changed projects. */
export function renamedLanes(size) {
  const tests = cases(50)
  const named = projects => n => `Linux (${projects} | gfx94X-dcgpu) / Test lib${word(n)} (shard 1/1)`
  const isRed = n => n % 20 === 0
  const jobs = jobsOf(size, n => [ran(tests, isRed(n) ? fails(tests[3].name) : {})], named('miopen,rocblas'))
  const base = history(5, age => jobsOf(size, () => [ran(tests)], named(`lib${word(age)}`)))
  return { world: { run: run(jobs), base }, verdict: 'regression', subjects: range(size).filter(isRed).length }
}

/** Every fifth host makes each of its three jobs fault. */
export function sickHosts(size) {
  const tests = range(size * 3).map(() => cases(200))
  const isSick = n => Math.floor(n / 3) % 5 === 0
  const fault = n => ({ crash: tests[n][99].name, crashText: ['HW Exception by GPU node-4 reason :GPU Hang'] })
  const jobs = jobsOf(size * 3, n => [on(navi(Math.floor(n / 3)), suite(tests[n], isSick(n) ? fault(n) : {}))])
  const base = history(2, age => jobsOf(size * 3, n => [on(navi(1000 + age + n), suite(tests[n]))]))
  return { world: { run: run(jobs), base }, verdict: 'infrastructure', subjects: range(size * 3).filter(isSick).length }
}

/** `gtest_discover_tests` makes a ctest entry of each case. */
export function entries(size) {
  const tests = cases(size)
  const attempt = isRed => {
    const streams = tests.map((test, n) => [test.name, gtest([test], isRed && n % 100 === 0 ? fails(test.name) : {})])
    return on(somePod(), ctest(Object.fromEntries(streams), { verbose: false }))
  }
  const base = history(2, () => ({ [A]: [attempt(false)] }))
  return {
    world: { run: run({ [A]: [attempt(true), attempt(true)] }), base },
    verdict: 'regression',
    subjects: size / 100
  }
}

/** Twenty runs of a branch. In each, a fifth of the flaky tests fail, and pass when the job is run again. */
export function flakyBranch(size) {
  const tests = cases(size * 10)
  const failingAt = age => everyTenth(tests).filter((_, n) => n % 5 === age % 5)
  const base = history(20, age => ({ [A]: [ran(tests, fails(...failingAt(age))), ran(tests)] }))
  return { run: run({ [A]: [ran(tests)] }), base }
}
