import type { JunitStyle } from '../junit-style.ts'
import { pytestFailure } from './failures.ts'

/** An error in collection has no classname, so its owner is the suite. */
export const junit: JunitStyle = {
  wrote: (first, rootName) => first?.suite.name === 'pytest' || rootName === 'pytest tests',
  keyOf: ({ owner, name, suite }) => (owner === suite.name ? name : undefined),
  nameOf({ owner, name, suite }) {
    if (owner === suite.name) return `${name.replaceAll('.', '/')}.py`
    const parts = owner.split('.')
    const firstClass = parts.findIndex((part, index) => index > 0 && /^[A-Z]/.test(part))
    const classes = firstClass < 0 ? [] : parts.splice(firstClass)
    return [`${parts.join('/')}.py`, ...classes, name].join('::')
  },
  uniqueNames: true,
  countsChecksAsTests: true,
  // pytest-rerunfailures does this.
  blankRetries: true,
  // `pytest.exit()` and Ctrl-C leave a case without a name for the test that was running.
  marksInterruption: ({ name, status }) => name === '' && status === 'passed',
  describe: pytestFailure
}
