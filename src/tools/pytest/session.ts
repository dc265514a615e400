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
  private named = 0

  constructor(private readonly output: Output) {
    this.session = output.begin('pytest')
  }

  result(nodeId: string, outcome: string, durationMs?: number, failure?: Failure): void {
    const status = statusOf(outcome)
    const earlier = status === 'failed' ? (this.failed.get(nodeId) ?? []) : []
    // An error in tear-down is part of the try that has just failed.
    if (outcome === 'ERROR' && earlier.at(-1)?.outcome === 'FAILED') return
    if (outcome !== 'RERUN' && this.session.unrun > 0) this.session.unrun--
    if (outcome === 'PASSED') this.named++
    const recorded = this.output.record(this.session, nodeId, status, durationMs, failure, keyOf)
    if (status === 'failed')
      this.failed.set(detach(nodeId), [...earlier, { outcome: detach(outcome), recorded, summary: '' }])
  }

  /** Returns the list to fill with the traceback's lines. */
  traceback(title: string): string[] {
    const lines: string[] = []
    const name = detach(title.replace(/^(?:ERROR (?:at \w+ of|collecting)|\[doctest\]) /, ''))
    this.tracebacks.set(name, [...(this.tracebacks.get(name) ?? []), lines])
    return lines
  }

  summarise(nodeId: string, outcome: string, message: string): void {
    if (!this.failed.get(nodeId)?.some(attempt => attempt.outcome === outcome)) this.result(nodeId, outcome)
    const last = this.failed.get(nodeId)?.at(-1)
    if (last) last.summary ||= message
  }

  /** `counts` is the closing line, if the session got that far. */
  finish(counts?: string): void {
    const countOf = (outcome: string): number => Number(new RegExp(`(\\d+) ${outcome}`).exec(counts ?? '')?.[1] ?? 0)
    const unnamed = countOf('passed') - this.named
    this.attachTracebacks()
    if (counts === undefined) return
    const { session } = this
    const broken = countOf('failed') + countOf('error')
    Object.assign(session, {
      finished: true,
      passed: broken === 0,
      skipped: countOf('skipped') + countOf('xfailed') + countOf('deselected')
    })
    // With --tb=no and no summary, pytest only counts its failures.
    if (countOf('failed') > [...this.failed.values()].flat().length || (broken > 0 && this.failed.size === 0))
      this.result(UNNAMED, 'FAILED', undefined, describe('failure', []))
    // After -x, or an error in collection, the other tests never ran.
    session.unrun = broken === 0 ? 0 : Math.max(0, session.unrun - Math.max(0, unnamed) - this.unnamedSkips(countOf))
    if (unnamed > 0) Object.assign(session, { namesPasses: false, unnamedPasses: session.unnamedPasses + unnamed })
  }

  private unnamedSkips(countOf: (outcome: string) => number): number {
    return this.named > 0 ? 0 : countOf('skipped') + countOf('xfailed') + countOf('xpassed')
  }

  private attachTracebacks(): void {
    const namesakes = new Map<string, number>()
    for (const nodeId of this.failed.keys()) namesakes.set(titleOf(nodeId), (namesakes.get(titleOf(nodeId)) ?? 0) + 1)
    for (const [nodeId, testAttempts] of this.failed) {
      const title = titleOf(nodeId)
      const file = `${nodeId.split('::')[0]}:`
      const all = this.tracebacks.get(title) ?? []
      // Files may hold tests of the same name, and a heading does not say which file it is from.
      const matching = namesakes.get(title) === 1 ? all : all.filter(lines => lines.some(line => line.startsWith(file)))
      const lines = matching.length > 0 ? matching.slice(-2).flat() : [testAttempts.at(-1)?.summary ?? '']
      const failure = pytestFailure(lines, !nodeId.includes('::'))
      for (const { recorded } of testAttempts) if (recorded) recorded.failure ??= failure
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
