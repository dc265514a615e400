import { runAction } from '../support/action.js'
import { withGithub } from '../support/github.js'
import { A, B, fails, ran } from '../support/scenes.js'
import { cases, reseed, run } from '../support/simulate.js'
import { verdicts } from '../support/triage.js'

const BY_CONCURRENCY = 'Canceling since a higher priority waiting request for CI-feature exists'
const BY_A_PERSON = 'The run was canceled by @someone.'
const NOTHING = { checks: [], comments: [], reruns: [] }

let tests
beforeEach(() => {
  reseed(4)
  tests = cases(200)
})
const cancelled = (annotation, options) => ran(tests, options, { stop: { after: 2, annotation } })
const pushAgain = ({ pull }) => (pull.head.sha = 'f'.repeat(40))

const act = (jobs, { before, ...world } = {}) =>
  withGithub({ run: run(jobs), ...world }, async github => {
    before?.(github)
    const inputs = { digests: 'false', comment: 'true', rerun: 'true' }
    const { report, summary } = await runAction(github, { event: 'workflow_run', inputs })
    return { report, summary, outcome: report.outcome, ...github.seen }
  })

test('a run that concurrency cancelled needs a re-run, and gets no check, comment or re-run', async () => {
  const result = await act({ [A]: [cancelled(BY_CONCURRENCY)], [B]: [cancelled('')] })
  expect(result).toMatchObject({ outcome: 'rerun-needed', ...NOTHING })
  expect(result.summary).toMatch(/^## .* Superseded[^]*gets no check or comment/)
})

test('so does a cancelled run whose pull request has a newer head', async () => {
  const result = await act({ [A]: [cancelled(BY_A_PERSON)] }, { before: pushAgain })
  expect(result).toMatchObject({ outcome: 'rerun-needed', ...NOTHING })
})

test('a run that a person cancelled on the head still blocks', async () => {
  const result = await act({ [A]: [cancelled(BY_A_PERSON)] })
  expect(result).toMatchObject({ outcome: 'blocking', checks: [{ conclusion: 'failure' }] })
})

test('a failure from before the cancellation still blocks, in the summary and the report', async () => {
  const { name } = tests[0]
  const result = await act({ [A]: [cancelled(BY_CONCURRENCY, fails(name))] })
  expect(result).toMatchObject({ outcome: 'blocking', summary: expect.stringContaining(name), ...NOTHING })
  expect(verdicts(result.report)).toContain(`unconfirmed ${name}`)
})

test('a green run gets no check if the head moves on while it is read', async () => {
  let github
  const intercept = ({ url }) => void (url.includes('/jobs') && pushAgain(github))
  const result = await act({ [A]: [ran(tests)] }, { intercept, before: served => (github = served) })
  expect(result).toMatchObject({ outcome: 'passed', ...NOTHING })
})

test('a later attempt of a superseded run is published', async () => {
  const result = await act({ [A]: [cancelled(BY_CONCURRENCY), ran(tests)] })
  expect(result).toMatchObject({ outcome: 'passed', checks: [{ conclusion: 'success' }] })
})
