import { GPU_ERRORS, gpuErrorOf } from '../../src/judge/fleet/gpu-errors.ts'
import { faults, lib, MEMORY_FAULT, passes } from './fleet-scenes.js'
import { fails, navi, somePod, suite } from '../support/scenes.js'
import { cases, failing, history, host, on, pod, reseed, run, text } from '../support/simulate.js'
import { findingOf, triage } from '../support/triage.js'

const LIBRARIES = ['miopen', 'rocblas', 'hipfft']
const sick = () => pod('gpu4471')
let lists
beforeEach(() => {
  reseed(5)
  lists = Array.from({ length: 6 }, () => cases(30, 1))
})

/** Two shards of three libraries. Each function gives the attempts of a shard from its tests and its library's place. */
const jobsOf = (first, second = list => passes(list), names = LIBRARIES, nameOf = lib) =>
  Object.fromEntries(
    names.flatMap((name, n) => [
      [nameOf(name, 1), [first(lists[n], n)].flat()],
      ...(second ? [[nameOf(name, 2), [second(lists[n + 3], n)].flat()]] : [])
    ])
  )
const healthy = list => passes(list)
const onSick = list => faults(list, 9, sick())
const judge = (jobs, before = () => jobsOf(healthy)) => triage({ run: run(jobs), base: history(4, before) })
const blamesHost = ({ findings }) => findings.some(({ fleetNote }) => fleetNote)

test.each(GPU_ERRORS)('the example of a $name is that error', error => {
  expect(gpuErrorOf({ message: error.example })).toBe(error)
})

describe('a host that faults in three unrelated libraries', () => {
  test('is one finding, with a note for whoever runs the fleet', async () => {
    const report = await judge(jobsOf((list, n) => faults(list, 9, sick(), n === 1 ? MEMORY_FAULT : undefined)))
    expect(report).toMatchObject({
      outcome: 'rerun-needed',
      findings: [{ verdict: 'infrastructure', hosts: ['gpu4471'], yours: false }]
    })
    const { fleetNote, subjects } = report.findings[0]
    expect(subjects).toHaveLength(3)
    for (const part of [
      'gpu4471 (gfx942, driver 6.16.13',
      'GPU hang',
      'GPU memory fault',
      lib('hipfft'),
      lists[0][9].name
    ])
      expect(fleetNote).toContain(part)
  })

  test('is found from plain hangs on a named runner, under any job names', async () => {
    const nameOf = (name, n) => `test (${name}, shard ${n}/2)`
    const names = ['parser', 'storage', 'renderer']
    const hangs = list => on(host('lab-7'), suite(list, { hang: list[9].name }))
    const report = await judge(jobsOf(hangs, healthy, names, nameOf), () => jobsOf(healthy, healthy, names, nameOf))
    expect(report).toMatchObject({ outcome: 'rerun-needed', findings: [{ hosts: ['lab-7'] }] })
  })

  test.each([
    ['two shards', healthy],
    ['one shard', null]
  ])('is found when two of them were on the base, with %s', async (_, second) => {
    const sickIn = index => jobsOf((list, n) => (n === index ? onSick(list) : passes(list)), second)
    const report = await judge(sickIn(0), age => sickIn([1, 2][age]))
    expect([report.outcome, blamesHost(report)]).toEqual(['rerun-needed', true])
  })

  test('is found with one shard each if many other hosts ran the commit well', async () => {
    const others = () =>
      Object.fromEntries(['rocrand', 'rocprim', 'rccl'].map((name, n) => [lib(name), [passes(lists[n + 3])]]))
    const report = await judge({ ...jobsOf(onSick, null), ...others() }, () => ({
      ...jobsOf(healthy, null),
      ...others()
    }))
    expect([report.outcome, blamesHost(report)]).toEqual(['rerun-needed', true])
  })

  test('is found from steps that run no known test tool', async () => {
    const broken = () => on(sick(), failing(`running the kernels\n${MEMORY_FAULT()}`))
    const fine = () => on(somePod(), text('running the kernels'))
    const report = await judge(jobsOf(broken, fine), () => jobsOf(fine, fine))
    expect([report.outcome, blamesHost(report)]).toEqual(['rerun-needed', true])
  })

  test('takes the failures that follow a launch failure with it, while nothing passes', async () => {
    const dead = list => {
      const fail = Object.fromEntries(
        list.slice(9).map(({ name }, n) => [name, n ? 'status 6' : 'unspecified launch failure'])
      )
      return on(sick(), suite(list, { fail }))
    }
    expect(await judge(jobsOf(dead))).toMatchObject({
      outcome: 'rerun-needed',
      findings: [{ verdict: 'infrastructure' }]
    })
  })

  test('does not excuse a wrong result on that host', async () => {
    const wrong = lists[0][2].name
    const both = list => on(sick(), suite(list, { ...fails(wrong), crash: list[9].name, crashText: [MEMORY_FAULT()] }))
    const report = await judge(jobsOf(both))
    expect([report.outcome, findingOf(report, wrong).verdict, blamesHost(report)]).toEqual([
      'blocking',
      'regression',
      true
    ])
  })

  test('does not excuse a test that faults again on another host', async () => {
    const base = age => jobsOf((list, n) => (n === age + 1 ? onSick(list) : passes(list)))
    const report = await judge(
      jobsOf((list, n) => (n === 0 ? [onSick(list), faults(list, 9)] : onSick(list))),
      base
    )
    expect([report.outcome, findingOf(report, lists[0][9].name).verdict]).toEqual(['blocking', 'regression'])
  })
})

describe('no host is blamed', () => {
  const withNames = (names, nameOf) => [
    jobsOf(onSick, healthy, names, nameOf),
    () => jobsOf(healthy, healthy, names, nameOf)
  ]
  const ofPool = () => host('mi300-pool', { pool: 'mi300-pool' })
  test.each([
    ['for two libraries', () => [jobsOf((list, n) => (n < 2 ? onSick(list) : passes(list)))]],
    ['when three hosts fault', () => [jobsOf(list => faults(list, 9))]],
    ['when the change hangs everything on the only host', () => [jobsOf(onSick, onSick)]],
    ['when only the base passes on other hosts', () => [jobsOf(onSick, null), () => jobsOf(healthy, null)]],
    ['when it ran every job', () => [jobsOf(onSick, list => passes(list, sick()))]],
    ['when the other shards fault on other hosts', () => [jobsOf(onSick, list => faults(list, 4))]],
    [
      'when the other hosts have other hardware',
      () => [jobsOf(onSick, list => passes(list, pod('gpu9', { cus: 228 })))]
    ],
    ["when the other hosts' logs are gone", () => [jobsOf(onSick, list => ({ ...passes(list), logGone: true }))]],
    ['for a library and its wrappers', () => withNames(['rocblas', 'hipblas', 'rocsolver'])],
    [
      'for parts of one library',
      () => withNames(['conv', 'pooling', 'norm'], (name, n) => `Test tiles ${name} (shard ${n}/2)`)
    ],
    [
      'for one library built three ways',
      () => withNames(['Debug', 'Release', 'asan'], (name, n) => `Test (${name}) (shard ${n}/2)`)
    ],
    [
      'for the same tests under three names',
      () => {
        lists = [0, 0, 0, 1, 1, 1].map(index => lists[index])
        return withNames(['vulkan', 'opencl', 'metal'], (name, n) => `${name} (shard ${n}/2)`)
      }
    ],
    ["when its name is a pool's", () => [jobsOf(list => faults(list, 9, ofPool()))]],
    ['when no log names the node', () => [jobsOf(list => faults(list, 9, host('gpu-pool-runner-x7k2p')))]],
    ['for crashes that are no GPU faults', () => [jobsOf(list => faults(list, 9, sick(), () => 'Segmentation fault'))]],
    [
      'for running out of GPU memory',
      () => [jobsOf(list => faults(list, 9, sick(), () => 'error: hipErrorOutOfMemory'))]
    ],
    [
      'when the same test faults on another kind of GPU',
      () => [{ ...jobsOf(onSick), 'Test gfx120X / miopen': [faults(lists[0], 9, navi(3))] }]
    ],
    [
      'for tests that fault on every host of the base',
      () => [
        jobsOf((list, n) => (n === 0 ? onSick(list) : passes(list))),
        age => jobsOf((list, n) => (n === 0 ? passes(list) : faults(list, 9, age === n ? sick() : somePod())))
      ]
    ]
  ])('%s', async (_, make) => {
    const report = await judge(...make())
    expect([report.outcome, blamesHost(report)]).toEqual(['blocking', false])
  })
})
