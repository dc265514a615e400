import type { Failure } from '../../../model/tests.ts'
import { causeScore, ERROR_SCORE } from '../../console/cause.ts'
import { describeOutput, joinFailures } from '../../console/describe.ts'
import { gather } from '../../console/gather.ts'
import { detach } from '../../console/lines.ts'
import type { Tail } from '../../console/tail.ts'
import type { FailedTest } from '../patterns/groups.ts'

/** How far a test's output is taken to reach back if no line of its harness comes before it. */
const LINES_BEFORE_FIRST = 20
/** Two words after a result are a message. One may be just the unit of a duration. */
const MESSAGE = /[a-z]{2}[^a-z]+[a-z]{2}/i

const hasText = (line: string): boolean => line.trim() !== ''
const saysWhy = (line: string): boolean => causeScore(line) >= ERROR_SCORE

/** A failure whose lines below the result are still to come. */
interface OpenFailure {
  test: FailedTest
  result: string
  /** The message on the result's line, if there is one. */
  stated: string[]
  above: string[]
  /** False if the lines above are probably not this test's. */
  mayShowAbove: boolean
}

function failureOf({ result, stated, above }: OpenFailure, below: string[], showsAbove: boolean): Failure {
  const details = [...stated, ...(showsAbove ? above : below)]
  const shown = showsAbove ? [...above, result] : [result, ...below]
  return describeOutput('failure', details, { errorLines: details, shown, context: [...above, result, ...below] })
}

/**
 * Some harnesses print a failure's details above its result, and some below. So the lines on both sides, up to the
 * harness's next lines, must agree with the base. The message is from the side that looks like the details.
 */
export class FailureTexts {
  /** The lines since the harness's last line. Undefined before its first, and after its closing line. */
  private lines: string[] | undefined
  private open: OpenFailure | undefined

  constructor(private readonly tail: Tail) {}

  addLine(text: string): void {
    if (this.lines && hasText(text)) gather(this.lines, text)
  }

  /** `rest` is what follows the pattern's match in the line of the result. */
  addFailure(test: FailedTest, result: string, rest: string): void {
    const { lines, tail } = this
    const areTaken = this.cut()
    const earlier = (): string[] => (test.described ? [] : tail.since(tail.count - 1 - LINES_BEFORE_FIRST).slice(0, -1))
    const above = lines ?? earlier().filter(hasText).map(detach)
    const stated = MESSAGE.test(rest) ? [detach(rest.replace(/^[\s:-]+/, ''))] : []
    this.open = { test, result: detach(result), stated, above, mayShowAbove: lines ? !areTaken : above.some(saysWhy) }
  }

  /** The harness has printed a line of its own. Returns whether the failure before it shows the lines in between. */
  cut(): boolean {
    const { open, lines: below = [] } = this
    this.open = undefined
    this.lines = []
    if (!open) return false
    const { test, above, mayShowAbove } = open
    const showsAbove = mayShowAbove && above.length > 0 && (above.some(saysWhy) || !below.some(saysWhy))
    const failure = failureOf(open, below, showsAbove)
    test.described = test.described ? joinFailures(test.described, failure) : failure
    return !showsAbove
  }

  /** What follows the closing line is not the harness's. */
  end(): void {
    this.cut()
    this.lines = undefined
  }
}
