import type { JunitStyle } from '../junit-style.ts'

/** The `classname` is the project, with which a name starts or which it holds before a colon. */
export const junit: JunitStyle = {
  wrote: first =>
    first !== undefined &&
    first.owner === first.suite.name &&
    (first.name.startsWith(`${first.owner} / `) || ` ${first.name}`.includes(` ${first.owner}:`)) &&
    !first.name.includes('::'),
  keyOf: ({ name }) => name,
  nameOf: ({ name }) => name
}
