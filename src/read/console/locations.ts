import type { Location } from '../../model/tests.ts'
import { anyOf } from '../../text/any-of.ts'
import { withoutLabel } from './labels.ts'
import { detach } from './lines.ts'

interface LocationRow {
  /** Captures the file and the line. */
  pattern: RegExp
  /** Python prints the innermost frame last. */
  last?: boolean
  example: string
}

/** How programs print a source location. The first row that matches any line wins. */
export const LOCATIONS: readonly LocationRow[] = [
  {
    pattern:
      /^(?:at )?((?:[A-Za-z]:)?[^\s:()][^:()]{0,400}\.\w{1,8})(?::|\((?=\d+\):))(\d+)\)?(?:$|:$|: (?:Failure|FAILED:|error: ))/,
    example: '/src/test/gtest/ops.cpp:119: Failure'
  },
  {
    pattern:
      /^(?:# \| |\[ERROR\] | {1,8}(?:\d+>)?)?((?:[A-Za-z]:)?[^\s:()][^:()]{0,400}\.\w{1,8})(?::\[?|\()(\d+)(?:[:,]\d+)?(?:\] |\)? ?: (?:fatal )?error\b)/,
    example: 'mlir/test/printf.mlir:79:12: error: CHECK: expected string not found in input'
  },
  {
    pattern: /^ {0,8}CMake Error at (.{1,400}):(\d+) \(/,
    example: 'CMake Error at cmake/deps.cmake:12 (find_package):'
  },
  { pattern: /^((?:[A-Za-z]:)?[^\s:]{1,400}\.py):(\d+): /, last: true, example: 'test_kiln.py:18: AssertionError' },
  { pattern: /^\s*File "([^"<]{1,400})", line (\d+)/, last: true, example: '  File "fetch.py", line 88, in extract' },
  {
    pattern: /(?:panicked at (?:'.{0,200}', )?|^\s*--> )([^\s:]{1,400}\.rs):(\d+)/,
    example: "thread 'heats' panicked at src/kiln.rs:14:5:"
  },
  { pattern: /^\s*([^\s:]{1,400}\.go):(\d+):/, example: '    kiln_test.go:21: got 3, want 4' },
  {
    pattern:
      /^\s*at (?!(?:app\/\/)?(?:org\.(?:junit|testng|assertj|opentest4j|hamcrest)|junit|java|jdk|sun)\.)\S{1,400}\((\w+\.(?:java|kt|scala|groovy)):(\d+)\)/,
    example: '\tat post.SorterTest.sortsParcels(SorterTest.java:31)'
  },
  {
    pattern: /^\s*at (?:[^(]{1,200} \()?((?:[A-Za-z]:)?[^\s:()]{1,400}\.[cm]?[jt]sx?):(\d+):\d+/,
    example: '    at Object.<anonymous> (/work/loom/loom.test.js:10:21)'
  },
  {
    pattern: /^(?:[\w.-]{1,80}: )?((?:[A-Za-z]:)?[^\s:]{1,400}\.(?:c|cc|cpp|cxx|h|hpp|cu|hip)):(\d+): /,
    example: "kiln: /src/kiln.cpp:40: void heat(): Assertion `ready' failed."
  },
  {
    pattern: /^([^\s:]{1,400}\.\w{1,8}):(\d+):\d+: (?!note|warning)/,
    example: "src/conv.py:12:1: F821 undefined name 'stride'"
  },
  {
    pattern:
      /^\s{0,8}((?:[A-Za-z]:)?[^\s:]{1,400}\.\w{1,8}):(\d+)(?::\d+)?(?: - error| error| lint\/|: \[?[A-Za-z]+\d*\b(?<!note|warning)|$)/,
    example: "src/cart.ts:12:7 - error TS2322: Type 'string' is not assignable to type 'number'."
  },
  {
    pattern:
      /^(?:e: (?:file:\/\/)?|\[(?:ERROR|WARN|WARNING|error)\] )((?:[A-Za-z]:)?[^\s:]{1,400}\.\w{1,8}): ?[[(]?(\d+)/,
    example: "e: file:///src/Cart.kt:143:33 Unresolved reference 'notIn'."
  },
  { pattern: /^\s*(?:-->|┌─|╭─\[) ?([^\s:]{1,400}\.\w{1,8}):(\d+)/, example: '  --> src/cart.py:3:8' },
  {
    pattern: /^\s*error [•-] (?:.{1,400} • )?([^\s:]{1,400}\.dart):(\d+)/,
    example: "  error • Undefined name 'tax' • lib/cart.dart:9:3 • undefined_identifier"
  },
  { pattern: /^(?:In |Diff in )(\S{1,400}?)(?: (?:at )?line |:)(\d+):/, example: 'In scripts/deploy.sh line 14:' },
  {
    pattern: /\bin (\S{1,400}\.(?:php|cs|fs))(?: on line |:line |:)(\d+)/,
    example: 'PHP Parse error: syntax error in src/Cart.php on line 8'
  },
  {
    pattern: /^\s*(?:# |from )?([^\s:]{1,400}\.rb):(\d+):in /,
    example: "     # ./spec/cart_spec.rb:9:in 'block (2 levels)'"
  }
]

/** Where an assertion of a C++ or Go test failed. */
export const ASSERTION_PLACE =
  /^\s*((?:[A-Za-z]:)?[^\s:]{1,400}(?:\.\w{1,8}:\d+(?=: Failure$|: FAILED:$|$)|\(\d+\)(?=: (?:error: |FAILED:$))|_test\.go:\d+(?=:)))/

// prettier-ignore
const THIRD_PARTY = anyOf([
  [/node_modules/, '/w/node_modules/loom/index.js'],
  [/(?:site|dist)-packages/, '/venv/site-packages/loom.py'],
  [/[\\/][Ll]ib[\\/]python\d/, '/usr/lib/python3.12/json/decoder.py'],
  [/[\\/](?:gems|\.cargo|pkg[\\/]mod)[\\/]/, '/home/ci/.cargo/registry/loom.rs'],
  [/\(node:/, 'at run (node:internal/main:12:3)'],
  [/^<frozen/, '<frozen importlib._bootstrap>'],
  [/\bat (?:\S{0,60}\/)?(?:org\.(?:junit|testng|assertj|opentest4j|hamcrest|gradle|apache\.maven|mockito|spockframework|codehaus\.groovy)|junit|java|jdk|sun|kotlin)\./, '\tat org.junit.Assert.fail(Assert.java:89)']
])

/** Whether a path or a stack frame belongs to a library and not to the project. */
export const isThirdParty = (text: string): boolean => THIRD_PARTY.test(text)

/** ESLint and others print a file's name once, and under it the line and column of each problem. */
function locationUnderFile(lines: string[]): Location | undefined {
  const at = lines.findIndex(line => /^\s+(?:\d+:\d+ +(?:error|✖)|✖ +\d+:\d+) /.test(line))
  const file = lines.slice(0, Math.max(0, at)).findLast(line => /^\S+\.\w{1,8}$/.test(line))
  return file ? { file: detach(file), line: Number(/\d+/.exec(lines[at] ?? '')?.[0]) } : undefined
}

export function findLocation(printed: string[]): Location | undefined {
  const lines = printed.map(withoutLabel)
  const numbered = lines.filter(line => /[:([] ?\d|line \d/.test(line))
  if (numbered.length === 0) return undefined
  for (const { pattern, last } of LOCATIONS) {
    for (const line of last ? numbered.toReversed() : numbered) {
      const match = pattern.exec(line)
      if (match?.[1] && !isThirdParty(match[1])) return { file: detach(match[1]), line: Number(match[2]) }
    }
  }
  return locationUnderFile(lines)
}

const NATIVE_FRAME = /^(?:# \|)? {0,8}#\d+ +0x[\da-f]+ +(?:in )?([^\s(]*)/i
const CRASH_HANDLER = anyOf({ before: /^/ }, [
  [/$/, ''],
  [/llvm::sys::/, 'llvm::sys::PrintStackTrace'],
  [/\w*SignalHandler|__restore_rt/, 'SignalHandler'],
  [/(?:__GI_|__)?(?:raise|abort|pthread_kill|assert|gsignal)/, '__GI_raise'],
  [/__(?:asan|sanitizer|interceptor|cxa|gnu_cxx|cxxabiv1)/, '__asan_report_load4'],
  [/std::terminate/, 'std::terminate'],
  [/llvm::(?:report_fatal|llvm_unreachable)/, 'llvm::report_fatal_error']
])

export const isStackLine = (line: string): boolean =>
  NATIVE_FRAME.test(line) ||
  /^\s+(?:at \S|File "|\.\.\. \d+ (?:more|common frames)|from \S+:\d+:in |\d+: +0x[\da-f]+ - )|^\[ERROR\] \tat |\) ?\[0x[\da-f]+\]$/.test(
    line
  )

/** The innermost frame of a crash, leaving out the frames of the crash handler. */
export function findFrame(lines: string[]): string | undefined {
  for (const line of lines) {
    const frame = NATIVE_FRAME.exec(line)?.[1]
    if (frame && !CRASH_HANDLER.test(frame)) return detach(frame)
  }
  return undefined
}
