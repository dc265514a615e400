import { jobsLeftOut } from '../../../src/judge/work/jobs.ts'
import {
  baseRun,
  declaredJob,
  declaredStep,
  evidenceOf,
  greenJob,
  program,
  redJob,
  scriptStep
} from '../../support/job-facts.js'

const FAILED_AT = 60_000
const red = [redJob({ completedAt: FAILED_AT })]
const skippedAt = (at, name = 'e2e') => [{ name, skippedAt: at }]
const leftOut = (facts, failed = red) =>
  jobsLeftOut(failed, evidenceOf(failed, { skippedJobs: skippedAt(FAILED_AT), ...facts }))

const NODE = { name: 'the job `e2e`', state: 'skipped', remedy: 'give it `if: ${{ !cancelled() }}`' }
const MATTERS = [{ ...NODE, harmless: false }]
const HARMLESS = [{ ...NODE, harmless: true }]
const UNSEEN = [
  { ...NODE, harmless: false, doubt: 'Neither the workflow file nor a green run of the base shows what it does.' }
]

test.each([
  ['after the failure', skippedAt(FAILED_AT + 1000), UNSEEN],
  ['within five seconds before the record of the failure closed', skippedAt(FAILED_AT - 5000), UNSEEN],
  ['earlier than that', skippedAt(FAILED_AT - 5001), []],
  ['never', undefined, []]
])('a job that was skipped %s', (_, skippedJobs, expected) => {
  expect(leftOut({ skippedJobs })).toEqual(expected)
})

test('a job that was skipped between two failures counts', () => {
  expect(leftOut({}, [redJob({ job: 'lint', completedAt: 10 * FAILED_AT }), ...red])).toEqual(UNSEEN)
})

describe('a job that the base skips too', () => {
  const skips = (...executions) => baseRun(executions, { skippedJobs: skippedAt(FAILED_AT) })
  const lint = facts => redJob({ job: 'lint', ...facts })

  test.each([
    ['has a condition of its own if the failed job is green there', [skips(greenJob())], []],
    ['or became green in a later attempt', [skips(redJob(), greenJob())], []],
    ['or is green in an older run', [skips(redJob()), skips(greenJob())], []],
    ['counts if the failed job is red there', [skips(redJob())], UNSEEN],
    ['counts if the failed job did not run there', [skips(greenJob({ job: 'lint' }))], UNSEEN],
    ['counts if another job had failed there', [skips(greenJob(), lint())], UNSEEN],
    ['unless an older run skips it with no failure', [skips(greenJob(), lint()), skips(greenJob())], []],
    ['or the other job failed only afterwards', [skips(greenJob(), lint({ completedAt: 2 * FAILED_AT }))], []],
    ['counts if the newest green run does not skip it', [baseRun([greenJob()]), skips(greenJob())], UNSEEN],
    ['counts if only another job is skipped', [baseRun([greenJob()], { skippedJobs: skippedAt(0, 'docs') })], UNSEEN],
    ['may be one of several', [baseRun([greenJob()], { skippedJobs: [...skippedAt(0, 'docs'), ...skippedAt(0)] })], []]
  ])('%s', (_, base, expected) => {
    expect(leftOut({ base })).toEqual(expected)
  })

  test('counts if only one of the failed jobs is green there', () => {
    const late = { completedAt: 2 * FAILED_AT }
    expect(leftOut({ base: [skips(greenJob(), lint(late))] }, [...red, lint()])).toEqual(UNSEEN)
  })
})

const ran = (script, facts) =>
  greenJob({
    job: 'e2e',
    steps: { 'Set up job': 'success', Work: 'success' },
    loggedSteps: [scriptStep(script, { name: 'Work' })],
    ...facts
  })

test.each([
  ['only printed', [[ran('echo done')]], HARMLESS],
  ['skipped its other step', [[ran('echo done', { steps: { Work: 'success', Check: 'skipped' } })]], HARMLESS],
  ['ran a check', [[ran('./check.sh')]], MATTERS],
  ['has a report of tests', [[ran('echo done', { programs: [program('a')] })]], MATTERS],
  ['has no record of steps', [[ran('echo done', { steps: {} })]], MATTERS],
  ['ran a check in one job of its matrix', [[ran('echo'), ran('./check.sh', { job: 'e2e (mac)' })]], MATTERS],
  ['ran a check lately, and only printed before', [[ran('./check.sh')], [ran('echo done')]], MATTERS],
  ['only printed, in an older run', [[], [ran('echo done')]], HARMLESS],
  ['only printed, but was red', [[ran('echo done', { green: false })]], UNSEEN],
  ['is absent, and another job only printed', [[ran('echo done', { job: 'docs' })]], UNSEEN]
])('on the base, the skipped job %s', (_, runs, expected) => {
  expect(leftOut({ base: runs.map(executions => baseRun(executions)) })).toEqual(expected)
})

const prints = declaredStep('Say', 'echo done')
const checks = declaredStep('Check', './check.sh')
const declared = (...steps) => declaredJob('e2e', { steps })

test.each([
  ['only prints', [declared(prints)], [], HARMLESS],
  ['also checks', [declared(prints, checks)], [], MATTERS],
  ['now checks, unlike on the base', [declared(checks)], [ran('echo done')], MATTERS],
  ['is ruled out by its `if`', [declaredJob('e2e', { isRuledOut: true })], [], HARMLESS],
  ['calls another workflow', [declared()], [], UNSEEN],
  ['calls one that only printed on the base', [declared()], [ran('echo done')], HARMLESS],
  ['shares its name with one that calls a workflow', [declared(prints), declared()], [ran('echo done')], MATTERS],
  ['is absent', [declaredJob('docs', { steps: [prints] })], [], UNSEEN]
])('in the workflow file, the skipped job %s', (_, plannedJobs, onBase, expected) => {
  expect(leftOut({ plannedJobs, base: [baseRun(onBase)] })).toEqual(expected)
})
