import type { JunitStyle } from '../junit-style.ts'

export const junit: JunitStyle = {
  wrote: (_first, rootName) => rootName === 'nextest-run',
  nameOf: ({ owner, name }) => `${owner} ${name}`,
  uniqueNames: true
}
