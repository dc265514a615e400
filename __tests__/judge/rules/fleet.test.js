import { roamingFault } from '../../../src/judge/rules/roaming-fault.ts'
import { sickHost } from '../../../src/judge/rules/sick-host.ts'
import { DEFAULT_CONFIG } from '../../../src/model/config.ts'
import {
  fail,
  failed,
  job,
  MINUTE,
  pass,
  passed,
  repeat,
  RERUN,
  rulingsOf,
  stopped,
  TEST,
  unreadRed,
  withoutTest
} from '../../support/rulings.js'

const GPU_HANG = 'HW Exception by GPU node-2'
const MEMORY_FAULT = 'Memory access fault by GPU node-2'
const STALL = { kind: 'timeout', stall: { idleMs: MINUTE, elapsedMs: MINUTE } }

describe('sickHost', () => {
  const judge = rulingsOf(sickHost)
  const faultIn = (name, facts, how = GPU_HANG) => job([fail(how, { name: `${name}.Runs` })], { job: name, ...facts })
  const passesElsewhere = name => passed({ job: name, on: 'b' })
  const component = (name, ...facts) => [faultIn(name, ...facts), passesElsewhere(name)]
  const others = ['blas', 'fft'].flatMap(name => component(name))
  const sick = [...others, ...component('gemm')]
  const cleared = [failed(GPU_HANG), passesElsewhere('kiln')]

  test('excuses a fault on a machine that faults in three unrelated components', () => {
    const traits = { architecture: 'gfx942', driver: '6.4', pool: 'gpu' }
    const jobs = [
      ...component(
        'blas',
        { traits, startedAt: Date.UTC(2026, 9, 20), url: 'https://github.test/1' },
        `${GPU_HANG}\nAborted`
      ),
      ...component('fft', { matchedFrom: 'old fft' }, STALL),
      stopped('step', { job: 'gemm' }, GPU_HANG),
      passesElsewhere('gemm'),
      ...cleared
    ]
    expect(judge(jobs)).toEqual({
      verdict: 'infrastructure',
      reason:
        'The machine `a` looks faulty: it had GPU hangs and hangs in 4 unrelated components in this run, and those jobs pass on other machines.',
      nextStep: 'Nothing for this change. Send the note to whoever runs the machines.',
      groupBy: 'host a',
      fleetNote: [
        'Please take a (gfx942, driver 6.4, pool gpu) out of service and check it.',
        'It had GPU hangs and hangs in 4 unrelated components, whose jobs pass on other machines:',
        '- 2026-10-20, blas: GPU hang in blas.Runs',
        `  ${GPU_HANG}`,
        '  https://github.test/1',
        '- old fft: hang in fft.Runs',
        '- gemm: GPU hang',
        `  ${GPU_HANG}`,
        `- kiln: GPU hang in ${TEST}`,
        `  ${GPU_HANG}`
      ].join('\n')
    })
  })

  test('counts faults on the base, and asks for a re-run while the job is red', () => {
    const ruling = judge(failed(GPU_HANG), { base: [[...others, passesElsewhere('kiln')]] })
    expect(ruling.reason).toContain('3 unrelated components in this run and on the base branch,')
    expect(ruling.nextStep).toBe('Re-run the failed jobs, and send the note to whoever runs the machines.')
    expect(ruling.fleetNote).toMatch(/^Please take a out of service/)
  })

  test.each([
    [10, `  ${GPU_HANG}`],
    [12, '- and 2 more jobs']
  ])('lists at most ten of %i jobs in its note', (jobs, lastLine) => {
    const lines = judge([...others, ...repeat(jobs - 3, faultIn('blas')), ...cleared]).fleetNote.split('\n')
    expect(lines.filter(line => line.includes('GPU hang in'))).toHaveLength(10)
    expect(lines.at(-1)).toBe(lastLine)
  })

  test('tells two faulty machines apart', () => {
    const second = ['conv', 'prim'].flatMap(name => component(name, { on: 'c' }))
    expect(judge([...sick, ...second, failed(GPU_HANG, { on: 'c' }), passesElsewhere('kiln')]).groupBy).toBe('host c')
  })

  test.each([
    ['a fault on a machine with too few others', [...component('blas'), ...cleared]],
    ['a failure that is no fault', [...sick, failed(), passesElsewhere('kiln')]],
    ['a fault on another machine', [...sick, failed(GPU_HANG, { on: 'c' }), passesElsewhere('kiln')]],
    ['a fault in a job that passes nowhere', [...sick, failed(GPU_HANG)]],
    ['a fault after another failure of the test', [...others, failed('too hot', { on: 'c' }), ...cleared]],
    ['a fault beside an attempt that could not be read', [...others, unreadRed({ on: 'c' }), ...cleared]]
  ])('does not excuse %s', (_, jobs) => {
    expect(judge(jobs)).toBeUndefined()
  })
})

describe('roamingFault', () => {
  const judge = rulingsOf(roamingFault)
  /** Each fault ends a test program of its own. */
  const faults = (names, facts, how = GPU_HANG) =>
    job(
      names.split(' ').map(name => fail(how, { name, session: { scope: name } })),
      facts
    )
  const shard = (n, names, how) => faults(names, { job: `shard ${n}`, lane: 'kiln' }, how)
  const roaming = [faults('x'), faults('y'), passed(), passed()]
  const family = count => Array.from({ length: count }, (_, n) => `fit[${n}]`).join(' ')
  const threshold = flakeProbability => ({ thresholds: { ...DEFAULT_CONFIG.thresholds, flakeProbability } })

  test('excuses a GPU fault that moves from test to test on the base', () => {
    expect(judge(faults(TEST), { base: roaming })).toEqual({
      verdict: 'flaky',
      reason: 'On the base branch, jobs like this one had the same GPU hang in 2 of 4 runs, in 2 different tests.',
      nextStep: `${RERUN} If it hits the same test again, suspect the change.`,
      groupBy: 'GPU hang\nkiln'
    })
    expect(judge([faults(TEST), passed()], { base: roaming }).nextStep).toBe('Nothing for this change.')
  })

  test.each([
    ['in a row', [faults(TEST), faults('z'), passed()], '25%'],
    ['in two shards', [faults(TEST), shard(2, 'z'), passed({ job: 'shard 3', lane: 'kiln' })], '50%'],
    ['in all shards', [faults(TEST), shard(2, 'z')], '25%']
  ])('gives the chance of two faults %s', (_, jobs, chance) => {
    expect(judge(jobs, { base: roaming }).reason).toContain(`tests. The chance of 2 in this run is ${chance}.`)
  })

  test.each([
    [
      'on a new machine, if the base had it on two',
      faults(TEST, { on: 'c' }),
      [faults('x'), faults('y', { on: 'b' }), passed()]
    ],
    ['that hit this test once on the base', faults(TEST), [faults(TEST), faults('y')]],
    ['that hit another test twice on the base', faults(TEST), [faults('x'), ...roaming]],
    ['in three tests at once', faults(`${TEST} p q`), roaming],
    ['in four tests at once, if the base had it in two', faults(`${TEST} p q r`), [faults('v w'), ...roaming]],
    ['in two tests of a family', faults(family(2)), [...roaming, job([pass({ name: 'fit[0]' })])]],
    [
      'in three tests of a family that the base faults in twice',
      faults(family(3)),
      [faults('fit[0]'), faults('fit[8]')]
    ],
    ['where a base run lacks the job', faults(TEST), [passed({ job: 'lint' }), ...roaming]]
  ])('excuses a fault %s', (_, jobs, base) => {
    expect(judge(jobs, { base })?.verdict).toBe('flaky')
  })

  test('excuses a new test that only failed in the wake of the fault', () => {
    const jobs = job([fail(GPU_HANG, { name: 'z' }), fail()])
    expect(judge(jobs, { base: [faults('x'), faults('y'), withoutTest()], about: TEST }).verdict).toBe('flaky')
  })

  test.each([
    ['a failure that is no fault', failed(), roaming],
    ['a fault outside any test', stopped('step', {}, GPU_HANG), roaming],
    ['a limit that fell on a test with a fault', faults(TEST, {}, { kind: 'timeout', message: GPU_HANG }), roaming],
    ['a hang', faults(TEST, {}, STALL), [faults('x', {}, STALL), faults('y', {}, STALL), passed()]],
    ['a fault of another kind', faults(TEST, {}, MEMORY_FAULT), roaming],
    ['a fault after another failure of the test', [failed(), faults(TEST)], roaming],
    ['a fault beside an attempt that could not be read', [unreadRed(), faults(TEST)], roaming],
    ['a fault in a test that the change brought', faults(TEST), [faults('x'), faults('y'), withoutTest()]],
    ['a fault that one base run has', faults(TEST), [faults('x y'), passed()]],
    [
      'a fault that the base has outside its tests',
      faults(TEST),
      [faults('x y'), stopped('step', {}, GPU_HANG), passed()]
    ],
    ['a fault that stays in one test on the base', faults(TEST), [faults('x'), faults('x'), passed()]],
    ['a fault that the base has on one other machine', faults(TEST, { on: 'b' }), roaming],
    ['a fault that hits the test in another job too', [faults(TEST), shard(2, TEST, MEMORY_FAULT)], roaming],
    ['a fault that hit the test twice on the base', faults(TEST), [faults(TEST), faults(TEST), ...roaming]],
    ['a fault in four tests at once', faults(`${TEST} p q r`), roaming],
    ['a fault in four tests of one shard, and one of another', [faults(`${TEST} p q r`), shard(2, 's')], roaming],
    ['a fault in three tests of a family', faults(family(3)), [faults('fit[0]'), ...roaming]]
  ])('does not excuse %s', (_, jobs, base) => {
    expect(judge(jobs, { base })).toBeUndefined()
  })

  test('does not excuse a fault that is too rare on the base', () => {
    expect(judge(faults(TEST), { base: roaming, config: threshold(0.49) }).verdict).toBe('flaky')
    expect(judge(faults(TEST), { base: roaming, config: threshold(0.51) })).toBeUndefined()
  })
})
