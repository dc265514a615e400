import type { JunitStyle, ReportedName } from '../junit-style.ts'

const labelOf = ({ name }: ReportedName): string => `//${name.replace(/\/(?=[^/]*$)/, ':')}`

/** The report that Bazel writes for a test that writes none: one case, named by the target's path. */
export const junit: JunitStyle = {
  wrote: (first, rootName) =>
    rootName === undefined &&
    first?.name === first?.owner &&
    first?.name === first?.suite.name &&
    /^[\w-]+(?:\/[\w-]+)+$/.test(first?.name ?? ''),
  keyOf: labelOf,
  nameOf: labelOf,
  timeoutLine: /-- Test timed out at /
}
