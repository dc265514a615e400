// The outputs are written after what these programs print.
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { describe as describeFailure } from '../../src/read/console/describe.ts'
import { failedStep, triageText } from '../support/triage.js'

const NOISE = 'fatal: not a git repository\nWARNING: could not read the cache\nchecking for error_at_line... yes'
const FILLER = Array.from({ length: 300 }, (_, n) => `copying part ${n}`).join('\n')
const findingIn = async output => (await triageText(failedStep(output))).findings[0]

// prettier-ignore
test.each([
  ['ESLint', "/w/src/cart.js\n  3:1   warning  Unexpected any  no-any\n  11:24  error  'tax' is not defined  no-undef\n\n✖ 2 problems (1 error, 1 warning)", "'tax' is not defined", '/w/src/cart.js:11'],
  ['tsc', "src/cart.ts(12,7): error TS2322: Type 'string' is wrong.\nsrc/tax.ts(2,1): error TS2304: Cannot find name 'x'.", 'TS2322', 'src/cart.ts:12'],
  ['tsc --pretty', "src/cart.ts:12:7 - error TS2322: Type 'string' is wrong.\n\n12   const a: number = 'x'\n\nFound 1 error.", 'TS2322', 'src/cart.ts:12'],
  ['mypy', 'shop/cart.py:9: error: Incompatible return value type  [return-value]\nFound 1 error in 1 file (checked 4 source files)', 'Incompatible return', 'shop/cart.py:9'],
  ['pyright', '  /w/cart.py:9:12 - error: "tax" is not defined (reportUndefinedVariable)\n1 error, 0 warnings', '"tax" is not defined', '/w/cart.py:9'],
  ['flake8', "shop/cart.py:1:1: F401 'os' imported but unused", 'F401', 'shop/cart.py:1'],
  ['ruff', 'F401 [*] `os` imported but unused\n --> shop/cart.py:1:8\n  |\n1 | import os\n\nFound 1 error.', 'F401', 'shop/cart.py:1'],
  ['pylint', '************* Module cart\ncart.py:4:0: C0116: Missing function docstring (missing-function-docstring)', 'C0116', 'cart.py:4'],
  ['black', 'would reformat /w/cart.py\n\nOh no!\n1 file would be reformatted.', 'would reformat /w/cart.py'],
  ['prettier', 'Checking formatting...\n[warn] src/cart.js\n[warn] Code style issues found in the above file. Run Prettier with --write to fix.', 'Code style issues'],
  ['pre-commit', 'check yaml...........Passed\ntrim trailing whitespace.........Failed\n- hook id: trailing-whitespace', 'trim trailing whitespace'],
  ['ShellCheck', 'In ci.sh line 4:\nrm $dir\n   ^--^ SC2086 (info): Double quote to prevent globbing.\n\nFor more information:', 'SC2086', 'ci.sh:4'],
  ['RuboCop', 'Offenses:\n\napp/cart.rb:3:5: C: Style/StringLiterals: Prefer single quotes.\n\n4 files inspected, 1 offense detected', 'Prefer single', 'app/cart.rb:3'],
  ['golangci-lint', 'cart/cart.go:14:2: ineffectual assignment to err (ineffassign)', 'ineffectual', 'cart/cart.go:14'],
  ['clippy', 'error: needless return\n  --> src/cart.rs:8:5\n   |\n8  |     return 1;\n\nerror: could not compile `cart` due to 1 previous error', 'needless return', 'src/cart.rs:8'],
  ['Checkstyle', '[WARN] /w/Cart.java:3:8: Unused import - java.util.List. [UnusedImports]\n[INFO] BUILD FAILURE', 'Unused import', '/w/Cart.java:3'],
  ['Kotlin', "e: file:///w/Cart.kt:14:3 Unresolved reference 'tax'.\n> Task :compileKotlin FAILED", 'Unresolved reference', '/w/Cart.kt:14'],
  ['CMake', 'CMake Error at deps.cmake:12 (message):\n  Could NOT find Vulkan\nCall Stack (most recent call first):\n-- Configuring incomplete, errors occurred!', 'Could NOT find Vulkan', 'deps.cmake:12'],
  ['Gradle', "* What went wrong:\nExecution failed for task ':release'.\n> The signing key is missing\n\n* Try:\n> Run with --debug\nBUILD FAILED in 3s", 'signing key is missing'],
  ['npm', 'npm error code ERESOLVE\nnpm error ERESOLVE could not resolve\nnpm error\nnpm error A complete log of this run can be found in: /x.log', 'could not resolve'],
  ['pip', 'ERROR: No matching distribution found for kiln==9', 'No matching distribution'],
  ['apt', 'Reading package lists...\nE: Unable to locate package kiln', 'Unable to locate package'],
  ['configure', 'checking for zlib... no\nconfigure: error: zlib is required', 'zlib is required'],
  ['Terraform', '╷\n│ Error: Unsupported argument\n│\n│   on main.tf line 4\n╵', 'Unsupported argument'],
  ['Python', 'Traceback (most recent call last):\n  File "run.py", line 3, in <module>\n    heat()\nKeyError: \'stride\'\nmake: *** [Makefile:2: all] Error 1', "KeyError: 'stride'", 'run.py:3'],
  ['Node.js', "node:internal/modules/cjs/loader:1228\n  throw err;\n\nError: Cannot find module 'kiln'\n    at load (node:internal/x:1:1)\n\nNode.js v22.1.0", "Cannot find module 'kiln'"],
  ['PowerShell', "Copy-Item: D:\\a\\x.ps1:3\nLine |\n   3 |  Copy-Item dist\n     |  ~~~~\n     | Cannot find path 'dist' because it does not exist.", 'Cannot find path'],
  ["nvcc", "Building wheel\nnvcc fatal   : Unsupported gpu architecture 'compute_120'\nninja: build stopped: subcommand failed.\nTraceback (most recent call last):\n  File \"x.py\", line 1, in f\nsubprocess.CalledProcessError: Command '['ninja', '-v']' returned non-zero exit status 1.\nRuntimeError: Error compiling objects for extension", 'Unsupported gpu architecture'],
  ["ld", "/usr/bin/ld: a.o: relocation R_X86_64_32 against `.rodata' can not be used when making a shared object; recompile with -fPIC\ncollect2: error: ld returned 1 exit status\nmake: *** [all] Error 1", 'recompile with -fPIC'],
  ["dnf", "No matching package to install: 'kiln-devel'\nNot all dependencies satisfied\nError: Some packages could not be found.\nCopr build error: Build failed", 'kiln-devel'],
  ["Maven's enforcer", "[WARNING] Rule 0: org.apache.maven.plugins.enforcer.RequireJavaVersion failed with message:\nDetected JDK Version: 1.8.0 is not in the allowed range 11.\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal org.apache.maven.plugins:maven-enforcer-plugin:3.0.0:enforce (x) on project shop: Some Enforcer rules have failed. Look above for specific messages explaining why the rule failed. -> [Help 1]", 'Detected JDK Version'],
  ["Scala 3", "[error] -- [E006] Not Found Error: /w/src/Cart.scala:92:13\n[error] 92 |  tax\n[error]    |  ^^^\n[error]    |  Not found: tax\n[error] one error found\n[error] (Compile / compileIncremental) Compilation failed", 'Not Found Error'],
  ["Automake", "PASS: sums\nFAIL: applies_discount\n============================================================================\nTestsuite summary for kiln 1.0\n============================================================================\n# TOTAL: 2\n# PASS:  1\n# SKIP:  0\n# XFAIL: 0\n# FAIL:  1\n# XPASS: 0\n# ERROR: 0\nmake[3]: *** [Makefile:700: test-suite.log] Error 1", 'FAIL: applies_discount'],
  ['a Python assertion', 'Traceback (most recent call last):\n  File "run.py", line 3, in <module>\n    assert fits(kiln), why\nAssertionError: too wide', 'too wide', 'run.py:3'],
  ['webpack', "Failed to compile.\n\n./lib/pay.ts\nModule not found: Can't resolve 'kiln'\n\n> Build failed because of webpack errors", "Can't resolve 'kiln'"],
  ['sbt', '[error] /w/Cart.scala:3:4: not found: type Tax\n[error] one error found\n[error] (shop / Test / compileIncremental) Compilation failed', 'not found: type Tax', '/w/Cart.scala:3'],
  ['Julia', "Cart: Test Failed at /w/test/runtests.jl:5\n  Expression: price == 90\n   Evaluated: 95 == 90\nERROR: LoadError: Some tests did not pass: 1 passed, 1 failed, 0 errored, 0 broken.\nERROR: Package Shop errored during testing", 'Test Failed at'],
  ['testthat', "── Failure ('test-cart.R:5:3'): applies ──\nprice not equal to 90.\n[ FAIL 1 | WARN 0 | SKIP 0 | PASS 3 ]\nError: Test failures\nExecution halted", 'applies'],
  ['the shell', './ci.sh: line 4: cmake: command not found', 'command not found'],
  ['compose', ' Container app-1  Started\ncontainer app-1 is unhealthy', 'is unhealthy']
])('the finding of %s opens with its cause', async (_, output, ...[cause, place]) => {
  const { message, excerpt, subjects } = await findingIn(`${NOISE}\n${FILLER}\n${output}`)
  expect(message.split('\n')[0]).toContain(cause)
  expect(excerpt.split('\n').length).toBeLessThanOrEqual(21)
  expect(excerpt).not.toMatch(/^\s+at |A complete log|Run with --debug|For more information/m)
  if (place) expect(Object.values(subjects[0].location).join(':')).toBe(place)
})

test('a cause is found long before the end of its step', async () => {
  const { message } = await findingIn(
    `ModuleNotFoundError: No module named 'kiln'\n${FILLER}\n${FILLER}\nmake: *** [all] Error 1`
  )
  expect(message).toMatch(/^ModuleNotFoundError/)
})

test('a step that fails without a word shows the build error that a step before it hid', async () => {
  const passed = failedStep('kiln.c:1:2: error: too cold').split('\n').slice(0, 5).join('\n')
  const { sections } = await readLog([Buffer.from(`${passed}\n${failedStep('packing')}`)], DEFAULT_CONFIG)
  expect(sections[1].errorLines.message).toMatch(/^kiln.c:1:2: error: too cold/)
})

describe('failures with one message differ in their context by', () => {
  const python = call => ['test_api.py:13: in test_trip', `    ${call}`, 'E   AssertionError: refused']

  test.each([
    ['how many assertions failed', ['a.cc:4: Failure', 'cold'], ['a.cc:4: Failure', 'cold', 'a.cc:7: Failure', 'cold']],
    ["a Python frame's source", python('check(create())'), python('check(delete())')],
    ["JavaScript's marked line", ['cold', '> 4 | expect(a)'], ['cold', '> 4 | expect(b)']],
    ['the calling function', ['cold', '\tat a.Kiln.heat(Kiln.java:3)'], ['cold', '\tat a.Kiln.cool(Kiln.java:3)']]
  ])('%s, and not by a line number', (_, first, second) => {
    const contextOf = lines => describeFailure('failure', lines).context
    expect(contextOf(first)).not.toBe(contextOf(second))
    expect(contextOf(second.map(line => line.replace(/\d+/, '9$&')))).toBe(contextOf(second))
  })
})

describe('the other lines of a step in which a test failed are ranked', () => {
  const FAILED_TEST = '[ RUN      ] Kiln.Heats\nkiln.cpp:9: Failure\ntoo cold\n[  FAILED  ] Kiln.Heats (1 ms)\n'
  const PASSED_TEST = '[ RUN      ] Kiln.Heats\n[       OK ] Kiln.Heats (1 ms)\n'
  const ERROR = 'fatal: the kiln has no door'

  test.each([
    ['not if it explains the step', FAILED_TEST, 1, false],
    ['if a retry has passed', FAILED_TEST + PASSED_TEST, 1, true],
    ['if a signal ended the step', FAILED_TEST, 139, true],
    ['if a crash follows', `${FAILED_TEST}Segmentation fault\n`, 1, true],
    ['if a build failed too', `${FAILED_TEST}door.cpp:4:9: error: no member named 'hinge'\n`, 1, true]
  ])('%s', async (_, output, code, isRanked) => {
    const log = failedStep(output + ERROR, `Process completed with exit code ${code}.`)
    const [{ errorLines }] = (await readLog([Buffer.from(log)], DEFAULT_CONFIG)).sections
    expect(errorLines.leads?.some(({ line }) => line === ERROR) ?? false).toBe(isRanked)
  })
})
