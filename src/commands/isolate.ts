import { UserError } from '../model/errors.ts'

export interface IsolateFlags {
  test: string
  suspect?: string[]
  stall?: string
  json?: boolean
}

export function isolateCommand(command: string[], flags: IsolateFlags): Promise<number> {
  throw new UserError(`isolate is not built yet: ${JSON.stringify([command, flags])}`)
}
