import { entryOf } from '../../../model/collections.ts'
import { redact } from '../../../text/redact.ts'
import type { Failure, Location } from '../../../model/tests.ts'
import { describe, describeOutput, errorLinesOf } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import type { JunitStyle } from '../../tools/junit-style.ts'
import { asTimeout, linesOf, saysTimedOut, withMessage } from '../failures.ts'
import type { JunitCase, ProblemElement } from './case.ts'

/** A message this short with no further text, such as "exited with error code 1", does not say why. */
const BARE_MESSAGE_CHARS = 40
/** V8 hashes longer strings by their length alone, which would make the cache slow. */
const MOST_CACHED_CHARS = 16_000

/** A message that would only push the reason off the first line. */
const SAYS_NOTHING = /^(?:test )?(?:fail(?:ed|ure)|error|(?:unexpected )?exception)\.?$/i

/** Go's lines that only announce a test or its result. */
const ANNOUNCEMENT = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |--- FAIL: )/

/** Boost.Test writes a failure as a block of fields. This heading is the only sign that a report is Boost's. */
const BOOST_HEADING =
  /^(?:ASSERTION FAILURE:|UNCAUGHT EXCEPTION:|EXCEPTION STACK TRACE: -+|- file ?: unknown location|- line ?: 0)\r?\n/gm
const BOOST_ASSERTION = /^- file {3}: (.*)\r?\n- line {3}: (\d+)\r?\n- message: /gm

/** Whether a line only names the test, as in `KilnTest::testHeats` or `[firefox] › a.spec.js:2:1 › heats ───`. */
function isHeading(line: string, name: string): boolean {
  const at = name ? line.lastIndexOf(name) : -1
  return (
    at >= 0 &&
    /^(?: \(.*\))?[\s─]*$/.test(line.slice(at + name.length)) &&
    /(?:^\s*[\w\\]+::| › )$/.test(line.slice(0, at))
  )
}

/** The text without the lines that come before the reason, unless they are all that there is. */
function fromReason(text: string, name: string): string {
  if (/^\s*(?:ASSERTION FAILURE|UNCAUGHT EXCEPTION):/.test(text))
    return text.replace(BOOST_HEADING, '').replace(BOOST_ASSERTION, '$1($2): error: ')
  if (!/===|--- |::|›/.test(text)) return text
  const lines = text.trimStart().split('\n')
  const rest = lines.filter((line, index) => !ANNOUNCEMENT.test(line) && !(index === 0 && isHeading(line, name)))
  return rest.length < lines.length && rest.some(line => line.trim()) ? rest.join('\n') : text
}

/** Makes the failures of one report. Each distinct text is redacted and described only once. */
export class FailureMaker {
  private readonly described = new Map<string, Failure>()
  private readonly locations = new Map<string, Map<number, Location>>()

  constructor(private readonly style: JunitStyle | undefined) {}

  of(testCase: JunitCase, problems: ProblemElement[]): Failure {
    const neverStarted = testCase.name === '' || problems.some(({ message }) => message === 'collection failure')
    const { text, output } = this.textOf(testCase, problems)
    const make = (): Failure => this.describe(linesOf(text), output, neverStarted)
    const isCached = !neverStarted && output.length === 0 && text.length <= MOST_CACHED_CHARS
    const described = isCached ? entryOf(this.described, text, make) : make()
    const { file, line } = problems[0] ?? {}
    const failure =
      !described.location && file && line ? { ...described, location: this.locationOf(file, line) } : described
    // A style's `describe` has already looked for a timeout in the text. It does not get the type, so only that is
    // checked here.
    const headlineOf = ({ type, message }: ProblemElement): string =>
      this.style?.describe ? type : `${type} ${message}`.trim() || failure.message
    const timedOut = problems.some(problem => saysTimedOut(headlineOf(problem)))
    if (timedOut) return asTimeout(failure, testCase.durationMs)
    // pytest words the error of a fixture so.
    return problems.every(({ message }) => message.startsWith('failed on setup with ')) && problems.length > 0
      ? { ...failure, inSetUp: true }
      : failure
  }

  /** The cases of a parameterised test all have one location. */
  private locationOf(file: string, line: number): Location {
    const inFile = entryOf(this.locations, file, () => new Map<number, Location>())
    return entryOf(inFile, line, () => ({ file: redact(detach(file)), line }))
  }

  private describe(lines: string[], output: string[], neverStarted: boolean): Failure {
    const kind = neverStarted ? 'not-started' : 'failure'
    const errorLines = output.length > 0 ? [...errorLinesOf(output), ...lines] : lines
    if (this.style?.describe) return this.style.describe(errorLines, neverStarted)
    return output.length > 0 ? describeOutput(kind, output, { errorLines }) : describe(kind, lines)
  }

  /** The text of the problems, and the lines of the case's output if that text does not say why. */
  private textOf({ name, details, suite }: JunitCase, problems: ProblemElement[]): { text: string; output: string[] } {
    let hasBody = false
    const texts = problems.map(({ message, text }) => {
      const body = text?.() ?? ''
      if (body.trim() === '') return message
      hasBody = true
      if (this.style?.describe) return body
      return withMessage(SAYS_NOTHING.test(message) ? '' : message, fromReason(body, name))
    })
    const text = texts.join('\n')
    if (hasBody || text.length >= BARE_MESSAGE_CHARS) return { text, output: [] }
    // Bazel and others say only that the program failed, and put the reason in its output.
    const { outputs } = details?.outputs.length ? details : suite
    return { text, output: outputs.flatMap(output => linesOf(output())) }
  }
}
