import type { TestSession } from '../../../model/tests.ts'
import { describeOutput } from '../../console/describe.ts'
import { interrupted, type InFlight } from '../../console/in-flight.ts'
import type { OutputEnd, Output, ConsoleReader, RunningTest, ConsoleFormat } from '../../console/output.ts'
import type { Stamp } from '../../console/stamps.ts'

const MARKER = /\[( {3}RUN {4}| COMPLETE | {2}FAILED {2}| {2}SKIPPED |={10})\] (.*)/

class MigraphxReader implements ConsoleReader {
  private session: TestSession
  private running: InFlight | undefined
  private failures = 0
  private results = 0

  constructor(private readonly output: Output) {
    this.session = output.begin('migraphx')
  }

  read(text: string, stamp: Stamp): boolean {
    const [, marker, label = ''] = MARKER.exec(text) ?? []
    const result = marker?.trim()
    const { running, output } = this
    if (result === 'RUN') {
      this.interrupt({ kind: 'crash', stamp, elapsedMs: undefined })
      if (this.session.finished) [this.session, this.failures, this.results] = [output.begin('migraphx'), 0, 0]
      output.inTest = true
      this.running = { name: label.trim(), stamp, from: output.tail.count }
    } else if (result && running && label.startsWith(running.name)) {
      const [, ms, reason] = /^(?: \(([\d.e+]+)ms\))?(?:: (.*))?/.exec(label.slice(running.name.length)) ?? []
      const status = result === 'COMPLETE' ? 'passed' : result === 'FAILED' ? 'failed' : 'skipped'
      const printed = status === 'failed' ? output.tail.since(running.from).slice(0, -1) : undefined
      if (printed) this.failures++
      this.results++
      output.record(
        this.session,
        running.name,
        status,
        ms ? Number(ms) : undefined,
        printed && describeOutput('failure', printed, { reason })
      )
      this.running = undefined
    } else if (result && /^\d+ tests ran/.test(label)) {
      const unrun = Math.max(0, Number.parseInt(label) - this.results)
      Object.assign(this.session, { finished: true, passed: this.failures === 0, unrun })
    } else if (result === 'FAILED' && this.session.finished) {
      const [, counted] = /^(\d+) tests failed/.exec(label) ?? []
      if (counted) this.session.passed = false
      if (Number(counted) > this.failures) this.session.unnamedFailures = Number(counted) - this.failures
    } else return false
    return true
  }

  inFlight(): RunningTest[] {
    return this.running ? [{ name: this.running.name, session: this.session }] : []
  }

  close(end: OutputEnd): void {
    if (!end.cut) this.interrupt(end)
  }

  private interrupt(end: OutputEnd): void {
    if (!this.running) return
    this.failures++
    // The next program's tests join this session. Without this mark, its summary would make this program look finished.
    this.session.stoppedEarly = true
    this.output.record(
      this.session,
      this.running.name,
      'failed',
      undefined,
      interrupted(this.output, this.running, end)
    )
  }
}

export const migraphxConsole: ConsoleFormat = { opens: /^\[ {3}RUN {4}\] /, open: output => new MigraphxReader(output) }
