import type { JunitStyle } from '../junit-style.ts'
import { explain } from '../patterns/explain.ts'
import { failures, parentsOf } from './failures.ts'

const MARKER = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |--- FAIL: |Failed$)/

/** gotestsum and go-junit-report. */
export const junit: JunitStyle = {
  wrote: first =>
    first !== undefined &&
    /^(?:Test|Example|Fuzz)(?![a-z])\S*$/.test(first.name) &&
    /^[\w.-]+\.\w+\/\S+$/.test(first.owner),
  uniqueNames: true,
  countsOutputAsErrors: true,
  parentsOf,
  describe(lines) {
    const kind = lines.some(line => line.startsWith('panic: test timed out'))
      ? 'timeout'
      : lines.some(line => line.startsWith('panic: '))
        ? 'crash'
        : 'failure'
    return explain({ kind, lines: lines.filter(line => !MARKER.test(line)) }, failures)
  }
}
