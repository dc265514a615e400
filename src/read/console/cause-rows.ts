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

const any = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'))
const anyCase = (...patterns: RegExp[]): RegExp => new RegExp(any(...patterns), 'i')

export const PASSING = any(
  /^\s{0,20}(?:[✓✔√]|ok\s|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|\[(?: {7}OK | COMPLETE | {2}PASSED {2})\])/,
  /\sPASSED(?: +\[[ \d%/]+\])?$|\.\.\. ok$| {3}Passed +[\d.]+ sec$/
)

/** Advice that tools print after any error. */
export const FOOTER = any(
  /^(?:\[(?:ERROR|INFO)\] |npm (?:ERR!|error) )?(?:For more (?:information|details)|To see the full|Re-run \w+ using|After correcting|\[Help \d|-> \[Help)/,
  /^(?:\* Try:|\* Get more help|> (?:Run with|Get more help)|Run with --|Try re-?running |Node \d+ is being deprecated|info Visit |Node\.js v\d|\[notice\] |Some errors have detailed)/,
  /A complete log of this run|This is probably not a problem with npm|run with `RUST_BACKTRACE|^npm (?:ERR!|error)$|^\[(?:ERROR|INFO)\] *-*$/,
  /^(?:Deprecated \w+ features|You can use '--warning-mode|For more on this|\d+ actionable tasks?: |See '.{1,40} --help'|Use "--rerun-failed)/
)

/** An error of a compiler, a linker, a type checker or a linter. */
// prettier-ignore
export const DIAGNOSTIC: CauseRow = { score: 95, firstWins: true, example: "src/conv.cpp:41:9: error: use of undeclared identifier 'stride'", pattern: any(
  /[\d)](?: ?:| -) (?:fatal )?(?:error|Error|ERROR)\b(?: [A-Z]{1,6}\d+| ?#\d+|\[[\w-]+\])? ?:|: (?:fatal )?error [A-Z]{1,6}\d{3,5}: /,
  /^\s{0,20}(?:error\[[\w-]+\]: |e: \S+\.kts?\b|Type error: |Module not found: |error [•-] .*:\d+:\d+|(?:[✖×] +)?\d+:\d+ +(?:error|✖) |✖ +\d+:\d+ )/,
  /\[(?:ERROR|error)\] (?:Failed to execute goal.{0,200} )?\S{1,400}\.\w{1,8}: ?(?:\[\d+|\d+:)|\bld(?:\.exe)?: (?:cannot find|library not found)|undefined reference to|multiple definition of|undefined symbol|Undefined symbols for/,
  /: internal compiler error: |^(?:nvcc|nvlink|ptxas)\b.{0,200} (?:fatal|error) *: |^(?:\[error\] )?-- (?:\[E\d+\] )?[\w ]{0,30}Error: \S+:\d|^\S{0,200}\bld(?:\.\w+)?: .*(?:relocation \w+ against|DSO missing|file format not recognized|is incompatible with|can not be used when)/,
  /\.\w{1,8}:\d+(?::\d+)?:? (?:[A-Z]{1,4}\d{3,4}\b|[CWEF]: |error\b|lint\/|\[error\])|^\s{0,20}(?:vet: )?[^\s:]{1,400}\.go:\d+:\d+: |\^-*\^? SC\d{4}|^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]|^ ?\d+ \| ERROR +\| /
) }

/** What programs print when they fail, and what only looks like it. The first row that matches gives a line its score. */
// prettier-ignore
export const CAUSE_ROWS: readonly CauseRow[] = [
  { score: 0, pattern: PASSING, example: '  ✓ reports an error for a bad size (3 ms)' },
  { score: 0, pattern: FOOTER, example: '[ERROR] To see the full stack trace of the errors, re-run with the -e switch.' },
  { score: 0, pattern: /^\s{0,20}(?:\++ |\$ |\[command\]|##\[(?:group|debug|command)|\[ RUN |\[ *\d+(?:\/\d+|%)\] )| -W(?:no-)?error\b.* -[cIDo]/, example: '[12/90] Building CXX object error.cpp.o' },
  { score: 0, pattern: /^\s{0,20}(?:\[INFO\] )?(?:Compiling|Download(?:ing|ed)|[Cc]hecking|Collecting|Installing|Requirement already|Unpacking|Setting up|Preparing|Selecting|copying|creating|adding|inflating:|go: downloading|Get:\d+|-- (?:Looking|Performing|Check|Detecting|Installing)) (?!.{0,200}(?:error:|failed))/, example: '   Compiling thiserror v1.0.69' },
  { score: 75, pattern: /^ {4,7}\| [A-Z][a-z]* [a-z'].{10,}[.']$/, example: "     | The path 'dist' either does not exist or is not a valid file system path." },
  { score: 0, pattern: /^\s{0,20}(?:(?:> {1,8})?\d{0,8} {1,8}[|│] (?!\d+ )|(?:raise|throw|except|catch|def|if|return|import) |= (?:note|help): (?!.*(?:cannot find|undefined|error))|(?:note|help|hint): )|\d: note: /, example: '   14 |     return Err(error);' },
  { score: 0, pattern: /^(?!.*(?:\b[1-9]\d* (?:errors?|fail)|(?:errors|failures|failed)[:=] ?[1-9])).*(?:\b(?:0|no) (?:errors?|fail\w+)\b(?! \w)|\b(?:errors|failures|failed)[:=] ?0\b|^# (?:x?fail|error): +0$)/i, example: 'Tests run: 4, Failures: 0, Errors: 0' },

  { score: 90, firstWins: true, pattern: /^\[WARN(?:ING)?\] \S{1,400}\.\w{1,8}:\[?\d+.*(?:\[[A-Z]\w+\]$|\] \(\w+\) [A-Z]\w+: )/, example: '[WARN] /src/Sorter.java:12:8: Unused import - java.util.List. [UnusedImports]' },
  { score: 85, firstWins: true, pattern: /: (?:Test Failed|Error During Test) at \S+\.jl:\d|^(?:──|--) (?:Failure|Error) \(\W?[\w./-]+\.[Rr]:\d/, example: 'Cart: Test Failed at /w/test/runtests.jl:5' },
  { score: 78, heading: true, pattern: /^\[(?:WARNING|ERROR)\] Rule \d+: \S+ failed with message:$/, example: '[WARNING] Rule 0: org.apache.maven.plugins.enforcer.RequireJavaVersion failed with message:' },
  { score: 60, firstWins: true, pattern: /^\s{0,20}warning [•-] .*:\d+:\d+/, example: "warning • Unused import: 'dart:ui' • lib/cart.dart:3:8 • unused_import" },
  { score: 25, firstWins: true, pattern: /\d\)?: warning\b|^\s{0,20}info [•-] .*:\d+:\d+|^\s+\d+:\d+ +warning /, example: "src/kiln.c:4:9: warning: unused variable 'error'" },
  { score: 10, pattern: /^\W{0,20}(?:npm |##\[|\(node:\d+\) )?(?:\w{0,30}warn(?:ing)?|w(?=:)|debug|deprecat\w+)\b(?!\] Code style)|\b(?:will retry|retrying|ignored|ignoring)\b/i, example: 'WARNING: could not read the cache; ignoring it' },

  { score: 20, example: 'make[2]: *** [Makefile:91: all] Error 2', pattern: anyCase(
    /^\W{0,20}(?:g?make|mingw32-make)(?:\.exe)?(?:\[\d+\])?: \*\*\* (?:\[|Waiting)|ninja: build stopped|^\s*FAILED: (?:\[code=\d+\] )?\S*[./]|collect2(?:\.exe)?: error|linker command failed/,
    /BUILD FAIL(?:ED|URE)|Build failed with an exception|Build did NOT complete|^> Task \S+ FAILED|COMPILATION ERROR|Compilation (?:failed;|error\. See)|There (?:are|were) (?:test failures|failing tests)|A failure occurred while executing/,
    /(?:exit(?:ed)?|failed|finished|completed|returned)(?: with| a)?(?: non-zero| error)?(?: exit)? (?:code|status|value):? ?['(]?-?(?![45]\d\d\b)\d+\W{0,3}$|non-zero exit|did not complete successfully|did not run successfully|subprocess-exited-with-error|didn't exit successfully|failed \(returned \d+\)$|^\S{0,4} ?Action failed$|failed to run custom build command|^Error: (?:Command|Process) .{0,300}(?:failed|exited)/,
    /ELIFECYCLE|^npm (?:ERR!|error) (?:code|errno|path|command|Exit status|Failed at|Test failed|Lifecycle|workspace|location|syscall)\b|\bCommand failed\b|Bad exit status|RPM build errors/,
    /^RuntimeError: Error compiling objects for extension|sbt\.TestsFailedException|(?:^\W{0,9}|compileIncremental\) )Compilation failed$|^Failed to compile\.$|Some Enforcer rules have failed|^Copr build error|^Error: Some packages could not be found/,
    /would be reformatted|The script \S+ failed to execute|\*\* \w+ FAILED \*\*|could not compile|aborting due to|\d errors? generated|^\W{0,9}(?:Found )?\d+ (?:errors?|problems?)\b|Configuring incomplete|^Traceback |^During handling|^The above exception|^Errors while running|\bbuild failed(?:: https\S+|\W{0,2})$|^FAIL(?:\s+\S+\s+[\d.]+s)?$|^\[(?:FAIL|ERROR)\]$/
  ) },

  { score: 95, firstWins: true, heading: true, pattern: /CMake Error (?:at|in) .*:$|panicked at \S+:$/, example: 'CMake Error at CMakeLists.txt:12 (find_package):' },
  DIAGNOSTIC,
  { score: 92, firstWins: true, example: '==41==ERROR: AddressSanitizer: heap-use-after-free', pattern: any(
    /(?:ERROR|WARNING): \w+Sanitizer|: runtime error: |^panic: |^fatal error: |panicked at |Fatal (?:Python|glibc) error|LLVM ERROR|UNREACHABLE executed|WARNING: DATA RACE/,
    /Assertion\b.{0,300} failed|^\s*what\(\): |Memory access fault|HW Exception|\bRMS Error: |(?:PHP )?(?:Fatal|Parse) error: |FATAL ERROR: |\bCheck failed: /,
    /timed out after \d+ \w+ with no output/
  ) },
  { score: 85, firstWins: true, example: 'expected: <2> but was: <3>', pattern: anyCase(
    /\bAssertion\w{0,12}(?:Error|Exception)\b|^E {3}|^\s*assert(?:ion)? |\bexpected\b.{0,200}\b(?:but (?:was|got|found)|got|actual|to (?:be|equal|have))\b|\bgot\b.{0,200}\bwant|\bexpect\(.{0,200}\)\.(?:not\.)?to/
  ) },
  { score: 78, heading: true, pattern: /^\* What went wrong:|^Execution failed for task |^(?:> )?A problem occurred (?:configuring|evaluating) |^In \S+\.php line \d+:$|^Caused by:$|^\s*\[[\w\\]+Exception\]$|^\s*--- stderr$|^Error requiring file|^\W{0,4}(?:Error|ERROR|error):$/, example: "Execution failed for task ':release'." },
  { score: 80, example: "ModuleNotFoundError: No module named 'pandas'", pattern: /(?:^|[\s.>:[])[A-Z]\w{1,60}(?:Error|Exception)(?: \[\w+\])?(?:: \S|$)|\(\w{1,60}(?:::\w+){0,5}Error\)$|^Exception(?: in thread|: )/ },
  { score: 75, firstWins: true, example: 'Would reformat: src/cart.py', pattern: anyCase(
    /would reformat|^reformatted |format(?:ting)? violations|code style issues|^Diff in \S|incorrectly (?:sorted|formatted)|not (?:properly |correctly )?formatted|should be clang-formatted|files were modified by this hook/,
    /\.{5}Failed$|coverage.{0,80}(?:not met|not reached|does not meet|less than)|^Severity: (?:high|critical)|^Vulnerability #\d|\S ==> \w+(?:, \w+){0,4}$/
  ) },
  { score: 70, firstWins: true, example: 'error: pathspec did not match any file', pattern: any(
    /^[^\w"']{0,20}(?:[\w./+-]{1,100}: ){0,2}(?:fatal error|error|Error|ERROR|fatal|Fatal|FATAL|E)(?: \w{1,20})?(?:: |\] |! | {1,3}(?=[A-Za-z@]))/,
    /^npm (?:ERR!|error) |ERR_PNPM_|^\s{0,4}[×✘✗❌⨯]\ufe0f? |^\s*Problem \d+$|\*\*\* \S.*Stop\.$|^#\d+ ERROR: |^go: (?!finding|extracting|added|upgraded)/
  ) },
  { score: 65, example: './ci.sh: line 4: cmake: command not found', pattern: anyCase(
    /command not found|[:`'] not found\b|No such file or directory|Permission denied|is not recognized as|(?:cannot|could not|couldn't|unable to) (?:find|locate|resolve|open|load)|No module named|No matching package to install|nothing provides \S+ needed by|unbound variable|syntax error/,
    /Segmentation fault|core dumped|^Killed$|terminate called|Illegal instruction|Bus error|out of memory|No space left|unknown (?:option|argument|command)|unrecognized (?:option|argument)|^curl: \(\d+\)| is unhealthy$/
  ) },
  { score: 55, firstWins: true, pattern: /^\s{0,20}(?:not ok\b|--- FAIL|FAIL(?:ED|URE)?\b|\[ *FAIL(?:ED)? *\]|[✕✖●] )|\bFAILED(?: \*\*\*)?$|:FAIL\b|TEST-UNEXPECTED-/, example: 'FAIL: golden image differs' },
  { score: 40, pattern: /(?<![\w./\\='"[-])(?:errors?|fatal|fail(?:ed|ure|s|ing)?|exception|abort(?:ed|ing)|timed out|denied|refused|mismatch\w*|crash(?:ed)?|unauthori[sz]ed|forbidden|rejected|out of bounds)(?![\w/\\=-]|\.\w)/i, example: 'upload failed after 3 tries' },
  { score: 30, pattern: /\b(?:not found|not ready|cannot|can't|could not|couldn't|unable to|invalid|missing|unexpected|unsupported|does not (?:exist|match)|no such|not allowed|is required|must be|out of date|differs?|timeout)\b/i, example: 'the lock file is out of date' }
]
