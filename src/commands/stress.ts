import { UserError } from '../model/errors.ts'

export interface StressFlags {
  rounds?: string
  dumpAfter?: string
  stall?: string
  json?: boolean
}

export function stressCommand(before: string, after: string | undefined, flags: StressFlags): Promise<number> {
  throw new UserError(`stress is not built yet: ${JSON.stringify([before, after, flags])}`)
}
