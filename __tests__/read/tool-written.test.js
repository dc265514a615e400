// This output is written anew, after the forms of tools, versions and plug-ins that were not at hand to record.
import { triageText, verdicts } from '../support/triage.js'
import { failuresOf, jobLog, recording, stepOf } from './scenes.js'

const summaryOf = ({ name, failure: { message, location } }) =>
  [name, message.split('\n')[0], location && `${location.file.split(/[\\/]/).at(-1)}:${location.line}`]
    .filter(Boolean)
    .join(' | ')

/** Each row has a title, the output, and for each failure its name, the opening of its message and its place. */
const FORMS = [
  [
    'a Go test that prints its failure and logs nothing',
    `FAIL: cart_test.go:12: CartSuite.TestSums

cart_test.go:14:
    c.Assert(price, Equals, 90)
... obtained int = 95
... expected int = 90

OOPS: 1 passed, 1 FAILED
--- FAIL: Test (0.00s)
FAIL
FAIL\texample.com/shop\t0.01s`,
    'example.com/shop.Test | FAIL: cart_test.go:12: CartSuite.TestSums | cart_test.go:14'
  ],
  [
    'Kotlin Multiplatform',
    `shop.CartTest.sums[iosSimulatorArm64] FAILED
    kotlin.AssertionError at null:-1
1 test completed, 1 failed
BUILD FAILED in 3s`,
    'CartTest.sums[iosSimulatorArm64] | kotlin.AssertionError at null:-1'
  ],
  [
    'xcodebuild after a crash',
    `Test Case '-[ShopTests.CartTest testTax]' started.
Shop/Tax.swift:4: Fatal error: Index out of range
Restarting after unexpected exit, crash, or test timeout in CartTest.testTax()
Test Suite 'Selected tests' passed at 2026-01-02 09:00:00.000.`,
    'CartTest.testTax | Shop/Tax.swift:4: Fatal error: Index out of range | Tax.swift:4'
  ],
  [
    'nose',
    `======================================================================
FAIL: shop.tests.test_cart.test_sums
----------------------------------------------------------------------
Traceback (most recent call last):
  File "/w/test_cart.py", line 3, in test_sums
    assert 1 == 2
AssertionError: 95 != 90

======================================================================
ERROR: Checks that the cart rounds
----------------------------------------------------------------------
Traceback (most recent call last):
  File "/w/test_cart.py", line 9, in test_rounds
KeyError: 'fr'

----------------------------------------------------------------------
Ran 3 tests in 0.1s

FAILED (SKIP=1, errors=1, failures=1)`,
    'shop.tests.test_cart.test_sums | AssertionError: 95 != 90 | test_cart.py:3',
    "Checks that the cart rounds | KeyError: 'fr' | test_cart.py:9"
  ],
  [
    "the Mocha theme of Gradle's test-logger",
    `shop.CartTest

    ✔ sums()
    ✘ appliesTheDiscount()

      org.opentest4j.AssertionFailedError: expected: <90> but was: <95>
          at shop.CartTest.appliesTheDiscount(CartTest.java:17)

  1 passing (1s)
  1 failing

2 tests completed, 1 failed
> Task :test FAILED
BUILD FAILED in 3s`,
    'CartTest.appliesTheDiscount | org.opentest4j.AssertionFailedError: expected: <90> but was: <95> | CartTest.java:17'
  ],
  [
    "Gradle's test-logger with no word before a test",
    `shop.CartTest

  appliesTheDiscount() FAILED

  org.opentest4j.AssertionFailedError: expected: <90> but was: <95>
      at shop.CartTest.appliesTheDiscount(CartTest.java:17)

FAILURE: Executed 2 tests in 1s (1 failed)
2 tests completed, 1 failed
BUILD FAILED in 3s`,
    'CartTest.appliesTheDiscount | org.opentest4j.AssertionFailedError: expected: <90> but was: <95> | CartTest.java:17'
  ],
  [
    "the parallel theme of Gradle's test-logger",
    `shop.CartTest appliesTheDiscount() FAILED (1.2s)

  org.opentest4j.AssertionFailedError: expected: <90> but was: <95>
      at shop.CartTest.appliesTheDiscount(CartTest.java:17)

2 tests completed, 1 failed
BUILD FAILED in 3s`,
    'CartTest.appliesTheDiscount | org.opentest4j.AssertionFailedError: expected: <90> but was: <95> | CartTest.java:17'
  ],
  [
    'Surefire 2.12',
    `Running shop.CartTest
Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE!

Results :

Failed tests:   testSums(shop.CartTest): expected:<90> but was:<95>

Tests in error:
  testRounds(shop.CartTest): no rate for fr

Tests run: 2, Failures: 1, Errors: 1, Skipped: 0`,
    'shop.CartTest.testSums | expected:<90> but was:<95>',
    'shop.CartTest.testRounds | no rate for fr'
  ],
  [
    "Surefire 3 with its levels turned into the runner's marks",
    `##[error]Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 1 s <<< FAILURE! -- in shop.CartTest
##[error]shop.CartTest.applies -- Time elapsed: 0.01 s <<< FAILURE!
org.opentest4j.AssertionFailedError: expected: <90> but was: <95>
[INFO] Results:
##[error]Tests run: 2, Failures: 1, Errors: 0, Skipped: 0`,
    'shop.CartTest.applies | org.opentest4j.AssertionFailedError: expected: <90> but was: <95>'
  ],
  [
    "JUnit 4's text runner",
    `JUnit version 4.13
.E.
Time: 0.01
There was 1 failure:
1) applies(shop.CartTest)
java.lang.AssertionError: expected:<90> but was:<95>
\tat shop.CartTest.applies(CartTest.java:17)

FAILURES!!!
Tests run: 2,  Failures: 1`,
    'shop.CartTest.applies | java.lang.AssertionError: expected:<90> but was:<95> | CartTest.java:17'
  ],
  [
    'ScalaTest',
    `[info] CartSpec:
[info] - should sum
[info] - should apply the discount *** FAILED ***
[info]   95 did not equal 90 (CartSpec.scala:12)
[info] Tests: succeeded 1, failed 1, canceled 0, ignored 0, pending 0
[info] *** 1 TEST FAILED ***
[error] Failed tests:
[error] \tshop.CartSpec
[error] (Test / test) sbt.TestsFailedException: Tests unsuccessful`,
    'CartSpec should apply the discount | 95 did not equal 90 | CartSpec.scala:12'
  ],
  [
    'Vitest 1 with no standard error',
    ` RUN  v1.6.1 /w
 ❯ tests/cart.test.ts  (1 test | 1 failed) 54ms
   ❯ tests/cart.test.ts > Cart > applies
     → expected 95 to be 90
 Test Files  1 failed (1)
      Tests  1 failed (1)`,
    'tests/cart.test.ts > Cart > applies | expected 95 to be 90'
  ],
  [
    'Karma, which prints a failure twice',
    `Chrome Headless 120.0.1 (Linux x86_64): Executed 0 of 2 SUCCESS (0 secs / 0 secs)
Chrome Headless 120.0.1 (Linux x86_64) Cart applies the discount FAILED
\tExpected 95 to be 90.
\t    at <Jasmine>
\t    at UserContext.apply (src/cart.spec.ts:8:20)
Chrome Headless 120.0.1 (Linux x86_64): Executed 1 of 2 (1 FAILED) (0 secs / 0.1 secs)
Chrome Headless 120.0.1 (Linux x86_64) Cart applies the discount FAILED
\tExpected 95 to be 90.
Chrome Headless 120.0.1 (Linux x86_64): Executed 2 of 2 (1 FAILED) (0 secs / 0.1 secs)
Chrome Headless 120.0.1 (Linux x86_64): Executed 2 of 2 (1 FAILED) (0.2 secs / 0.1 secs)
TOTAL: 1 FAILED, 1 SUCCESS`,
    '[Chrome Headless] Cart applies the discount | Expected 95 to be 90. | cart.spec.ts:8'
  ],
  [
    'Pest, which cuts its headings',
    `   FAIL  Tests\\Unit\\CartTest
  ✓ it sums the prices                   0.01s
  ⨯ it applies the discount              0.02s
  - it ships abroad → not yet            0.01s
  ────────────────────────────────────────────
   FAILED  Tests\\Unit\\CartTest > it app…  Error
  Failed asserting that 95 is identical to 90.

  at tests/Unit/CartTest.php:8
      7▕     $price = 95;
  ➜   8▕     expect($price)->toBe(90);

  Tests:    1 failed, 1 skipped, 1 passed (2 assertions)`,
    'Tests\\Unit\\CartTest > it applies the discount | Failed asserting that 95 is identical to 90. | CartTest.php:8'
  ],
  [
    'dart test',
    `00:00 +0: test/cart_test.dart: Cart applies the discount
00:00 +0 -1: test/cart_test.dart: Cart applies the discount [E]
  Expected: <90>
    Actual: <95>

  package:matcher            expect
  test/cart_test.dart 8:5    main.<fn>

00:00 +1 -1: Some tests failed.`,
    'test/cart_test.dart: Cart applies the discount | Expected: <90> | cart_test.dart:8'
  ],
  [
    'flutter test on GitHub',
    `✅ /app/test/cart_test.dart: Cart sums
##[group]❌ /app/test/cart_test.dart: Cart shows the total (failed)
══╡ EXCEPTION CAUGHT BY FLUTTER TEST FRAMEWORK ╞═══
The following TestFailure was thrown running a test:
Expected: exactly one matching candidate
When the exception was thrown, this was the stack:
#4      main.<anonymous closure> (file:///app/test/cart_test.dart:9:5)
##[endgroup]
##[error]1 test passed, 1 failed.`,
    'test/cart_test.dart: Cart shows the total | Expected: exactly one matching candidate | cart_test.dart:9'
  ],
  [
    'XCTest',
    `Test Case '-[ShopTests.CartTest testSums]' started.
Test Case '-[ShopTests.CartTest testSums]' passed (0.001 seconds).
Test Case '-[ShopTests.CartTest testDiscount]' started.
/app/Tests/CartTest.swift:8: error: -[ShopTests.CartTest testDiscount] : XCTAssertEqual failed: ("95") is not equal to ("90")
Test Case '-[ShopTests.CartTest testDiscount]' failed (0.002 seconds).
Test Suite 'All tests' failed at 2026-01-02 09:00:00.000.
\t Executed 2 tests, with 1 failure (0 unexpected) in 0.003 (0.004) seconds`,
    'CartTest.testDiscount | XCTAssertEqual failed: ("95") is not equal to ("90") | CartTest.swift:8'
  ],
  [
    'Ginkgo 2 inside a Go test',
    `=== RUN   TestCart
Running Suite: Cart Suite - /app/cart
Random Seed: 17
Will run 2 of 2 specs
•
------------------------------
• [FAILED] [0.001 seconds]
Cart with a coupon [It] applies the discount [money]
/app/cart/cart_test.go:12

  [FAILED] Expected
      <int>: 95
  to equal
      <int>: 90
  In [It] at: /app/cart/cart_test.go:14 @ 01/02/27 09:00:00.1
------------------------------

Summarizing 1 Failure:
  [FAIL] Cart with a coupon [It] applies the discount [money]
  /app/cart/cart_test.go:14

Ran 2 of 2 Specs in 0.002 seconds
FAIL! -- 1 Passed | 1 Failed | 0 Pending | 0 Skipped
--- FAIL: TestCart (0.00s)
FAIL
FAIL\texample.com/shop/cart\t0.01s`,
    'Cart with a coupon applies the discount | Expected <int>: 95 to equal <int>: 90 | cart_test.go:14'
  ],
  [
    'Ginkgo 1',
    `Running Suite: Cart Suite
• Failure [0.001 seconds]
Cart
/app/cart/cart_test.go:9
  applies the discount [It]
  /app/cart/cart_test.go:12

  the price is 95

  /app/cart/cart_test.go:14
------------------------------

Summarizing 1 Failure:

[Fail] Cart [It] applies the discount
/app/cart/cart_test.go:14

Ran 1 of 1 Specs in 0.001 seconds
FAIL! -- 0 Passed | 1 Failed | 0 Pending | 0 Skipped`,
    'Cart applies the discount | the price is 95 | cart_test.go:14'
  ],
  [
    'testify after log lines',
    `--- FAIL: TestDiscount (0.00s)
    cart_test.go:9: opening the till
    cart_test.go:14:
        \tError Trace:\t/app/cart/cart_test.go:14
        \tError:      \tNot equal:
        \t            \texpected: 90
        \t            \tactual  : 95
        \tTest:       \tTestDiscount
FAIL
FAIL\texample.com/shop/cart\t0.01s`,
    'example.com/shop/cart.TestDiscount | Not equal: | cart_test.go:14'
  ],
  [
    "Go's race detector",
    `==================
WARNING: DATA RACE
Write at 0x00c000012345 by goroutine 8:
  example.com/shop/cart.Add()
      /app/cart/cart.go:7 +0x44

Previous read at 0x00c000012345 by goroutine 7:
  example.com/shop/cart.Sum()
      /app/cart/cart.go:12 +0x3a
==================
--- FAIL: TestAdds (0.00s)
    testing.go:1490: race detected during execution of test
FAIL
FAIL\texample.com/shop/cart\t0.01s`,
    'example.com/shop/cart.TestAdds | WARNING: DATA RACE | cart.go:7'
  ],
  [
    'Go tests that print no last newline, or the verdict of another program',
    `=== RUN   TestSums
PASS
adding up--- PASS: TestSums (0.00s)
=== RUN   TestDiscount
    cart_test.go:9: got 95
--- FAIL: TestDiscount (0.00s)
FAIL
FAIL\texample.com/shop/cart\t0.01s`,
    'example.com/shop/cart.TestDiscount | cart_test.go:9: got 95 | cart_test.go:9'
  ],
  [
    'a Go package that fails after its tests',
    `=== RUN   TestSums
--- PASS: TestSums (0.00s)
PASS
goleak: Errors on successful test run: found unexpected goroutines
FAIL\texample.com/shop/cart\t0.01s`,
    'example.com/shop/cart | goleak: Errors on successful test run: found unexpected goroutines'
  ],
  [
    'a Go test with an error of its own after a failed subtest',
    `--- FAIL: TestTax (0.00s)
    --- FAIL: TestTax/fr (0.00s)
        tax_test.go:9: no rate
    tax_test.go:14: the table is empty
FAIL
FAIL\tshop\t0.01s`,
    'shop.TestTax | tax_test.go:14: the table is empty | tax_test.go:14',
    'shop.TestTax/fr | tax_test.go:9: no rate | tax_test.go:9'
  ],
  [
    'Rust before 1.73',
    `running 1 test
test sums ... FAILED

failures:

---- sums stdout ----
thread 'sums' panicked at 'the sum is off', src/lib.rs:4:5

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out`,
    'sums | the sum is off | lib.rs:4'
  ],
  [
    'Surefire 3 with two modules side by side',
    `[INFO]  T E S T S
[INFO] Running shop.CartTest
[INFO]  T E S T S
[INFO] Running shop.TaxTest
[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in shop.TaxTest
[INFO] Results:
[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0
[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in shop.CartTest
[ERROR] shop.CartTest.adds(int)[2] -- Time elapsed: 0.01 s <<< FAILURE!
org.opentest4j.AssertionFailedError: expected: <2> but was: <3>
\tat org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:150)
\tat shop.CartTest.adds(CartTest.java:9)

[INFO] Results:
[ERROR] Failures:
[ERROR]   CartTest.adds:9 expected: <2> but was: <3>
[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0`,
    'shop.CartTest.adds(int)[2] | org.opentest4j.AssertionFailedError: expected: <2> but was: <3> | CartTest.java:9'
  ],
  [
    'Surefire 2.12',
    ` T E S T S
Running shop.CartTest
Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE!
adds(shop.CartTest)  Time elapsed: 0.01 sec  <<< FAILURE!
java.lang.AssertionError: too dear

Results :

Failed tests:   adds(shop.CartTest): too dear

Tests run: 1, Failures: 1, Errors: 0, Skipped: 0`,
    'shop.CartTest.adds | java.lang.AssertionError: too dear'
  ],
  [
    "only the end of Maven's output",
    `[ERROR] Failures:
[ERROR]   CartTest.adds:9
Expected: is <2>
[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0`,
    'CartTest.adds | Expected: is <2>'
  ],
  [
    'Gradle with TestNG, a subproject and the test-logger plug-in',
    `> Task :tax:test
Gradle suite > Gradle test > shop.TaxTest > rounds[0](fr) FAILED
    java.lang.AssertionError: no rate

> Task :cart:test
shop.CartTest

  Test sums() PASSED
  Test adds() FAILED (1.2s)

  java.lang.AssertionError: too dear

CartTest > adds() FAILED
    java.lang.AssertionError: too dear

BUILD FAILED in 9s`,
    ':tax:test TaxTest.rounds[0](fr) | java.lang.AssertionError: no rate',
    ':cart:test CartTest.adds | java.lang.AssertionError: too dear'
  ],
  [
    "JUnit 5's console launcher",
    `Failures (1):
  JUnit Jupiter:CartTest:adds()
    MethodSource [className = 'shop.CartTest', methodName = 'adds', methodParameterTypes = '']
    => java.lang.AssertionError: too dear
       shop.CartTest.adds(CartTest.java:9)
       [...]

Test run finished after 64 ms
[         2 tests found           ]
[         1 tests successful      ]
[         1 tests failed          ]`,
    'CartTest.adds() | java.lang.AssertionError: too dear | CartTest.java:9'
  ],
  [
    "Ant's junitlauncher",
    `[junitlauncher] Running shop.CartTest
[junitlauncher] Test: adds() took 3 milli sec(s) FAILED: too dear
[junitlauncher] \tat shop.CartTest.adds(CartTest.java:9)
[junitlauncher] Tests run: 2, Failures: 1, Aborted: 0, Skipped: 0, Time elapsed: 0.1 sec`,
    'shop.CartTest.adds() | too dear | CartTest.java:9'
  ],
  [
    'xUnit.net and NUnit in assemblies that run side by side',
    `[xUnit.net 00:00:00.21]     Shop.CartTests.Adds(a: 1) [FAIL]
  Failed Shop.CartTests.Adds(a: 1) [< 1 ms]
  Error Message:
   Assert.Equal() Failure: Values differ
  Stack Trace:
     at Shop.CartTests.Adds(Int32 a) in D:\\a\\shop\\CartTests.cs:line 9
Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3, Duration: 1 s - Tax.dll (net8.0)
  Failed to determine the https port for redirect.
  Failed Opens
  Error Message:
   OneTimeSetUp: the till is shut
Failed!  - Failed:     2, Passed:     1, Skipped:     0, Total:     3, Duration: 1 s - Cart.dll (net8.0)`,
    'Shop.CartTests.Adds(a: 1) | Assert.Equal() Failure: Values differ | CartTests.cs:9',
    'Opens | OneTimeSetUp: the till is shut'
  ],
  [
    'Microsoft.Testing.Platform',
    `failed Adds (1s 12ms)
  Assert.AreEqual failed. Expected:<2>. Actual:<3>.
    at Shop.CartTests.Adds() in /app/CartTests.cs:9

Test run summary: Failed!
  /app/bin/Cart.dll (net9.0|x64) failed with 1 error(s) (1s 200ms)

  total: 2
  failed: 1
  succeeded: 1
  skipped: 0`,
    'Adds | Assert.AreEqual failed. Expected:<2>. Actual:<3>. | CartTests.cs:9'
  ],
  [
    'tape',
    `TAP version 13
# sums the prices
ok 1 should be strictly equal
# applies the discount
not ok 2 should be strictly equal
  ---
    operator: equal
    expected: 90
    actual:   95
  ...

1..2
# tests 2
# pass  1
# fail  1`,
    'applies the discount › should be strictly equal | operator: equal'
  ],
  [
    "Mocha's TAP",
    `ok 1 cart sums
not ok 2 cart adds
  the sum is off

  Error: the sum is off
      at Context.<anonymous> (test/cart.js:9:5)
# tests 2
# pass 1
# fail 1
1..2`,
    'cart adds | the sum is off | cart.js:9'
  ],
  [
    'Rails',
    `Run options: --seed 7
.F

Failure:
CartTest#test_adds_a_line [test/models/cart_test.rb:9]:
Expected false to be truthy.

bin/rails test test/models/cart_test.rb:7

2 runs, 2 assertions, 1 failures, 0 errors, 0 skips`,
    'CartTest#test_adds_a_line | Expected false to be truthy. | cart_test.rb:9'
  ],
  [
    "Jest's projects, and its closing repeat of the failures",
    `FAIL web src/cart.test.ts (5.1 s)
  ● adds

    Error: too dear

Summary of all failing tests
FAIL web src/cart.test.ts (5.1 s)
  ● adds

    Error: too dear

Test Suites: 1 failed, 1 total
Tests:       1 failed, 1 total`,
    'web src/cart.test.ts › adds | Error: too dear'
  ],
  [
    "Vitest's projects, with a shared error that comes after the summary",
    ` RUN  v2.1.0 /app
 ❯ |web| cart.test.ts (2 tests | 2 failed) 5ms
 Test Files  1 failed (1)
      Tests  2 failed (2)
 FAIL  |web| cart.test.ts > adds
 FAIL  |web| cart.test.ts > sums
Error: the till is shut
⎯⎯⎯⎯⎯⎯⎯⎯[1/2]⎯`,
    '[web] cart.test.ts > adds | Error: the till is shut',
    '[web] cart.test.ts > sums | Error: the till is shut'
  ],
  [
    "Playwright's heading with a step",
    `Running 1 test using 1 worker
  1) cart.spec.ts:3:5 › pays › enters the card ─────

    Error: the card is refused

  1 failed
    cart.spec.ts:3:5 › pays ─────`,
    'cart.spec.ts › pays | Error: the card is refused'
  ],
  [
    'GoogleTest inside a Bazel target',
    `FAIL: //kiln:all (Exit 1) (see /cache/test.log)
==================== Test output for //kiln:all:
[==========] Running 1 test from 1 test suite.
[ RUN      ] Kiln.Heats
kiln.cpp:9: Failure
too cold
[  FAILED  ] Kiln.Heats (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
${'='.repeat(80)}
//kiln:all       FAILED in 0.1s

Executed 1 out of 1 test: 1 fails locally.`,
    '//kiln:all | too cold | kiln.cpp:9',
    'Kiln.Heats | too cold | kiln.cpp:9'
  ]
]

test.each(FORMS.map(([title, output, ...failures]) => [title, output, failures]))('%s', async (_, output, failures) => {
  const step = await stepOf(jobLog(output, 1))
  expect(failuresOf(step).map(summaryOf)).toEqual(failures)
  expect(step.sessions.filter(({ finished, unnamedFailures }) => !finished || unnamedFailures)).toEqual([])
})

test.each([
  'ok 200',
  'Randomized with seed 7\nStarted\n  Error: no specs',
  'failed to connect (30ms)',
  '  Failed to restore /app/Shop.csproj (in 2 sec).',
  '---- end stdout ----',
  'panic: the server has no port',
  '  ✓ built in 2s\n  ✓ 12 modules transformed',
  '  1) Open the door\n  2) Walk in',
  'ERROR: relation (orders) does not exist',
  'FAIL\nPASS',
  '[INFO] Running post-install script'
])('%j is no test run', async output => {
  expect((await stepOf(jobLog(output, 1))).sessions).toEqual([])
})

test.each([
  ['Test Suites: 1 failed, 1 total\nTests:       3 failed, 3 total', 3],
  ['> Task :test\n5 tests completed, 2 failed\nBUILD FAILED in 1s', 2],
  ['  4 passing (1s)\n  2 failing', 2],
  ['  Cart\n    1) adds\n    ✔ sums\n    2) rounds\n\n  1 passing (1s)', 2]
])('%j counts failures that it does not name', async (output, count) => {
  expect((await stepOf(jobLog(output, 1))).sessions[0].unnamedFailures).toBe(count)
})

test('files that Vitest never got to are work left undone', async () => {
  const step = await stepOf(jobLog(' Test Files  1 failed (2)\n      Tests  1 failed | 1 passed (2)', 1))
  expect(step.sessions[0].stoppedEarly).toBe(true)
})

test("the title of a passing example in RSpec's documentation format is no sign of failure", async () => {
  const output = recording('rspec/verbose').output.replace('sums the prices', 'reports an error')
  expect((await stepOf(jobLog(output, 1))).otherOutput.signs).toEqual([])
})

test("Maven's skipped modules are work left undone", async () => {
  const output = `${recording('surefire/fail').output}\n[INFO] tax .......... SKIPPED`
  expect((await stepOf(jobLog(output, 1))).sessions[0].stoppedEarly).toBe(true)
})

describe.each(['go', 'jest', 'mocha', 'cargo', 'unittest', 'rspec'])('%s, run twice in one step', tool => {
  const [fail, pass] = [`${tool}/fail`, `${tool}/pass`].map(path => recording(path).output)

  test('is a retry if the job is green', async () => {
    expect((await triageText(jobLog(fail + pass, 0))).outcome).toBe('passed')
  })

  test('may be two suites if the job is red', async () => {
    const found = verdicts(await triageText(jobLog(fail + pass, 1)))
    expect(found).toEqual(verdicts(await triageText(jobLog(fail, 1))))
  })
})
