import { UserError } from '../text/errors.ts'
import { readSettings, Values, type Settings } from '../read/settings/settings.ts'
import type { FlagName, Flags } from './flags.ts'

/** What a command is given: the words after its name, and the settings that its flags make. */
export interface Arguments {
  operands: string[]
  flags: Flags
  settings: Settings
}

/** Reads flags with checks, such as `whole('rounds', 100, 1)`, whose errors name the flag. */
export function flagValues(flags: Flags): Values {
  const given: Record<string, unknown> = { ...flags, digests: !flags['no-digests'] }
  return new Values(
    name => [given[name]].flat().join('\n'),
    name => `--${name}`
  )
}

export const argumentsOf = (operands: string[], flags: Flags): Arguments => ({
  operands,
  flags,
  settings: readSettings(flagValues(flags))
})

/** A flag that would have no effect is probably a mistake, so it is an error. */
export function refuseFlags(flags: Flags, names: FlagName[], where: string): void {
  const stray = names.find(name => flags[name] !== undefined)
  if (stray) throw new UserError(`--${stray} does not apply to ${where}.`)
}
