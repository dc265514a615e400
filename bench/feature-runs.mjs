// Simulated runs that each lean on one kind of verdict. A maker takes a size, and gives the world to serve and the
// verdict that `subjects` tests or jobs must get.
import { shaOf } from '../__tests__/github/stand-in/commits.js'
import { REPO } from '../__tests__/support/github.js'
import { A, fails, navi, ran, shard, somePod, suite } from '../__tests__/support/scenes.js'
import { between, cases, ctest, failing, gtest, history, on, run, text } from '../__tests__/support/simulate.js'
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

/** A test that is repeated fails each time, here and on the base, with another count of wrong values. */
export function repeatedFailure(size) {
  const test = { name: 'Kiln.Heats', ms: 5 }
  const round = () => gtest([test], { fail: { [test.name]: `${between(1, 90_000)} of 90000 values are wrong` } }).lines
  const rounds = () => range(size).flatMap(n => [[0, `Repeating all tests (iteration ${n + 1}) . . .`], ...round()])
  const job = () => ({ [A]: [on(somePod(), { lines: rounds(), ms: 5000, status: 'Failed' })] })
  return { world: { run: run(job()), base: history(2, job) }, verdict: 'preexisting', subjects: 1 }
}

/** Twenty failures that the base has too, each with a message of `size` lines whose addresses vary. */
export function longMessages(size) {
  const tests = cases(200)
  const line = k => `${word(k)} at 0x7f${between(1e9, 9e9)} differs`
  const job = () => ({
    [A]: [
      ran(
        tests,
        failWith(everyTenth(tests), () => range(size).map(line).join('\n'))
      )
    ]
  })
  return { world: { run: run(job()), base: history(4, job) }, verdict: 'preexisting', subjects: 20 }
}

/** An old failure stops each of ten jobs. Every command of the rest of their scripts must be shown to be harmless. */
export function plannedWork(size) {
  const tests = cases(50)
  const commands = range(size).map(n => `if [ -d "$OUT/${word(n)}" ]; then cp -r "$OUT/${word(n)}" logs/; fi`)
  const script = first => [first, ...commands].join('\n')
  const jobs = options =>
    jobsOf(10, () => {
      const steps = [
        ['Unit', script('./unit'), gtest(tests, options)],
        ['Pack', script('mkdir -p logs'), text('')]
      ]
      return [on(somePod(), null, { steps })]
    })
  const broken = () => jobs(failWith([tests[3].name], () => 'no kernel'))
  const base = history(3, age => (age < 2 ? broken() : jobs()))
  return { world: { run: run(broken()), base }, verdict: 'preexisting', subjects: 10 }
}

/** A pull request moves a submodule over `size` commits, and twenty tests of different files fail. */
export function suspects(size) {
  const tests = range(20).map(() => cases(20))
  const fault = n => ({ ...failWith([tests[n][3].name], () => word(n)), file: `/w/libs/lib${word(n)}/test/ops.cpp` })
  const base = history(2, () => jobsOf(20, n => [ran(tests[n])]))
  const red = run(jobsOf(20, n => [ran(tests[n], fault(n))]))
  const inner = range(size + 1).map(n => ({
    sha: shaOf(`library ${n}`),
    title: `[lib${word(n % 30)}] Tune case ${n}`,
    files: range(8).map(k => `lib${word(n % 30)}/src/case${(n + k) % 9}.cpp`)
  }))
  const outer = [
    { sha: base[0].sha, title: 'Earlier work', submodules: { libs: inner[0].sha } },
    { sha: red.sha, title: 'Bump the libraries', submodules: { libs: inner.at(-1).sha } }
  ]
  const remotes = { libs: 'http://gh.localhost/acme/libraries.git' }
  const world = { run: red, base, remotes, commits: { [REPO]: outer, 'acme/libraries': inner } }
  return { world, verdict: 'regression', subjects: 20 }
}

/** Twenty runs of a branch. In each, a fifth of the flaky tests fail, and pass when the job is run again. */
export function flakyBranch(size) {
  const tests = cases(size * 10)
  const failingAt = age => everyTenth(tests).filter((_, n) => n % 5 === age % 5)
  const base = history(20, age => ({ [A]: [ran(tests, fails(...failingAt(age))), ran(tests)] }))
  return { run: run({ [A]: [ran(tests)] }), base }
}
