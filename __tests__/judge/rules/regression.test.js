import { regression } from '../../../src/judge/rules/regression.ts'
import { unconfirmed } from '../../../src/judge/rules/unconfirmed.ts'
import {
  causeOf,
  fail,
  failed,
  job,
  pass,
  passed,
  repeat,
  rulingsOf,
  stopped,
  unreadGreen,
  unreadRed,
  withoutTest
} from '../../support/rulings.js'

const OTHER = 'door jammed'
const NO_BASE = 'There is no result from the base branch to compare with.'
const FAILS_TOO = 'The base branch fails too, but not provably in the same way.'
const difference = [expect.stringContaining('jammed')]

describe('regression', () => {
  const judge = rulingsOf(regression)
  const twice = repeat(2, failed())
  const FIX = 'Fix the change. A re-run is unlikely to help.'
  const FIX_OR_CHECK = 'Fix it, or check whether the base branch fails too. A re-run is unlikely to help.'

  test('blames one failure on the change if the base passes, and says how sure that is', () => {
    expect(judge(failed(), { base: [passed(), failed(OTHER), unreadRed(), withoutTest(), passed()] })).toEqual({
      verdict: 'regression',
      reason:
        'It failed once on `a`. On the base branch it passed in 2 of 3 runs, which does not rule out a flake that fails up to 79.2% of the time.',
      nextStep:
        'Fix it if it looks like your change. If not, one re-run tells: a flake will probably pass, and a regression will fail again.',
      clues: difference
    })
  })

  test.each([
    [`It failed both times on \`a\`. ${NO_BASE}`, twice, [], FIX_OR_CHECK],
    [
      `It crashed all 3 times on \`a\`. ${FAILS_TOO}`,
      repeat(3, failed({ kind: 'crash' })),
      [failed(OTHER)],
      FIX_OR_CHECK
    ],
    [
      'It passed unexpectedly both times on `a`. On the base branch it passed in 1 of 1 run, 2 times in all.',
      repeat(2, failed({ kind: 'unexpected-pass' })),
      [job([pass(), pass()])],
      FIX
    ],
    [
      'The build failed once in the step `Test` on `a`. On the base branch it passed in 1 of 1 run.',
      stopped('build'),
      [passed()],
      FIX
    ],
    [
      "It failed both times on `a`. The job is green in the base branch's latest run, whose results could not be read.",
      twice,
      [unreadGreen()],
      FIX
    ],
    [
      "It failed all 3 times on `a`. The base branch fails this way only 1 of 5 times, so the chance that this is a flake's bad luck is 0.8%.",
      repeat(3, failed()),
      [[failed(), passed()], ...repeat(3, passed())],
      FIX
    ]
  ])('%s', (reason, jobs, base, nextStep) => {
    expect(judge(jobs, { base })).toMatchObject({ verdict: 'regression', reason, nextStep })
  })

  test('takes a green base job that could not be read for a pass', () => {
    expect(judge(failed(), { base: [unreadGreen()] }).verdict).toBe('regression')
  })

  test.each([
    ['one failure with no base', failed(), []],
    ['one failure where the base fails', failed(), [failed(OTHER), passed()]],
    ['one failure where the base fails after an unread green attempt', failed(), [[unreadGreen(), failed(OTHER)]]],
    ['one failure where an unread base job is red', failed(), [[unreadRed(), unreadGreen()]]],
    ['one failure where only another shard is unread', failed(), [unreadGreen({ job: 'shard 2', lane: 'kiln' })]],
    ['a failed step of unknown cause', repeat(2, stopped('step')), [passed()]]
  ])('%s proves nothing', (_, jobs, base) => {
    expect(judge(jobs, { base })).toBeUndefined()
  })

  test('needs the base for a failed test or build', () => {
    expect([failed(), stopped('build'), stopped('step')].map(regression.wants.base)).toEqual([true, true, false])
  })
})

describe('unconfirmed', () => {
  const judge = rulingsOf(unconfirmed)
  const cutShort = message => job([pass()], { causes: [causeOf('unread', message)] })
  const UNREAD = [
    'Nothing that could be read shows how the job ended in the step `Test`.',
    'Open the job, or run it again for fresh evidence.'
  ]

  test.each([
    [
      'a cancelled job',
      stopped('cancelled'),
      'The job was cancelled in the step `Test`, and nothing says why, so its work is not done.',
      'Run the job to its end.'
    ],
    [
      'tests that were cut short',
      cutShort('exit code 1'),
      'The test run ended before it reported a full result in the step `Test`.',
      'If this looks like your change, fix it. If not, re-run the job once.'
    ],
    ['tests with no word of how they ended', cutShort(''), ...UNREAD],
    ['a job with no tests that could be read', stopped('unread'), ...UNREAD]
  ])('groups %s by its cause', (_, jobs, reason, nextStep) => {
    expect(judge(jobs)).toEqual({ verdict: 'unconfirmed', reason, nextStep, groupBy: jobs.causes[0].kind })
  })

  test.each([
    ['is absent', [], ''],
    ['could not be read', [unreadRed()], ''],
    ['passes', [passed()], ' The step passes on the base.'],
    ['fails', [stopped('step', {}, OTHER)], ' The step fails on the base too, but perhaps not in the same way.']
  ])('reports a failed step where the base %s', (_, base, sentence) => {
    expect(judge(stopped('step'), { base })).toEqual({
      verdict: 'unconfirmed',
      reason: `The job failed once in the step \`Test\` on \`a\`, with no failed test and no sign of an outage.${sentence}`,
      nextStep: 'If this error looks like your change, fix it. If not, re-run the job once.'
    })
  })

  test.each([
    ['failure', [], `It failed once on \`a\`. ${NO_BASE}`],
    ['crash', [withoutTest()], 'It crashed once on `a`. The base branch did not run it.'],
    ['not-started', [unreadRed()], "It could not start once on `a`. The base branch's latest run could not be read."],
    ['unexpected-pass', [failed(OTHER)], `It passed unexpectedly once on \`a\`. ${FAILS_TOO}`],
    [
      'failure',
      [withoutTest(), failed()],
      'It failed once on `a`. The base branch no longer runs this test, so the change brought it back.'
    ]
  ])('compares one %s of a test with the base', (kind, base, reason) => {
    const nextStep = 'If this looks like your change, fix it. If not, re-run once: a flake will probably pass.'
    expect(judge(job([fail({ kind })]), { base })).toMatchObject({ verdict: 'unconfirmed', reason, nextStep })
  })

  test("says how a test or a build differs from the base's", () => {
    expect(judge(failed(), { base: [failed(OTHER)] }).clues).toEqual(difference)
    expect(judge(stopped('build'), { base: [stopped('build', {}, OTHER)] })).toMatchObject({
      reason: `The build failed once in the step \`Test\` on \`a\`. ${FAILS_TOO}`,
      nextStep: 'Fix the build error, or check whether the base branch has it too.',
      clues: difference
    })
  })

  test("needs the log of a failed step's last green run", () => {
    const lastGreen = passed({ on: 'b' })
    const baseRuns = () => [stopped('step'), lastGreen, passed()].map(execution => ({ executions: [execution] }))
    const wantedFor = execution => unconfirmed.wants.logs({ executions: [execution], baseRuns })
    expect(wantedFor(stopped('step'))).toEqual([lastGreen])
    expect(wantedFor(failed())).toEqual([])
  })
})
