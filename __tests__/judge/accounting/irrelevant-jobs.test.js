import { isIgnored, relevantEvidence, relevantExecutions } from '../../../src/judge/accounting/irrelevant-jobs.ts'
import { actionStep, cause, greenJob, program, redJob, scriptStep } from '../../support/job-facts.js'

const EXPECTED_TO_FAIL = 'Test gfx94X (xfail)'
const STARTED_AT = 100_000
const last = facts => redJob({ job: 'last', startedAt: STARTED_AT, completedAt: STARTED_AT + 5000, ...facts })
const counts = (execution, others = [redJob()], ownJob) =>
  relevantExecutions([...others, execution], [], ownJob).includes(execution)

test.each([
  ['nightly (linux)', ['docs', 'nightly*'], true],
  ['test', ['docs', 'nightly*'], false],
  [EXPECTED_TO_FAIL, [], true]
])('whether the job "%s" is ignored by %j: %s', (job, patterns, expected) => {
  expect(isIgnored(job, patterns)).toBe(expected)
})

test("the evidence loses ignored jobs, but never the workflow's own failure", () => {
  const [kept, ignored, workflow] = ['test', 'nightly', 'nightly workflow'].map(job => redJob({ job }))
  const collected = { executions: [kept, ignored], workflowFailure: [workflow], baselineRuns: 3 }
  expect(relevantEvidence(collected, ['nightly*'])).toEqual({ executions: [kept, workflow], baselineRuns: 3 })
})

describe('a job that only reads the results of others', () => {
  const rollUp = facts =>
    last({ loggedSteps: [actionStep('re-actors/alls-green@v1', { failed: true })], causes: [cause('step')], ...facts })

  test.each([
    ['is left out', {}, false],
    ['also if the cause of its failure was not read', { causes: [cause('unread')] }, false],
    ['counts if it is green', { green: true }, true],
    ['counts if it ran a test', { programs: [program('a')] }, true],
    ['counts if it also met an outage', { causes: [cause('step'), cause('network')] }, true]
  ])('%s', (_, facts, expected) => {
    expect(counts(rollUp(facts))).toBe(expected)
  })

  test.each([
    ['no other job', [], true],
    ['a green job', [greenJob()], true],
    ['a job that had passed its second attempt', [redJob(), greenJob()], true],
    ['a job that passed only afterwards', [redJob(), greenJob({ completedAt: 2 * STARTED_AT })], false],
    ['a failure within a second of its start', [redJob({ completedAt: STARTED_AT + 1000 })], false],
    ['a later failure', [redJob({ completedAt: STARTED_AT + 1001 })], true],
    ['only a failure of its own', [redJob({ job: 'last' })], true],
    ['a job that is expected to fail', [redJob({ job: EXPECTED_TO_FAIL })], true]
  ])('whether it counts beside %s', (_, others, expected) => {
    expect(counts(rollUp(), others)).toBe(expected)
  })
})

describe('an earlier triage', () => {
  const action = actionStep('shop/flake-triage@v1', { failed: true })
  const command = scriptStep('flake-triage', { failed: true })
  const logged = (loggedSteps, ...messages) =>
    last({ loggedSteps, causes: messages.map(message => cause('step', message)) })
  const ERROR = 'flake-triage: the token is missing'
  const VERDICT = 'flake-triage: Blocking: 1 regression'

  test.each([
    ['the action failed it', logged([scriptStep('make'), action], `Note\n${ERROR}`), false],
    ['the command gave a verdict', logged([command], `Note\n${VERDICT}`), false],
    ['the command asked for a re-run', logged([command], 'flake-triage: Re-run the failed jobs.'), false],
    ['the command met an error', logged([actionStep('actions/checkout@v5'), command], ERROR), true],
    ['an action quotes its error', logged([action], `expected ${ERROR}`), true],
    ['a script quotes its verdict', logged([command], `expected ${VERDICT}`), true],
    ['something else failed too', logged([action], ERROR, 'upload failed'), true]
  ])('whether a job counts if %s', (_, execution, expected) => {
    expect(counts(execution)).toBe(expected)
  })

  test('counts if no job had failed before it', () => {
    expect(counts(logged([action], ERROR), [greenJob()])).toBe(true)
  })

  test.each([
    [['Set up job', 'Run actions/checkout@v5', 'Run my-shop/flake-triage@v1.2'], false],
    [['Run shop/flake-triage@v1', 'Lint'], true],
    [['Set up job'], true],
    [['Dry Run shop/flake-triage@v1'], true],
    [['Run shop/flake-triage@v1 and tests'], true]
  ])('whether a job with no log and the steps %j counts: %s', (names, expected) => {
    expect(counts(last({ steps: names.map(name => [name, 'failure']) }))).toBe(expected)
  })

  test.each([
    ['an earlier attempt of the job that triages now is left out', { attempt: 1 }, false],
    ['its current attempt counts', { attempt: 2 }, true],
    ['so does an earlier one that ran tests', { attempt: 1, programs: [program('a:failed')] }, true],
    ['so does an earlier attempt of another job', { attempt: 1, job: 'lint' }, true]
  ])('%s', (_, facts, expected) => {
    expect(counts(last(facts), [], { name: 'last', attempt: 2 })).toBe(expected)
  })
})
