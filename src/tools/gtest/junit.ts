import type { JunitStyle } from '../junit-style.ts'

export const junit: JunitStyle = { wrote: (_, rootName) => rootName === 'AllTests' }
