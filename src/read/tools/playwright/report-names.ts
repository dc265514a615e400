import type { JunitStyle, ReportedName } from '../junit-style.ts'
import { explainReported } from '../patterns/explain.ts'
import { grammar, keyOf } from './console.ts'

/** A suite's `hostname` is the project. An option puts it before the test's name too. */
function nameOf({ owner, name, suite: { hostname } }: ReportedName): string {
  const path = owner.replaceAll('\\', '/')
  return hostname ? `[${hostname}] › ${path} › ${name.replace(`[${hostname}] `, '')}` : `${path} › ${name}`
}

export const junit: JunitStyle = {
  wrote: (first, rootName) =>
    !rootName && first?.owner === first?.suite.name && /\.[cm]?[jt]sx?$/.test(first?.owner ?? ''),
  keyOf: reported => keyOf(nameOf(reported)),
  nameOf,
  describe: explainReported(() => grammar.failures, /:\d+:\d+ › /),
  // A global timeout or a limit on failures writes the tests that it left out as skips with no annotation.
  wasNotRun: ({ status, properties = [] }) =>
    status === 'skipped' && !properties.some(name => name === 'skip' || name === 'fixme')
}
