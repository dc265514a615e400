import type { Workers } from '../workers.ts'
import { TITLE_SEPARATOR } from '../patterns/outline.ts'
import { keyOf } from './console.ts'

/** Each test file has a context of its own, whose global holds the state of jest-circus. */
const RUNNING_TEST = `(() => {
  const test = Object.getOwnPropertySymbols(globalThis)
    .filter(symbol => symbol.description === 'JEST_STATE_SYMBOL')
    .map(symbol => globalThis[symbol]?.currentlyRunningTest)
    .find(Boolean)
  if (!test) return undefined
  const titles = []
  for (let block = test; block.parent; block = block.parent) titles.unshift(block.name)
  const file = globalThis[Symbol.for('$$jest-matchers-object')].state.testPath
  return { file, titles, declaration: test.asyncError?.stack }
})()`

/** Jest gives the file of a worker that dies to three more, so the whole of it is stopped. */
export const workers: Workers = {
  isWorker: argv => argv.some(word => /[\\/](?:\.bin[\\/]jest|jest(?:-cli)?[\\/]bin[\\/]jest(?:\.js)?)$/.test(word)),
  stopSignals: ['SIGTERM'],
  inspection: { expression: RUNNING_TEST, nameOf: ({ file, titles }) => [file, ...titles].join(TITLE_SEPARATOR) },
  keyOf: test => keyOf(test)
}
