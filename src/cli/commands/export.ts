import { existsSync } from 'node:fs'
import { Gaps } from '../../collect/gaps.ts'
import { unnamedResultsOf } from '../../judge/facts/totals.ts'
import { jobColumnsOf, attemptColumnsOf } from '../../trends/export/rows.ts'
import { UserError } from '../../text/errors.ts'
import type { Execution, RunEvidence } from '../../model/execution.ts'
import { count } from '../../text/phrases.ts'
import type { Run } from '../../model/run.ts'
import { gapSentences } from '../../render/details.ts'
import { renderJson } from '../../render/json.ts'
import { plainSentence } from '../../text/plain-text.ts'
import { refuseFlags, type Arguments } from '../arguments.ts'
import { openRuns, repositoryAt, type RepositoryAddress } from '../branch.ts'
import { printAll, tell } from '../console.ts'
import { runsAt } from '../executions.ts'
import { BRANCH_FLAGS } from '../flags.ts'
import { isUrl } from './triage.ts'

const CHUNK_CHARS = 64 * 1024

/** An operand is a file, and no repository, if it exists or has the extension of a log or report. */
const repositoryOf = (operand: string): RepositoryAddress | undefined =>
  existsSync(operand) || /\.(?:log|xml|txt|out|zip|json)$/i.test(operand) ? undefined : repositoryAt(operand)

async function* runsOf(operand: string, args: Arguments, gaps: Gaps): AsyncGenerator<RunEvidence, void> {
  const address = repositoryOf(operand)
  if (!address) return yield* runsAt(operand, args, gaps)
  const { collector, runs } = await openRuns(address, args, gaps)
  yield* (await import('../../collect/history/branch-runs.ts')).readBranchRuns(collector, args.settings.scope, runs)
}

function* rowChunks(run: Run, execution: Execution): Generator<string, void> {
  // Half of each row is the same throughout a job, and is rendered once.
  const start = renderJson(jobColumnsOf(run, execution)).replace(/\}\n$/, ',')
  let chunk = ''
  for (const columns of attemptColumnsOf(execution)) {
    chunk += start + renderJson(columns).slice(1)
    if (chunk.length < CHUNK_CHARS) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}

export async function exportCommand({ operands, flags, settings }: Arguments): Promise<number> {
  if (operands.length === 0) throw new UserError('Give export a repository, a URL, a saved run, or logs and reports.')
  if (!operands.some(repositoryOf)) refuseFlags(flags, BRANCH_FLAGS, 'one run or local files')
  const missing = operands.find(
    operand => operand !== '-' && !isUrl(operand) && !repositoryOf(operand) && !existsSync(operand)
  )
  if (missing !== undefined) throw new UserError(`There is no file or folder ${missing}.`)
  // Failure rates need the green jobs' logs too. No base run is needed.
  const scope = { ...settings.scope, logs: flags.logs ? settings.scope.logs : ('all' as const), baselineRuns: 0 }
  const args = { operands, flags, settings: { ...settings, scope } }
  const gaps = new Gaps()
  let unnamed = 0
  for (const operand of operands) {
    for await (const { run, executions } of runsOf(operand, args, gaps)) {
      for (const execution of executions) {
        await printAll(rowChunks(run, execution))
        unnamed += unnamedResultsOf(execution.sessions).passed
      }
    }
  }
  if (unnamed > 0) gaps.add(count(unnamed, 'pass', 'passes'), 'not named in their logs, and so in no row')
  for (const sentence of gapSentences(gaps.list())) tell(`flake-triage: not read: ${plainSentence(sentence)}`)
  return 0
}
