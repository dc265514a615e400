import type { Workers } from '../workers.ts'
import { grammar } from './console.ts'

const RUNNING_TEST = `(() => {
  const test = globalThis.__vitest_worker__?.current
  if (test?.type !== 'test' || test.result?.state !== 'run') return undefined
  const titles = []
  for (let task = test; task && !task.filepath; task = task.suite) if (task.name) titles.unshift(task.name)
  return { file: test.file.filepath, titles, project: test.file.projectName }
})()`

/** Vitest ends its run when a worker dies, so the whole of it is stopped. Up to version 3 it renames its process. */
export const workers: Workers = {
  isWorker: argv => argv.some(word => /[\\/](?:\.bin[\\/]vitest|vitest[\\/]vitest\.mjs)$|^node \(vitest\)/.test(word)),
  stopSignals: ['SIGTERM'],
  inspection: {
    expression: RUNNING_TEST,
    nameOf: ({ file, titles, project }) => [project ? `[${project}] ${file}` : file, ...titles].join(' > ')
  },
  keyOf: test => grammar.keyOf?.(test) ?? test
}
