import type { JunitStyle } from '../junit-style.ts'
import { keyOf } from './console.ts'

/** The `classname` is the source file. */
export const junit: JunitStyle = {
  wrote: (first, rootName) =>
    rootName === undefined &&
    /\.(?:cpp|cc|cxx|cu|hip|mm|h|hh|hpp|hxx)$/.test(first?.owner ?? '') &&
    first?.owner !== first?.suite.name,
  countsChecksAsTests: true,
  keyOf: ({ name }) => keyOf(name),
  nameOf: ({ name }) => name
}
