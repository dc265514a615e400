import type { Location } from '../model/tests.ts'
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
      /^(?:# \| |\[ERROR\] )?((?:[A-Za-z]:)?[^\s:()][^:()]{0,400}\.\w{1,8})(?::\[?|\()(\d+)(?:[:,]\d+)?(?:\] |\)? ?: (?:fatal )?error\b)/,
    example: 'mlir/test/printf.mlir:79:12: error: CHECK: expected string not found in input'
  },
  { pattern: /^CMake Error at (.{1,400}):(\d+) \(/, example: 'CMake Error at cmake/deps.cmake:12 (find_package):' },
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
  }
]

const THIRD_PARTY = /node_modules|(?:site|dist)-packages|[\\/]lib[\\/]python\d/

export function findLocation(lines: string[]): Location | undefined {
  for (const { pattern, last } of LOCATIONS) {
    for (const line of last ? lines.toReversed() : lines) {
      const [, file, number] = pattern.exec(line) ?? []
      if (file && !THIRD_PARTY.test(file)) return { file: detach(file), line: Number(number) }
    }
  }
  return undefined
}

const NATIVE_FRAME = /^(?:# \|)? {0,8}#\d+ +0x[\da-f]+ +(?:in )?([^\s(]*)/i
const CRASH_HANDLER =
  /^(?:$|llvm::sys::|\w*SignalHandler|__restore_rt|(?:__GI_|__)?(?:raise|abort|pthread_kill|assert|gsignal)|__(?:asan|sanitizer|interceptor|cxa|gnu_cxx|cxxabiv1)|std::terminate|llvm::(?:report_fatal|llvm_unreachable))/

export const isStackLine = (line: string): boolean =>
  NATIVE_FRAME.test(line) || /^\s+(?:at \S|File "|\.\.\. \d+ more)/.test(line)

/** The innermost frame of a crash, leaving out the frames of the crash handler. */
export function findFrame(lines: string[]): string | undefined {
  for (const line of lines) {
    const frame = NATIVE_FRAME.exec(line)?.[1]
    if (frame && !CRASH_HANDLER.test(frame)) return detach(frame)
  }
  return undefined
}
