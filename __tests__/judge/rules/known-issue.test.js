import { knownIssue } from '../../../src/judge/rules/known-issue.ts'
import { failed, job, pass, rulingsOf, stopped, TEST, TODAY, unreadRed } from '../../support/rulings.js'

const entry = facts => ({ ticket: 'KILN-7', expiry: TODAY, ...facts })
const judge = (jobs, ...knownIssues) => rulingsOf(knownIssue)(jobs, { config: { knownIssues } })
const taking = durationMs => job([...'vwxyz'].map(name => pass({ name, durationMs })))

test('the first entry that covers a failure excuses it, up to its last day', () => {
  const entries = [entry({ test: 'Other.*', ticket: 'KILN-6' }), entry({ test: TEST, lane: 'kiln', message: 'cold' })]
  expect(judge(failed(), ...entries)).toEqual({
    verdict: 'known-issue',
    reason: 'It matches the known issue `KILN-7`, which is excused until 2026-10-21.',
    nextStep: 'Nothing for this change; the ticket tracks it.',
    groupBy: 'KILN-7'
  })
})

test('an entry that names no test covers a failed step', () => {
  expect(judge(stopped('step'), entry({ lane: 'kiln' })).verdict).toBe('known-issue')
})

test('an exact entry covers a test only if it records each of its failures', () => {
  const jobs = [failed('door jammed'), failed()]
  const recording = (...messages) => entry({ test: TEST, failures: messages.map(message => ({ message })) })
  expect(judge(jobs, recording('the kiln is cold', 'door jammed')).verdict).toBe('known-issue')
  expect(judge(jobs, recording('the kiln is cold'))).toBeUndefined()
})

test.each([
  ['after its last day', failed(), { expiry: '2026-10-20' }],
  ['for another test', failed(), { test: 'Other.*' }],
  ['for another job', failed(), { lane: 'lint' }],
  ['for another message', failed(), { message: 'jammed' }],
  ['if the test also failed in another way', [failed('door jammed'), failed()], { message: 'cold' }],
  ['in a job that could not be read', unreadRed(), { lane: 'kiln' }],
  [
    'in a job that was only slow',
    [taking(30_000), { ...taking(10_000), host: { name: 'b', traits: {} } }],
    { lane: 'kiln' }
  ]
])('an entry excuses nothing %s', (_, jobs, facts) => {
  expect(judge(jobs, entry(facts))).toBeUndefined()
})
