import type { JunitStyle } from '../junit-style.ts'

/** bats. Its `classname` is the file, which TAP does not show. */
export const junit: JunitStyle = {
  wrote: first => first?.owner.endsWith('.bats') ?? false,
  keyOf: ({ name }) => name,
  nameOf: ({ name }) => name
}
