import { createHash } from 'node:crypto'
import { readdir, stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { localRun, readExecutions } from '../collect/files/from-files.ts'
import type { Gaps } from '../collect/gaps.ts'
import { isUnread } from '../judge/facts/observe.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { LIMITS } from '../model/limits.ts'
import { count, number } from '../text/phrases.ts'
import { loadConfig } from '../pipeline.ts'
import { filesAt, type LocalFile } from '../collect/files/local-files.ts'
import { runsAmong } from '../collect/files/local-runs.ts'
import type { Arguments } from './arguments.ts'
import { localConfig } from './commands/config.ts'
import { isUrl, savedRunAt, triageOperands } from './commands/triage.ts'

/** The runs of GitHub that an operand stands for: a URL, a saved run, or a folder of saved runs. None for local files. */
export async function wholeRunsAt(operand: string): Promise<string[]> {
  if (isUrl(operand) || savedRunAt(operand)) return [operand]
  const entries = await readdir(operand, { withFileTypes: true }).catch(() => [])
  return entries.flatMap(entry => (entry.isFile() ? [] : (savedRunAt(join(operand, entry.name)) ?? []))).sort()
}

async function readWholeRun(operand: string, args: Arguments, gaps: Gaps): Promise<RunEvidence> {
  const { run, executions, gaps: runGaps } = (await triageOperands([operand], args)).evidence
  for (const { what, why } of runGaps) if (!/base run \d|the base's/.test(what)) gaps.add(`${what} (${operand})`, why)
  const unread = executions.filter(isUnread).length
  if (unread > 0)
    gaps.add(`${count(unread, 'job')} of ${operand}`, 'not read, and so in no count; --logs all fetches every log')
  return { run, executions }
}

/** A local run has no id, so its files give it one that is the same each time they are read. */
async function identify(files: LocalFile[]): Promise<{ id: number; changedAt: number }> {
  const hash = createHash('sha256')
  let changedAt = 0
  for (const { path } of files) {
    const { size = 0, mtimeMs = 0 } = (await stat(path).catch(() => undefined)) ?? {}
    hash.update(`${resolve(path)}\n${size}\n${mtimeMs}\n`)
    changedAt = Math.max(changedAt, mtimeMs)
  }
  return { id: hash.digest().readUIntBE(0, 6), changedAt }
}

const isPastLimit = ({ testAttempts, sessions }: Execution): boolean =>
  testAttempts.length >= LIMITS.countedPasses && sessions.some(session => session.unnamedPasses > 0)

/** The runs that an operand holds, one at a time, so that only one need be in memory. */
export async function* runsAt(operand: string, args: Arguments, gaps: Gaps): AsyncGenerator<RunEvidence, void> {
  const whole = await wholeRunsAt(operand)
  for (const run of whole) yield await readWholeRun(run, args, gaps)
  if (whole.length > 0) return
  const config = { ...(await loadConfig(localConfig(args.settings), gaps)), namedPasses: LIMITS.countedPasses }
  for (const files of runsAmong(await filesAt(operand))) {
    const { id, changedAt } = await identify(files)
    const executions = await readExecutions(files, { id, name: '', attempt: 1 }, config, gaps)
    if (executions.some(isPastLimit))
      gaps.add(
        files[0]?.path ?? operand,
        `passes past the first ${number(config.namedPasses)} are in no count; split it`
      )
    yield { run: { ...localRun(), createdAt: changedAt }, executions }
  }
}
