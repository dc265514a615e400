import { redact } from '../../../text/redact.ts'
import type { Failure } from '../../../model/tests.ts'
import { describe } from '../../console/describe.ts'

/** Neighbouring tests share their file and class. */
let lastClass = { path: '', key: '' }

/** The `classname.name` that pytest gives a node in its JUnit report. */
export function keyOf(nodeId: string): string {
  const bracket = nodeId.indexOf('[')
  const split = nodeId.lastIndexOf('::', bracket < 0 ? nodeId.length : bracket)
  const path = split < 0 ? nodeId : nodeId.slice(0, split)
  if (path !== lastClass.path) lastClass = { path, key: path.replace(/\.py(?=::|$)/, '').replace(/::|[\\/]/g, '.') }
  return split < 0 ? lastClass.key : `${lastClass.key}.${nodeId.slice(split + 2)}`
}

/** The heading of a node's traceback. */
export function titleOf(nodeId: string): string {
  const start = nodeId.indexOf('::')
  return start < 0 ? nodeId : nodeId.slice(start + 2).replace(/^[^[]*/, path => path.replaceAll('::', '.'))
}

/** Splits `node[a - b] - message` at the dash that is outside the brackets. */
export function splitSummary(text: string): [nodeId: string, message: string] {
  const dash = text.indexOf(' - ')
  const bracket = text.indexOf('[')
  const at = bracket >= 0 && bracket < dash ? text.indexOf('] - ') + 1 || -1 : dash
  return at < 0 ? [text.trim(), ''] : [text.slice(0, at), text.slice(at + 3)]
}

/** Describes a traceback, from the console or from a report. */
export const pytestFailure = (lines: string[], collecting = false): Failure => failureOf([{ lines }], collecting)

/** Describes all that failed in one test: its subtests, its own code and its tear-down. */
export function failureOf(tracebacks: { lines: string[]; subtest?: string }[], collecting: boolean): Failure {
  const parts = tracebacks.map(({ lines, subtest }) => {
    const stderr = lines.findIndex(line => /^-+ Captured stderr/.test(line))
    const [frames, printed] = stderr < 0 ? [lines, []] : [lines.slice(0, stderr), lines.slice(stderr + 1)]
    // A message has each line once, so it does not show which subtest failed in which way.
    const errors = subtest ? [`In subtest ${subtest}`, ...frames.filter(line => line.startsWith('E '))] : []
    return { frames, context: errors.length > 0 ? [errors.join(' '), ...printed] : printed }
  })
  const traceback = parts.flatMap(({ frames }) => frames)
  const context = parts.flatMap(part => part.context)
  const failure = describe(collecting ? 'not-started' : 'failure', traceback, { context })
  const limit = /^Failed: Timeout \(?>([\d.]+)s/.exec(failure.message)
  const ms = Number(limit?.[1]) * 1000
  if (limit) return { ...failure, kind: 'timeout', stall: { idleMs: ms, elapsedMs: ms } }
  if (failure.message.includes('[XPASS(strict)]')) return { ...failure, kind: 'unexpected-pass' }
  return /crashed while running/.test(failure.message) ? { ...failure, kind: 'crash' } : failure
}

const TEST_FILE = /[\\/](?:test_[^\\/]*|[^\\/]*_test)\.py$/

/** The test that a dump of Python's stacks shows at work, or else its file, and the innermost frame of its thread. */
export function readStackDump(
  lines: string[],
  root: string
): { nodeId?: string; file?: string; failure: Pick<Failure, 'location' | 'frame'> } {
  const current = lines.findIndex(line => /^Current thread |Stack of MainThread/.test(line))
  const frames = lines
    .slice(Math.max(0, current))
    .flatMap(line => /^ +File "([^"]+)", line (\d+),? in (\S+)/.exec(line)?.slice(1, 4).join('\n') ?? [])
    .map(frame => frame.split('\n') as [file: string, line: string, name: string])
  // The tests of an installed package are among the libraries.
  const test = frames.find(
    ([file, , name]) => name.startsWith('test') && (!file.includes('-packages') || TEST_FILE.test(file))
  )
  const top = lines.some(line => line.includes('most recent call first')) ? frames[0] : frames.at(-1)
  const pathOf = (file: string): string =>
    (root && file.startsWith(root) ? file.slice(root.length + 1) : file).replaceAll('\\', '/')
  const [inTestFile] = frames.find(([file]) => TEST_FILE.test(file)) ?? []
  if (!test) return { file: inTestFile && pathOf(inTestFile), failure: { frame: top?.[2] } }
  const [file, line, name] = test
  return {
    nodeId: `${pathOf(file)}::${name}`,
    failure: { location: { file: redact(file), line: Number(line) }, frame: top?.[2] }
  }
}
