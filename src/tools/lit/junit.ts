import type { JunitStyle } from '../junit-style.ts'
import { litFailure } from './console.ts'

const TEST_FILE = /^\S+\.(?:ll|mlir|mir|test|td|s|c|cpp|cu|hip|py)$/

export const junit: JunitStyle = {
  wrote: first =>
    first !== undefined &&
    first.owner.startsWith(`${first.suite.name.replaceAll('.', '-')}.`) &&
    TEST_FILE.test(first.name),
  nameOf({ owner, name, suite }) {
    const folder = owner.slice(suite.name.length + 1)
    return `${suite.name} :: ${folder === owner.slice(0, suite.name.length) ? '' : `${folder}/`}${name}`
  },
  uniqueNames: true,
  describe: lines => litFailure('failure', lines)
}
