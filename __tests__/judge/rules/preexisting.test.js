import { oldLint } from '../../../src/judge/rules/old-lint.ts'
import { preexisting } from '../../../src/judge/rules/preexisting.ts'
import { otherLines, scriptStep, sign } from '../../support/job-facts.js'
import { fail, failed, job, pass, passed, rulingsOf, stopped, unreadRed, withoutTest } from '../../support/rulings.js'

const BASE_NEEDS_FIX = 'Nothing for this change; the base branch needs the fix.'
const OTHER = 'door jammed'
const RUN_50 = 'run 50 (`5050505`, 20 Oct)'

describe('preexisting', () => {
  const judge = rulingsOf(preexisting)
  const failIn = (session, how) => fail(how, { session })
  const inScopes = (scopes, origin = 'log') => job([...scopes].map(scope => failIn({ scope, origin })))
  const inEntry = entry => ({ entry, scope: entry })
  const ofEntry = how => job([failIn({ harness: 'ctest' }, how)])
  const CRASH = { kind: 'crash', message: 'SEGFAULT' }

  test('excuses a test that fails the same way on the newest base run', () => {
    expect(judge(failed(), { base: [failed()] })).toEqual({
      verdict: 'preexisting',
      reason: `It fails the same way on the base's last run, at least since ${RUN_50}.`,
      nextStep: BASE_NEEDS_FIX,
      clues: []
    })
  })

  test.each([
    ['a build error', stopped('build'), stopped('build')],
    ['a crash of a test case', failed(CRASH), failed(CRASH)],
    ['a crash of the build', stopped('build', {}, CRASH), stopped('build', {}, CRASH)],
    ['an entry that fails with one line', ofEntry(), ofEntry()],
    ['an entry that crashes with output', ...Array(2).fill(ofEntry({ ...CRASH, message: 'heating\nSEGFAULT' }))],
    ["one of the base's failures", failed(), job([failIn({ scope: 'x' }, OTHER), failIn({ scope: 'y' })])],
    [
      'a failure that another shard has',
      failed(),
      [failed(undefined, { job: 'shard 2', lane: 'kiln' }), failed(OTHER)]
    ],
    ['a failure in the same entry', job([failIn(inEntry('x'))]), job([failIn(inEntry('x'))])],
    [
      'a failure whose entry is not known here',
      failed(),
      job([failIn(inEntry('x')), pass({ session: { scope: 'y' } })])
    ],
    [
      'a failure whose entry is not known on the base',
      job([failIn(inEntry('x'))]),
      job([fail(), pass({ session: inEntry('x') })])
    ],
    ['a failure in an entry that was renamed', job([failIn(inEntry('x'))]), job([failIn(inEntry('y'))])],
    ['as many namesakes as on the base', inScopes('xy'), inScopes('xy')],
    ['namesakes that a report has, where the base has only a log', inScopes('xy', 'report'), inScopes('x')],
    ['namesakes that fail in turn', [inScopes('x'), inScopes('y')], inScopes('x')]
  ])('excuses %s', (_, jobs, onBase) => {
    expect(judge(jobs, { base: [onBase] })?.verdict).toBe('preexisting')
  })

  test.each([
    ['a failure with no base', failed(), []],
    ['another failure', failed(), [failed(OTHER)]],
    ['a failure that the base has since fixed', failed(), [passed(), failed()]],
    ['a failure that passed on a re-run of the base', failed(), [[failed(), passed()]]],
    ["a failure that the base's last attempt does not have", failed(), [[failed(), failed(OTHER)]]],
    ['a failure whose newest base run could not be read', failed(), [unreadRed(), failed()]],
    ['a test that the base has dropped', failed(), [withoutTest(), failed()]],
    ['a test that also failed in another way', [failed(OTHER), failed()], [failed()]],
    ['a failure beside an attempt that could not be read', [unreadRed(), failed()], [failed()]],
    ['a failed step of unknown cause', stopped('step'), [stopped('step')]],
    ['an entry that crashes without output', ofEntry(CRASH), [ofEntry(CRASH)]],
    [
      'an entry that crashed without output in one attempt',
      [ofEntry(CRASH), ofEntry()],
      [job([CRASH, {}].map(how => failIn({ harness: 'ctest' }, how)))]
    ],
    ['a failure in another stage', job([failIn({ stage: 'x' })]), [job([failIn({ stage: 'y' })])]],
    [
      'a failure in an entry that passes on the base',
      job([failIn(inEntry('x'))]),
      [job([failIn(inEntry('y')), pass({ session: inEntry('x') })])]
    ],
    [
      'a failure in an entry that passes in another shard',
      job([failIn(inEntry('x'))]),
      [[job([failIn(inEntry('y'))]), job([pass({ session: inEntry('x') })], { job: 'shard 2', lane: 'kiln' })]]
    ],
    ['one more namesake in a log', inScopes('xy'), [inScopes('x')]],
    ['one more namesake in a report', inScopes('xy', 'report'), [inScopes('x', 'report')]],
    ['one more namesake in one attempt', [inScopes('xy'), inScopes('x')], [inScopes('x')]]
  ])('does not excuse %s', (_, jobs, base) => {
    expect(judge(jobs, { base })).toBeUndefined()
  })

  test.each([
    [
      'to the oldest run that was read',
      [failed(), [], failed(), failed()],
      'last 3 runs, at least since run 47 (`4747474`, 17 Oct).'
    ],
    [
      'to another failure',
      [failed(), failed(), failed(OTHER), failed()],
      'last 2 runs, at least since run 49 (`4949494`, 19 Oct).'
    ],
    ['to a pass', [failed(), passed(), failed()], `last run, since ${RUN_50}.`]
  ])('traces the failure back %s', (_, base, ending) => {
    expect(judge(failed(), { base }).reason).toBe(`It fails the same way on the base's ${ending}`)
  })

  describe('where the base broke', () => {
    const LAST_GOOD = 'The last good one was run 49 (`4949494`, 19 Oct).'
    const built = (cmake, clay) => ({ tools: { cmake }, checkouts: { 'acme/clay': clay.repeat(40) } })
    const base = [failed(undefined, built('4.0', 'b')), passed(built('3.9', 'a'))]
    const links = server =>
      `${LAST_GOOD} The base broke with a commit in ${server}/acme/kiln/compare/494949494949...505050505050 or ${server}/acme/clay/compare/aaaaaaaaaaaa...bbbbbbbbbbbb`

    test('names the tools and commits that changed', () => {
      expect(judge(failed(), { base })).toMatchObject({
        reason: expect.stringContaining(`${RUN_50}, when \`cmake\` moved from \`3.9\` to \`4.0\`.`),
        brokeBetween: [{ run: { id: 49 } }, { run: { id: 50 } }],
        clues: [links('https://github.test')]
      })
    })

    test.each([
      [{ url: 'http://git.test:8080/acme/kiln/actions/runs/1' }, links('http://git.test:8080')],
      [{ url: 'https://jenkins.test/job/kiln/1' }, LAST_GOOD],
      [{ url: 'file:///https://github.test/acme/kiln/actions/runs/1' }, LAST_GOOD]
    ])('links only to a GitHub server: %j', (baseFacts, clue) => {
      expect(judge(failed(), { base, baseFacts }).clues).toEqual([clue])
    })

    test('gives no link if both runs are of one commit', () => {
      const { clues } = judge(failed(), { base: [failed(), passed()], baseFacts: { sha: '4949494' } })
      expect(clues).toEqual([LAST_GOOD])
    })
  })

  test("names the base's job if it has another name", () => {
    const base = [failed(undefined, { matchedFrom: 'nightly' })]
    expect(judge(failed(), { base }).clues).toEqual(["It was compared with the base's job `nightly`."])
  })

  test.each([
    ['passes the test', failed(), passed(), true],
    ['fails the test', failed(), failed(), false],
    [
      'builds in its last attempt',
      stopped('build'),
      [stopped('build'), stopped('build'), job([], { steps: { Test: 'success', Pack: 'failure' } })],
      true
    ],
    ['fails to build', stopped('build'), job([], { steps: { Checkout: 'success', Test: 'failure' } }), false],
    ['lacks the job', stopped('build'), passed({ job: 'lint' }), false]
  ])('asks for an update only if a newer base run is mended: it %s', (_, jobs, mended, isMended) => {
    const nextStep = isMended ? 'Update your branch: the base has been fixed since this run.' : BASE_NEEDS_FIX
    expect(judge(jobs, { base: [jobs], mended }).nextStep).toBe(nextStep)
  })

  test('needs the base for a failed test or build', () => {
    expect([failed(), stopped('build'), stopped('step')].map(preexisting.wants.base)).toEqual([true, true, false])
  })
})

describe('oldLint', () => {
  const judge = rulingsOf(oldLint)
  const UNUSED = 'kiln.py:3:1: F401 unused import'
  const UNDEFINED = 'kiln.py:9:5: F821 undefined name'
  const step = (facts, script = 'ruff check .') =>
    scriptStep(script, {
      name: 'Test',
      failed: true,
      exitCode: 1,
      signs: [sign(UNUSED)],
      beforeTests: otherLines(UNUSED),
      ...facts
    })
  const withSteps = (...loggedSteps) => stopped('step', { loggedSteps })
  const lint = (...facts) => withSteps(step(...facts))
  const moreLines = otherLines(UNUSED, UNDEFINED)
  const afterPytest = facts => ({
    ...lint({ harnesses: ['pytest'], ...facts }, 'pytest\nruff check .'),
    sessions: passed().sessions
  })

  test('excuses a linter that prints only what it prints on the base', () => {
    expect(judge(lint(), { base: [lint({ beforeTests: moreLines })] })).toEqual({
      verdict: 'preexisting',
      reason: `The check reports nothing that it does not report on the base too, in ${RUN_50}.`,
      nextStep: BASE_NEEDS_FIX
    })
  })

  test.each([
    ['that ran after the tests', afterPytest({ afterTests: moreLines })],
    ['whose step has no known name', lint({ name: undefined })],
    ['of which only signs are known', lint({ beforeTests: undefined })],
    ['whose failure is echoed', lint({ signs: [sign(UNUSED), sign('make: Error 1', { echo: true })] })],
    [
      'before other steps',
      withSteps(step(), step({ name: 'Pack' }, './pack'), step({ name: undefined, failed: false }, './clean'))
    ]
  ])('excuses a linter %s', (_, jobs) => {
    expect(judge(jobs, { base: [jobs] })?.verdict).toBe('preexisting')
  })

  test.each([
    ['with a new line', lint({ beforeTests: moreLines }), [lint()]],
    ['with a new line in one attempt', [lint({ beforeTests: moreLines }), lint()], [lint()]],
    ['with a new line after the tests', afterPytest({ afterTests: moreLines }), [afterPytest()]],
    ['with a new sign of failure', lint({ signs: [sign(UNDEFINED)] }), [lint()]],
    ['with more lines than were kept', lint({ beforeTests: { ...otherLines(UNUSED), overflowed: true } }), [lint()]],
    ['that only echoes a failure', lint({ signs: [sign(UNUSED, { echo: true })] }), [lint()]],
    ['with another exit code', lint({ exitCode: 2 }), [lint()]],
    [
      'whose new line a green run prints',
      lint({ beforeTests: moreLines }),
      [lint(), job([], { loggedSteps: [step({ failed: false, beforeTests: moreLines })] })]
    ],
    ['whose step is not in the log', stopped('step'), [lint()]],
    ['beside an attempt that could not be read', [lint(), unreadRed()], [lint()]],
    ['with no base', lint(), []],
    ['whose newest base run could not be read', lint(), [unreadRed(), lint()]],
    ['that is another program', lint({}, './check'), [lint({}, './check')]],
    ['that hit a time limit', ...[stopped('limit', { loggedSteps: [step()] })].flatMap(jobs => [jobs, [jobs]])]
  ])('does not excuse a linter %s', (_, jobs, base) => {
    expect(judge(jobs, { base })).toBeUndefined()
  })

  test('does not compare with a run that is older than the baseline', () => {
    expect(judge(lint(), { base: [stopped('step'), lint()], baselineRuns: 1 })).toBeUndefined()
  })

  test('needs the base only for a linter that failed', () => {
    const jobs = [withSteps(step({}, './pack'), step()), lint({ failed: false }), lint({}, './check'), failed()]
    expect(jobs.map(oldLint.wants.base)).toEqual([true, false, false, false])
  })
})
