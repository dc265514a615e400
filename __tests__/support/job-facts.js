// Builds the facts of a job by hand, for tests of the accounting and of planned work that need no log.
import { groupBy } from '../../src/model/collections.ts'
import { lineHash } from '../../src/read/console/failure-signs.ts'

export const failure = facts => ({ kind: 'failure', message: '', excerpt: '', ...facts })

/** One start of a test tool. `tests` reads as `a b:failed c:skipped d:crash`, in which a bare name is a pass. */
export function program(tests = '', facts = {}) {
  const results = tests.match(/\S+/g)?.map(word => word.split(':')) ?? []
  const isFailure = (result = 'passed') => result !== 'passed' && result !== 'skipped'
  const session = {
    harness: 'pytest',
    origin: 'log',
    source: 'pytest',
    scope: 'pytest',
    finished: true,
    passed: !results.some(([, result]) => isFailure(result)),
    namesPasses: true,
    skipped: results.filter(([, result]) => result === 'skipped').length,
    unrun: 0,
    unnamedPasses: 0,
    ...facts
  }
  const testAttempts = results.map(([name, result = 'passed']) => ({
    key: name,
    name,
    status: isFailure(result) ? 'failed' : result,
    failure: isFailure(result) ? failure({ kind: result === 'failed' ? 'failure' : result }) : undefined,
    session,
    counted: true
  }))
  return { session, testAttempts }
}

/** A red job whose log was read. `steps` gives each step's conclusion by name, or is the list itself. */
export const redJob = ({ job = 'test', programs = [], steps = {}, ...facts } = {}) => ({
  id: 1,
  job,
  lane: job,
  attempt: 1,
  url: '',
  green: false,
  startedAt: 0,
  completedAt: 60_000,
  steps: (Array.isArray(steps) ? steps : Object.entries(steps)).map(([name, conclusion]) => ({ name, conclusion })),
  host: { name: 'runner', anonymous: true, traits: {} },
  tools: {},
  logRead: true,
  incomplete: false,
  causes: [],
  sessions: programs.map(({ session }) => session),
  testAttempts: programs.flatMap(({ testAttempts }) => testAttempts),
  ...facts
})

export const greenJob = facts => redJob({ green: true, ...facts })

export const cause = (kind, message = '', facts = {}) => ({ kind, step: '', failure: failure({ message, ...facts }) })

/** What a log shows of a step that uses an action. */
export const actionStep = (title, facts) => ({ title, failed: false, harnesses: [], signs: [], ...facts })

/** What a log shows of a step that runs a script. */
export function scriptStep(text, facts) {
  const script = text.split('\n')
  return actionStep(script[0], { script, shell: 'bash -e {0}', ...facts })
}

/** A step that runs pytest, and fails. */
export const failedTestStep = (facts, script = 'pytest') =>
  scriptStep(script, { title: 'pytest', failed: true, exitCode: 1, harnesses: ['pytest'], ...facts })

export const sign = (text, facts) => ({ hash: lineHash(text), text, count: 1, ...facts })

export const otherLines = (...texts) => ({
  lines: texts.map(text => ({ exact: lineHash(text), shape: lineHash(text), count: 1, text }))
})

export const declaredJob = (name, facts) => ({
  id: name,
  name,
  mayContinueOnError: false,
  isRuledOut: false,
  steps: [],
  ...facts
})

export const declaredStep = (name, script) => ({ name, isRuledOut: false, script: [script], shell: 'bash -e {0}' })

export const baseRun = (executions, facts) => ({ run: { id: 6 }, executions, ...facts })

export const evidenceOf = (executions, facts = {}) => ({
  run: { id: 7, attempt: 1, url: 'https://example.test/runs/7', status: 'completed', conclusion: 'failure' },
  executions,
  base: [],
  baselineRuns: 5,
  gaps: [],
  ...facts
})

export const contextOf = (executions, facts) => ({
  evidence: evidenceOf(executions, facts),
  jobs: groupBy(executions, ({ job }) => job)
})

export const failedTestsOf = execution =>
  execution.testAttempts.filter(of => of.failure).map(of => ({ execution, failure: of.failure, of }))

const judged = (last, verdict, facts) => ({
  problem: { job: last.execution.job, last, failedIn: [last.execution], ...facts },
  ruling: { verdict },
  stillFailing: true
})

/** Gives the failed tests of a job these verdicts, in order. The default is `preexisting`. */
export const judgedTests = (execution, ...verdicts) =>
  failedTestsOf(execution).map((last, at) => judged(last, verdicts[at] ?? 'preexisting', { test: last.of.name }))

export const judgedStep = (execution, step, { cause = 'step', verdict = 'preexisting', message = '' } = {}) =>
  judged({ execution, failure: failure({ message }) }, verdict, { test: null, cause, step })

/** What the accounting is given of a red job. */
export const accountedJob = (execution, { failures = judgedTests(execution), lastGreen, ...facts } = {}) => ({
  execution,
  failures,
  lastGreen,
  context: contextOf([execution], facts)
})
