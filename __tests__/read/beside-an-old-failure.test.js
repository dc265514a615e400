// Simulated consoles, in each tool's words, that show an old failure and perhaps something more.
import { outcomeOnBase } from './on-base.js'
import { jobLog } from './scenes.js'

const outcomeOf = (script, base, change) => outcomeOnBase(jobLog(base, 1, script), jobLog(change, 1, script))

describe('node --test with TAP', () => {
  const yaml = (indent, type, error) =>
    ['---', `failureType: '${type}'`, `error: '${error}'`, '...'].map(line => indent + line).join('\n')
  const tap = ({
    test = ['testCodeFailure', '95 == 90'],
    suite = ['subtestsFailed', '1 subtest failed'],
    after = []
  }) =>
    [
      'TAP version 13',
      '# Subtest: Till',
      '    # Subtest: rounds',
      '    not ok 1 - rounds',
      yaml('      ', ...test),
      '    1..1',
      'not ok 1 - Till',
      yaml('  ', ...suite),
      ...after,
      '1..1',
      '# tests 1',
      '# pass 0',
      '# fail 1'
    ].join('\n')
  const STRAY = '# Error: Test "rounds" at till.js:3:3 generated asynchronous activity after the test ended.'

  test.each([
    ['the old failure alone', {}, 'excused'],
    ["a failure of its suite's last hook", { suite: ['hookFailed', 'the drawer is open'] }, 'blocking'],
    ['an error after its end', { after: [STRAY] }, 'blocking']
  ])('%s', async (_, change, outcome) => {
    expect(await outcomeOf('node --test', tap({}), tap(change))).toBe(outcome)
  })

  test('a test that its suite cancelled has not run', async () => {
    const log = tap({ test: ['cancelledByParent', 'test did not finish'], suite: ['hookFailed', 'no drawer'] })
    expect(await outcomeOf('node --test', log, log)).toBe('blocking')
  })
})

describe('RSpec', () => {
  const rspec = (examples, ...progress) =>
    [
      ...progress,
      '\nFailures:\n\n  1) Till cash rounds\n     Failure/Error: expect(total).to eq(90)\n\n       expected: 90\n            got: 95',
      "     # ./till_spec.rb:10:in `block'\n\nFinished in 0.1 seconds (files took 0.2 seconds to load)",
      `${examples} examples, 1 failure`
    ].join('\n')
  const FIRST_GROUP = ['Till', '  cash', '    rounds (FAILED - 1)', '    counts']
  const SHUTTING_DOWN = 'RSpec is shutting down and will print the summary report... Interrupt again to force quit.'
  const whole = rspec(4, ...FIRST_GROUP, '  cards', '    pays', '    refunds')

  test.each([
    ['runs to its end', whole, 'excused'],
    ["exits in a group's first example", rspec(3, ...FIRST_GROUP, '  cards'), 'blocking'],
    ['is interrupted', rspec(3, 'F.', SHUTTING_DOWN, '.'), 'blocking']
  ])('that %s', async (_, change, outcome) => {
    expect(await outcomeOf('rspec', whole, change)).toBe(outcome)
  })
})

test.each([
  [68, 'excused'],
  [35, 'blocking']
])("an `unwrap` at column %i of the line of the base's at column 68 is %s", async (column, outcome) => {
  const cargo = at =>
    [
      'running 1 test\ntest pays ... FAILED\n\nfailures:\n\n---- pays stdout ----\n',
      `thread 'pays' panicked at tests/till.rs:9:${at}:`,
      'called `Result::unwrap()` on an `Err` value: NoChange\n\nfailures:\n    pays\n',
      'test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s'
    ].join('\n')
  expect(await outcomeOf('cargo test --no-fail-fast', cargo(68), cargo(column))).toBe(outcome)
})
