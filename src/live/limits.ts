import parseDuration from 'parse-duration'
import type { Limits } from './supervisor.ts'

const DUMP_AFTER_MS = 5 * 60_000
/** The parser skips what it does not know, and takes a bare number for milliseconds. */
const DURATION = /^(?:\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?) ?){1,4}$/i

/** The flags of a command, or the inputs of the action. */
export interface NamedValues {
  text(name: string): string
  refuse(name: string, wanted: string): never
}

export function durationOf(values: NamedValues, name: string): number | undefined {
  const text = values.text(name)
  if (text === '') return undefined
  return (DURATION.test(text) && parseDuration(text)) || values.refuse(name, 'a time with its unit, such as 90s or 5m')
}

export const readLimits = (values: NamedValues): Limits => ({
  dumpAfterMs: durationOf(values, 'dump-after') ?? DUMP_AFTER_MS,
  attachesEarly: values.text('dump-after') !== '',
  stallMs: durationOf(values, 'stall')
})
