import { account } from '../../../src/judge/accounting/index.ts'
import {
  baseRun,
  cause,
  contextOf,
  failedTestStep,
  greenJob,
  judgedTests,
  otherLines,
  program,
  redJob,
  sign
} from '../../support/job-facts.js'

/** What the accounting adds to the rules' verdicts. */
const added = (executions, judged, facts) => account(judged, contextOf(executions, facts)).slice(judged.length)
const kindOf = ({ ruling }) =>
  ruling.untested ?? ruling.groupBy ?? ruling.reason.match(/shows a further|printed lines/)[0]
const doubts = (...args) => added(...args).map(kindOf)

const failing = (facts, tests = 'a:failed', session = {}) => redJob({ programs: [program(tests, session)], ...facts })
const cleared = judged => judged.map(failure => ({ ...failure, stillFailing: false }))
const LEAKS = { loggedSteps: [failedTestStep({ name: 'Test', signs: [sign('error: 3 bytes leaked')] })] }
const NEW_LINE = { loggedSteps: [failedTestStep({ afterTests: otherLines('the schema is out of date') })] }
const LEFT_OUT = { unrun: 2 }

describe('a red job', () => {
  test.each([
    ['whose failure is excused is accounted for', failing(), ['preexisting'], []],
    ['with no failure is not', redJob(), [], ['unexplained']],
    ['whose excused step shows more', failing(LEAKS), ['preexisting'], ['shows a further']],
    ['whose flaky step shows more', failing(LEAKS), ['flaky'], ['shows a further']],
    ['in an outage may show anything', failing(LEAKS, 'a:failed b:failed'), ['preexisting', 'infrastructure'], []],
    ['that blocks needs no more', failing(LEAKS, 'a:crash b:failed', LEFT_OUT), ['regression', 'preexisting'], []],
    ['that is to run again may leave tests out', failing({}, 'a:crash', LEFT_OUT), ['flaky'], []],
    [
      'that blocks still reports what an excused crash left out',
      failing({}, 'a:failed b:crash', LEFT_OUT),
      ['regression', 'preexisting'],
      ['2 other tests']
    ],
    [
      'that is to run again does so too',
      failing({}, 'a:failed b:crash', LEFT_OUT),
      ['flaky', 'known-issue'],
      ['2 other tests']
    ]
  ])('%s', (_, execution, verdicts, expected) => {
    expect(doubts([execution], judgedTests(execution, ...verdicts))).toEqual(expected)
  })

  test.each([
    ['unnamed failures', { logCut: true }, { unnamedFailures: 1, ...LEFT_OUT }],
    ['2 other tests', { logCut: true }, LEFT_OUT],
    ["The job's log stops before the job's end", { logCut: true }, {}],
    ['printed lines', {}, {}]
  ])('whose failure is excused gets only its first doubt: %s', (expected, facts, session) => {
    const execution = failing({ ...NEW_LINE, ...facts }, 'a:failed', session)
    expect(doubts([execution], judgedTests(execution))).toEqual([expected])
  })

  test('is not explained by a failure that was cleared', () => {
    const execution = failing()
    expect(doubts([execution], cleared(judgedTests(execution)))).toEqual(['unexplained'])
  })

  test("is not explained by another job's failure", () => {
    const other = failing({ job: 'other' })
    expect(doubts([redJob(), other], judgedTests(other, 'regression'))).toEqual(['unexplained'])
  })

  test('is not explained by the failure of an earlier attempt', () => {
    const first = failing()
    expect(doubts([first, redJob({ attempt: 2 })], judgedTests(first))).toEqual(['unexplained'])
  })

  test('that passed its last attempt needs no account', () => {
    expect(doubts([redJob(), redJob({ attempt: 2 }), greenJob({ attempt: 3 })], [])).toEqual([])
  })
})

describe('a doubt becomes an unconfirmed problem', () => {
  test('of its step, if it has lines to show', () => {
    const execution = failing(LEAKS)
    expect(added([execution], judgedTests(execution))).toMatchObject([
      {
        problem: { job: 'test', cause: 'step', step: 'Test', last: { failure: { message: 'error: 3 bytes leaked' } } },
        ruling: { verdict: 'unconfirmed' },
        stillFailing: true
      }
    ])
  })

  test('or else of its job', () => {
    expect(added([redJob()], [])).toMatchObject([
      { problem: { job: 'test', cause: 'unread', step: '', last: { failure: { message: '' } } } }
    ])
  })
})

describe('the green run that shows what a job does', () => {
  const runs = facts => greenJob({ lane: 'test', steps: { Lint: 'success' }, ...facts })
  const skips = facts => runs({ steps: { Lint: 'skipped' }, ...facts })
  const UNREAD = { logRead: false }
  const SHARD = { job: 'other shard' }

  test.each([
    ['is the newest', [skips(), runs()]],
    ['is not a red one', [runs({ green: false }), skips()]],
    ['is not of another lane', [runs({ job: 'docs', lane: 'docs' }), skips(SHARD)]],
    ['is one whose log was read', [runs(UNREAD), skips()]],
    ['is of the same job, even if its log was not read', [runs(SHARD), skips(UNREAD)]]
  ])('%s', (_, onBase) => {
    const execution = failing({ steps: { Test: 'failure', Lint: 'skipped' } })
    const doubtsWith = executions =>
      doubts([execution], judgedTests(execution), { base: executions.map(job => baseRun([job])) })
    expect(doubtsWith(onBase)).toEqual([])
    expect(doubtsWith([runs(), ...onBase])).toEqual(['the step `Lint`'])
  })
})

describe('a green job', () => {
  const cut = tests => greenJob({ programs: [program(tests, { finished: false })] })

  test.each([
    ['is doubted if a program did not finish', cut('a'), [], ['unfinished pytest pytest']],
    ['also beside an excused failure', cut('a:failed'), ['preexisting'], ['unfinished pytest pytest']],
    ['but not if it blocks anyway', cut('a:failed b:failed'), ['preexisting', 'regression'], []]
  ])('%s', (_, execution, verdicts, expected) => {
    expect(doubts([execution], judgedTests(execution, ...verdicts))).toEqual(expected)
  })

  test('is doubted if it ran no test, unlike the base', () => {
    const base = [baseRun([greenJob({ programs: [program('a')] })])]
    expect(doubts([greenJob({ programs: [program()] })], [], { base })).toEqual(['no tests'])
  })
})

describe('a job that is allowed to fail', () => {
  const allowed = { needs: { test: 'success' }, redJobs: ['test'] }

  test('has its failures marked, and gets no doubt', () => {
    const [own, other] = [failing(LEAKS), failing({ job: 'other' })]
    const [ownFailure, otherFailure] = [own, other].flatMap(execution => judgedTests(execution))
    expect(account([ownFailure, otherFailure], contextOf([own, other], allowed))).toEqual([
      { ...ownFailure, mayFail: true },
      otherFailure
    ])
  })

  test('may have a step with no test', () => {
    const withTests = tests => ({ programs: [program(tests)], loggedSteps: [failedTestStep({ failed: false })] })
    const execution = redJob({ ...withTests(''), steps: { Test: 'failure' } })
    const base = [baseRun([greenJob(withTests('a'))])]
    expect(doubts([execution], [], { base })).toEqual(['unexplained', 'no tests'])
    expect(doubts([execution], [], { base, ...allowed })).toEqual([])
  })

  test('does not keep the rest of the run from being checked', () => {
    const execution = failing()
    const facts = { ...allowed, pendingJobs: ['docs'] }
    expect(doubts([execution], judgedTests(execution, 'regression'), facts)).toEqual(['pending'])
  })
})

test('a failed id of `needs` that has no job gets a stand-in', () => {
  const [{ problem, ruling }, ...others] = added([greenJob()], [], { needs: { matrix: 'failure' } })
  expect(others).toEqual([])
  expect(ruling).toEqual({
    verdict: 'unconfirmed',
    reason:
      '`needs` says that this job did not succeed, but no job that GitHub lists is known to be that one, as when its matrix is empty or invalid.',
    nextStep:
      "Read the error on the run's page. If the job is listed there under another name, give the token `contents: read`.",
    groupBy: 'needs'
  })
  expect(problem.last.execution).toEqual(
    redJob({
      id: 7,
      job: 'matrix',
      url: 'https://example.test/runs/7',
      completedAt: 0,
      host: { name: 'unknown host', anonymous: true, traits: {} },
      logRead: false
    })
  )
})

describe('the run as a whole', () => {
  const execution = failing({}, 'a:failed b:failed')

  test.each([
    ['is checked if all is excused', judgedTests(execution, 'preexisting', 'known-issue'), ['pending']],
    ['or cleared', [...judgedTests(execution), ...cleared(judgedTests(execution, 'flaky'))], ['pending']],
    ['is not checked if something blocks', judgedTests(execution, 'preexisting', 'regression'), []],
    ['or needs a re-run', judgedTests(execution, 'preexisting', 'flaky'), []]
  ])('%s', (_, judged, expected) => {
    expect(doubts([execution], judged, { pendingJobs: ['docs'] })).toEqual(expected)
  })

  test('has no result while jobs are running', () => {
    const pending = added([greenJob()], [], { pendingJobs: ['a', 'b', 'c', 'd'] })
    expect(pending.map(({ problem }) => problem.job)).toEqual(['a', 'b', 'c', 'd'])
    expect(pending[0].ruling).toEqual({
      verdict: 'unconfirmed',
      reason: "4 jobs had not finished (`a`, `b`, `c` and 1 more), so the run's result is not known yet.",
      nextStep: 'Triage the run when it is over. Inside a run, list every other job under `needs`.',
      groupBy: 'pending'
    })
  })

  const cancelled = redJob({ job: 'cancelled', causes: [cause('step'), cause('fail-fast')] })

  test.each([
    ['an excused failure', [failing({ causes: [cause('step')] })], '1 cancelled job'],
    ['a failure that is gone', [], undefined]
  ])('lacks a job that fail-fast cancelled for %s', (_, failed, untested) => {
    const judged = failed.flatMap(job => judgedTests(job))
    expect(added([...failed, cancelled], judged).map(({ problem, ruling }) => [problem.job, ruling])).toEqual([
      [
        'cancelled',
        {
          verdict: 'unconfirmed',
          reason:
            'Fail-fast cancelled the job because of a failure that is now excused or gone, so its work is not done.',
          nextStep: 'Run the job to its end, with `fail-fast: false` if need be.',
          groupBy: 'fail-fast',
          untested
        }
      ]
    ])
  })

  test('lacks a job that was skipped after an excused failure', () => {
    const skippedJobs = [{ name: 'e2e', skippedAt: execution.completedAt }]
    expect(doubts([execution], judgedTests(execution), { skippedJobs })).toEqual(['the job `e2e`'])
    expect(doubts([greenJob()], [], { skippedJobs })).toEqual([])
  })

  describe('with an attempt that could not be read', () => {
    const attempts = [redJob({ incomplete: true }), greenJob({ attempt: 2 })]

    test('is doubted if it is made of local files', () => {
      expect(added(attempts, [], { run: { id: 0 } }).map(({ ruling }) => ruling)).toEqual([
        {
          verdict: 'unconfirmed',
          reason: 'Some of the files that were given could not be read, so there may be failures in them.',
          nextStep: 'Give the files again, whole, or leave out those that are no test results.',
          groupBy: 'unread files'
        }
      ])
    })

    test('is not doubted if GitHub says that the job passed', () => {
      expect(added(attempts, [])).toEqual([])
    })
  })
})
