import type { FailureStyle } from '../patterns/explain.ts'

const LOGGED = /^\s+[\w.-]+\.go:\d+:/
const TESTIFY_LABEL = /^\s+(?:Error|Messages):\s+/

export const RACE = 'WARNING: DATA RACE'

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

function tidy(lines: string[]): string[] {
  // Addresses and the numbers of goroutines differ in every run.
  if (lines[0] === RACE)
    return lines.filter(line => !/^ {2}\S/.test(line)).map(line => line.replace(/ at 0x\w+| (?:by )?\d+(?=[: ])/g, ''))
  const panic = lines.findIndex(line => /^(?:panic|fatal error): /.test(line))
  const printed = panic < 0 ? lines : lines.slice(0, panic)
  // What a test prints without `t.Log` is not indented.
  const logged = printed.some(line => LOGGED.test(line)) ? printed.filter(line => /^\s/.test(line)) : printed.slice(-30)
  if (panic < 0) return testifyFirst(logged)
  const trace = lines.slice(panic).filter(line => /^(?:panic: |fatal error: |\t)/.test(line))
  return [...trace.map(line => line.replace(/ \[recovered.*\]$/, '')), ...logged.filter(line => LOGGED.test(line))]
}

export const failures: FailureStyle = {
  tidy,
  isRawOutput: lines =>
    lines.length > 8 &&
    lines[0] !== RACE &&
    !lines.some(line => /^(?:panic: |fatal error: |\s+Error Trace:)/.test(line)),
  frame: /^\s*(\S{1,400}\.(?:go|s)):(\d+)(?: \+0x[\da-f]+.*)?$/,
  noise: /^\s*(?:running tests:|Test\S* \([\d.hms]+\)|_testmain\.go:\d.*|exit status \d+)$/
}

/** The tests that a panic speaks of: those that its timeout lists, or else the first in its stacks. */
export function testsInPanic(lines: string[]): string[] {
  const listed = lines.flatMap(line => /^\t\t(\S+) \([\d.hms]+\)$/.exec(line)?.[1] ?? [])
  if (listed.length > 0) return listed
  return lines.flatMap(line => /^\S+\.(Test(?!Main\b)\w*)(?:\.func[\d.]+)?\(/.exec(line)?.[1] ?? []).slice(0, 1)
}

/** The names of the tests that hold a subtest. */
export const parentsOf = (name: string): string[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))

export function withoutParents(names: string[]): string[] {
  const parents = new Set(names.flatMap(parentsOf))
  return names.filter(name => !parents.has(name))
}
