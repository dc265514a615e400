import { entryOf, groupBy, memoize } from '../../../model/collections.ts'
import { detach } from '../../console/lines.ts'
import { titleOf } from './failures.ts'

/** One failure as pytest prints it at the end of a session. */
export interface Traceback {
  /** The test's name without its file. */
  title: string
  /** The part of the test that failed. A `rerun` is an attempt that was tried again. */
  phase: 'collection' | 'setup' | 'call' | 'teardown' | 'rerun'
  /** The message and parameters of the subtest that failed. */
  subtest?: string
  lines: string[]
}

const PHASE = /^(?:ERROR (?:at (\w+) of|(collecting))|\[doctest\]) /
/** As in `test_heats[hot] [a message] (i=2)`. */
const SUBTEST = /^([^\s[]+(?:\[.*?\])?) ([[(].*[\])])$/

/** Maps each file to the tracebacks that have a line starting with it, as in `test_kiln.py:18: AssertionError`. */
const byFileNamed = memoize((tracebacks: Traceback[]): Map<string, Traceback[]> => {
  const byFile = new Map<string, Traceback[]>()
  for (const traceback of tracebacks)
    for (const file of new Set(traceback.lines.flatMap(line => /^\S.*?\.\w+(?=:)/.exec(line) ?? [])))
      entryOf(byFile, file, () => []).push(traceback)
  return byFile
})

export function newTraceback(heading: string, isRerun: boolean): Traceback {
  const [prefix = '', when, collecting] = PHASE.exec(heading) ?? []
  const phase = collecting ? 'collection' : when === 'setup' || when === 'teardown' ? when : 'call'
  return { title: detach(heading.slice(prefix.length)), phase: isRerun ? 'rerun' : phase, lines: [] }
}

/** With no summary (-rN), the traceback's own file is all that places its test. */
function nodeIdOf({ title, lines }: Traceback): string | undefined {
  const file = lines.map(line => /^(\S+\.py):\d+: /.exec(line)?.[1]).find(Boolean)
  if (title.endsWith('.py') || !file) return undefined
  return `${file}::${title.replace(/^[^[]*/, path => path.replaceAll('.', '::'))}`
}

/** xdist heads the crash of a worker with the file's name. The test is named elsewhere. */
const isWorkerCrash = ({ title, lines }: Traceback): boolean =>
  title.endsWith('.py') && lines.some(line => line.includes('crashed while'))

/** The tracebacks of each failed test: of the given ones, and of those that only a traceback names. */
export function tracebacksByTest(tracebacks: Traceback[], nodeIds: string[]): Map<string, Traceback[]> {
  const nodeIdsByTitle = groupBy(nodeIds, titleOf)
  for (const traceback of tracebacks) {
    const [, title, subtest] = (!nodeIdsByTitle.has(traceback.title) && SUBTEST.exec(traceback.title)) || []
    if (title) Object.assign(traceback, { title, subtest })
  }
  const byTest = new Map<string, Traceback[]>()
  for (const [title, all] of groupBy(tracebacks, traceback => traceback.title)) {
    const tests = nodeIdsByTitle.get(title)
    if (!tests) {
      let nodeId = title
      for (const traceback of all.filter(each => !isWorkerCrash(each))) {
        // A test's own entry, after those of its subtests, names no file.
        nodeId = nodeIdOf(traceback) ?? nodeId
        entryOf(byTest, nodeId, () => []).push(traceback)
      }
    }
    // Files may hold tests of the same name, and a heading does not say which file it is from.
    for (const nodeId of tests ?? [])
      byTest.set(nodeId, tests?.length === 1 ? all : (byFileNamed(all).get(nodeId.split('::')[0] ?? '') ?? []))
  }
  return byTest
}
