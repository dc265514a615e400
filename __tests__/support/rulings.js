// Puts a small hand-made run before one rule. Its problems are found by the real code, and no log is needed.
import { contextOf } from '../../src/judge/judge.ts'
import { jobProblems } from '../../src/judge/problems/job-problems.ts'
import { testProblems } from '../../src/judge/problems/test-problems.ts'
import { entryOf } from '../../src/model/collections.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { evidenceOf, failure, program, redJob } from './job-facts.js'

export const TEST = 'Kiln.Heats'
export const TODAY = '2026-10-21'
export const MINUTE = 60_000
export const RERUN = 'Re-run the failed jobs.'

const failureOf = how => failure({ message: 'the kiln is cold', ...(typeof how === 'string' ? { message: how } : how) })

/** A result of `TEST`, unless `facts` give another name. `how` is a message, or the facts of a failure. */
export const fail = (how, facts) => ({ status: 'failed', failure: failureOf(how), ...facts })
export const pass = facts => ({ status: 'passed', ...facts })

/** A job named `kiln` on the machine `a`. Results with equal `session` facts are from one test program. */
export function job(results, { on = 'a', traits = {}, anonymous = false, causes = [], ...facts } = {}) {
  const sessions = new Map()
  const testAttempts = results.map(({ name = TEST, session = {}, ...result }) => ({
    ...{ key: name, name, counted: true, ...result },
    session: entryOf(sessions, JSON.stringify(session), () => program('', session).session)
  }))
  for (const { status, session } of testAttempts) session.passed &&= status !== 'failed'
  const green = facts.green ?? (causes.length === 0 && results.every(({ status }) => status !== 'failed'))
  return redJob({
    ...{ green, causes, testAttempts, sessions: [...sessions.values()], host: { name: on, anonymous, traits } },
    ...{ job: 'kiln', steps: { Test: green ? 'success' : 'failure' }, ...facts }
  })
}

export const causeOf = (kind, how) => ({ kind, step: 'Test', failure: failureOf(how) })

export const failed = (how, facts) => job([fail(how)], facts)
export const passed = facts => job([pass()], facts)
/** A job that is red for a cause other than a test. */
export const stopped = (kind, facts, how) => job([], { causes: [causeOf(kind, how)], ...facts })
export const unreadRed = facts => stopped('unread', { logRead: false, ...facts }, '')
export const unreadGreen = facts => job([], { logRead: false, ...facts })
export const withoutTest = facts => job([pass({ name: 'Other.Test' })], facts)

export const repeat = (times, item) => Array.from({ length: times }, () => item)

/** Base runs come newest first, as run 50 of 20 October, run 49 of 19 October, and so on. */
function baseRunAt(age, facts) {
  const id = 50 - age
  const url = `https://github.test/acme/kiln/actions/runs/${id}`
  const createdAt = Date.UTC(2026, 9, 20 - age)
  return { id, url, createdAt, repository: 'acme/kiln', sha: String(id).repeat(20), ...facts }
}

/**
 * Gives a function that applies the rule to the first problem of the job `kiln`, a test's before the job's own. `about`
 * picks another by its test or cause. Jobs of one name are its attempts, in order. Each base run is a job or a list.
 */
export const rulingsOf =
  rule =>
  (jobs, { base = [], baseFacts, mended, config, about, ...facts } = {}) => {
    let id = 0
    const numbered = inRun =>
      [inRun].flat().map((execution, at, all) => {
        const attempt = all.slice(0, at + 1).filter(other => other.job === execution.job).length
        return { ...execution, id: ++id, attempt }
      })
    const baseRun = (inRun, age) => ({ run: baseRunAt(age, baseFacts), executions: numbered(inRun) })
    const evidence = evidenceOf(numbered(jobs), {
      ...{ base: base.map(baseRun), baselineRuns: 10, mended: mended && baseRun(mended, -1) },
      ...facts
    })
    const context = contextOf(evidence, { ...DEFAULT_CONFIG, ...config }, TODAY)
    const attempts = context.jobs.get('kiln')
    const { problems, limits } = testProblems(attempts, context)
    const problem = [...problems, ...jobProblems(attempts, limits, context)].find(
      ({ test, cause }) => about === undefined || about === (test ?? cause)
    )
    if (!problem) throw new Error('The run has no such problem.')
    return rule(problem, context)
  }
