// These fixtures come from the real tools; scripts/record-consoles.sh makes them.
import { readdirSync } from 'node:fs'
import { findingOf, triageText, verdicts } from '../support/triage.js'
import { failedNames, failuresOf, fixture, FIXTURES, scene, stepOf } from './scenes.js'

const JS_DISCOUNT = 'Cart › applies the discount (10%)'

/** For each tool: the discount test, the text that opens its message, its place, and the other test that fails. */
// prettier-ignore
const FAILURES = {
  jest: [`cart.spec.js › ${JS_DISCOUNT}`, 'expect(received).toBe(expected)', 'cart.spec.js:8', 'cart.spec.js › Cart › tax › rounds'],
  vitest: ['cart.spec.mjs > Cart > applies the discount (10%)', 'AssertionError: expected 95 to be 90', 'cart.spec.mjs:8', 'cart.spec.mjs > Cart > tax > rounds'],
  mocha: ['Cart applies the discount (10%)', 'AssertionError [ERR_ASSERTION]', 'cart.cjs:8', 'Cart tax rounds'],
  playwright: [`[narrow] › cart.spec.cjs › ${JS_DISCOUNT}`, 'Error: expect(received)', 'cart.spec.cjs:8', '[narrow] › cart.spec.cjs › Cart › tax › rounds'],
  'node-test': [JS_DISCOUNT, 'AssertionError [ERR_ASSERTION]', 'cart.cjs:9', 'Cart › tax › rounds'],
  jasmine: ['Cart applies the discount (10%)', 'Expected 95 to be 90.', 'cart.cjs:6', 'Cart tax rounds'],
  bun: ['cart.spec.mjs > Cart > applies the discount (10%)', 'expect(received).toBe(expected)', 'cart.spec.mjs:8', 'cart.spec.mjs > Cart > tax > rounds'],
  deno: ['applies the discount (10%)', 'AssertionError: got 95, want 90', 'cart_test.js:6', 'tax › rounds'],
  cucumber: ['features/cart.feature: applies the discount (10%)', 'got 95, want 90', 'steps.rb:4', 'features/cart.feature: rounds the tax'],
  tap: ['applies the discount (10%)', 'got 95, want 90', 'cart.bats:6'],
  prove: ['t/cart.t', "Failed test 'applies the discount'", 'cart.t:3'],
  go: ['example.com/shop/cart.TestAppliesTheDiscount', 'cart_test.go:18: got 95, want 90', 'cart_test.go:18', 'example.com/shop/cart.TestTax/fr_(20%)'],
  cargo: ['tests::applies_the_discount', 'assertion `left == right` failed: discount is off', 'lib.rs:17', 'tests::rounds_the_tax'],
  nextest: ['shop tests::applies_the_discount', 'assertion `left == right` failed: discount is off', 'lib.rs:17', 'shop tests::rounds_the_tax'],
  surefire: ['shop.CartTest.appliesTheDiscount', 'java.lang.AssertionError: expected:<90> but was:<95>', 'CartTest.java:17', 'shop.CartTest.roundsTheTax'],
  gradle: ['CartTest.appliesTheDiscount', 'java.lang.AssertionError at CartTest.java:17', 'CartTest.java:17', 'CartTest.roundsTheTax'],
  ant: ['shop.CartTest.appliesTheDiscount', 'expected:<90> but was:<95>', 'CartTest.java:17', 'shop.CartTest.roundsTheTax'],
  dotnet: ['Shop.CartTest.AppliesTheDiscount', 'Expected: 90', 'Adapter.cs:14', 'Shop.CartTest.RoundsTheTax'],
  unittest: ['test_cart.CartTest.test_applies_the_discount', 'AssertionError: 95 != 90', 'test_cart.py:16', 'test_cart.CartTest.test_rounds_the_tax'],
  rspec: ['Cart applies the discount (10%)', 'expected: 90', 'cart_spec.rb:6', 'Cart tax rounds'],
  minitest: ['CartTest#test_applies_the_discount', 'Expected: 90', 'cart_test.rb:8', 'CartTest#test_rounds_the_tax'],
  phpunit: ['Shop\\CartTest::testAppliesTheDiscount', 'Failed asserting that 95 is identical to 90.', 'CartTest.php:11', 'Shop\\CartTest::testRoundsTheTax with data set #1'],
  doctest: ['applies the discount, 10%', 'CHECK( price == 90 ) is NOT correct!', 'cart.cpp:9', 'rounds'],
  'boost-test': ['cart/applies_the_discount', 'check price == 90 has failed [95 != 90]', 'cart.cpp:11', 'cart/rounds_the_tax'],
  bazel: ['//cart:applies_the_discount', 'got 95, want 90'],
  meson: ['shop:cart / applies_the_discount', 'got 95, want 90']
}
const TOOLS = Object.keys(FAILURES)
const toolOf = path => path.split('/')[0]
const namesOf = tool => [FAILURES[tool][0], ...FAILURES[tool].slice(3)].sort()
const read = path => stepOf(scene(path))
const total = ({ sessions }, field) => sessions.reduce((sum, session) => sum + Number(session[field] ?? 0), 0)

describe.each(TOOLS)('%s', tool => {
  const [name, opening, place] = FAILURES[tool]

  test('names each failure, with the line that says why and where', async () => {
    const step = await read(`${tool}/fail`)
    const { message, location } = failuresOf(step).find(attempt => attempt.name === name).failure
    expect(failedNames(step)).toEqual(namesOf(tool))
    expect(message.slice(0, opening.length)).toBe(opening)
    expect(location && `${location.file.split('/').at(-1)}:${location.line}`).toBe(place)
    expect(step.sessions.every(({ finished }) => finished)).toBe(true)
    expect(total(step, 'unnamedFailures') + total(step, 'unrun')).toBe(0)
  })

  test('a re-run that passes makes the failures flakes', async () => {
    const report = await triageText(scene(`${tool}/fail`), scene(`${tool}/pass`))
    expect(verdicts(report)).toEqual(namesOf(tool).map(test => `flaky ${test} (passes now)`))
  })
})

// prove has no scene in which its file is skipped.
test.each(TOOLS.filter(tool => tool !== 'prove'))(
  '%s: a re-run that leaves the test out clears nothing',
  async tool => {
    const report = await triageText(scene(`${tool}/fail`), scene(`${tool}/skip`))
    expect(report.outcome).toBe('blocking')
    expect(verdicts(report)).toContain(`unconfirmed ${FAILURES[tool][0]}`)
  }
)

test.each([
  ...['jest/verbose', 'jest/github', 'vitest/verbose', 'mocha/dot', 'playwright/dot', 'playwright/line'],
  ...['playwright/github', 'node-test/tap', 'node-test/version-20', 'prove/verbose', 'go/verbose', 'go/json'],
  ...['cargo/quiet', 'cargo/nocapture', 'nextest/unindented', 'surefire/reruns', 'gradle/verbose', 'ant/verbose'],
  ...['dotnet/verbose', 'unittest/verbose', 'rspec/verbose', 'minitest/verbose', 'boost-test/verbose', 'meson/verbose'],
  ...['bun/github', 'bun/colour', 'deno/parallel', 'cucumber/progress']
])('%s names the same tests as the default reporter, with the same place', async path => {
  const [step, usual] = await Promise.all([path, `${toolOf(path)}/fail`].map(read))
  const places = each => new Set(failuresOf(each).map(({ name, failure }) => `${name}:${failure.location?.line}`))
  expect(places(step)).toEqual(places(usual))
  expect(failuresOf(step).filter(({ failure }) => failure.message === '')).toEqual([])
})

const reports = readdirSync(FIXTURES, { recursive: true }).filter(path => /fail\.(?:xml|trx)$/.test(path))

test.each(reports)('a test in %s and in the log is one test', async path => {
  const report = await triageText([scene(`${toolOf(path)}/fail`), fixture(path)])
  const tests = report.findings.flatMap(({ subjects }) => subjects.map(({ test }) => test))
  // doctest's report also writes an allowed failure as failed.
  const allowed = toolOf(path) === 'doctest' ? 1 : 0
  expect(tests).toHaveLength(namesOf(toolOf(path)).length + allowed)
})

test.each([
  ...['jest', 'vitest', 'mocha', 'playwright', 'node-test', 'tap', 'go', 'cargo', 'nextest', 'surefire', 'gradle'],
  ...['dotnet', 'unittest', 'minitest', 'boost-test', 'bazel', 'meson', 'jasmine', 'bun', 'deno']
])('%s names the test that hung', async tool => {
  expect(verdicts(await triageText(scene(`${tool}/hang`)))).toEqual([
    expect.stringMatching(/^hang .*drains.?the.?queue$/i)
  ])
})

test.each(['jest', 'playwright', 'nextest', 'surefire', 'bazel'])("%s's own retry shows a flake", async tool => {
  const report = await triageText(scene(`${tool}/retry`))
  expect(verdicts(report)).toEqual([expect.stringMatching(/^flaky .*reads.?the.?cache \(passes now\)$/i)])
  expect(findingOf(report, report.findings[0].subjects[0].test).message).toContain('stale entry')
})

test.each(['playwright/dot', 'nextest/unindented', 'surefire/reruns'])('%s fails in every retry', async path => {
  expect(verdicts(await triageText(scene(path)))).toEqual(namesOf(toolOf(path)).map(name => `regression ${name}`))
})

test.each([
  ['jest/bail', 0],
  ['bun/bail', 0],
  ['vitest/bail', 3],
  ['playwright/bail', 12],
  ['nextest/bail', 5],
  ['phpunit/bail', 0],
  ['bazel/bail', 2],
  ['meson/bail', 2],
  ['cargo/fail', 0],
  ['go/panic', 0],
  ['doctest/abort', 0],
  ['surefire/abort', 0]
])('%s left work undone', async (path, unrun) => {
  const step = await read(path)
  expect(total(step, 'unrun')).toBe(unrun)
  expect(total(step, 'unrun') + total(step, 'stoppedEarly')).toBeGreaterThan(0)
})

test.each([
  ['cargo/all', 'cargo test --no-fail-fast', 0],
  ['mocha/bail', 'npx mocha --bail', 1],
  ['mocha/fail', 'npx mocha', 0],
  ['go/fail', 'go test -failfast ./...', 1],
  ['go/fail', 'cd shop\ngo test -failfast ./...', 1],
  ['gradle/fail', 'cd shop\n./gradlew test', 0],
  ['gradle/fail', './gradlew build', 1],
  ['gradle/fail', './gradlew build --continue', 0],
  ['gradle/fail', './gradlew test', 0]
])('%s under %j has %d early stops', async (path, script, stops) => {
  expect(total(await stepOf(scene(path, script)), 'stoppedEarly')).toBe(stops)
})

test.each([
  ['jest/broken', 'label.spec.js', 'not-started', "Cannot find module './missing'"],
  ['vitest/broken', 'label.spec.mjs', 'not-started', 'Cannot find module'],
  ['node-test/broken', 'test/label.cjs', 'not-started', 'Cannot find module'],
  ['node-test/tap-broken', 'test/label.cjs', 'not-started', 'Cannot find module'],
  ['bun/broken', 'label.spec.mjs', 'not-started', 'no printer'],
  ['deno/broken', './label_test.js', 'not-started', 'no printer'],
  ['go/broken', 'example.com/shop/label', 'not-started', 'cannot use "text"'],
  ['go/json-broken', 'example.com/shop/label', 'not-started', 'cannot use "text"'],
  ['unittest/broken', 'test_cart', 'not-started', "No module named 'missing'"],
  ['rspec/broken', './spec/cart_spec.rb', 'not-started', 'cannot load such file'],
  ['prove/broken', 't/cart.t', 'failure', 'no rate for fr'],
  ['go/panic', 'example.com/shop/cart.TestDrainsTheQueue', 'crash', 'assignment to entry in nil map'],
  ['cargo/abort', 'tests::drains_the_queue', 'crash', 'SIGABRT'],
  ['nextest/abort', 'shop tests::drains_the_queue', 'crash', 'SIGABRT'],
  ['doctest/abort', 'drains the queue', 'crash', 'SIGABRT'],
  ['surefire/abort', 'shop.CartTest', 'crash', 'The forked VM terminated']
])('%s fails %s', async (path, name, kind, cause) => {
  const failures = failuresOf(await read(path))
  expect(failures).toMatchObject([{ name, failure: { kind } }])
  expect(failures[0].failure.message.split('\n')[0]).toContain(cause)
})

test.each([
  'playwright/pass',
  'node-test/pass',
  'doctest/pass',
  'boost-test/expected',
  'meson/pass',
  'rspec/pass',
  'unittest/verbose'
])('%s: an expected failure is a skip', async path => {
  const expected = (await read(path)).testAttempts.filter(({ name }) => /splits.the.bill/.test(name))
  expect(new Set(expected.map(({ status }) => status))).toEqual(new Set(['skipped']))
})

test.each(['jest/filter', 'cargo/skip', 'rspec/filter'])('%s says that it ran under a filter', async path => {
  expect((await read(path)).sessions[0].filter).toBeTruthy()
})

test.each(['jest', 'go', 'rspec'])('%s: a quiet re-run under a filter clears nothing', async tool => {
  const report = await triageText(scene(`${tool}/fail`), scene(`${tool}/filter`))
  expect(verdicts(report)).toEqual(namesOf(tool).map(name => `unconfirmed ${name}`))
})

test('two tests with one title are no retry', async () => {
  expect(verdicts(await triageText(scene('jest/twins')))).toEqual(['unconfirmed label.spec.js › trims'])
})

test('an error that belongs to no test keeps the run from passing', async () => {
  const report = await triageText(scene('vitest/stray'))
  expect(verdicts(report)).toEqual(['unconfirmed job'])
  expect(report.findings[0].excerpt).toContain('nobody waits for this')
})

test.each([
  ['go/gotestsum', ['cart.TestAppliesTheDiscount', 'cart.TestTax/fr_(20%)']],
  ['go/gotestsum-names', ['cart.TestAppliesTheDiscount', 'cart.TestTax/fr_(20%)']],
  ['go/gotestsum-fails', ['cart.TestAppliesTheDiscount', 'cart.TestTax/fr_(20%)']],
  ['phpunit/testdox', ['Shop\\Cart: Applies the discount', 'Shop\\Cart: Rounds the tax with data set #1']]
])('%s has names of its own', async (path, names) => {
  expect(failuresOf(await read(path)).map(({ name }) => name)).toEqual(names)
})

test.each(['go', 'playwright', 'surefire', 'phpunit', 'tap', 'nextest'])(
  "%s's report has the console's message",
  async tool => {
    const messages = async input => (await triageText(input)).findings.map(({ message }) => message).sort()
    expect(await messages(fixture(`${tool}/fail.xml`))).toEqual(
      expect.arrayContaining(await messages(scene(`${tool}/fail`)))
    )
  }
)

test('a failure holds every assertion of its test', async () => {
  for (const tool of ['doctest', 'boost-test'])
    expect(failuresOf(await read(`${tool}/fail`))[0].failure.message).toMatch(/price == 90.*price < 91/s)
})
