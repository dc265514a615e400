import { Gaps } from '../../collect/gaps.ts'
import { collectHistory } from '../../collect/history/history.ts'
import { UserError } from '../../text/errors.ts'
import { today } from '../../pipeline.ts'
import { renderHistoryTerminal } from '../../render/history-terminal.ts'
import { renderJson } from '../../render/json.ts'
import { readQuarantineFiles } from '../../collect/files/quarantine-files.ts'
import type { Arguments } from '../arguments.ts'
import { openRuns, repositoryAt } from '../branch.ts'
import { paint, print } from '../console.ts'
import { checkOutputFile, save } from '../files.ts'

export async function historyCommand(args: Arguments): Promise<number> {
  const { operands, flags, settings } = args
  const address = operands.length === 1 && repositoryAt(operands[0] ?? '')
  if (!address) throw new UserError('Give history one repository, as owner/name or as its URL.')
  await checkOutputFile('--html', flags.html, 'history.html')
  const quarantined = await readQuarantineFiles(flags.quarantine ?? [], '.')
  const { collector, runs } = await openRuns(address, args, new Gaps())
  const history = await collectHistory(collector, { runs, scope: settings.scope, quarantined, date: today() })
  print(flags.json ? renderJson(history) : renderHistoryTerminal(history, paint()))
  if (flags.html) save(flags.html, (await import('../../render/html/history-page.ts')).renderHistoryPage(history))
  return 0
}
