import { HARNESS_LINES, type HarnessPatterns } from '../../../model/config.ts'
import { detach } from '../../console/lines.ts'
import type { ConsoleReader, Output, OutputEnd } from '../../console/output.ts'
import type { Stamp } from '../../console/stamps.ts'
import type { FailedTest } from '../patterns/groups.ts'
import { TestRun } from '../patterns/test-run.ts'
import { FailureTexts } from './failure-texts.ts'

/** Reads a harness that the config describes. It takes only the lines that its patterns match. */
class HarnessReader implements ConsoleReader {
  private readonly run: TestRun
  private readonly texts: FailureTexts
  private passesSinceEnd = 0

  constructor(
    private readonly patterns: HarnessPatterns,
    private readonly output: Output
  ) {
    this.run = new TestRun(patterns.name, {}, output)
    this.texts = new FailureTexts(output.tail)
  }

  read(text: string, stamp: Stamp): boolean {
    const { run, texts } = this
    // A test of another tool may print anything.
    if (this.output.inTest && run.running.size === 0) return false
    run.stamp = stamp
    for (const kind of HARNESS_LINES) {
      const match = this.patterns[kind]?.exec(text)
      if (!match) continue
      if (kind === 'end') return this.readEnd(match.groups)
      const name = match.length > 1 ? match[1]?.trim() : [...run.running.keys()].at(-1)
      if (!name) break
      if (kind === 'fail') texts.addFailure(this.fail(name), text, text.slice(match.index + match[0].length))
      else {
        texts.cut()
        if (kind === 'pass') this.passesSinceEnd++
        run[kind](kind === 'start' ? detach(name) : name)
      }
      return true
    }
    if (run.latest) texts.addLine(text)
    return false
  }

  close(end: OutputEnd): void {
    const { run } = this
    this.texts.cut()
    // With no closing line to wait for, only a step that ends well shows that the harness got to its end.
    if (!this.patterns.end && !end.kind && run.isBetweenTests) run.finish()
    run.close(end)
  }

  /** A harness may list its failures again under its closing line. */
  private fail(name: string): FailedTest {
    const { run } = this
    return (!run.active && run.latest?.failureOf(name)) || run.fail(name)
  }

  /** Unless its count of failures is checked here, the line is left to be compared with the base like any other. */
  private readEnd(counts: Record<string, string | undefined> = {}): boolean {
    const { run } = this
    if (!run.active) return false
    run.interrupt({ kind: 'crash', stamp: run.stamp, elapsedMs: undefined, reason: 'The test gave no result.' })
    this.texts.end()
    const announced = Number(counts.total) || undefined
    // Results beyond the total are those of an earlier program, which never printed its closing line.
    const stoppedEarly = this.passesSinceEnd + run.results.failures.length > (announced ?? Infinity)
    this.passesSinceEnd = 0
    run.finish({ announced, failed: Number(counts.failed) || undefined, stoppedEarly })
    return 'failed' in counts
  }
}

export function openHarnesses(harnesses: readonly HarnessPatterns[], output: Output): ConsoleReader {
  const readers = harnesses.map(patterns => new HarnessReader(patterns, output))
  return {
    read: (text, stamp) => readers.some(reader => reader.read(text, stamp)),
    close: end => readers.forEach(reader => reader.close(end))
  }
}
