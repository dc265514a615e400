// The outputs are written after what such programs print.
import { failedStep, triageText } from '../../support/triage.js'

const filler = (count, text = 'copying part') => Array.from({ length: count }, (_, n) => `${text} ${n}`).join('\n')
const headlineOf = async (...output) => (await triageText(failedStep(output.join('\n')))).findings[0].message
const traceback = error => `Traceback (most recent call last):\n  File "run.py", line 3, in main\n    heat()\n${error}`

// prettier-ignore
describe.each([
  ['the innermost error leads', [
    ['under an announcement', 'rake aborted!\nNo Rakefile found (looking for: Rakefile)', 'No Rakefile found (looking for: Rakefile)'],
    ['inside the error of a process that started it', `${traceback('spawn.ProcessRaisedException:')}\n\n-- Process 1 terminated with the following error:\n${traceback('RuntimeError: HIP error: invalid device function')}`, 'RuntimeError: HIP error: invalid device function'],
    ['above an error that points to it', `${traceback("AttributeError: 'Kiln' has no 'stride'")}\n${traceback('RuntimeError: The engine stopped. See the root cause above.')}`, "AttributeError: 'Kiln' has no 'stride'"],
    ['above an error that only counts', `${traceback('SyntaxError: bad literal')}\n${traceback('RuntimeError: test_kiln 1/4 failed!')}`, 'SyntaxError: bad literal'],
    ['above a count of violations', 'src/Cart.java:4:8: error: Unused import\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal check: You have 1 style violation.', 'src/Cart.java:4:8: error: Unused import'],
    ['at the end of a chain of causes', 'error: failed to get `kiln`\n\nCaused by:\n  download failed\n\nCaused by:\n  the checksum is wrong', 'error: failed to get `kiln`; the checksum is wrong'],
    ['inside an error that holds it', 'Error: start failed\n    at main (a.js:1:7)\n    ... 4 lines matching cause stack trace ...\n  [cause]: Error: too cold', 'Error: start failed; Error: too cold'],
    ['inside a group', '  | ExceptionGroup: tasks (1 sub-exception)\n  +-+------ 1 ------\n    | ValueError: too cold\n    +---------', 'ValueError: too cold'],
    ['above the notice of an exit', 'tar: kiln.tar: Cannot open: No such file or directory\ntar: Error is not recoverable: exiting now', 'tar: kiln.tar: Cannot open: No such file or directory'],
    ['at the start of a chain of exceptions', `${traceback('KeyError: 7')}\n\nThe above exception was the direct cause of the following exception:\n\n${traceback('RuntimeError: the kiln stays cold')}`, 'RuntimeError: the kiln stays cold; Caused by: KeyError: 7']
  ]],
  ['a heading is joined to', [
    ['the symbol under the quoted source', 'Cart.java:9: error: cannot find symbol\n    tax();\n    ^\n  symbol:   method tax()\n1 error', 'Cart.java:9: error: cannot find symbol; symbol: method tax()'],
    ['the label of the marks under the source', 'error[E0308]: mismatched types\n --> cart.rs:4:18\n  |\n4 |     let a: u32 = "x";\n  |            ---   ^^^ expected `u32`, found `&str`', 'error[E0308]: mismatched types; expected `u32`, found `&str`'],
    ['the text under a bare code', "Cart.hs:14:9: error: [GHC-83865]\n    • Couldn't match ‘Int’ with ‘Bool’", "Cart.hs:14:9: error: [GHC-83865]; • Couldn't match ‘Int’ with ‘Bool’"],
    ['the first difference', 'expect(received).toEqual(expected)\n\n- Expected  - 1\n+ Received  + 1\n\n  Object {\n-   "tax": 20,\n+   "tax": 19,\n  }', 'expect(received).toEqual(expected); - "tax": 20, + "tax": 19,'],
    ["an example's values", 'Failed example:\n    total(cart)\nExpected:\n    90\nGot:\n    95\n******', 'Failed example: total(cart); Expected: 90; Got: 95'],
    ["a diff's first change", 'diff --git a/tax b/tax\n--- a/tax\n+++ b/tax\n@@ -1 +1 @@\n-rate 19\n+rate 20', 'diff --git a/tax b/tax; -rate 19; +rate 20'],
    ['the source of a bare assertion', 'Traceback (most recent call last):\n  File "a.py", line 2, in main\n    assert len(x) == 3\n           ^^^^^^\nAssertionError', 'AssertionError; assert len(x) == 3'],
    ['the error under the work that failed', "Error loading the styles\nError: Cannot find module 'kiln'", "Error loading the styles; Error: Cannot find module 'kiln'"],
    ['its first items', 'Problem 1\n  - shop asks for kiln 2\n  - kiln 2 requires php 9\n  - see the manual', 'Problem 1; - shop asks for kiln 2; - kiln 2 requires php 9'],
    ['the rest of its sentence', 'Gem::VersionError: the kiln package needs a newer interpreter than the\nrunner has on its path.', 'Gem::VersionError: the kiln package needs a newer interpreter than the runner has on its path.'],
    ['the reason under a failed check', 'FAIL in (discount) (cart_test.clj:9)\nexpected: (= 90 total)\n  actual: (not (= 90 95))', 'FAIL in (discount) (cart_test.clj:9); expected: (= 90 total); actual: (not (= 90 95))']
  ]],
  ['the headline is never', [
    ['a success', 'the quota is used up\nSuccessfully removed the error pages', 'the quota is used up'],
    ['an echoed command', 'the quota is used up\n+ grep error build.log', 'the quota is used up'],
    ["a build tool's command", 'ld: no room in section .text\ngcc -o kiln -O2 -DON_ERROR -Wall kiln.c fatal.c', 'ld: no room in section .text'],
    ['advice', 'error: the index has changes\nerror: Please commit or stash them.', 'error: the index has changes'],
    ['a bare result', 'The key DEPLOY is not set\nDeployment failed!', 'The key DEPLOY is not set'],
    ['a line of a diff', '@@ -4,2 +4,2 @@\n     assert "Cart" in text\n-  x=1\n+  x = 1\nwould reformat cart.py', 'would reformat cart.py'],
    ['an expected failure', 'FAIL: heats\nXFAIL: cools, error: cannot cool', 'FAIL: heats'],
    ["a library's warning", 'the quota is used up\nkiln.py:4: UserWarning: unable to load the icons', 'the quota is used up'],
    ['a summary', 'Kiln TEST-UNEXPECTED-FAIL | too cold\nUnexpected: 1 (0 unexpected fail, 0 unexpected pass, 0 failed load, 1 exception)', 'Kiln TEST-UNEXPECTED-FAIL | too cold'],
    ['an error of the cleaning up', 'kiln.tar: checksum mismatch\nmake: *** [fetch] Error 1\ncat: server.log: No such file or directory', 'kiln.tar: checksum mismatch'],
    ["an error after a script's last exception", `KeyError: 7\n${traceback('RuntimeError: test_kiln 1/4 failed!')}\nError: cannot send the metrics`, 'KeyError: 7'],
    ['an error that a server logged beside it', 'Error: the page is empty\n10:00:01 Error: the client has left', 'Error: the page is empty'],
    ['an error that many successes follow', `TypeError: as planned\n${filler(30, '✓ sums')}\nError: the page is empty`, 'Error: the page is empty'],
    ['an error long before another', `fatal: not a git repository\n${filler(40)}\nError: the page is empty`, 'Error: the page is empty']
  ]],
  ['an error is known', [
    ['behind the time', "[10:00:02]: ▸ error: no team is chosen\n[10:00:03]: cleaning", 'error: no team is chosen'],
    ["behind a build stage's number", '#7 0.901 E: the package kiln is unknown\n#7 DONE', 'E: the package kiln is unknown'],
    ["behind a worker's id", '(Worker pid=21) KeyError: 7\nshutting down', 'KeyError: 7'],
    ['by a fatal signal', 'the token is not set\ntest_kiln 1/1 failed! Received signal: SIGBUS', 'test_kiln 1/1 failed! Received signal: SIGBUS'],
    ['by its row of results, far above what tests log', `WARNING - PROCESS-CRASH | test_kiln failed\n${filler(200)}\nthe cache cannot be read\n${filler(9)}`, 'WARNING - PROCESS-CRASH | test_kiln failed'],
    ['by its place alone', 'src/cart.erl:9: head mismatch in tax/1\nleaving the folder', 'src/cart.erl:9: head mismatch in tax/1'],
    ['by its exception, whatever its words', 'AssertionError: Timed out retrying after 4 s\nleaving the folder', 'AssertionError: Timed out retrying after 4 s']
  ]]
])('%s', (_, cases) => {
  test.each(cases)('%s', async (_, output, headline) => expect(await headlineOf(output)).toBe(headline))
})

test('the first of a long list of errors leads', async () => {
  const errors = Array.from({ length: 90 }, (_, n) => `kiln.c:${n + 1}:2: error: no name${'x'.repeat(n)}`)
  expect(await headlineOf(...errors)).toBe(errors[0])
})

test('in a parallel build, what stands above the first stop leads, and the excerpt has it', async () => {
  const cause = 'kiln.c:1:0: sorry, unimplemented: this target'
  const output = [cause, 'make[2]: *** [kiln.o] Error 1', filler(900, '  CC part'), 'make: *** [all] Error 2']
  const [{ message, excerpt }] = (await triageText(failedStep(output.join('\n')))).findings
  expect(message).toBe(cause)
  expect(excerpt).toContain(cause)
})

test('a long line gives up its folders first, and then its middle', async () => {
  const folders = '/deep-folder'.repeat(30)
  expect(await headlineOf(`${folders}/src/kiln.c:1:2: error: too cold`)).toBe('/…/src/kiln.c:1:2: error: too cold')
  const headline = await headlineOf(`Error: ${'it went on '.repeat(40)}until the disk broke`)
  expect(headline).toMatch(/^Error: it went on .*….* until the disk broke$/)
  expect(headline.length).toBeLessThanOrEqual(300)
})

test('a credential stays masked in the lines that are joined', async () => {
  const secret = `ghp_${'a1B2'.repeat(9)}`
  const report = await triageText(failedStep(`fatal: remote error:\n  bad token ${secret}`))
  expect(report.findings[0].message).toMatch(/^fatal: remote error: bad token /)
  expect(JSON.stringify(report)).not.toContain(secret)
})

// prettier-ignore
test.each([
  ['both values', 'Expected equality of these values:\n  total\n    Which is: 4\n  5', 'Expected equality of these values: total; Which is: 4; 5'],
  ["the author's message", 'Value of: cart.empty()\n  Actual: true\nExpected: false\nafter a sale', 'Value of: cart.empty(); Actual: true; Expected: false; after a sale'],
  ["a GPU error's text, first", 'Expected equality of these values:\n  status\n    Which is: 700\n  0\nan illegal memory access was encountered', 'an illegal memory access was encountered; Expected equality of these values: status; Which is: 700; 0'],
  ['the numbers that differ', '    assert len(sent) == wanted\nE   assert 0 == 4', 'assert 0 == 4'],
  ['the error after a warning', 'WARNING: the kiln is old\nValueError: too cold', 'ValueError: too cold'],
  ['the expansion', 'REQUIRE( total == 90 )\nwith expansion:\n  95 == 90', 'REQUIRE( total == 90 ); with expansion: 95 == 90'],
  ['the error after what it printed', 'INFO starting the kiln\nValueError: too cold', 'ValueError: too cold']
])("a test's headline has %s", async (_, text, headline) => {
  const report = `<testsuite name="s"><testcase name="t"><failure>${text}</failure></testcase></testsuite>`
  expect((await triageText(report)).findings[0].message).toBe(headline)
})
