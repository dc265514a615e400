import { anyOf } from '../../text/any-of.ts'

export interface CauseRow {
  /** From 0 for a line that is never the cause to 100. From 50 on, a line is an error that is worth quoting. */
  score: number
  pattern: RegExp
  /** Later errors of this kind follow from the first one, so the first is the cause. */
  firstWins?: boolean
  /** The line only announces an error. The next one says what it is. */
  heading?: boolean
  example: string
}

// prettier-ignore
export const PASSING = anyOf([
  [/^\s{0,20}(?:[✓✔√]|ok\s|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|\[(?: {7}OK | COMPLETE | {2}PASSED {2})\])/, '--- PASS: TestCart (0.00s)'],
  [/\sPASSED(?: +\[[ \d%/]+\])?$/, 'test_cart.py::test_error PASSED [ 50%]'],
  [/\.\.\. ok$/, 'test cart::reports_error ... ok'],
  [/ {3}Passed +[\d.]+ sec$/, '1/2 Test #1: errors ....   Passed    0.01 sec']
])

/** Advice that tools print after any error. */
// prettier-ignore
export const FOOTER = anyOf([
  [/^(?:\[(?:ERROR|INFO)\] |npm (?:ERR!|error) )?(?:For more (?:information|details)|To see the full|Re-run \w+ using|After correcting|\[Help \d|-> \[Help)/, '[ERROR] Re-run Maven using the -X switch to enable full debug logging.'],
  anyOf({ before: /^/ }, [
    [/\* Try:|\* Get more help/, '* Try:'],
    [/> (?:Run with|Get more help)|Run with --/, '> Run with --stacktrace option to get the stack trace.'],
    [/Try re-?running /, 'Try rerunning with --verbose'],
    [/Node \d+ is being deprecated/, 'Node 20 is being deprecated.'],
    [/info Visit /, 'info Visit https://example.com for documentation.'],
    [/Node\.js v\d/, 'Node.js v20.11.0'],
    [/\[notice\] /, '[notice] A new release of pip is available'],
    [/Some errors have detailed/, 'Some errors have detailed explanations: E0308, E0425.']
  ]),
  [/A complete log of this run|This is probably not a problem with npm/, 'npm error A complete log of this run can be found in: debug.log'],
  [/run with `RUST_BACKTRACE/, 'note: run with `RUST_BACKTRACE=1` to display a backtrace'],
  [/^npm (?:ERR!|error)$/, 'npm error'],
  [/^\[(?:ERROR|INFO)\] *-*$/, '[INFO] --------'],
  anyOf({ before: /^/ }, [
    [/Deprecated \w+ features/, 'Deprecated Build features were used in this build'],
    [/You can use '--warning-mode|For more on this/, "You can use '--warning-mode all' to show the warnings."],
    [/\d+ actionable tasks?: /, '5 actionable tasks: 5 executed'],
    [/See '.{1,40} --help'/, "See 'docker run --help'."],
    [/Use "--rerun-failed/, 'Use "--rerun-failed --output-on-failure" to re-run the failed cases']
  ])
])

/** An error of a compiler, a linker, a type checker or a linter. */
// prettier-ignore
export const DIAGNOSTIC: CauseRow = { score: 95, firstWins: true, example: "src/conv.cpp:41:9: error: use of undeclared identifier 'stride'", pattern: anyOf([
  [/[\d)](?: ?:| -) (?:fatal )?(?:error|Error|ERROR)\b(?: [A-Z]{1,6}\d+| ?#\d+|\[[\w-]+\])? ?:/, 'src/conv.cpp:41:9: error: unknown type name'],
  [/: (?:fatal )?error [A-Z]{1,6}\d{3,5}: /, 'LINK : fatal error LNK1104: cannot open file'],
  anyOf({ before: /^\s{0,20}/ }, [
    [/error\[[\w-]+\]: /, 'error[E0308]: mismatched types'],
    [/e: \S+\.kts?\b/, 'e: Cart.kt:14:3 Unresolved reference'],
    [/Type error: /, "Type error: Property 'tax' does not exist"],
    [/Module not found: /, "Module not found: Can't resolve './cart'"],
    [/error [•-] .*:\d+:\d+/, "  error • Undefined name 'tax' • lib/cart.dart:9:3"],
    [/(?:[✖×] +)?\d+:\d+ +(?:error|✖) |✖ +\d+:\d+ /, '  3:1  error  Unexpected debugger statement']
  ]),
  [/\[(?:ERROR|error)\] (?:Failed to execute goal.{0,200} )?\S{1,400}\.\w{1,8}: ?(?:\[\d+|\d+:)/, '[ERROR] /src/Sorter.java:[12,8] cannot find symbol'],
  [/\bld(?:\.exe)?: (?:cannot find|library not found)/, '/usr/bin/ld: cannot find -lkiln'],
  [/undefined reference to|multiple definition of/, "kiln.c:(.text+0x9): undefined reference to `heat'"],
  [/undefined symbol|Undefined symbols for/, 'ld.lld: error: undefined symbol: heat'],
  [/: internal compiler error: /, 'kiln.c:4:1: internal compiler error: in expand'],
  [/^(?:nvcc|nvlink|ptxas)\b.{0,200} (?:fatal|error) *: /, 'nvcc fatal   : Unsupported gpu architecture'],
  [/^(?:\[error\] )?-- (?:\[E\d+\] )?[\w ]{0,30}Error: \S+:\d/, '-- [E007] Type Mismatch Error: Cart.scala:4:2'],
  [/^\S{0,200}\bld(?:\.\w+)?: .*(?:relocation \w+ against|DSO missing|file format not recognized|is incompatible with|can not be used when)/, '/usr/bin/ld: kiln.o: relocation R_X86_64_32 against `.rodata`'],
  [/\.\w{1,8}:\d+(?::\d+)?:? (?:[A-Z]{1,4}\d{3,4}\b|[CWEF]: |error\b|lint\/|\[error\])/, "cart.py:12:1: F401 'os' imported but unused"],
  [/^\s{0,20}(?:vet: )?[^\s:]{1,400}\.go:\d+:\d+: /, './cart.go:9:2: undefined: tax'],
  [/\^-*\^? SC\d{4}/, '     ^--^ SC2086 (info): Double quote'],
  [/^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]/, 'F401 [*] `re` imported but unused'],
  [/^ ?\d+ \| ERROR +\| /, ' 12 | ERROR | Missing file doc comment']
]) }

/** What programs print when they fail, and what only looks like it. The first row that matches gives a line its score. */
// prettier-ignore
export const CAUSE_ROWS: readonly CauseRow[] = [
  { score: 0, pattern: PASSING, example: '  ✓ reports an error for a bad size (3 ms)' },
  { score: 0, pattern: FOOTER, example: '[ERROR] To see the full stack trace of the errors, re-run with the -e switch.' },
  { score: 0, pattern: /^\s{0,20}(?:\++ |\$ |\[command\]|##\[(?:group|debug|command)|\[ RUN |\[ *\d+(?:\/\d+|%)\] )| -W(?:no-)?error\b.* -[cIDo]/, example: '[12/90] Building CXX object error.cpp.o' },
  { score: 0, pattern: anyOf({ before: /^\s{0,20}(?:\[INFO\] )?/, after: / (?!.{0,200}(?:error:|failed))/ }, [
    [/Compiling|Download(?:ing|ed)|[Cc]hecking/, '   Compiling thiserror v1.0.69'],
    [/Collecting|Installing|Requirement already/, 'Collecting exceptiongroup'],
    [/Unpacking|Setting up|Preparing|Selecting/, 'Unpacking libgpg-error0 (1.47-3) ...'],
    [/copying|creating|adding|inflating:/, 'copying cart/errors.py -> build/lib'],
    [/go: downloading|Get:\d+/, 'go: downloading example.com/errors v0.9.1'],
    [/-- (?:Looking|Performing|Check|Detecting|Installing)/, '-- Looking for strerror']
  ]), example: '   Compiling thiserror v1.0.69' },
  { score: 75, pattern: /^ {4,7}\| [A-Z][a-z]* [a-z'].{10,}[.']$/, example: "     | The path 'dist' either does not exist or is not a valid file system path." },
  { score: 0, pattern: /^\s{0,20}(?:(?:> {1,8})?\d{0,8} {1,8}[|│] (?!\d+ )|(?:raise|throw|except|catch|def|if|return|import) |= (?:note|help): (?!.*(?:cannot find|undefined|error))|(?:note|help|hint): )|\d: note: /, example: '   14 |     return Err(error);' },
  { score: 0, pattern: /^(?!.*(?:\b[1-9]\d* (?:errors?|fail)|(?:errors|failures|failed)[:=] ?[1-9])).*(?:\b(?:0|no) (?:errors?|fail\w+)\b(?! \w)|\b(?:errors|failures|failed)[:=] ?0\b|^# (?:x?fail|error): +0$)/i, example: 'Tests run: 4, Failures: 0, Errors: 0' },

  { score: 90, firstWins: true, pattern: /^\[WARN(?:ING)?\] \S{1,400}\.\w{1,8}:\[?\d+.*(?:\[[A-Z]\w+\]$|\] \(\w+\) [A-Z]\w+: )/, example: '[WARN] /src/Sorter.java:12:8: Unused import - java.util.List. [UnusedImports]' },
  { score: 85, firstWins: true, pattern: /: (?:Test Failed|Error During Test) at \S+\.jl:\d|^(?:──|--) (?:Failure|Error) \(\W?[\w./-]+\.[Rr]:\d/, example: 'Cart: Test Failed at /w/test/runtests.jl:5' },
  { score: 78, heading: true, pattern: /^\[(?:WARNING|ERROR)\] Rule \d+: \S+ failed with message:$/, example: '[WARNING] Rule 0: org.apache.maven.plugins.enforcer.RequireJavaVersion failed with message:' },
  { score: 60, firstWins: true, pattern: /^\s{0,20}warning [•-] .*:\d+:\d+/, example: "warning • Unused import: 'dart:ui' • lib/cart.dart:3:8 • unused_import" },
  { score: 25, firstWins: true, pattern: /\d\)?: warning\b|^\s{0,20}info [•-] .*:\d+:\d+|^\s+\d+:\d+ +warning /, example: "src/kiln.c:4:9: warning: unused variable 'error'" },
  { score: 10, pattern: /^\W{0,20}(?:npm |##\[|\(node:\d+\) )?(?:\w{0,30}warn(?:ing)?|w(?=:)|debug|deprecat\w+)\b(?!\] Code style)|\b(?:will retry|retrying|ignored|ignoring)\b/i, example: 'WARNING: could not read the cache; ignoring it' },

  { score: 20, example: 'make[2]: *** [Makefile:91: all] Error 2', pattern: anyOf({ flags: 'i' }, [
    [/^\W{0,20}(?:g?make|mingw32-make)(?:\.exe)?(?:\[\d+\])?: \*\*\* (?:\[|Waiting)/, 'make[2]: *** [Makefile:91: all] Error 2'],
    [/ninja: build stopped/, 'ninja: build stopped: subcommand failed.'],
    [/^\s*FAILED: (?:\[code=\d+\] )?\S*[./]/, 'FAILED: src/kiln.o'],
    [/collect2(?:\.exe)?: error|linker command failed/, 'collect2: error: ld returned 1 exit status'],
    [/BUILD FAIL(?:ED|URE)|Build failed with an exception|Build did NOT complete/, '[INFO] BUILD FAILURE'],
    [/^> Task \S+ FAILED/, '> Task :compileJava FAILED'],
    [/COMPILATION ERROR|Compilation (?:failed;|error\. See)/, '[ERROR] COMPILATION ERROR :'],
    [/There (?:are|were) (?:test failures|failing tests)/, 'There were failing tests.'],
    [/A failure occurred while executing/, 'A failure occurred while executing a work action'],
    [/(?:exit(?:ed)?|failed|finished|completed|returned)(?: with| a)?(?: non-zero| error)?(?: exit)? (?:code|status|value):? ?['(]?-?(?![45]\d\d\b)\d+\W{0,3}$/, 'The command exited with code 2.'],
    [/non-zero exit/, 'returned non-zero exit status 8 in setup'],
    [/did not complete successfully|did not run successfully/, 'process "/bin/sh -c make" did not complete successfully'],
    [/subprocess-exited-with-error|didn't exit successfully/, 'error: subprocess-exited-with-error'],
    [/failed \(returned \d+\)$/, 'Step failed (returned 2)'],
    [/^\S{0,4} ?Action failed$/, '✗ Action failed'],
    [/failed to run custom build command/, 'error: failed to run custom build command for `kiln`'],
    [/^Error: (?:Command|Process) .{0,300}(?:failed|exited)/, 'Error: Command make failed'],
    [/ELIFECYCLE/, ' ELIFECYCLE  Test failed.'],
    [/^npm (?:ERR!|error) (?:code|errno|path|command|Exit status|Failed at|Test failed|Lifecycle|workspace|location|syscall)\b/, 'npm error code 1'],
    [/\bCommand failed\b/, 'Command failed: make'],
    [/Bad exit status|RPM build errors/, 'error: Bad exit status from rpm-tmp (%build)'],
    [/^RuntimeError: Error compiling objects for extension/, 'RuntimeError: Error compiling objects for extension'],
    [/sbt\.TestsFailedException/, '(Test / test) sbt.TestsFailedException: Tests unsuccessful'],
    [/(?:^\W{0,9}|compileIncremental\) )Compilation failed$|^Failed to compile\.$/, '(Compile / compileIncremental) Compilation failed'],
    [/Some Enforcer rules have failed/, 'Some Enforcer rules have failed.'],
    [/^Copr build error/, 'Copr build error: Build failed'],
    [/^Error: Some packages could not be found/, 'Error: Some packages could not be found.'],
    [/would be reformatted/, '2 files would be reformatted'],
    [/The script \S+ failed to execute/, 'The script post-install failed to execute'],
    [/\*\* \w+ FAILED \*\*/, '** TEST FAILED **'],
    [/could not compile|aborting due to/, 'error: could not compile `kiln`'],
    [/\d errors? generated/, '2 errors generated.'],
    [/^\W{0,9}(?:Found )?\d+ (?:errors?|problems?)\b/, 'Found 3 errors in 2 files'],
    [/Configuring incomplete/, '-- Configuring incomplete, errors occurred!'],
    [/^Traceback |^During handling|^The above exception/, 'Traceback (most recent call last):'],
    [/^Errors while running/, 'Errors while running the tests'],
    [/\bbuild failed(?:: https\S+|\W{0,2})$/, 'error: build failed'],
    [/^FAIL(?:\s+\S+\s+[\d.]+s)?$/, 'FAIL\texample.com/kiln\t0.01s'],
    [/^\[(?:FAIL|ERROR)\]$/, '[FAIL]']
  ]) },

  { score: 95, firstWins: true, heading: true, pattern: /CMake Error (?:at|in) .*:$|panicked at \S+:$/, example: 'CMake Error at CMakeLists.txt:12 (find_package):' },
  DIAGNOSTIC,
  { score: 92, firstWins: true, example: '==41==ERROR: AddressSanitizer: heap-use-after-free', pattern: anyOf([
    [/(?:ERROR|WARNING): \w+Sanitizer/, '==41==ERROR: AddressSanitizer: heap-use-after-free'],
    [/: runtime error: /, 'kiln.c:4:9: runtime error: signed integer overflow'],
    [/^panic: |^fatal error: /, 'panic: assignment to entry in nil map'],
    [/panicked at /, "thread 'main' panicked at 'too cold', src/kiln.rs:14:5"],
    [/Fatal (?:Python|glibc) error/, 'Fatal Python error: Aborted'],
    [/LLVM ERROR|UNREACHABLE executed/, 'LLVM ERROR: out of memory'],
    [/WARNING: DATA RACE/, 'WARNING: DATA RACE'],
    [/Assertion\b.{0,300} failed/, "kiln.cpp:40: void heat(): Assertion `ready' failed."],
    [/^\s*what\(\): /, '  what():  bad_alloc'],
    [/Memory access fault|HW Exception/, 'Memory access fault by GPU node-2'],
    [/\bRMS Error: /, 'RMS Error: 0.31'],
    [/(?:PHP )?(?:Fatal|Parse) error: /, 'PHP Fatal error: Uncaught TypeError'],
    [/FATAL ERROR: /, 'FATAL ERROR: Reached heap limit'],
    [/\bCheck failed: /, 'F0102 kiln.cc:9] Check failed: ready'],
    [/timed out after \d+ \w+ with no output/, 'timed out after 300 seconds with no output']
  ]) },
  { score: 85, firstWins: true, example: 'expected: <2> but was: <3>', pattern: anyOf({ flags: 'i' }, [
    [/\bAssertion\w{0,12}(?:Error|Exception)\b/, 'AssertionError: 2 != 3'],
    [/^E {3}/, 'E   assert 2 == 3'],
    [/^\s*assert(?:ion)? /, 'assertion `left == right` failed'],
    [/\bexpected\b.{0,200}\b(?:but (?:was|got|found)|got|actual|to (?:be|equal|have))\b/, 'expected: <2> but was: <3>'],
    [/\bgot\b.{0,200}\bwant/, 'kiln_test.go:21: got 3, want 4'],
    [/\bexpect\(.{0,200}\)\.(?:not\.)?to/, 'expect(received).toBe(expected)']
  ]) },
  { score: 78, heading: true, pattern: anyOf([
    [/^\* What went wrong:/, '* What went wrong:'],
    [/^Execution failed for task /, "Execution failed for task ':release'."],
    [/^(?:> )?A problem occurred (?:configuring|evaluating) /, '> A problem occurred evaluating root project'],
    [/^In \S+\.php line \d+:$/, 'In Cart.php line 8:'],
    [/^Caused by:$/, 'Caused by:'],
    [/^\s*\[[\w\\]+Exception\]$/, '  [RuntimeException]'],
    [/^\s*--- stderr$/, '  --- stderr'],
    [/^Error requiring file/, 'Error requiring file'],
    [/^\W{0,4}(?:Error|ERROR|error):$/, 'error:']
  ]), example: "Execution failed for task ':release'." },
  { score: 80, example: "ModuleNotFoundError: No module named 'pandas'", pattern: /(?:^|[\s.>:[])[A-Z]\w{1,60}(?:Error|Exception)(?: \[\w+\])?(?:: \S|$)|\(\w{1,60}(?:::\w+){0,5}Error\)$|^Exception(?: in thread|: )/ },
  { score: 75, firstWins: true, example: 'Would reformat: src/cart.py', pattern: anyOf({ flags: 'i' }, [
    [/would reformat|^reformatted /, 'Would reformat: src/cart.py'],
    [/format(?:ting)? violations/, 'The following files had format violations:'],
    [/code style issues/, '[warn] Code style issues found in 2 files.'],
    [/^Diff in \S/, 'Diff in src/kiln.rs:14:'],
    [/incorrectly (?:sorted|formatted)|not (?:properly |correctly )?formatted/, 'ERROR: cart.py Imports are incorrectly sorted'],
    [/should be clang-formatted/, 'kiln.c:4:9: code should be clang-formatted'],
    [/files were modified by this hook/, '- files were modified by this hook'],
    [/\.{5}Failed$/, 'black....................Failed'],
    [/coverage.{0,80}(?:not met|not reached|does not meet|less than)/, 'Required test coverage of 90% not reached.'],
    [/^Severity: (?:high|critical)|^Vulnerability #\d/, 'Severity: high'],
    [/\S ==> \w+(?:, \w+){0,4}$/, 'README.md:4: teh ==> the']
  ]) },
  { score: 70, firstWins: true, example: 'error: pathspec did not match any file', pattern: anyOf([
    [/^[^\w"']{0,20}(?:[\w./+-]{1,100}: ){0,2}(?:fatal error|error|Error|ERROR|fatal|Fatal|FATAL|E)(?: \w{1,20})?(?:: |\] |! | {1,3}(?=[A-Za-z@]))/, 'error: pathspec did not match any file'],
    [/^npm (?:ERR!|error) |ERR_PNPM_/, 'npm error Missing script: "lint"'],
    [/^\s{0,4}[×✘✗❌⨯]\ufe0f? /, '  × No solution found when resolving dependencies'],
    [/^\s*Problem \d+$/, '  Problem 1'],
    [/\*\*\* \S.*Stop\.$/, "make: *** No rule to make target 'all'.  Stop."],
    [/^#\d+ ERROR: /, '#7 ERROR: failed to copy files'],
    [/^go: (?!finding|extracting|added|upgraded)/, 'go: updates to go.mod needed']
  ]) },
  { score: 65, example: './ci.sh: line 4: cmake: command not found', pattern: anyOf({ flags: 'i' }, [
    [/command not found|[:`'] not found\b/, './ci.sh: line 4: cmake: command not found'],
    [/No such file or directory/, 'cat: notes.txt: No such file or directory'],
    [/Permission denied/, './ci.sh: Permission denied'],
    [/is not recognized as/, "'cmake' is not recognized as an internal or external command"],
    [/(?:cannot|could not|couldn't|unable to) (?:find|locate|resolve|open|load)/, 'Unable to locate package kiln'],
    [/No module named/, 'python: No module named build'],
    [/No matching package to install|nothing provides \S+ needed by/, "No matching package to install: 'kiln'"],
    [/unbound variable|syntax error/, './ci.sh: line 3: TARGET: unbound variable'],
    [/Segmentation fault|core dumped/, 'Segmentation fault (core dumped)'],
    [/^Killed$/, 'Killed'],
    [/terminate called/, 'terminate called without an active exception'],
    [/Illegal instruction|Bus error/, 'Illegal instruction'],
    [/out of memory/, 'cc1plus: out of memory'],
    [/No space left/, 'write: No space left on device'],
    [/unknown (?:option|argument|command)|unrecognized (?:option|argument)/, 'unknown option --fast'],
    [/^curl: \(\d+\)/, 'curl: (6) Could not resolve host'],
    [/ is unhealthy$/, 'container db is unhealthy']
  ]) },
  { score: 55, firstWins: true, pattern: /^\s{0,20}(?:not ok\b|--- FAIL|FAIL(?:ED|URE)?\b|\[ *FAIL(?:ED)? *\]|[✕✖●] )|\bFAILED(?: \*\*\*)?$|:FAIL\b|TEST-UNEXPECTED-/, example: 'FAIL: golden image differs' },
  { score: 40, pattern: anyOf({ before: /(?<![\w./\\='"[-])/, after: /(?![\w/\\=-]|\.\w)/, flags: 'i' }, [
    [/errors?|fatal/, '2 errors in the manifest'],
    [/fail(?:ed|ure|s|ing)?|exception/, 'upload failed after 3 tries'],
    [/abort(?:ed|ing)/, 'aborting the upload'],
    [/timed out/, 'the request timed out'],
    [/denied|refused/, 'access denied'],
    [/mismatch\w*/, 'checksum mismatch'],
    [/crash(?:ed)?/, 'the worker crashed'],
    [/unauthori[sz]ed|forbidden|rejected/, '401 Unauthorized'],
    [/out of bounds/, 'index out of bounds']
  ]), example: 'upload failed after 3 tries' },
  { score: 30, pattern: anyOf({ before: /\b/, after: /\b/, flags: 'i' }, [
    [/not found|not ready|cannot/, 'the image was not found'],
    [/can't|could not|couldn't|unable to/, "can't reach the cache"],
    [/invalid|missing|unexpected|unsupported/, 'invalid manifest'],
    [/does not (?:exist|match)|no such|not allowed/, 'the tag does not exist'],
    [/is required|must be/, 'a token is required'],
    [/out of date|differs?/, 'the lock file is out of date'],
    [/timeout/, 'timeout while waiting']
  ]), example: 'the lock file is out of date' }
]
