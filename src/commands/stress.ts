import { UserError } from '../model/errors.ts'
import type { Arguments } from './arguments.ts'

export function stressCommand({ operands }: Arguments): Promise<number> {
  throw new UserError(`stress is not built yet: ${operands.join(' ')}`)
}
