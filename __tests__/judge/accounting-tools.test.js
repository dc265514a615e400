// Simulated output in which only a tool's or the runner's own lines show what an old failure leaves open.
import { job, onBrokenBase } from '../support/broken-base.js'
import { failing, reseed } from '../support/simulate.js'
import { triage } from '../support/triage.js'

beforeEach(() => reseed(5))

const printing = (command, outputOf) =>
  triage(onBrokenBase(({ isChange }) => ({ Linux: [job(['Check', command, failing(outputOf(isChange))])] })))

const MOCHA = `BEFORE
  cart
FIRST
    ✔ totals
LATER
    ✔ empties
    1) syncs

  2 passing (4ms)
  1 failing

  1) cart
       syncs:
     Error: no index
      at Context.<anonymous> (test/cart.js:10:5)

AFTER`

test.each([
  ['FIRST', 'excused'],
  ['LATER', 'excused'],
  ['BEFORE', 'blocking'],
  ['AFTER', 'blocking']
])("a new error line at %s in Mocha's output makes the run %s", async (place, outcome) => {
  const outputOf = isChange =>
    MOCHA.replace(place, isChange ? 'Error: the cart is empty' : '').replace(/^[A-Z]+$/gm, '')
  expect((await printing('npx mocha', outputOf)).outcome).toBe(outcome)
})

const CARGO = `     Running unittests src/lib.rs (target/debug/deps/shop-0123456789abcdef)
running 1 test
test cart::syncs ... FAILED

failures:

---- cart::syncs stdout ----
thread 'cart::syncs' panicked at src/lib.rs:9:5:
no index

failures:
    cart::syncs

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
`

test.each([
  ['', 'blocking'],
  ['error: test failed, to rerun pass `--lib`\nerror: 1 target failed:\n    `--lib`', 'excused']
])("cargo's output that ends with %j after a failed program makes the run %s", async (end, outcome) => {
  expect((await printing('cargo test --no-fail-fast', () => CARGO + end)).outcome).toBe(outcome)
})

describe('a part of a composite action that was skipped behind an old failure', () => {
  const part = (name, outcome, lines) => [
    `##[start-action display=${name};id=check.part]`,
    ...lines,
    `##[end-action id=check.part;outcome=${outcome};conclusion=${outcome};duration_ms=4]`
  ]
  const header = command => [`##[group]Run ${command}`, command, 'shell: /usr/bin/bash -e {0}', '##[endgroup]']

  test.each([
    ['End-to-end tests', './go.sh', 3, 'the step `End-to-end tests`'],
    ['Upload logs', './go.sh', 3, 'the step `Upload logs`'],
    ['Second half', './go.sh', 2, 'the step `./go.sh`'],
    ['Keep the logs', 'tar cf logs.tar logs', 2, undefined],
    ['Windows tests', undefined, 2, undefined]
  ])(
    'named %s, which runs %s, with %i of 3 base runs red, leaves untested: %s',
    async (name, command, brokenRuns, untested) => {
      const jobs = ({ unit, broken }) => {
        const ending = broken ? ['##[error]Process completed with exit code 1.'] : []
        const rows = [
          ...part('Unit', broken ? 'failure' : 'success', [
            ...header('./unit'),
            ...unit.lines.map(([, row]) => row),
            ...ending
          ]),
          ...(broken || !command ? part(name, 'skipped', []) : part(name, 'success', header(command)))
        ]
        return { Linux: [job(['Check', './.github/actions/check', { ...unit, lines: rows.map(row => [1000, row]) }])] }
      }
      const { findings } = await triage(onBrokenBase(jobs, { brokenRuns }))
      expect(findings.map(finding => finding.untested ?? finding.verdict)).toEqual(
        [untested, 'preexisting'].filter(Boolean)
      )
    }
  )
})

const JASMINE = `Started
.F

Failures:
1) cart syncs
  Message:
    Error: no index
  Stack:
        at UserContext.<anonymous> (/w/spec/cart.spec.js:10:5)

2 specs, 1 failure
Finished in 0.01 seconds`

test.each([
  ['jasmine', 'excused'],
  ['jasmine --fail-fast', 'blocking'],
  ['jasmine --fail-fast --no-fail-fast', 'excused'],
  ['jasmine --no-fail-fast --fail-fast', 'blocking']
])('an old failure under the package script `%s` makes the run %s', async (script, outcome) => {
  expect((await printing('npm test', () => `> shop@1.0.0 test\n> ${script}\n\n${JASMINE}`)).outcome).toBe(outcome)
})
