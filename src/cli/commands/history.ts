import { Gaps } from '../../collect/gaps.ts'
import { makeHistory } from '../../history-pipeline.ts'
import { UserError } from '../../text/errors.ts'
import { today } from '../../pipeline.ts'
import { renderHistoryTerminal } from '../../render/history-terminal.ts'
import { renderJson } from '../../render/json.ts'
import { readQuarantineFiles } from '../../collect/files/quarantine-files.ts'
import type { Arguments } from '../arguments.ts'
import { openRuns, repositoryAt } from '../branch.ts'
import { paint, print } from '../console.ts'
import { checkOutputFile, save } from '../files.ts'
import { DEFAULT_CONFIG_PATH } from '../../read/settings/settings.ts'

export async function historyCommand(args: Arguments): Promise<number> {
  const { operands, flags, settings } = args
  const address = operands.length === 1 && repositoryAt(operands[0] ?? '')
  if (!address) throw new UserError('Give history one repository, as owner/name or as its URL.')
  if (flags.write && !flags.tickets) throw new UserError('With history, --write needs --tickets.')
  await checkOutputFile('--html', flags.html, 'history.html')
  const quarantined = await readQuarantineFiles(flags.quarantine ?? [], '.')
  const { collector, ...branch } = await openRuns(address, args, new Gaps())
  const history = await makeHistory(collector, {
    ...{ ...branch, scope: settings.scope, quarantined, date: today() },
    configPath: settings.config || DEFAULT_CONFIG_PATH,
    tickets: flags.write ? 'write' : flags.tickets ? 'show' : 'off'
  })
  print(flags.json ? renderJson(history) : renderHistoryTerminal(history, paint()))
  if (flags.html) save(flags.html, (await import('../../render/html/history-page.ts')).renderHistoryPage(history))
  return 0
}
