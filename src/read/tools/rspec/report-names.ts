import type { JunitStyle } from '../junit-style.ts'

/** rspec_junit_formatter. Its `classname` is the file, and the full description is the `name`. */
export const junit: JunitStyle = {
  wrote: (_first, rootName) => /^rspec\d*$/.test(rootName ?? ''),
  keyOf: ({ name }) => name,
  nameOf: ({ name }) => name,
  scopeOf: ({ owner }) => owner
}
