import { unique } from '../../../model/collections.ts'
import type { Failure, FailureKind, Location } from '../../../model/tests.ts'
import { redact } from '../../../text/redact.ts'
import { callSitesOf } from '../../console/call-sites.ts'
import { describe, describeOutput } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'

/** How to get from the lines that a tool prints for a failure to its message and location. */
export interface FailureStyle {
  /** Rewrites or reorders the lines, so that the one that says why comes first. */
  tidy?(lines: string[]): string[]
  /** Lines that say nothing of the failure, such as hints and durations. */
  noise?: RegExp
  /** A stack frame in the tool's spelling. It captures the file and the line. */
  frame?: RegExp
  /** A line of quoted source code. It captures the code of the line that is marked as failing. */
  source?: RegExp
  /** The opening of a message that says that the test ran into its time limit. */
  timeout?: RegExp
  /** Whether the lines are just what the test printed, so that the cause must be searched for among them. */
  isRawOutput?(lines: string[]): boolean
  /** What else must agree before another failure counts as the same. */
  context?(lines: string[]): string[]
}

/** All that has been read of one failure. */
export interface PrintedFailure {
  kind: FailureKind
  lines: string[]
  durationMs?: number
  /** What the tool itself calls the failure, such as a signal. */
  reason?: string
}

const LIBRARY_FILE =
  /node_modules|^node:|^internal\/|\/gems\/|\/vendor\/|^\/rustc\/|\/src\/(?:testing|runtime|reflect|time|sync)\/|^(?:testing|runtime|time)\//
const KEPT_FRAMES = 3

function dedent(lines: string[]): string[] {
  const indent = lines.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity)
  return lines.map(line => line.slice(indent))
}

function locationOf(line: string, frame: RegExp | undefined): Location | undefined {
  const [, file, number] = frame?.exec(line) ?? []
  return file ? { file: redact(detach(file.replace(/^(?:\.\/|file:\/\/)/, ''))), line: Number(number) } : undefined
}

export function explain({ kind, lines, durationMs = 0, reason }: PrintedFailure, style: FailureStyle = {}): Failure {
  const tidied = (style.tidy?.(lines) ?? lines).filter(line => line.trim() !== '' && !style.noise?.test(line))
  const message: string[] = []
  const shown: string[] = []
  const context = [...(style.context?.(lines) ?? []), ...(style.frame ? callSitesOf(tidied) : [])]
  const frames: Location[] = []
  for (const line of dedent(tidied)) {
    const frame = locationOf(line, style.frame)
    const source = style.source?.exec(line)
    if (frame && (LIBRARY_FILE.test(frame.file) || frames.push(frame) > KEPT_FRAMES)) continue
    if (source && !source[1]) continue
    shown.push(line)
    if (source?.[1]) context.push(source[1])
    else if (!frame) message.push(line)
    // The location may be in a helper, whose callers tell its failures apart.
    else if (frame.file !== frames[0]?.file) context.push(frame.file)
  }
  const timedOut = kind === 'timeout' || (style.timeout?.test(message[0]?.trim() ?? '') ?? false)
  const failure =
    !timedOut && style.isRawOutput?.(lines)
      ? describeOutput(kind, shown, { reason, context, frames, errorLines: message })
      : describe(timedOut ? 'timeout' : kind, message, { reason, shown, frames, context: unique(context) })
  failure.location = frames[0] ?? failure.location
  // The tool's limit applies to this test alone, so the whole of its time counts as the wait.
  if (timedOut) failure.stall = { idleMs: durationMs, elapsedMs: durationMs }
  return failure
}

/** Describes the text of a report's failure as the console's, for a tool that writes the same lines to both. */
export const explainReported =
  (styleOf: () => FailureStyle | undefined, heading?: RegExp) =>
  (lines: string[], neverStarted: boolean): Failure =>
    explain(
      { kind: neverStarted ? 'not-started' : 'failure', lines: lines.filter(line => !heading?.test(line)) },
      styleOf()
    )
