import { parseArgs } from 'node:util'
import { messageOf, UserError } from '../model/errors.ts'
import { readSettings, Values, type Settings } from '../settings/settings.ts'

const text = { type: 'string' } as const
const many = { type: 'string', multiple: true } as const
const flag = { type: 'boolean' } as const

export const OPTIONS = {
  json: flag,
  html: text,
  'fail-on': text,
  save: text,
  base: many,
  config: text,
  logs: text,
  artifacts: many,
  'baseline-runs': text,
  'baseline-workflows': many,
  'no-digests': flag,
  'max-requests': text,
  'max-minutes': text,
  'api-url': text,
  workflow: many,
  branch: text,
  'history-runs': text,
  quarantine: many,
  help: { type: 'boolean', short: 'h' },
  version: flag
} as const

export type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values']

export interface Arguments {
  operands: string[]
  flags: Flags
  settings: Settings
}

export function readArguments(args: string[]): Arguments {
  try {
    const { values: flags, positionals: operands } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
    const given: Record<string, unknown> = { ...flags, digests: !flags['no-digests'] }
    const settings = readSettings(
      new Values(
        name => [given[name]].flat().join('\n'),
        name => `--${name}`
      )
    )
    return { operands, flags, settings }
  } catch (error) {
    throw new UserError(`${messageOf(error).split(/\.? To specify|\.$/)[0]}. See flake-triage --help.`)
  }
}

/** A flag that would do nothing is more likely a mistake than a wish. */
export function refuseFlags(flags: Flags, names: (keyof Flags)[], where: string): void {
  const stray = names.find(name => flags[name] !== undefined)
  if (stray) throw new UserError(`--${stray} does not apply to ${where}. See flake-triage --help.`)
}

/** Refuses every flag but these. */
export function allowFlags(flags: Flags, names: (keyof Flags)[], where: string): void {
  const given = Object.keys(flags) as (keyof Flags)[]
  refuseFlags(
    flags,
    given.filter(name => !names.includes(name)),
    where
  )
}
