import type { JunitStyle } from '../junit-style.ts'
import { explainReported } from '../patterns/explain.ts'
import { grammar } from './console.ts'

/** bats. Its `classname` is the file, which TAP does not show. */
export const junit: JunitStyle = {
  wrote: first => first?.owner.endsWith('.bats') ?? false,
  keyOf: ({ name }) => name,
  describe: explainReported(() => grammar.failures),
  nameOf: ({ name }) => name
}
