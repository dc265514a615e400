import { environment } from '../../../src/judge/rules/environment.ts'
import { flakyAtOwnLimit, flakyHere, flakyOnBase } from '../../../src/judge/rules/flaky.ts'
import { orderDependent } from '../../../src/judge/rules/order-dependent.ts'
import { silentSkip } from '../../../src/judge/rules/silent-skip.ts'
import {
  fail,
  failed,
  job,
  pass,
  passed,
  repeat,
  RERUN,
  rulingsOf,
  stopped,
  TEST,
  unreadGreen,
  unreadRed,
  withoutTest
} from '../../support/rulings.js'

const OTHER = 'door jammed'
const failedOn = facts => failed(undefined, facts)
/** A base that flakes in one of five executions. */
const flakyBase = how => [[failed(how), passed()], ...repeat(3, passed())]
const flakyFamily = [
  [job([fail(undefined, { name: 'fit[2]' })]), job([pass({ name: 'fit[2]' }), pass({ name: 'fit[1]' })])]
]
const inFamily = result => job([{ ...result, name: 'fit[1]' }])

describe('flakyHere', () => {
  const judge = rulingsOf(flakyHere)
  const FIX = 'Nothing for this change; fix or quarantine the test.'
  const noLog = failedOn({ logRead: false })

  test('excuses a test that failed and passed on one commit, as a new flake', () => {
    expect(judge([failed(), passed({ on: 'b' })], { base: [failed(OTHER)] })).toEqual({
      verdict: 'flaky',
      reason: 'It failed once on `a` and passed once on `b`, on the same commit.',
      nextStep: 'Check whether the change brought the flake in.',
      suspects: [],
      isNew: true,
      yours: false
    })
  })

  test.each([
    ['the test', [failed(), passed()], flakyBase(), FIX],
    ['the test, which is red again', [passed(), failed()], flakyBase(), `${RERUN} ${FIX}`],
    ["the test's family", [inFamily(fail()), inFamily(pass())], flakyFamily, FIX]
  ])('knows a flake that the base has in %s', (_, jobs, base, nextStep) => {
    expect(judge(jobs, { base })).toMatchObject({ isNew: false, yours: false, nextStep })
  })

  test('has the author look at a flake that got far worse', () => {
    expect(judge([...repeat(4, failed()), passed()], { base: flakyBase() })).toMatchObject({
      reason:
        'It failed 4 times on `a` and passed once on `a`, on the same commit. That is far more often than on the base branch, where it failed 1 of 5 times.',
      nextStep: 'Check whether the change made the flake worse.',
      yours: true
    })
    expect(judge([...repeat(3, failed()), passed()], { base: flakyBase() }).yours).toBe(false)
  })

  test('takes two failures, and never one, as a sign that a rare flake got worse', () => {
    const base = [job([fail(), ...repeat(300, pass())], { green: true })]
    expect([1, 2].map(times => judge([...repeat(times, failed()), passed()], { base }).yours)).toEqual([false, true])
  })

  test("measures a flake against its family's rate", () => {
    const jobs = [...repeat(10, inFamily(fail())), inFamily(pass())]
    expect(judge(jobs, { base: flakyFamily }).reason).toContain('where it failed 1 of 2 times.')
  })

  test('names the tests that ran before the failure only', () => {
    const before = pass({ name: 'Kiln.Opens' })
    expect(judge([job([before, fail()]), job([pass(), before])])).toMatchObject({
      reason: expect.stringContaining('commit. It failed only after `Kiln.Opens` had run in the same process.'),
      nextStep: 'Run the tests in that order, and look for state that the earlier ones leave behind.',
      suspects: ['Kiln.Opens']
    })
  })

  test.each([
    ['a build that passed before', [passed(), stopped('build')], 'flaky'],
    ['a step that passed later', [stopped('step'), passed()], 'flaky'],
    ['a step that passed before', [passed(), stopped('step')], undefined],
    ['a limit that was not hit later', [stopped('limit'), passed()], undefined],
    ['a test that never passed', [failed(), withoutTest()], undefined],
    ['two failures after a pass', [passed(), failed(), failed()], 'flaky'],
    ['one failure without its log after a pass', [passed(), noLog], 'flaky'],
    ['two failures without their logs before a pass', [noLog, noLog, passed()], 'flaky'],
    ['two failures after a pass, one without its log', [passed(), noLog, failed()], 'unconfirmed'],
    ['a failure and an unread attempt after a pass', [passed(), failed(), unreadRed()], 'unconfirmed']
  ])('%s', (_, jobs, verdict) => {
    expect(judge(jobs)?.verdict).toBe(verdict)
  })

  test('asks for fresh evidence if the logs are gone', () => {
    expect(judge([passed(), noLog, unreadRed()])).toEqual({
      verdict: 'unconfirmed',
      reason:
        'It has passed on this commit, but the logs that could show whether its failures follow the hardware are gone.',
      nextStep: 'Run the job again for fresh evidence.'
    })
  })
})

describe('flakyOnBase', () => {
  const judge = rulingsOf(flakyOnBase)

  test.each([
    ['one failure', failed(), flakyBase(), '1 of 5 times.'],
    ['two failures', repeat(2, failed()), flakyBase(), '1 of 5 times. The chance of 2 failures in a row is 4%.'],
    ['a failure in a flaky family', inFamily(fail()), flakyFamily, '1 of 2 times, in other tests of `fit`.']
  ])('excuses %s', (_, jobs, base, record) => {
    const reason = `The base branch fails the same way ${record}`
    expect(judge(jobs, { base })).toEqual({ verdict: 'flaky', reason, nextStep: RERUN })
  })

  test.each([
    ['a streak with a chance of under 1%', repeat(3, failed())],
    ['another failure', failed(OTHER)]
  ])('does not excuse %s', (_, jobs) => {
    expect(judge(jobs, { base: flakyBase() })).toBeUndefined()
  })
})

describe('flakyAtOwnLimit', () => {
  const judge = rulingsOf(flakyAtOwnLimit)
  const TIMEOUT = { kind: 'timeout', stall: { idleMs: 5000, elapsedMs: 5000 } }
  const timedOut = (session, facts) => job([fail(TIMEOUT, { session })], facts)
  const base = flakyBase(TIMEOUT)

  test.each([
    ['by the base', timedOut(), 'The base branch fails the same way'],
    ['by a pass', [timedOut(), passed()], 'It failed once'],
    ['by its machine', [timedOut(), timedOut(), passed({ on: 'b' })], 'It failed all 2 times on `a`']
  ])('judges a test that hits its own limit on the base too like any failure: %s', (_, jobs, reason) => {
    expect(judge(jobs, { base }).reason).toContain(reason)
  })

  test.each([
    ['that the base never has', [timedOut(), passed()], [passed()]],
    ['that ended its program', timedOut({ finished: false }), base],
    ['that ended its program in one attempt', [timedOut({ finished: false }), timedOut()], base],
    ['after which `run` resumed the tests', timedOut({ restarted: true }), base],
    ['of a whole entry', timedOut({ harness: 'ctest' }), base],
    ['whose stack `run` took', failed({ ...TIMEOUT, stack: 'wait()' }), base],
    ['of the job', stopped('limit', {}, TIMEOUT), base]
  ])('leaves a timeout %s to the rule for hangs', (_, jobs, baseRuns) => {
    expect(judge(jobs, { base: baseRuns })).toBeUndefined()
  })

  test('leaves other failures to later rules', () => {
    expect(judge(failed(), { base: flakyBase() })).toBeUndefined()
  })
})

describe('orderDependent', () => {
  const judge = rulingsOf(orderDependent)
  const passedAlone = failed({ passedAlone: true })

  test('reports a test that fails twice in its order and passes alone', () => {
    expect(judge([failed(), passedAlone])).toEqual({
      verdict: 'order-dependent',
      reason:
        'It failed twice on `a` in its order, and passes alone, so an earlier test leaves state behind that breaks it.',
      nextStep: 'Fix the test that leaves the state behind; a re-run will not help.'
    })
  })

  test.each([
    ['failed once', [passedAlone]],
    ['never passed alone', [failed(), failed()]],
    ['also passed in its order', [passedAlone, passedAlone, passed()]]
  ])('does not fit a test that %s', (_, jobs) => {
    expect(judge(jobs)).toBeUndefined()
  })
})

describe('silentSkip', () => {
  const judge = rulingsOf(silentSkip)
  const session = { harness: 'go', namesPasses: false, passesUncounted: true }
  const jobs = [job([fail(undefined, { session })]), job([pass({ name: 'TestOther', session })])]

  test('does not take a quiet pass for a pass of a test that can skip itself', () => {
    expect(judge(jobs, { silentSkips: new Set([TEST]) })).toEqual({
      verdict: 'unconfirmed',
      reason:
        'It failed, and the run that passed does not name it. It can skip itself, and a skip would look the same.',
      nextStep: 'Add `-v` to `go test`, so that the log tells a pass from a skip.'
    })
  })

  test('leaves other tests alone', () => {
    expect(judge(jobs)).toBeUndefined()
  })
})

describe('environment', () => {
  const judge = rulingsOf(environment)
  const small = (on = 'a', facts) => ({ on, traits: { computeUnits: '32' }, ...facts })
  const large = (on = 'c') => ({ on, traits: { computeUnits: '64' } })
  const noLog = on => ({ on, logRead: false })
  const twiceOnSmall = [failedOn(small()), failedOn(small('b'))]
  const followsUnits = [...twiceOnSmall, passed(large())]
  const CONTRAST = 'It failed on 2 of 2 machines with 32 compute units, and passed on 1 of 1 with 64 compute units.'

  test.each([
    ['architecture', name => `a \`${name}\` GPU`],
    ['computeUnits', name => `${name} compute units`],
    ['driver', name => `driver \`${name}\``],
    ['os', name => name],
    ['pool', name => `the labels \`${name}\``]
  ])('reports a failure that follows the trait %s', (trait, named) => {
    const [bad, good] = [{ traits: { [trait]: 'x' } }, { on: 'b', traits: { [trait]: 'y' } }]
    expect(judge([failedOn(bad), failedOn(bad), passed(good)])).toEqual({
      verdict: 'environment',
      reason: `It failed on 1 of 1 machine with ${named('x')}, and passed on 1 of 1 with ${named('y')}.`,
      nextStep: `Fix it for machines with ${named('x')}, or quarantine it there.`,
      groupBy: expect.stringMatching(/^x\n.*the kiln is cold$/s)
    })
  })

  test('reports a failure that follows one machine, even where the base passes on it', () => {
    expect(judge([job([fail(), fail()]), passed({ on: 'b' })], { base: [passed()] })).toMatchObject({
      verdict: 'environment',
      reason: 'It failed all 2 times on `a`, and passed on 1 other machine.',
      nextStep: 'Ask whoever runs the machines to check that one.'
    })
  })

  test.each([
    ['passes with that hardware', [[passed(large()), passed(small())], passed(large())], 'passes'],
    ['passes on unknown hardware', [passed()], 'is not seen to fail'],
    ['could not be read', [unreadGreen(large())], 'is not seen to fail'],
    ['has an unread attempt with that hardware', [[unreadRed(small()), passed(large())]], 'is not seen to fail'],
    ['fails only in another way', [failed(OTHER, small()), passed(small())], 'passes'],
    ['fails only on other hardware', [failedOn(large()), passed(small())], 'passes']
  ])('blames the change if the base %s', (_, base, seen) => {
    expect(judge(followsUnits, { base })).toMatchObject({
      verdict: 'regression',
      reason: `${CONTRAST} The base branch ${seen} with 32 compute units, so the pass on other hardware does not clear the change.`,
      nextStep: 'Reproduce it on a machine with 32 compute units, and fix the change.',
      stillFailing: true
    })
  })

  test.each([
    ['never ran on that hardware', [passed(large())]],
    ['has the failure on that hardware', [[failedOn(large()), failedOn(small())], passed(small())]]
  ])('does not blame the change if the base %s', (_, base) => {
    expect(judge(followsUnits, { base })).toMatchObject({ verdict: 'environment', reason: CONTRAST })
  })

  test.each([
    ['one failure', [failedOn(small()), passed(large())]],
    ['failures with no pass', twiceOnSmall],
    ['failures on both kinds of hardware', [failedOn(large('d')), failedOn(small()), passed(large())]],
    ['a pass on the same hardware', [...followsUnits, passed(small('d'))]],
    ['a pass on hardware that the log does not name', [...twiceOnSmall, passed({ on: 'c' })]],
    ['a failure on hardware that the log does not name', [failedOn(small()), failedOn({ on: 'b' }), passed(large())]],
    ['a pass without its log on a machine that failed', [...twiceOnSmall, passed(noLog('a'))]],
    ['a failure on other hardware whose log is gone', [failedOn({ ...large('d'), logRead: false }), ...followsUnits]],
    ['failures on unknown hardware', [failed(), failedOn({ on: 'b' }), passed(large())]],
    ['failures on throw-away machines of one name', [...repeat(2, failedOn({ anonymous: true })), passed({ on: 'b' })]],
    ['jobs that could not be read', [unreadRed(small()), unreadRed(small('b')), passed(large())]]
  ])('sees no pattern in %s', (_, jobs) => {
    expect(judge(jobs, { base: [passed(small())] })).toBeUndefined()
  })

  test.each([
    ['an unread attempt', [failedOn(small()), unreadRed(), passed(large())]],
    ['a failure without its log', [failedOn(small()), failedOn(noLog('b')), passed(large())]],
    ['a pass without its log', [...twiceOnSmall, passed(noLog('c'))]]
  ])('lets %s complete a regression, but no excuse', (_, jobs) => {
    expect(judge(jobs, { base: [passed(small())] }).verdict).toBe('regression')
    expect(judge(jobs)).toBeUndefined()
  })

  test('says which hardware passed, if any log tells', () => {
    const jobs = [...twiceOnSmall, passed(noLog('d'))]
    expect(judge(jobs, { base: [passed(small())] }).reason).toContain('1 of 1 with hardware that could not be read.')
    expect(judge([...jobs, passed(large())]).reason).toContain('2 of 2 with 64 compute units.')
  })

  test('judges each kind of failure by itself, and a regression comes first', () => {
    const onOneMachine = repeat(2, failed(OTHER, large('d')))
    expect(judge([...onOneMachine, ...followsUnits], { base: [passed(small())] }).verdict).toBe('regression')
    expect(judge([failed(OTHER, large('d')), ...followsUnits]).reason).toBe(CONTRAST)
  })

  test("does not count one kind of failure's retries for another", () => {
    const retried = job([fail(OTHER), fail(OTHER)], large('d'))
    expect(judge([retried, failedOn(small()), passed(large('d'))], { base: [passed(small())] })).toBeUndefined()
  })

  test('takes different failures on one kind of hardware together, and compares the last with the base', () => {
    const jobs = [failed(OTHER, small()), failed('no gas', small()), failedOn(small('b')), passed(large())]
    expect(judge(jobs, { base: [failedOn(small()), passed(small())] }).verdict).toBe('environment')
    expect(judge(jobs, { base: [failed(OTHER, small()), passed(small())] }).verdict).toBe('regression')
  })
})
