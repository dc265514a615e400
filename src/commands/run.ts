import { UserError } from '../model/errors.ts'

export interface RunFlags {
  dumpAfter?: string
  stall?: string
  retries?: string
  report?: string
  config?: string
}

export function runCommand(command: string[], flags: RunFlags): Promise<number> {
  throw new UserError(`run is not built yet: ${JSON.stringify([command, flags])}`)
}
