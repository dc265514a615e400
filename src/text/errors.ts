import { mebibytes } from '../model/limits.ts'
import { number } from './phrases.ts'

/** A fault in what the user gave or granted. Its message says what to change, and is shown without a stack. */
export class UserError extends Error {}

/** Evidence that cannot be had or is past a limit. It becomes a gap, and trying again would not help. */
export class Unreadable extends Error {}

export function refusePast(limit: number, value: number, what: string): void {
  if (value > limit) throw new Unreadable(`it has more than the limit of ${number(limit)} ${what}`)
}

export const tooLarge = (mostBytes: number): Unreadable =>
  new Unreadable(`it is larger than the limit of ${mebibytes(mostBytes)}`)

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** Causes that the system's own text does not make clear. */
const FILE_FAULTS: Record<string, string> = {
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EEXIST: 'a part of its path is a file, not a folder'
}

/** Why a file could not be read or written, in words such as "permission denied". */
export const causeOf = (error: unknown): string =>
  FILE_FAULTS[(error as { code?: string }).code ?? ''] ??
  /^E[A-Z]+: ([^,]+),/.exec(messageOf(error))?.[1] ??
  messageOf(error)
