import { unique } from '../model/collections.ts'
import { ASSERTION_PLACE, isThirdParty } from './locations.ts'

/** A frame of a Python traceback, in its usual or its short form. The frame's source is on the next line. */
const PYTHON_FRAME = /^\s*File "([^"]{1,400})", line \d+, in |^(\S{1,400}\.py):\d+: in /
const NAMED_FRAME = /^\s+at (?:async )?(?:\S{0,60}\/)?([\w$.<>]{1,300}) ?\(([^()]{1,400}):\d+\)$/
/** The failing line in a listing of JavaScript source. */
const MARKED_SOURCE = /^\s*> +\d+ \|(.*)/
const NAMED_FRAMES = 4

function pythonSources(lines: readonly string[]): string[] {
  return lines.flatMap((line, at) => {
    const [, file, shortFile] = PYTHON_FRAME.exec(line) ?? []
    const [path, source = ''] = [file ?? shortFile, lines[at + 1]]
    return path && !isThirdParty(path) && /^ {4}/.test(source) && !PYTHON_FRAME.test(source) ? [source.trim()] : []
  })
}

function functionNames(lines: readonly string[]): string[] {
  const frames = lines.flatMap(line => (isThirdParty(line) ? [] : (NAMED_FRAME.exec(line)?.[1] ?? [])))
  // Compilers number lambdas and inner classes anew when other code changes.
  return frames.slice(0, NAMED_FRAMES).map(name => `at ${name.replace(/\$\d+/g, '$')}`)
}

/**
 * What tells apart two failures with the same message: how many assertions failed, and the project's source lines and
 * functions that led there. It holds no line numbers, since a change may move the code.
 */
export function callSitesOf(lines: readonly string[]): string[] {
  if (!lines.some(line => /^[\s>]|\d/.test(line))) return []
  const places = new Set(lines.flatMap(line => ASSERTION_PLACE.exec(line)?.[1] ?? []))
  const marksErrors = lines.some(line => line.startsWith('E '))
  return unique([
    ...(marksErrors ? lines.filter(line => line.startsWith('> ')) : []),
    ...lines.flatMap(line => MARKED_SOURCE.exec(line)?.[1]?.trim() ?? []),
    ...pythonSources(lines),
    ...functionNames(lines),
    ...(places.size > 1 ? [`${places.size} assertions`] : [])
  ])
}
