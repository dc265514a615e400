import type { JunitStyle } from '../junit-style.ts'
import { explainReported } from '../patterns/explain.ts'
import { grammar } from './console.ts'

export const junit: JunitStyle = {
  wrote: (_first, rootName) => rootName === 'nextest-run',
  nameOf: ({ owner, name }) => `${owner} ${name}`,
  describe: explainReported(() => grammar.failures),
  uniqueNames: true
}
