import type { JunitStyle } from '../junit-style.ts'

export const junit: JunitStyle = {
  wrote: (_first, rootName) => rootName === 'vitest tests',
  nameOf: ({ owner, name }) => (owner === name ? name : `${owner} > ${name}`)
}
