import { UserError } from '../model/errors.ts'
import type { Arguments } from './arguments.ts'

export function runCommand({ operands }: Arguments): Promise<number> {
  throw new UserError(`run is not built yet: ${operands.join(' ')}`)
}
