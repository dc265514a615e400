import type { JunitStyle } from '../junit-style.ts'

export const junit: JunitStyle = {
  wrote: first => first?.owner.endsWith('.global') ?? false,
  // The classname is that of the program, which the console does not print.
  keyOf: ({ name }) => name
}
