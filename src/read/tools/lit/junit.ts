import type { JunitStyle } from '../junit-style.ts'
import { litFailure } from './console.ts'

const TEST_FILE = /^\S+\.(?:ll|mlir|mir|test|td|s|c|cpp|cu|hip|py)$/
const SKIP_REASON = /^(?:Test not selected|Missing required feature|Unsupported configuration|Skipping because of)/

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
  // After Ctrl-C, `--max-failures` or `--max-time`, the rest is written as skipped too.
  wasNotRun: ({ skipReason }) => skipReason !== undefined && !SKIP_REASON.test(skipReason),
  describe: lines => litFailure('failure', lines)
}
