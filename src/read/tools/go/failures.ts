import { explain, type FailureStyle } from '../patterns/explain.ts'
import { durationOf } from '../patterns/grammar.ts'
import type { FailedTest } from '../patterns/groups.ts'

const LOGGED = /^\s+[\w.-]+\.go:\d+:/
const TESTIFY_LABEL = /^\s+(?:Error|Messages):\s+/

export const RACE = 'WARNING: DATA RACE'

/** A subtest that calls `Fatal` on its parent ends the parent, whose further subtests then never start. */
export const ENDED_PARENT = /subtest may have called FailNow/

/** Marks a line that the program printed after its last test. It is compared, and is no part of a test's message. */
export const AFTER_TESTS = 'after the tests: '

const TIMED_OUT = /^panic: test timed out after (\S+)/

/** The lines of a panic: its message, and the stacks of the goroutines. */
export const PANIC_LINE =
  /^(?:$|\t|goroutine \d|created by |\[signal |panic|runtime stack:|exit status \d|\.\.\.|\S+\(.*\)$)/

/** Go does not mark which lines are errors. testify does, so its reports go first. */
function testifyFirst(lines: string[]): string[] {
  const start = lines.findIndex(line => /^\s+Error Trace:/.test(line))
  if (start < 0) return lines
  return lines
    .slice(Math.max(0, start - 1))
    .filter(line => !/^\s+Test:\s/.test(line))
    .map(line => line.replace(/^\s+(?:Error Trace:)?\s+(\S+\.go:\d+)$/, '\t$1').replace(TESTIFY_LABEL, '    '))
    .map(line => line.replace(/^\s+([\w.-]+\.go:\d+):$/, '\t$1'))
}

/** An example prints all that it got and all that it wanted. Each becomes one line, so that no line loses its side. */
function exampleLines(lines: string[]): string[] | undefined {
  const got = lines.indexOf('got:')
  const want = lines.findLastIndex(line => /^want(?: \(unordered\))?:$/.test(line))
  if (got < 0 || want < got || lines.slice(0, got).some(line => line.trim() !== '')) return undefined
  const textOf = (part: string[]): string =>
    JSON.stringify((lines[want] === 'want:' ? part : part.toSorted()).join('\n').trim())
  return [`got ${textOf(lines.slice(got + 1, want))}`, `want ${textOf(lines.slice(want + 1))}`]
}

function tidy(all: string[]): string[] {
  const lines = all.filter(line => !line.startsWith(AFTER_TESTS))
  const example = exampleLines(lines)
  if (example) return example
  // Addresses and the numbers of goroutines differ in every run.
  if (lines[0] === RACE)
    return lines.filter(line => !/^ {2}\S/.test(line)).map(line => line.replace(/ at 0x\w+| (?:by )?\d+(?=[: ])/g, ''))
  const panic = lines.findIndex(line => /^(?:panic|fatal error): /.test(line))
  const printed = panic < 0 ? lines : lines.slice(0, panic)
  // What a test prints without `t.Log` is not indented.
  const logged = printed.some(line => LOGGED.test(line)) ? printed.filter(line => /^\s/.test(line)) : printed
  if (panic < 0) return testifyFirst(logged)
  const trace = lines.slice(panic).filter(line => /^(?:panic: |fatal error: |\t)/.test(line))
  return [...trace.map(line => line.replace(/ \[recovered.*\]$/, '')), ...logged.filter(line => LOGGED.test(line))]
}

export const failures: FailureStyle = {
  tidy,
  isRawOutput: lines =>
    lines.length > 8 &&
    lines[0] !== RACE &&
    !lines.includes('got:') &&
    !lines.some(line => /^(?:panic: |fatal error: |\s+Error Trace:)/.test(line)),
  context: lines => lines.filter(line => line.startsWith(AFTER_TESTS)),
  frame: /^\s*(\S{1,400}\.(?:go|s)):(\d+)(?: \+0x[\da-f]+.*)?$/,
  noise: /^\s*(?:running tests:|Test\S* \([\d.hms]+\)|_testmain\.go:\d.*|exit status \d+)$/
}

/** How these lines say that the test program ended before its time, if they do. */
export function endOfProgramIn(lines: string[]): 'timeout' | 'crash' | undefined {
  if (lines.some(line => TIMED_OUT.test(line))) return 'timeout'
  return lines.some(line => /^(?:panic|fatal error): /.test(line)) ? 'crash' : undefined
}

/**
 * Go's time limit is for the whole package, so it may fall on a test that has only just started. Since Go 1.20 the
 * panic says how long each test had run. Before, that is the limit less `spentMs`, the time of the tests that ended.
 */
export function describeTimeout(failure: FailedTest, test: string, spentMs = 0): void {
  const { lines } = failure
  const limitMs = durationOf(lines.map(line => TIMED_OUT.exec(line)?.[1]).find(Boolean) ?? '') ?? 0
  const listed = lines.find(line => line.startsWith(`\t\t${test} (`))?.slice(`\t\t${test} (`.length)
  const idleMs = durationOf(listed ?? '') ?? Math.max(0, limitMs - spentMs)
  failure.kind = 'timeout'
  failure.described = { ...explain(failure, failures), stall: { idleMs, elapsedMs: limitMs } }
}

/** The tests that a panic speaks of: those that its timeout lists, or else the first in its stacks. */
export function testsInPanic(lines: string[]): string[] {
  const listed = lines.flatMap(line => /^\t\t(\S+) \([\d.hms]+\)$/.exec(line)?.[1] ?? [])
  if (listed.length > 0) return listed
  return lines
    .flatMap(line => /^\S+\.((?:Test(?!Main\b)|Example)\w*)(?:\.func[\d.]+)?\(/.exec(line)?.[1] ?? [])
    .slice(0, 1)
}

/** The names of the tests that hold a subtest. */
export const parentsOf = (name: string): string[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))

export function withoutParents(names: string[]): string[] {
  const parents = new Set(names.flatMap(parentsOf))
  return names.filter(name => !parents.has(name))
}
