import { withoutShards } from '../../live/filtered.ts'
import { readLimits } from '../../live/limits.ts'
import { Log } from '../../live/log.ts'
import { MOST_RETRIES, run } from '../../live/run.ts'
import { Supervisor } from '../../live/supervisor.ts'
import { UserError } from '../../text/errors.ts'
import { flagValues, type Arguments } from '../arguments.ts'
import { localConfig } from './config.ts'

const BROKEN_PIPE_CODE = 141

export async function runCommand({ operands, flags, settings }: Arguments): Promise<number> {
  if (operands.length === 0) throw new UserError('Give run a command after --, such as: flake-triage run -- make test')
  const values = flagValues(flags)
  const retries = values.whole('retries', 0, 0, MOST_RETRIES)
  const supervisor = new Supervisor(new Log(true), readLimits(values))
  supervisor.reset = flags.reset
  supervisor.needsPass = values.flag('filtered', false)
  const options = {
    reportPath: flags.report ?? '',
    excusesKnown: values.flag('excuse-known', false),
    configFile: localConfig(settings),
    jobName: () => Promise.resolve(flags.job)
  }
  const endTriage =
    options.reportPath || options.excusesKnown
      ? await (await import('../../run-report.ts')).startTriage(operands, options, supervisor)
      : undefined
  // If the reader of the output leaves early, the command is ended, and that must not look like a pass.
  process.exitCode = BROKEN_PIPE_CODE
  const program = { argv: operands, cwd: process.cwd(), env: process.env }
  const exitCode = await run(supervisor.needsPass ? withoutShards(program) : program, retries, supervisor)
  return endTriage?.(exitCode) ?? exitCode
}
