import { hang } from '../../../src/judge/rules/hang.ts'
import { overBudget } from '../../../src/judge/rules/over-budget.ts'
import { slowRunner } from '../../../src/judge/rules/slow-runner.ts'
import { causeOf, fail, failed, job, MINUTE, pass, passed, RERUN, rulingsOf, stopped } from '../../support/rulings.js'

const timeout = (idle, elapsed, facts) => ({
  kind: 'timeout',
  stall: { idleMs: idle * MINUTE, elapsedMs: elapsed * MINUTE },
  ...facts
})
const atLimit = { causes: [causeOf('limit', timeout(1, 30))] }
/** A job whose five tests take `pace` times their usual 10 seconds. */
const timed = (pace, facts = {}, more = []) =>
  job(
    [...[...'vwxyz'].map(name => pass({ name: `${facts.job ?? 'kiln'}_${name}`, durationMs: pace * 10_000 })), ...more],
    facts
  )

describe('slowRunner', () => {
  const judge = rulingsOf(slowRunner)
  const REPORT = 'Report the machine to whoever runs it.'
  const base = [timed(1, { on: 'c' })]

  test('blames a machine that is slow where another ran the commit at normal speed', () => {
    expect(judge([timed(3), timed(1, { on: 'b' })])).toEqual({
      verdict: 'slow-runner',
      reason: '`a` took 3.0× as long as in another attempt over the same 5 tests. `b` ran this commit at normal speed.',
      nextStep: `Nothing for this change. ${REPORT}`,
      clues: [],
      stillFailing: false,
      groupBy: 'slow'
    })
  })

  test('blames a machine that is slow on the base too', () => {
    const ruling = judge(timed(3, atLimit), { base: [timed(3), timed(1), ...base] })
    expect(ruling).toMatchObject({
      reason:
        '`a` took 3.0× as long as on the base branch over the same 5 tests, and hit the time limit. It is slow on the base branch too.',
      nextStep: `${RERUN} ${REPORT}`,
      clues: ['On the base branch, `a` was slow in 1 of 2 timed jobs.'],
      stillFailing: true
    })
  })

  test.each([
    ['an earlier attempt', [timed(1, { on: 'b' }), timed(3, atLimit)], true],
    [
      'a later attempt of another shard',
      [
        timed(3, atLimit),
        stopped('network', { job: 'shard 2', lane: 'kiln' }),
        { ...timed(1, { on: 'b' }), job: 'shard 2' }
      ],
      true
    ],
    ['a later attempt, even a red one', [timed(3, atLimit), timed(1, { on: 'b', causes: [causeOf('step')] })], false]
  ])('after normal speed in %s, the limit still stands: %s', (_, jobs, stillFailing) => {
    expect(judge(jobs, { base, about: 'limit' }).stillFailing).toBe(stillFailing)
  })

  test.each([
    ['passes on the other machine', pass(), 3, null],
    ['does not run there', pass({ name: 'Other.Test' }), 3, 'Kiln.Heats'],
    ['stalled on a machine of normal speed', pass(), 1, 'Kiln.Heats']
  ])('a stalled test is only cut off by a slow machine: it %s', (_, there, pace, test) => {
    const jobs = [timed(pace, {}, [fail(timeout(20, 30))]), timed(1, { on: 'b' }, [there])]
    expect(rulingsOf(problem => problem.test)(jobs)).toBe(test)
  })

  test('calls a machine slow from twice the usual time', () => {
    const verdicts = [1.99, 2].map(pace => judge([timed(pace, atLimit), timed(1, { on: 'b' })])?.verdict)
    expect(verdicts).toEqual([undefined, 'slow-runner'])
  })

  test('lets slowness on the base explain at most twice as much here', () => {
    const verdicts = [4, 4.1].map(pace => judge(timed(pace, atLimit), { base: [timed(2), ...base] })?.verdict)
    expect(verdicts).toEqual(['slow-runner', undefined])
  })

  test('blames a machine that is slow in an unrelated job too', () => {
    const onHosts = (...hosts) =>
      ['kiln', 'blas', 'fft'].map((name, at) => timed(hosts[at] === 'a' ? 3 : 1, { job: name, on: hosts[at] }))
    const ruling = judge(onHosts('a', 'a', 'b'), { base: [onHosts('c', 'c', 'c')] })
    expect(ruling.reason).toContain('tests. It was slow in the unrelated job `blas` too.')
  })

  test.each([
    ['a limit with no proof that the machine is slow', [timed(3, atLimit)]],
    ['a test that failed on a slow machine', [timed(3, {}, [fail()]), timed(1, { on: 'b' })]],
    ['a step that failed on a slow machine', [timed(3, { causes: [causeOf('step')] }), timed(1, { on: 'b' })]]
  ])('does not excuse %s', (_, jobs) => {
    expect(judge(jobs, { base })).toBeUndefined()
  })
})

describe('hang', () => {
  const judge = rulingsOf(hang)
  const NO_FIX = 'A re-run that passes does not fix a hang.'
  const hung = failed(timeout(20, 20))
  const other = (minutes, facts) => ({ name: 'Kiln.Cools', durationMs: minutes * MINUTE, ...facts })

  test('reports a test that stalled, and suggests `run`', () => {
    expect(judge(job([fail(timeout(20, 30), { name: 'fit[7]' })]))).toEqual({
      verdict: 'hang',
      reason: 'It made no progress for 20 min of 30 min, until a limit ended it, in 1 of 1 attempt on `a`.',
      nextStep: `Put \`flake-triage run --stall 5m --\` in front of the test command, to get the stack of the next hang and still run the other tests. No test times were seen, so raise that if a test may be silent for longer. ${NO_FIX}`,
      stallMinutes: 5,
      groupBy: 'fit'
    })
  })

  test('reports a job that stalled outside any test', () => {
    expect(judge(stopped('limit', {}, timeout(20, 21)))).toMatchObject({
      reason: 'The job in the step `Test` made no progress for 20 min, until a limit ended it on `a`.',
      groupBy: 'Test'
    })
  })

  test('stands after a pass, and tells of the last hang', () => {
    const jobs = [hung, hung, failed(timeout(0, 0)), failed('too hot', { on: 'b' }), job([pass({ durationMs: 2000 })])]
    expect(judge(jobs).reason).toBe(
      'It ran until its time limit ended it, in 3 of 5 attempts on `a`. It takes 2.0 s when it passes.'
    )
  })

  test('uses what `run` saw in any attempt', () => {
    const ruling = judge([failed(timeout(20, 20, { passedAlone: true, stack: 'wait()' })), hung])
    expect(ruling.reason).toContain('`a`. It passed when it was retried alone.')
    expect(ruling.nextStep).toBe(`Read its stack for what it was waiting on. ${NO_FIX}`)
    expect(ruling.stallMinutes).toBeUndefined()
  })

  test.each([
    ['a test that failed', failed(), {}],
    ['a job that was making progress', stopped('limit', {}, timeout(1, 30)), {}],
    ['a set-up that timed out', stopped('setup-timeout', {}, timeout(20, 20)), {}],
    ['a test that often takes that long', hung, { base: [job([pass({ durationMs: 19 * MINUTE })])] }]
  ])('%s is no hang', (_, jobs, facts) => {
    expect(judge(jobs, facts)).toBeUndefined()
  })

  test.each([
    ['a pass', job([pass(other(4)), pass({ name: 'quick', durationMs: 1 })]), 12],
    ['a quick pass', job([pass(other(1))]), 5],
    ['a plain failure', job([fail('too hot', other(4.1))]), 13],
    ["a program's start", job([pass(other(1, { session: { startupMs: 3 * MINUTE } }))]), 9],
    ['another hang', job([fail(timeout(9, 9), other(9))]), 5],
    ['an entry with cases', job([pass(other(9, { counted: false }))]), 5],
    ['another lane', job([pass(other(9))], { job: 'lint' }), 5]
  ])('the suggested stall is three times the slowest healthy test, given %s', (_, seen, minutes) => {
    expect(judge(hung, { base: [seen] }).stallMinutes).toBe(minutes)
  })

  test("names the slowest test of this run's lane", () => {
    const { nextStep } = judge([hung, job([pass(other(4))], { job: 'shard 2', lane: 'kiln' })])
    expect(nextStep).toMatch(/--stall 12m .* The slowest test seen took 4 min\. /)
  })
})

describe('overBudget', () => {
  const judge = rulingsOf(overBudget)
  const base = [timed(1, { on: 'c' })]
  const NO_COMPARISON = 'There is no other run to compare its speed with.'

  test('reports a limit that was hit while making progress', () => {
    expect(judge(job([pass()], atLimit))).toEqual({
      verdict: 'over-budget',
      reason: `It hit a time limit after 30 min, while still making progress. ${NO_COMPARISON}`,
      nextStep: 'Speed up what grew, split the suite or raise the limit. A re-run will probably hit it again.',
      clues: [],
      groupBy: 'limit'
    })
    expect(judge(stopped('limit')).reason).toBe(`It hit a time limit. ${NO_COMPARISON}`)
  })

  test('reports slowness that no machine explains', () => {
    expect(judge(timed(3), { base })).toMatchObject({
      verdict: 'over-budget',
      reason:
        'It took 3.0× as long as on the base branch over the same 5 tests. Nothing shows that the machine is slow, so the change may be the cause.',
      nextStep: 'Check whether the change made these tests slower. No time limit was hit, so this does not block.',
      groupBy: 'slow kiln'
    })
    expect(judge([timed(3), timed(3, { on: 'b' })], { base }).reason).toContain(
      '. This work was slow on 2 machines, so'
    )
  })

  test('says what grew, what is new and what never started', () => {
    const added = pass({ name: 'new', durationMs: 1, session: { unrun: 7 } })
    const jobs = timed(1, atLimit, [pass({ durationMs: 5000 }), added])
    expect(judge(jobs, { base: [timed(1, {}, [pass({ durationMs: 1000 })])] })).toMatchObject({
      reason: expect.stringContaining('progress. Its tests ran at normal speed (1.0× as long as on the base branch).'),
      clues: [
        'The tests that grew most: `Kiln.Heats` (1.0 s to 5.0 s).',
        '1 of the tests that it ran are not in what it was compared with.',
        '7 tests never started.'
      ]
    })
  })

  test.each([
    [{ durationMs: 15 * MINUTE }, ''],
    [{ durationMs: 16 * MINUTE }, ' `Kiln.Heats` took 16 min.'],
    [{ durationMs: 30 * MINUTE }, ' `Kiln.Heats` took 30 min.'],
    [{ durationMs: 31 * MINUTE }, ''],
    [{ durationMs: 16 * MINUTE, counted: false }, ''],
    [{ durationMs: 16 * MINUTE, status: 'skipped' }, '']
  ])('names only a passing test that took most of the limit: %j', (result, sentence) => {
    expect(judge(job([pass(result)], atLimit)).reason).toContain(`progress.${sentence} ${NO_COMPARISON}`)
  })

  test('does not take a failed test or step for a limit', () => {
    expect([failed(), stopped('step')].map(jobs => judge(jobs))).toEqual([undefined, undefined])
  })

  test('needs the base for a limit only', () => {
    expect([stopped('limit'), failed(), passed()].map(overBudget.wants.base)).toEqual([true, false, false])
  })
})
