import { redact } from '../../../text/redact.ts'
import { describeOutput } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import { Output } from '../../console/output.ts'
import type { TestRun } from './test-run.ts'
import type { FailedTest } from './groups.ts'

/** The output of a test that is a whole program, in which another tool may name its cases. */
export class ProgramOutput {
  private readonly output: Output

  constructor(
    private readonly run: TestRun,
    name: string
  ) {
    const { place, kept, formats } = run.output
    this.output = new Output({ ...place, entry: redact(detach(name)) }, kept, formats.inEntries)
  }

  /** Reads the lines up to the one that `end` matches. */
  readUntil(end: RegExp, onEnd?: () => unknown): void {
    const { run } = this
    run.follower = text => {
      if (end.test(text)) {
        run.follower = undefined
        onEnd?.()
      } else if (!/^std(?:out|err):$/.test(text)) this.output.read(text, run.stamp)
      return true
    }
  }

  /** Says why the program failed, and adds the cases that failed in it. It shares the message of the first. */
  explain(failure: FailedTest): void {
    const { output, run } = this
    const { kind } = failure
    output.close({ kind, stamp: run.stamp, elapsedMs: failure.durationMs })
    const cases = output.testAttempts.filter(attempt => attempt.failure)
    for (const attempt of cases) run.output.testAttempts.push({ ...attempt, counted: false })
    for (const session of output.sessions)
      run.output.sessions.push(
        Object.assign(session, { driver: failure.attempt.session.harness, unnamedPasses: 0, unnamedSkips: 0 })
      )
    if (cases.length > 0) run.output.includeOtherOutput(output)
    this.describe(failure)
    if (kind !== 'timeout') failure.described = cases[0]?.failure ?? failure.described
  }

  /** The program exited with 0, which a case may have made it do. A run of cases that did not finish is kept. */
  checkPass(): void {
    const { output, run } = this
    output.close({ kind: undefined, stamp: run.stamp, elapsedMs: undefined, cut: true })
    for (const session of output.sessions)
      if (!session.finished || session.unrun > 0)
        run.output.sessions.push(Object.assign(session, { driver: run.harness, unnamedPasses: 0, unnamedSkips: 0 }))
  }

  /** Says why the program failed, from its output alone. */
  describe(failure: FailedTest): void {
    const lines = this.output.tail.since()
    if (failure.kind === 'timeout') failure.lines = lines.slice(-12)
    else
      failure.described = describeOutput(failure.kind, lines, {
        reason: failure.reason,
        context: this.output.errorsBeyondTail()
      })
  }
}
