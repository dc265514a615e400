import { annotationsOf } from '../../src/render/annotations.ts'
import { attemptsSentence } from '../../src/render/attempts.ts'
import { causeOf } from '../../src/render/cause.ts'
import { headline } from '../../src/render/headline.ts'
import { historyHeadline } from '../../src/render/history-headline.ts'
import { blameOf } from '../../src/render/labels.ts'
import { BRIEF_BYTES, renderSummary } from '../../src/render/markdown/summary.ts'
import { jobNamer, shorten } from '../../src/render/names.ts'
import { painter } from '../../src/render/terminal-text.ts'
import { renderTerminal } from '../../src/render/terminal.ts'

const sighting = (attempt, result, host = 'unknown host') => ({ id: attempt, attempt, host, result })
const subject = (test, more) => ({
  job: 'Test',
  test,
  stillFailing: true,
  reason: 'It failed twice.',
  executions: [sighting(1, 'failed'), sighting(2, 'failed')],
  ...more
})
const finding = more => ({
  ...{ verdict: 'regression', outcome: 'blocking', yours: true, isNew: false, kind: 'failure', fingerprint: 'f' },
  ...{ reason: 'It failed twice.', nextStep: 'Fix it.', message: 'the kiln is cold', excerpt: '', url: '' },
  ...{ clues: [], hosts: [], suspects: [], subjects: [subject('Kiln.Heats')] },
  ...more
})
const reportOf = (findings, outcome = 'blocking') => ({
  ...{ outcome, findings, date: '2026-11-20', gaps: [], notes: [], executions: [] },
  run: { id: 0, url: '', attempts: 2, jobs: 1, pendingJobs: 0, baseBranch: '', baseRuns: 0 },
  totals: { passed: 1, failed: 1, skipped: 0 }
})
const VIEWS = {
  summary: report => renderSummary(report, { maxBytes: BRIEF_BYTES }),
  terminal: report => renderTerminal(report, painter(false)),
  annotations: report =>
    annotationsOf(report, () => undefined)
      .map(({ title, message }) => `${title}\n${message}`)
      .join('\n')
}

describe.each(Object.entries(VIEWS))('the %s', (_, view) => {
  test('gives the test, the cause, the reason, the next step, the command and the stack, in that order', () => {
    const subjects = [subject('Kiln.Heats', { command: './kiln --only Heats' })]
    const hang = finding({ verdict: 'hang', subjects, stack: '#0 wait_for_heat()' })
    expect(view(reportOf([hang]))).toMatch(
      /Kiln\.Heats[^]*the kiln is cold[^]*It failed twice[^]*Fix it[^]*kiln --only Heats[^]*wait_for_heat/
    )
  })

  test.each([
    ['a regression', undefined, 'flake-triage run -- ./kiln'],
    ['a hang', 'flake-triage run -- ./kiln', 'flake-triage run -- ./kiln'],
    ['a flake', 'flake-triage stress ./kiln', 'flake-triage stress ./kiln']
  ])('has one command in sight for %s, and never the long one', (_name, nextCommand, shown) => {
    const lines = { command: './kiln | long check', shortCommand: 'flake-triage run -- ./kiln' }
    const text = view(reportOf([finding({ ...lines, nextCommand, subjects: [subject('Kiln.Heats', lines)] })]))
    expect(text.split('<details>')[0].match(/(?:flake-triage .*)?\.\/kiln/g)).toEqual([shown])
    expect([text.includes('long check'), text.split(shown).length - 1]).toEqual([false, 1])
  })

  test('keeps the part that tells long names apart, and runs of spaces', () => {
    const long = word => `Kiln.${'Fires'.repeat(60)}/${word}/${'Cools'.repeat(60)}`
    const names = [long('porcelain'), long('stoneware'), 'glaze[a  b]']
    const text = view(reportOf(names.map(name => finding({ subjects: [subject(name)] }))))
    for (const part of ['porcelain', 'stoneware', 'glaze[a  b]']) expect(text).toContain(part)
  })
})

test('the summary shows the cause and the next step without a click', () => {
  const [inSight] = VIEWS.summary(reportOf([finding({ excerpt: 'more\nlines' })])).split('<details>')
  expect(inSight).toMatch(/may be your change[^]*Kiln\.Heats[^]*the kiln is cold[^]*Fix it/)
})

test('a finding whose output does not fit a comment still shows its cause', () => {
  const summary = VIEWS.summary(reportOf([finding({ stack: '#0 frame\n'.repeat(20_000) })]))
  expect([summary.includes('the kiln is cold'), Buffer.byteLength(summary) <= BRIEF_BYTES]).toEqual([true, true])
})

test('the terminal says nothing twice in a row, and keeps the marks around quoted text', () => {
  const like = name =>
    finding({ subjects: [subject(name)], reason: 'It failed in `make all`.', excerpt: 'the kiln is cold\nbrr' })
  const text = VIEWS.terminal(
    reportOf([like('Kiln.Heats'), { ...like('Kiln.Cools'), excerpt: 'brr\nthe kiln is cold' }])
  )
  const times = part => text.split(part).length - 1
  expect(['It failed in `make all`.', 'Fix it.', 'the kiln is cold', 'brr'].map(times)).toEqual([1, 1, 2, 2])
})

describe('the headline', () => {
  const old = finding({ verdict: 'preexisting', outcome: 'excused', yours: false })
  const untested = work => finding({ verdict: 'unconfirmed', untested: work })

  test.each([
    [[untested('12 tests'), old], 'Blocking: the failure is not yours, but it left 12 tests untested'],
    [
      [untested('1,200 tests'), untested('1 test'), untested('the step `Build docs`'), old],
      'Blocking: the failure is not yours, but it left 1,201 tests and the step Build docs untested'
    ],
    [
      [finding(), untested('12 tests'), old],
      'Blocking: fix 1 regression; a failure that is not yours also left 12 tests untested'
    ],
    [[finding({ verdict: 'order-dependent' })], 'Blocking: fix 1 order-dependent failure']
  ])('of a blocked run, case %#', (findings, expected) => {
    expect(headline(reportOf(findings))).toBe(expected)
  })

  test("keeps a step's name as text in Markdown", () => {
    const summary = VIEWS.summary(reportOf([untested('the step `<b>www.example.org`'), old]))
    expect(summary.split('\n')[0]).toContain('the step `<b>www.example.org` untested')
    expect(summary.replace(/`[^`]*`/g, '')).not.toContain('example')
  })

  test('does not say "not your change" while a finding needs a look', () => {
    const flake = yours => finding({ verdict: 'flaky', outcome: 'rerun-needed', yours })
    expect(headline(reportOf([flake(false)], 'rerun-needed'))).toContain('not your change')
    expect(headline(reportOf([flake(true)], 'rerun-needed'))).toBe('Re-run the failed jobs, and look at 1 flake')
    expect(headline(reportOf([old, { ...flake(true), outcome: 'passed' }], 'excused'))).toContain('look at 1 flake')
  })
})

test.each([
  [{ past: { trend: [true, false] } }, 'probably your change'],
  [{ past: { trend: [false, true] } }, 'may be your change'],
  [{}, 'may be your change'],
  [{ verdict: 'unconfirmed', past: { trend: [false] } }, 'may be your change'],
  [
    { verdict: 'hang', past: { trend: [false] }, subjects: [{ executions: [sighting(1, 'failed')] }] },
    'may be your change'
  ],
  [{ verdict: 'preexisting', outcome: 'excused', yours: false }, 'still failing']
])('the change is blamed only as far as the base shows, case %#', (more, expected) => {
  expect(blameOf(finding(more))).toBe(expected)
})

test.each([
  [[sighting(1, 'failed'), sighting(2, 'failed')], 'Failed in attempts 1 and 2.'],
  [[sighting(1, 'failed', 'a'), sighting(2, 'passed', 'b')], 'Failed in attempt 1 on `a`; passed in attempt 2 on `b`.'],
  [[sighting(1, 'failed')], '']
])('attempts do not read as counts, case %#', (sightings, expected) => {
  expect(attemptsSentence(sightings)).toBe(expected)
})

test.each([
  ['These differ:', 'a.cc:1\nThese differ:\n1\n2\n\nlater', ['These differ:', '1', '2']],
  ['Value of: hot', '  Value of: hot\n    Actual: false', ['Value of: hot', '  Actual: false']],
  ['Error: cold', 'Error: cold\n    at fire (kiln.js:1:1)', ['Error: cold']],
  ['Error: cold', 'Error: cold\nanother line', ['Error: cold']],
  ['error: no kiln', 'error: no kiln\n  --> a.rs:1\nerror: no clay', ['error: no kiln', '  --> a.rs:1']],
  ['assert False', 'E   assert False\nE    + where False = hot', ['assert False', ' + where False = hot']],
  ['/home/ci/work/kiln/src/fire/heat.c:8:1: error: cold', '', ['…/src/fire/heat.c:8:1: error: cold']],
  ['/usr/bin/ld: cannot find -lkiln', '', ['/usr/bin/ld: cannot find -lkiln']],
  ['', 'anything', []]
])('the cause %j takes the lines that complete it', (message, excerpt, expected) => {
  expect(causeOf({ message, excerpt })).toEqual(expected)
})

test('shortened job names are never twins', () => {
  const jobs = [
    'Linux::release / Test big / Test io / Run',
    'Linux::release / Test small / Test io / Run',
    'Linux::asan / Test small / Test io / Run',
    'Windows::release / Test big / Test io / Run',
    'A / x / y / B',
    'A / y / x / B'
  ]
  expect(jobs.map(jobNamer(jobs))).toEqual([
    'Linux::release / Test big / Run',
    'Linux::release / Test small / Run',
    'Linux::asan / Test small / Run',
    'Windows / Run',
    ...jobs.slice(4)
  ])
})

test('names that differ in several places stay distinct and short', () => {
  const pad = 'x'.repeat(100)
  const names = ['ab', 'ba', 'aa', 'bb'].map(([first, second]) => pad + first + pad + second + pad)
  const short = names.map(name => shorten(name, names, 60))
  expect([new Set(short).size, short.every(name => name.length <= 60)]).toEqual([4, true])
})

test.each([
  [3, 'No flake was seen in 3 runs.'],
  [2, 'Only 2 of 3 runs could be read. No flake was seen in those.'],
  [0, 'None of 3 runs could be read.']
])('a history of which %i red runs were read says so', (read, expected) => {
  const runs = [0, 1, 2].map(index => ({
    executions: 4,
    executionsRead: index < read ? 4 : 0,
    green: false,
    attempts: 1
  }))
  expect(historyHeadline({ runs, flakes: [], families: [], breakages: [], hosts: [], quarantines: [] })).toBe(expected)
})
