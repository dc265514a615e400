// Short ways to write simulated runs.
import { between, cases, ctest, failing, gtest, gtestXml, host, on, pod, run, silent } from './simulate.js'

export const shard = (n, family = 'gfx94X-dcgpu', os = 'Linux', component = 'miopen') =>
  `${os}::release / Test ${family} / Test ${component} / Test ${component} (shard ${n}/4) (${family})`
export const [A, B, C] = [shard(1), shard(2), shard(3)]

export const suite = (list, options = {}, ctestOptions = {}) =>
  ctest({ [options.entry ?? 'miopen_gtest_standard_suite']: gtest(list, options) }, ctestOptions)
export const somePod = () => pod(`gpu${between(10_000_000, 99_999_999)}`)
export const strix = n => host(`windows-strix-halo-${n}`, { os: 'windows', arch: 'gfx1151', cus: 40 })
export const navi = (n, cus = 64) => host(`lab-navi-${n}`, { arch: 'gfx1201', cus })

export const mismatch = () => `Expected: (error) < (threshold), actual: 0.1${between(100, 999)} vs 0.07`
export const fails = (...names) => ({ fail: Object.fromEntries(names.map(name => [name, mismatch()])) })

/** One execution of the cases, on a new pod. */
export const ran = (list, options, more) => on(somePod(), suite(list, options), more)

/** One execution that prints nothing and uploads a report. */
export function reported(list, options, upload = {}) {
  const stream = gtest(list, options)
  return on(somePod(), silent(stream), {
    upload: { name: 'test-results', files: { 'gtest.xml': gtestXml(stream) }, ...upload }
  })
}

export const limited = () => on(somePod(), null, { setup: failing('##[error]Unexpected HTTP response: 429') })

/** A red dependency bump with a regression, a hang, a flake, a slow runner and a 429, among `greenJobs` others. */
export function bump({ size = 60, greenJobs = 2, attempts = 3 } = {}) {
  const linux = n => shard(n, 'gfx120X-all')
  const windows = n => shard(n, 'gfx1151', 'Windows')
  const names = [
    'GPU_ConvModel_FP32.LoadsBundledModels',
    'GPU_Softmax_FP16.BackwardLogChannel',
    'Smoke/GPU_Lstm_FP32.Forward/7'
  ]
  const lists = [...names, 'Plain.Last', 'Plain.Other'].map(name =>
    cases(size, 14).toSpliced(size >> 1, 0, { name, ms: 2000 })
  )
  const entry = 'miopen_gtest_standard_gfx120X_suite'
  const each = make => Array.from({ length: attempts }, (_, n) => make(n))
  const broken = {
    entry,
    file: '/__w/libs/libs/projects/miopen/test/gtest/conv_model.cpp',
    line: 88,
    fail: { [names[0]]: 'Value of: models.empty()\n  Actual: true\nExpected: false\nno model files found' }
  }
  const jobs = {
    [linux(1)]: each(n => on(navi(81 + n), suite(lists[0], broken))),
    [linux(2)]: each(n => on(navi(85 + n), suite(lists[1], { entry, hang: names[1] }))),
    [linux(3)]: [
      on(navi(70), suite(lists[2], { entry, ...fails(names[2]) })),
      on(navi(71), suite(lists[2], { entry }))
    ],
    [windows(1)]: [on(strix(2), suite(lists[3], { pace: 6 })), on(strix(23), suite(lists[3]))],
    [windows(2)]: [{ ...limited(), where: strix(24) }, on(strix(25), suite(lists[4]))]
  }
  const healthy = Object.fromEntries(
    Object.keys(jobs).map((job, n) => [job, [lists[n], job.startsWith('Windows') ? strix : navi, entry]])
  )
  for (let n = 0; n < greenJobs; n++) {
    const job = shard((n % 4) + 1, 'gfx94X-dcgpu', 'Linux', `lib${n >> 2}`)
    healthy[job] = [cases(Math.min(size, 150), 5), somePod]
    jobs[job] = [ran(healthy[job][0])]
  }
  const greenJobsOf = () =>
    Object.fromEntries(
      Object.entries(healthy).map(([job, [list, where, entry]]) => [
        job,
        [on(where(between(30, 39)), suite(list, { entry }))]
      ])
    )
  const baseOf = count =>
    Array.from({ length: count }, (_, age) => run(greenJobsOf(), { daysAgo: age + 1, base: true }))
  return { run: run(jobs), green: () => run(greenJobsOf()), baseOf, names }
}
