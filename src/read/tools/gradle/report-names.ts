import type { JunitStyle, ReportedName } from '../junit-style.ts'
import { nameOf } from './console.ts'

const keyOf = ({ owner, name }: ReportedName): string => nameOf(owner, name)

/** Ant's report is much the same, but lists the properties of the JVM. */
export const junit: JunitStyle = {
  wrote: (first, rootName) =>
    first !== undefined &&
    rootName === first.suite.name &&
    first.suite.hostname !== undefined &&
    !first.suite.hasProperties &&
    /^(?:[a-z_]\w*\.)+[A-Z][\w$]*$/.test(first.owner),
  keyOf,
  nameOf: keyOf
}
