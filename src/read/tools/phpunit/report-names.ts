import type { JunitStyle } from '../junit-style.ts'
import { explainReported } from '../patterns/explain.ts'
import { grammar } from './console.ts'

export const junit: JunitStyle = {
  wrote: first => first?.file?.endsWith('Test.php') ?? false,
  describe: explainReported(() => grammar.failures, /^[\w\\]+Test::\w+(?: with data set .*)?$/),
  nameOf: ({ owner, name }) => `${owner.replaceAll('.', '\\')}::${name}`
}
