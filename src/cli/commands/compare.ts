import { Gaps } from '../../collect/gaps.ts'
import { compare } from '../../trends/compare/compare.ts'
import { Tally } from '../../trends/compare/tally.ts'
import { UserError } from '../../text/errors.ts'
import { renderComparison } from '../../render/comparison.ts'
import { renderJson } from '../../render/json.ts'
import type { Arguments } from '../arguments.ts'
import { paint, print } from '../console.ts'
import { runsAt, wholeRunsAt } from '../executions.ts'
import { isUrl } from './triage.ts'

export async function compareCommand(args: Arguments): Promise<number> {
  const { operands, flags } = args
  const [before, after] = operands
  if (before === undefined || after === undefined || operands.length > 2)
    throw new UserError('Give compare two sides, before and after. Put many runs of one side in a folder.')
  if (operands.some(isUrl)) throw new UserError('compare reads no URL. Keep the run with --save DIR --logs all first.')
  const gaps = new Gaps()
  const byLane = (await wholeRunsAt(before)).length > 0 && (await wholeRunsAt(after)).length > 0
  const tallyOf = async (operand: string): Promise<Tally> => {
    const tally = new Tally(byLane)
    for await (const { executions } of runsAt(operand, args, gaps))
      for (const execution of executions) tally.add(execution)
    return tally
  }
  const comparison = compare(await tallyOf(before), await tallyOf(after), gaps.list())
  print(flags.json ? renderJson(comparison) : renderComparison(comparison, paint()))
  return 0
}
