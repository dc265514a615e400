import type { JunitStyle } from '../junit-style.ts'
import { explainReported } from '../patterns/explain.ts'
import { grammar } from './console.ts'

export const junit: JunitStyle = {
  wrote: (_first, rootName) => rootName === 'vitest tests',
  describe: explainReported(() => grammar.failures),
  nameOf: ({ owner, name }) => (owner === name ? name : `${owner} > ${name}`)
}
