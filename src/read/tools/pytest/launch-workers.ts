import type { LastWordsReader, Workers } from '../workers.ts'
import { launcher } from './launch.ts'

/** How execnet starts each worker. With setproctitle installed, a worker shows its state instead. */
const BOOTSTRAP = /^import sys;exec\(eval\(sys\.stdin\.readline\(\)\)\)$|^\[pytest-xdist /
const NODE_DOWN = /\[(gw\d+)\] node down: /
/** Only the first is printed at once, and only with `-v`. */
const CRASHED_TEST =
  /^(?:\d+: )?\[(gw\d+)\] (?:\[[ \d%/]+\] )?FAILED (.*\S)|worker '(gw\d+)' crashed while running (['"])(.+)\4$/
const MOST_DUMP_LINES = 4000

function readLastWords(): LastWordsReader {
  const dump: string[] = []
  let worker: string | undefined
  let test: string | undefined
  return {
    read(line) {
      worker ??= NODE_DOWN.exec(line)?.[1]
      if (worker === undefined) return void (dump.length < MOST_DUMP_LINES && dump.push(line))
      const match = test === undefined ? CRASHED_TEST.exec(line) : null
      if (match?.[1] === worker) test = match[2]
      else if (match?.[3] === worker) test = match[5]?.replace(/\\(.)/g, '$1')
    },
    hang: () => ({ tests: test === undefined ? [] : [test], threads: launcher.readStacks?.(dump) ?? [], worker })
  }
}

/** pytest-xdist fails the test of a worker that dies, and starts a new worker for the rest. */
export const workers: Workers = {
  isWorker: (argv, parent) => argv.some(word => BOOTSTRAP.test(word)) && launcher.recognises?.(parent) === true,
  stopSignals: launcher.stopSignals,
  handlesSignalWhileBusy: true,
  // Where tests are dealt by file or by group, the new worker begins with the test that hung.
  endSignal: 'SIGINT',
  readLastWords,
  keyOf: launcher.keyOf,
  launcher
}
