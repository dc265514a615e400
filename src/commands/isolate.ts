import { UserError } from '../model/errors.ts'
import type { Arguments } from './arguments.ts'

export function isolateCommand({ operands }: Arguments): Promise<number> {
  throw new UserError(`isolate is not built yet: ${operands.join(' ')}`)
}
