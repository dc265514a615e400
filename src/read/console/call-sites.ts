import { unique } from '../../model/collections.ts'
import type { Location, Place } from '../../model/tests.ts'
import { detach } from './lines.ts'
import { ASSERTION_PLACE, isThirdParty } from './locations.ts'

/** A frame of a Python traceback, in its usual or its short form. The frame's source is on the next line. */
const PYTHON_FRAME = /^\s*File "([^"]{1,400})", line \d+, in |^(\S{1,400}\.py):\d+: in /
const NAMED_FRAME = /^\s+at (?:async )?(?:\S{0,60}\/)?([\w$.<>]{1,300}) ?\(([^()]{1,400}):\d+\)$/
/** The failing line in a listing of JavaScript source. */
const MARKED_SOURCE = /^\s*> +\d+ \|(.*)/
const NAMED_FRAMES = 4
/** Rust quotes no source, and a chain of calls may hold several `unwrap`s. It captures the column. */
const PANIC_COLUMN = /(?:^\s*|panicked )at (?:'.{0,200}', )?\S{1,400}\.rs:\d+:(\d+)/
const UNWRAPS = /called `\w+::unwrap\(\)`/

function pythonSources(lines: readonly string[]): string[] {
  const isSource = (line: string, at: number): boolean => {
    const frame = at > 0 && line.startsWith('    ') ? PYTHON_FRAME.exec(lines[at - 1] ?? '') : null
    return frame !== null && !isThirdParty(frame[1] ?? frame[2] ?? '') && !PYTHON_FRAME.test(line)
  }
  return lines.filter(isSource).map(line => line.trim())
}

/**
 * The lines marked with `>` in a listing of Python source. If the function has identical lines above, their count is
 * added, to show which of them failed.
 */
function markedSources(lines: readonly string[]): string[] {
  return lines.flatMap((line, at) => {
    if (!line.startsWith('> ')) return []
    let identicalAbove = 0
    for (let above = at - 1; lines[above]?.startsWith('    '); above--)
      if (lines[above]?.trim() === line.slice(1).trim()) identicalAbove++
    return identicalAbove > 0 ? `${line} (after ${identicalAbove} like it)` : line
  })
}

/** The first group of the pattern in each line that it matches. */
function captures(lines: readonly string[], pattern: RegExp): string[] {
  const found: string[] = []
  for (const line of lines) {
    const group = pattern.exec(line)?.[1]
    if (group !== undefined) found.push(group)
  }
  return found
}

function functionNames(lines: readonly string[]): string[] {
  const projectLines = lines.filter(line => line.endsWith(')') && !isThirdParty(line))
  const names = captures(projectLines, NAMED_FRAME).slice(0, NAMED_FRAMES)
  // Compilers number lambdas and inner classes anew when other code changes.
  return names.map(name => `at ${name.replace(/\$\d+/g, '$')}`)
}

/**
 * What tells apart two failures with the same message: how many assertions failed, and the project's source lines and
 * functions that led there. It holds no line numbers, since a change may move the code.
 */
export function callSitesOf(lines: readonly string[]): string[] {
  const places = captures(lines, ASSERTION_PLACE)
  const assertions = places.length > 1 ? unique(places).length : 0
  const columns = lines.some(line => UNWRAPS.test(line)) ? captures(lines, PANIC_COLUMN).slice(0, 1) : []
  const counted = [
    ...(assertions > 1 ? [`${assertions} assertions`] : []),
    ...columns.map(column => `at column-${column}`)
  ]
  // Frames and source lines are indented or marked.
  if (!lines.some(line => /^[\s>]/.test(line))) return counted
  const marksErrors = lines.some(line => line.startsWith('E '))
  return unique([
    ...(marksErrors ? markedSources(lines) : []),
    ...captures(lines, MARKED_SOURCE).map(source => source.trim()),
    ...pythonSources(lines),
    ...functionNames(lines),
    ...counted
  ])
}

/** A stack frame of JavaScript, the JVM or .NET. It captures the file and the line. */
const FRAME =
  /^\s*(?:at|❯) (?:[^(]{1,300}\(|\S{1,300} |.{1,300} in )?(?:file:\/\/)?((?:[A-Za-z]:)?[^\s():]{1,400}\.(?:[cm]?[jt]sx?|java|kt|scala|groovy|cs)):(?:line )?(\d+)(?::\d+)?\)?(?: \{)?$/
const MOST_PLACES = 8

/** The project's stack frames, innermost first. */
export function framesIn(lines: readonly string[]): Location[] {
  const frames: Location[] = []
  for (const line of lines) {
    const [, file, number] = FRAME.exec(line) ?? []
    if (file && !isThirdParty(line)) frames.push({ file, line: Number(number) })
  }
  return frames
}

/**
 * Where a failure happened, apart from its main location: its further failed checks, and the callers of the failing
 * code. Unlike `callSitesOf` this has line numbers, so comparing two commits needs their source.
 */
export function trailOf(lines: readonly string[], frames: Location[]): Place[] {
  const checks = lines.length > 1 ? unique(captures(lines, ASSERTION_PLACE)).slice(1) : []
  if (checks.length === 0 && frames.length < 2) return []
  const places: Place[] = [
    ...checks.map(place => ({ file: place.replace(/[:(]\d+\)?$/, ''), line: Number(/(\d+)\)?$/.exec(place)?.[1]) })),
    ...frames.slice(1).map(frame => ({ ...frame, isCaller: true }))
  ]
  // The last places are kept, since they are the check that ended the test and the test's own frame.
  return places.slice(-MOST_PLACES).map(place => ({ ...place, file: detach(place.file) }))
}
