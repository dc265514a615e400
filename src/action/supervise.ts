import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import * as core from '@actions/core'
import { readLimits } from '../live/limits.ts'
import { Log } from '../live/log.ts'
import { MOST_RETRIES, run } from '../live/run.ts'
import { shellProgram } from '../live/shell.ts'
import { Supervisor } from '../live/supervisor.ts'
import { messageOf, UserError } from '../text/errors.ts'
import { oneLine } from '../text/plain-text.ts'
import { redact } from '../text/redact.ts'
import { DEFAULT_CONFIG_PATH, Values } from '../read/settings/settings.ts'
import type { TriageOptions } from '../run-report.ts'

/** The runner gives these to an action and not to a `run:` step, so the command does not get them either. */
const ONLY_FOR_ACTIONS =
  /^(?:INPUT_(?:COMMAND|WORKING-DIRECTORY|DUMP-AFTER|STALL|RETRIES|RESET|EXCUSE-KNOWN|CONFIG|TOKEN|CHECK-RUN-ID|REPORT)$|ACTIONS_(?:RUNTIME|CACHE|RESULTS)_)/

/** A report alone changes no exit code, so it may go by the checkout's config file. */
async function triageOptions(values: Values): Promise<TriageOptions> {
  const options = { reportPath: values.text('report'), excusesKnown: values.flag('excuse-known', false) }
  if (options.excusesKnown)
    return { ...options, ...(await import('./known-issues.ts')).knownIssuesSource(values, process.env) }
  const path = values.text('config') || DEFAULT_CONFIG_PATH
  return { ...options, configFile: { path, read: () => readFile(path).catch(() => undefined) } }
}

async function runInputs(): Promise<number> {
  const values = new Values(core.getInput, name => `The input ${name}`)
  const command = values.text('command')
  if (command === '') throw new UserError('The input command is required.')
  const retries = values.whole('retries', 0, 0, MOST_RETRIES)
  const options = await triageOptions(values)
  const supervisor = new Supervisor(new Log(true), readLimits(values))
  supervisor.reset = values.text('reset').replaceAll('\r\n', '\n')
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ONLY_FOR_ACTIONS.test(name)))
  const cwd = resolve(values.text('working-directory'))
  const folder = await stat(cwd).catch(() => undefined)
  if (!folder?.isDirectory()) values.refuse('working-directory', 'a folder that exists')
  const program = await shellProgram(
    command.replaceAll('\r\n', '\n'),
    ['-e', '-o', 'pipefail'],
    { ...env, PWD: cwd },
    cwd
  )
  const endTriage =
    options.reportPath || options.excusesKnown
      ? await (await import('../run-report.ts')).startTriage(program.argv, options, supervisor)
      : undefined
  const commandCode = await run(program, retries, supervisor)
  const exitCode = (await endTriage?.(commandCode)) ?? commandCode
  if (exitCode === 0) return 0
  // The runner writes this line for a `run:` step but not for an action, and a triage ends the step at it.
  process.stdout.write(supervisor.log.lineBreak)
  core.error(`Process completed with exit code ${exitCode}.`)
  return exitCode
}

/** The action in run/action.yml. Returns the exit code of its step. */
export async function supervise(): Promise<number> {
  try {
    return await runInputs()
  } catch (error) {
    core.error(oneLine(redact(messageOf(error))))
    return 2
  }
}
