import type { JunitStyle } from '../junit-style.ts'

export const junit: JunitStyle = {
  wrote: first => first?.file?.endsWith('Test.php') ?? false,
  nameOf: ({ owner, name }) => `${owner.replaceAll('.', '\\')}::${name}`
}
