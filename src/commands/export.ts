import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { Gaps } from '../collect/gaps.ts'
import { jobColumnsOf, attemptColumnsOf } from '../export/rows.ts'
import { UserError } from '../model/errors.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { count } from '../model/phrases.ts'
import type { Run } from '../model/run.ts'
import { gapSentences } from '../render/details.ts'
import { renderJson } from '../render/json.ts'
import { plainSentence } from '../model/plain-text.ts'
import { allowFlags, refuseFlags, type Arguments } from './arguments.ts'
import { BRANCH_FLAGS, openRuns, repositoryAt, type RepositoryAddress } from './branch.ts'
import { tell } from './console.ts'
import { runsAt } from './executions.ts'
import { isUrl } from './triage.ts'

const CHUNK_CHARS = 64 * 1024

/** A path that exists wins over a repository of the same name, and one that ends like a log's is never a repository. */
const repositoryOf = (operand: string): RepositoryAddress | undefined =>
  existsSync(operand) || /\.(?:log|xml|txt|out|zip|json)$/i.test(operand) ? undefined : repositoryAt(operand)

async function* runsOf(operand: string, args: Arguments, gaps: Gaps): AsyncGenerator<RunEvidence, void> {
  const address = repositoryOf(operand)
  if (!address) return yield* runsAt(operand, args, gaps)
  const { reading, runs } = await openRuns(address, args, gaps)
  yield* (await import('../collect/branch-runs.ts')).readBranchRuns(reading, args.settings.scope, runs)
}

/** Waits while the reader is behind, so that rows do not pile up in memory. */
async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain')
}

async function writeRows(run: Run, execution: Execution): Promise<void> {
  // Half of each row is the same throughout a job, and is rendered once.
  const start = renderJson(jobColumnsOf(run, execution)).replace(/\}\n$/, ',')
  let chunk = ''
  for (const columns of attemptColumnsOf(execution)) {
    chunk += start + renderJson(columns).slice(1)
    if (chunk.length < CHUNK_CHARS) continue
    await write(chunk)
    chunk = ''
  }
  await write(chunk)
}

/** A report names the passes that its job's log does not. */
const unnamedPassesOf = ({ sessions }: Execution): number =>
  sessions.every(({ origin }) => origin === 'log')
    ? sessions.reduce((sum, session) => sum + session.unnamedPasses, 0)
    : 0

export async function exportCommand({ operands, flags, settings }: Arguments): Promise<number> {
  allowFlags(flags, [...BRANCH_FLAGS, 'json'], 'export')
  if (operands.length === 0) throw new UserError('Give export a repository, a URL, a saved run, or logs and reports.')
  if (!operands.some(repositoryOf)) refuseFlags(flags, ['workflow', 'branch', 'history-runs'], 'one run or local files')
  const missing = operands.find(one => !isUrl(one) && !repositoryOf(one) && !existsSync(one))
  if (missing !== undefined) throw new UserError(`There is no file or folder ${missing}.`)
  // A rate needs the passes too, and nothing here needs a base.
  const scope = { ...settings.scope, logs: flags.logs ? settings.scope.logs : ('all' as const), baselineRuns: 0 }
  const args = { operands, flags, settings: { ...settings, scope } }
  const gaps = new Gaps()
  let unnamed = 0
  for (const operand of operands) {
    for await (const { run, executions } of runsOf(operand, args, gaps)) {
      for (const execution of executions) {
        await writeRows(run, execution)
        unnamed += unnamedPassesOf(execution)
      }
    }
  }
  if (unnamed > 0) gaps.add(count(unnamed, 'pass', 'passes'), 'not named in their logs, and so in no row')
  for (const sentence of gapSentences(gaps.list())) tell(`flake-triage: not read: ${plainSentence(sentence)}`)
  return 0
}
