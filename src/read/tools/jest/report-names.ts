import type { JunitStyle } from '../junit-style.ts'

/** jest-junit. By default it gives a test's titles as both `classname` and `name`, which is the console's key. */
export const junit: JunitStyle = { wrote: (_first, rootName) => rootName === 'jest tests' }
