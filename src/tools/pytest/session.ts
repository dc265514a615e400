import { entryOf, memoize } from '../../model/collections.ts'
import type { TestSession, Failure, Status, TestAttempt } from '../../model/tests.ts'
import { describe } from '../../output/describe.ts'
import { detach } from '../../output/lines.ts'
import type { Output } from '../../output/output.ts'
import { keyOf, pytestFailure, titleOf } from './failures.ts'

const statusOf = (outcome: string): Status =>
  outcome === 'PASSED' || outcome === 'XPASS'
    ? 'passed'
    : outcome === 'SKIPPED' || outcome === 'XFAIL'
      ? 'skipped'
      : 'failed'

const UNNAMED = '(tests that pytest did not name)'

/** The failure of a test whose traceback pytest prints only at the end. */
const NOT_YET_SHOWN = describe('failure', [])

/** Tracebacks by each file with which one of their lines starts, as in `test_kiln.py:18: AssertionError`. */
const byFileNamed = memoize((tracebacks: string[][]): Map<string, string[][]> => {
  const byFile = new Map<string, string[][]>()
  for (const lines of tracebacks)
    for (const file of new Set(lines.flatMap(line => /^\S.*?\.\w+(?=:)/.exec(line) ?? [])))
      entryOf(byFile, file, () => []).push(lines)
  return byFile
})

interface Failed {
  outcome: string
  recorded: TestAttempt | undefined
  summary: string
}

/** One pytest session. A failure is named in up to three places: its progress line, its traceback and the summary. */
export class PytestSession {
  readonly session: TestSession
  private readonly failed = new Map<string, Failed[]>()
  private readonly tracebacks = new Map<string, string[][]>()
  private readonly inSetUp = new Set<string[]>()
  private namedPasses = 0
  /** How many tests pytest said it would run, and how many of them have no result in its counts. */
  private collected: number | undefined
  private left: number | undefined
  private stopped: 'at-failure' | 'aborted' | undefined

  constructor(private readonly output: Output) {
    this.session = output.begin('pytest')
  }

  collect(tests: number): void {
    this.session.unrun = this.collected = tests
  }

  result(nodeId: string, outcome: string, durationMs?: number, failure?: Failure): void {
    const status = statusOf(outcome)
    const earlier = this.output.kept.failedNames.has(nodeId) ? this.failed.get(nodeId) : undefined
    // A retry is announced as RERUN. What follows a failure is its tear-down or another of its subtests.
    if (earlier?.at(-1)?.outcome === 'FAILED' && outcome !== 'FAILED' && outcome !== 'RERUN') return
    if (outcome !== 'RERUN' && this.session.unrun > 0) this.session.unrun--
    if (outcome === 'PASSED') this.namedPasses++
    const recorded = this.output.record(
      this.session,
      nodeId,
      status,
      durationMs,
      failure ?? (status === 'failed' ? NOT_YET_SHOWN : undefined),
      keyOf
    )
    if (status === 'failed')
      this.failed.set(detach(nodeId), [...(earlier ?? []), { outcome: detach(outcome), recorded, summary: '' }])
  }

  /** Returns the list to fill with the traceback's lines. */
  traceback(title: string): string[] {
    const lines: string[] = []
    const name = detach(title.replace(/^(?:ERROR (?:at \w+ of|collecting)|\[doctest\]) /, ''))
    if (title.startsWith('ERROR at setup of ')) this.inSetUp.add(lines)
    entryOf(this.tracebacks, name, () => []).push(lines)
    return lines
  }

  summarise(outcome: string, nodeId: string, message: string): void {
    if (!this.failed.get(nodeId)?.some(attempt => attempt.outcome === outcome)) this.result(nodeId, outcome)
    const last = this.failed.get(nodeId)?.at(-1)
    if (last) last.summary ||= message
  }

  /** pytest says that it stops: at a failure, or else for an exit, an interrupt or an error of its own. */
  stop(atFailure: boolean): void {
    this.stopped = atFailure ? (this.stopped ?? 'at-failure') : 'aborted'
    if (this.session.finished) this.applyStop()
  }

  /** `counts` is the closing line, if the session got that far. */
  finish(counts?: string): void {
    this.attachTracebacks()
    if (counts === undefined) return
    const countOf = (outcome: string): number => Number(new RegExp(`(\\d+) ${outcome}`).exec(counts)?.[1] ?? 0)
    const { session } = this
    const [passes, deselected] = [countOf('passed'), countOf('deselected')]
    const broken = countOf('failed') + countOf('error')
    const skips = countOf('skipped') + countOf('xfailed')
    const named = [...this.failed.values()].flat().length
    // With --tb=no and no summary, pytest only counts its failures.
    if (countOf('failed') > named || (broken > 0 && named === 0)) {
      session.unnamedFailures = broken - named
      this.result(UNNAMED, 'FAILED', undefined, describe('failure', []))
    }
    const unnamedPasses = passes - this.namedPasses
    if (unnamedPasses > 0)
      Object.assign(session, { namesPasses: false, unnamedPasses: session.unnamedPasses + unnamedPasses })
    const uncollected = [...this.failed.keys()].filter(nodeId => !nodeId.includes('::') && nodeId !== UNNAMED).length
    this.left =
      this.collected && Math.max(0, this.collected - (passes + broken - uncollected + skips + countOf('xpassed')))
    Object.assign(session, {
      finished: true,
      passed: broken === 0 && counts !== 'no tests ran',
      unnamedSkips: Math.max(0, skips - session.skipped) || undefined,
      skipped: skips + deselected,
      // Plugins drop tests without counting them, so tests are missing only after a failure or a stop.
      unrun: broken === 0 ? 0 : (this.left ?? 0),
      filter: deselected > 0 ? `${deselected} deselected` : undefined
    })
    this.applyStop()
  }

  private applyStop(): void {
    const { session, stopped, left } = this
    if (!stopped) return
    session.unrun = left ?? 0
    if (stopped === 'aborted') session.passed = false
    // A stop at the very last test leaves nothing out.
    if (left !== 0 || this.collected === 0 || stopped === 'aborted') session.stoppedEarly = true
  }

  private attachTracebacks(): void {
    const namesakes = new Map<string, number>()
    for (const nodeId of this.failed.keys()) namesakes.set(titleOf(nodeId), (namesakes.get(titleOf(nodeId)) ?? 0) + 1)
    for (const [nodeId, testAttempts] of this.failed) {
      const title = titleOf(nodeId)
      const [file = ''] = nodeId.split('::')
      const all = this.tracebacks.get(title) ?? []
      // Files may hold tests of the same name, and a heading does not say which file it is from.
      const matching = namesakes.get(title) === 1 ? all : (byFileNamed(all).get(file) ?? [])
      const lines = matching.length > 0 ? matching.slice(-2).flat() : [testAttempts.at(-1)?.summary ?? '']
      const failure = pytestFailure(lines, !nodeId.includes('::'))
      if (matching.length > 0 && matching.every(traceback => this.inSetUp.has(traceback))) failure.inSetUp = true
      for (const { recorded } of testAttempts) if (recorded?.failure === NOT_YET_SHOWN) recorded.failure = failure
    }
    for (const [title, [lines = []]] of this.tracebacks) {
      if (namesakes.has(title) || (title.endsWith('.py') && lines.some(line => line.includes('crashed while'))))
        continue
      // With no summary (-rN), the traceback's own file is all that places the test.
      const file = lines.map(line => /^(\S+\.py):\d+: /.exec(line)?.[1]).find(Boolean)
      const isFile = title.endsWith('.py')
      const nodeId = isFile || !file ? title : `${file}::${title.replace(/^[^[]*/, path => path.replaceAll('.', '::'))}`
      this.result(
        nodeId,
        'FAILED',
        undefined,
        lines.length > 0 ? pytestFailure(lines, isFile) : describe('failure', [])
      )
    }
  }
}
