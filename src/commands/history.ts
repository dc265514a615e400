import { Gaps } from '../collect/gaps.ts'
import { collectHistory } from '../collect/history.ts'
import { UserError } from '../model/errors.ts'
import { today } from '../pipeline.ts'
import { renderHistoryTerminal } from '../render/history-terminal.ts'
import { renderJson } from '../render/json.ts'
import { readQuarantineFiles } from '../sources/quarantine-files.ts'
import { allowFlags, type Arguments } from './arguments.ts'
import { BRANCH_FLAGS, openRuns, repositoryAt } from './branch.ts'
import { paint, print, save } from './console.ts'

export async function historyCommand(args: Arguments): Promise<number> {
  const { operands, flags, settings } = args
  allowFlags(flags, [...BRANCH_FLAGS, 'quarantine', 'json', 'html'], 'history')
  const address = operands.length === 1 && repositoryAt(operands[0] ?? '')
  if (!address) throw new UserError('Give history one repository, as owner/name or as its URL.')
  const quarantined = await readQuarantineFiles(flags.quarantine ?? [], '.')
  const { reading, runs } = await openRuns(address, args, new Gaps())
  const history = await collectHistory(reading, { runs, scope: settings.scope, quarantined, date: today() })
  print(flags.json ? renderJson(history) : renderHistoryTerminal(history, paint()))
  if (flags.html) await save(flags.html, (await import('../render/html/history-page.ts')).renderHistoryPage(history))
  return 0
}
