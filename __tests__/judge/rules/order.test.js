import { RULES } from '../../../src/judge/rules/index.ts'
import { fail, failed, job, MINUTE, pass, passed, rulingsOf, stopped, TEST } from '../../support/rulings.js'

/** The verdict of each rule that fits, in the order of the rules. The first decides. */
const verdictsOn = rulingsOf((problem, context) => RULES.flatMap(rule => rule(problem, context)?.verdict ?? []))

const hung = failed({ kind: 'timeout', stall: { idleMs: MINUTE, elapsedMs: MINUTE } })
const quietGo = { harness: 'go', namesPasses: false, passesUncounted: true }

test.each([
  ['an old failure is no regression', [failed(), failed()], { base: [failed()] }, ['preexisting', 'regression']],
  ['a pass does not make a hang a flake', [hung, passed()], {}, ['hang', 'flaky']],
  [
    'a stalled job is more than over its budget',
    stopped('limit', {}, hung.testAttempts[0].failure),
    {},
    ['hang', 'over-budget']
  ],
  [
    'a pass alone explains two failures',
    [failed({ passedAlone: true }), failed()],
    {},
    ['order-dependent', 'regression']
  ],
  [
    'a pass on another machine does not make a flake',
    [failed(), failed(), passed({ on: 'b' })],
    {},
    ['environment', 'flaky', 'regression']
  ],
  [
    'a pass that may be a skip does not make a flake',
    [job([fail(undefined, { session: quietGo })]), job([pass({ name: 'TestOther', session: quietGo })])],
    { silentSkips: new Set([TEST]) },
    ['unconfirmed', 'flaky']
  ]
])('where several rules fit, %s', (_, jobs, facts, verdicts) => {
  expect(verdictsOn(jobs, facts)).toEqual(verdicts)
})
