import { diskFull } from '../../../src/judge/rules/disk-full.ts'
import { infrastructure } from '../../../src/judge/rules/infrastructure.ts'
import { outageInSetUp } from '../../../src/judge/rules/outage-in-set-up.ts'
import { rateLimit } from '../../../src/judge/rules/rate-limit.ts'
import { superseded } from '../../../src/judge/rules/superseded.ts'
import {
  causeOf,
  fail,
  failed,
  job,
  MINUTE,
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

const TELL_OPERATORS = 'Nothing for this change. Tell whoever runs the machines if it happens again.'
const WAIT = 'Wait for the limit to lift, then re-run the failed jobs.'
const GOT_PAST = 'Nothing; a later attempt got past it.'
const SUSPECT = 'That is not seen on the base branch, so the change may be the cause.'

describe('superseded', () => {
  const judge = rulingsOf(superseded)
  const replaced = job([], { causes: [causeOf('step'), { ...causeOf('cancelled'), forNewerRun: true }] })
  const headMoved = { run: { attempt: 1, headMoved: true } }

  test.each([
    ['its pull request has a newer head', [stopped('cancelled')], headMoved],
    ['`concurrency` cancelled any job', [stopped('cancelled'), { ...replaced, job: 'lint' }], {}]
  ])('excuses a cancelled job if %s', (_, jobs, facts) => {
    expect(judge(jobs, facts)).toEqual({
      verdict: 'infrastructure',
      reason: "The job was cancelled in the step `Test`, and a newer run has taken this one's place.",
      nextStep: 'Look at the newer run. Re-run this one only if you need its own result.',
      groupBy: 'superseded'
    })
  })

  test.each([
    ['a job that was cancelled by hand', [stopped('cancelled')], {}],
    [
      'a job that was replaced only in an earlier attempt',
      [replaced, stopped('cancelled')],
      { run: { attempt: 2 }, about: 'cancelled' }
    ],
    ['a test that failed before', [failed()], headMoved]
  ])('does not excuse %s', (_, jobs, facts) => {
    expect(judge(jobs, facts)).toBeUndefined()
  })
})

describe('rateLimit', () => {
  const judge = rulingsOf(rateLimit)

  test.each([
    ['stands', [stopped('rate-limit')], '', WAIT],
    ['has lifted', [stopped('rate-limit'), passed()], ', in 1 of 2 attempts', GOT_PAST]
  ])('excuses a limit that %s', (_, jobs, tally, nextStep) => {
    const reason = `A rate limit stopped the job in the step \`Test\`${tally}.`
    expect(judge(jobs)).toEqual({ verdict: 'rate-limit', reason, nextStep, groupBy: 'rate-limit' })
  })

  test('excuses no other cause', () => {
    expect(judge(stopped('step'))).toBeUndefined()
  })
})

describe('infrastructure', () => {
  const judge = rulingsOf(infrastructure)
  const onHosts = (cause, hosts, facts) => [...hosts].map(on => stopped(cause, { on, ...facts }))
  const CHECK_SET_UP = 'Check the addresses, images and downloads that the change touches before you re-run.'
  const OF_SERVICES = [
    ['network', 'The network or a server failed'],
    ['container', 'The container could not start'],
    ['setup-timeout', 'Set-up timed out']
  ]
  const OF_HOSTS = [
    ['runner-lost', 'The runner was lost'],
    ['disk-full', 'The disk was full'],
    ['memory', 'A process was killed (probably for lack of memory)'],
    ['no-gpu', 'There was no usable GPU']
  ]

  test.each([
    ...OF_SERVICES,
    ...OF_HOSTS,
    ['no-runner', 'No runner took the job'],
    ['infrastructure', "An error that the project's config lists as an outage ended the job"]
  ])('excuses the cause %s', (cause, happened) => {
    expect(judge(stopped(cause))).toEqual({
      verdict: 'infrastructure',
      yours: false,
      reason: `${happened} in the step \`Test\` on \`a\`.`,
      nextStep: RERUN,
      groupBy: cause
    })
  })

  test.each(['step', 'build', 'limit', 'cancelled', 'unread'])('does not excuse the cause %s', cause => {
    expect(judge(stopped(cause))).toBeUndefined()
  })

  test('asks for nothing once a re-run has passed', () => {
    expect(judge([...onHosts('network', 'ab'), passed()])).toMatchObject({
      reason: 'The network or a server failed twice in the step `Test` on `a` and `b`.',
      nextStep: TELL_OPERATORS
    })
  })

  test.each(OF_SERVICES)('suspects the change if the cause %s outlasts two re-runs', cause => {
    expect(judge(onHosts(cause, 'abc'))).toMatchObject({
      verdict: 'unconfirmed',
      nextStep: CHECK_SET_UP,
      groupBy: cause
    })
  })

  test('excuses a lasting outage of many jobs, but has the author look', () => {
    const jobs = ['kiln', 'lint', 'docs', 'pack'].flatMap(name => onHosts('network', 'abc', { job: name }))
    expect(judge(jobs)).toMatchObject({ verdict: 'infrastructure', yours: true, nextStep: CHECK_SET_UP })
  })

  test("trusts the config's signature however long it lasts", () => {
    expect(judge(onHosts('infrastructure', 'abc'))).toMatchObject({ verdict: 'infrastructure', yours: false })
  })

  test.each(OF_HOSTS)('suspects the change if the cause %s hits three machines', (cause, happened) => {
    const withMore = job([], { on: 'c', causes: [causeOf(cause), causeOf('step')] })
    expect(judge([...onHosts(cause, 'ab'), stopped('step', { on: 'c' })]).verdict).toBe('infrastructure')
    expect(judge([...onHosts(cause, 'ab'), withMore])).toEqual({
      verdict: 'unconfirmed',
      reason: `${happened} on 3 machines that ran this work. ${SUSPECT}`,
      nextStep: "Check the change's use of memory, disk and the GPU before you re-run.",
      groupBy: cause
    })
  })

  describe('a job that no runner took', () => {
    const inPool = (pool, facts) => passed({ traits: { pool }, ...facts })
    const waitedFor = (pool, base) => judge(stopped('no-runner', { traits: { pool } }), { base })

    test.each([
      ['gpu-new', 'gpu-new'],
      [undefined, '?']
    ])('is not excused if the base does not ask for its labels (%s)', (pool, shown) => {
      expect(waitedFor(pool, [inPool('gpu')])).toMatchObject({
        verdict: 'unconfirmed',
        reason: `No runner took the job. It asks for the labels \`${shown}\`, which it does not on the base branch.`,
        nextStep: "Check the job's `runs-on` before you re-run."
      })
    })

    test.each([
      ['any base run asks for its labels', [inPool('old'), inPool('gpu')]],
      ['the base lacks the job', [inPool('old', { job: 'lint' })]]
    ])('is excused if %s', (_, base) => {
      expect(waitedFor('gpu', base).verdict).toBe('infrastructure')
    })
  })

  test.each([
    [['step', 'memory'], 1, true],
    [['network'], 2, false],
    [['network'], 3, true],
    [['no-runner', 'step'], 3, false]
  ])('the causes %j in attempt %i need the base: %s', (kinds, attempt, isNeeded) => {
    expect(infrastructure.wants.base({ causes: kinds.map(kind => ({ kind })), attempt })).toBe(isNeeded)
  })
})

describe('outageInSetUp', () => {
  const judge = rulingsOf(outageInSetUp)
  const OUTAGE = 'Could not resolve host: models.example.com'
  const NAMELESS = 'OSError: Temporary failure in name resolution'
  const inFixture = (message = OUTAGE, facts) => failed({ message, inSetUp: true, ...facts })
  const inHook = failed({ kind: 'not-started', message: OUTAGE })
  const base = [passed()]

  test.each([
    [OUTAGE, 'infrastructure', 'network', 'A failed request to', RERUN],
    [
      'HTTPError: 429 Client Error: Too Many Requests for url: https://models.example.com/a',
      'rate-limit',
      'rate-limit',
      'A rate limit of',
      WAIT
    ]
  ])('excuses a fixture that says "%s"', (message, verdict, kind, happened, nextStep) => {
    expect(judge(inFixture(message), { base })).toEqual({
      verdict,
      reason: `${happened} \`models.example.com\` stopped the test in its set-up. It passes on the base branch.`,
      nextStep,
      groupBy: `${kind} models.example.com`
    })
  })

  test('asks for nothing once a re-run has passed, however many failed', () => {
    expect(judge([...repeat(3, inFixture()), passed()], { base }).nextStep).toBe(GOT_PAST)
  })

  test.each([
    ['twice', repeat(2, inFixture()), base],
    [
      'with the host on another line',
      inFixture(`GET https://models.example.com/a\n${NAMELESS}`, { excerpt: 'http://localhost/' }),
      base
    ],
    ['with the host in the excerpt', inFixture(NAMELESS, { excerpt: 'GET https://models.example.com/a' }), base],
    ['after a line with a local host', inFixture(`serving http://localhost/\n${OUTAGE}`), base],
    ['after another exception', inFixture(`KeyError: cache\n${OUTAGE}`), base],
    ['before a line that only mentions an exception', inFixture(`${OUTAGE}\nsee ConnectError`), base],
    ['in a hook, where the newest base run of the job is green', inHook, [job([], { job: 'lint' }), job([])]]
  ])('excuses an outage %s', (_, jobs, baseRuns) => {
    expect(judge(jobs, { base: baseRuns })?.verdict).toBe('infrastructure')
  })

  test.each([
    ["in the test's own code", failed(OUTAGE), base],
    ['of the job itself', stopped('step', {}, { message: OUTAGE, inSetUp: true }), base],
    ['of another kind', inFixture('No space left on device: https://models.example.com/a'), base],
    ['that names no host', inFixture(NAMELESS), base],
    [
      'that names a local host too',
      inFixture(`GET https://models.example.com/a\nGET http://localhost/\n${NAMELESS}`),
      base
    ],
    ['that lasts three attempts', repeat(3, inFixture()), base],
    ['after another failure of the test', [inFixture('the kiln is cold'), inFixture()], base],
    [
      'after the same words about a local host',
      ['localhost', 'example.com'].map(host => inFixture(NAMELESS, { excerpt: `https://${host}/` })),
      base
    ],
    ['beside an attempt that could not be read', [unreadRed(), inFixture()], base],
    ['in a test that the base lacks', inFixture(), [withoutTest()]],
    ['in a test that fails on the base', inFixture(), [failed()]],
    ['in a hook with no base', inHook, []],
    ['in a hook whose base could not be read', inHook, [unreadGreen()]],
    ['in a hook, where an attempt on the base is red', inHook, [[stopped('step'), job([])], job([])]]
  ])('does not excuse an outage %s', (_, jobs, baseRuns) => {
    expect(judge(jobs, { base: baseRuns })).toBeUndefined()
  })

  test.each(['KeyError: weights', 'E   KeyError: weights', 'java.io.IOException: closed'])(
    'does not excuse an outage that is followed by "%s"',
    line => {
      expect(judge(inFixture(`${OUTAGE}\n${line}`), { base })).toBeUndefined()
    }
  )

  test("reads the config's signatures", () => {
    const config = { signatures: [{ cause: 'network', pattern: /mirror is down/ }] }
    const jobs = inFixture('mirror is down: https://models.example.com/a')
    expect(judge(jobs, { base, config, about: TEST }).verdict).toBe('infrastructure')
  })
})

describe('diskFull', () => {
  const judge = rulingsOf(diskFull)
  const FULL = "OSError: [Errno 28] No space left on device: 'build'"
  const second = fail(FULL, { name: 'Kiln.Cools' })
  const filled = on => job([fail(FULL), second, fail('too hot', { name: 'Kiln.Glazes' })], { on })
  const crash = (message, name) => fail({ kind: 'crash', message }, name && { name })

  test('excuses tests that ran out of disk together', () => {
    expect(judge(filled('a'))).toEqual({
      verdict: 'infrastructure',
      reason: 'The disk filled up during the tests on `a`, and 2 tests failed for lack of space.',
      nextStep: `${RERUN} If it happens again, check how much the change writes to disk.`,
      groupBy: 'disk-full'
    })
    expect(judge([filled('a'), passed()]).nextStep).toBe(TELL_OPERATORS)
  })

  test.each([
    ['that the job ran out of too', failed(FULL, { causes: [causeOf('disk-full')] })],
    ['that crashed the test program', job([crash(FULL), { status: 'skipped', name: 'Kiln.Cools' }])],
    ['on one line of the message', job([fail(`expected a file\n${FULL}`), second])],
    ['twice on one machine', [filled('a'), filled('a')]]
  ])('excuses a full disk %s', (_, jobs) => {
    expect(judge(jobs)?.verdict).toBe('infrastructure')
  })

  test.each([
    ['for a test that failed in another way then', filled('a'), { about: 'Kiln.Glazes' }],
    ['in a single test', failed(FULL, { causes: [causeOf('step')] }), {}],
    ['in a single test, beside an unrelated crash', job([fail(FULL), crash('SIGSEGV', 'Kiln.Cools')]), {}],
    ['after another failure of the test', [failed(), filled('a')], {}],
    ['beside an attempt that could not be read', [unreadRed(), filled('a')], {}],
    ['in a test that the change brought', filled('a'), { base: [withoutTest()] }],
    [
      'in a job that hit its limit',
      job([fail({ kind: 'timeout', message: FULL, stall: { idleMs: 1, elapsedMs: MINUTE } }), second]),
      { about: 'limit' }
    ]
  ])('does not excuse a full disk %s', (_, jobs, facts) => {
    expect(judge(jobs, facts)).toBeUndefined()
  })

  test.each([
    'ENOSPC',
    'NoSpace',
    'no_space',
    'OutOfDisk',
    'out_of_space',
    'DiskFull',
    'DiskIsFull',
    'disk_is_full',
    'FullDisk',
    'full_disk',
    'Quota'
  ])('does not excuse a test named for it: %s', name => {
    expect(judge(job([crash(FULL, `Kiln.${name}`)]))).toBeUndefined()
  })

  test.each([
    '"%"',
    "  '%'",
    'expected %',
    'Which is: %',
    'assert %',
    'error == %',
    'error != %',
    'substring %',
    'mocked %',
    'simulated %',
    'injected %',
    '/dev/full: %'
  ])('does not excuse a test that expects the text: %s', line => {
    expect(judge(job([crash(`the kiln is cold\n${line.replace('%', 'No space left on device')}`)]))).toBeUndefined()
  })

  test.each([
    ['ab', '2 machines'],
    ['aaa', '1 machine']
  ])('suspects the change if it follows the test over the machines %s', (hosts, machines) => {
    expect(judge([...hosts].map(filled))).toEqual({
      verdict: 'unconfirmed',
      reason: `The disk filled up during the tests more than once, on ${machines}. ${SUSPECT}`,
      nextStep: 'Check how much the change writes to disk before you re-run.',
      groupBy: 'disk-full'
    })
  })

  test('does not suspect the change for one more shard on a second machine', () => {
    expect(judge([filled('a'), { ...filled('b'), job: 'shard 2' }], { base: [passed()] }).verdict).toBe(
      'infrastructure'
    )
  })
})
