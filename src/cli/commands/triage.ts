import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { UserError } from '../../text/errors.ts'
import { triageFiles, triageRun, type Triage } from '../../pipeline.ts'
import { jsonChunks } from '../../render/json.ts'
import { renderTerminal } from '../../render/terminal.ts'
import { shouldFail } from '../../read/settings/settings.ts'
import { filesAt } from '../../collect/files/local-files.ts'
import { refuseFlags, type Arguments } from '../arguments.ts'
import { localConfig } from './config.ts'
import { paint, printAll } from '../console.ts'
import { checkOutputFile, save } from '../files.ts'
import { FETCH_FLAGS } from '../flags.ts'

export const isUrl = (operand: string): boolean => /^https?:\/\//i.test(operand)

/** The folder of a saved run, if the operand is that folder or its run.json. */
export function savedRunAt(operand: string): string | undefined {
  const folder = basename(operand) === 'run.json' ? dirname(operand) : operand
  return existsSync(join(folder, 'run.json')) ? folder : undefined
}

async function triageSaved(folder: string, { settings, flags }: Arguments): Promise<Triage> {
  refuseFlags(flags, ['base', 'save', ...FETCH_FLAGS], 'a saved run, which holds what was fetched')
  const source = await (await import('../../collect/sources/saved-run.ts')).SavedRun.open(folder)
  const { scope, date, note } = source.manifest
  const config = settings.config
    ? localConfig(settings)
    : { path: join(folder, 'config.yml'), read: (): ReturnType<typeof source.config> => source.config() }
  const triage = await triageRun(source, { scope, config, date })
  if (note) triage.report.notes.unshift(note)
  return triage
}

/** Triages a URL, a saved run, or local files of which each operand is one attempt. */
export async function triageOperands(operands: string[], args: Arguments, namesPasses = true): Promise<Triage> {
  const [first = ''] = operands
  const whole = operands.find(operand => isUrl(operand) || savedRunAt(operand))
  if (whole && operands.length > 1) throw new UserError(`${whole} holds every attempt of a run, so give it alone.`)
  if (isUrl(first)) return (await import('./triage-url.ts')).triageUrl(first, args)
  const folder = savedRunAt(first)
  if (folder) return triageSaved(folder, args)
  refuseFlags(args.flags, ['save', ...FETCH_FLAGS], 'local files')
  const [attempts, base] = [
    await Promise.all(operands.map(filesAt)),
    await Promise.all((args.flags.base ?? []).map(filesAt))
  ]
  return triageFiles({ job: 'the job', attempts, base, namesPasses }, localConfig(args.settings))
}

export async function triageCommand(args: Arguments): Promise<number> {
  const { operands, flags, settings } = args
  if (operands.length === 0)
    throw new UserError('Give a URL, a saved run, or logs and reports. See flake-triage --help.')
  await checkOutputFile('--html', flags.html, 'report.html', [...operands, ...(flags.base ?? [])])
  const { report } = await triageOperands(operands, args, false)
  if (flags.html) save(flags.html, (await import('../../render/html/page.ts')).renderReportPage(report))
  const exitCode = Number(shouldFail(report.outcome, settings.failOn))
  // A reader that leaves early ends the process, and the exit code must hold then too.
  process.exitCode = exitCode
  await printAll(flags.json ? jsonChunks(report) : [renderTerminal(report, paint())])
  return exitCode
}
