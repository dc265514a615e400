import * as core from '@actions/core'
import { awaitsApproval } from '../model/run.ts'
import type { Triage } from '../pipeline.ts'
import { renderSummary, SUMMARY_BYTES } from '../render/markdown/summary.ts'
import { sentence } from '../render/markdown/text.ts'
import { inert, oneLine } from '../text/plain-text.ts'
import { painter } from '../render/terminal-text.ts'
import { renderTerminal } from '../render/terminal.ts'
import type { ActionSettings } from './settings.ts'
import { guarded } from './guarded.ts'
import { identityOf } from './identity.ts'
import { addToSummary, setOutputs, writeReportFile } from './outputs.ts'
import type { Connect } from './triage.ts'

/** Uploads the artifacts, or waits for those under way. Returns sentences on what did not work. */
type Upload = () => Promise<string[]>

const AWAITING_APPROVAL = 'The run awaits approval and has not started, so nothing was published.'
const SUPERSEDED = "A newer run has taken this one's place, so it gets no check or comment."

/** Puts the result everywhere that is asked for. The summary and the report come first, so that nothing can lose them. */
export async function deliver(
  triage: Triage,
  settings: ActionSettings,
  connect: Connect,
  upload: Upload
): Promise<void> {
  const { report, evidence } = triage
  if (awaitsApproval(evidence.run)) {
    core.info(AWAITING_APPROVAL)
    addToSummary(`${AWAITING_APPROVAL}\n`)
    setOutputs(report)
    return writeReportFile(settings.reportFile, report)
  }
  const local = settings.paths.length > 0
  const actions: string[] = []
  if (settings.rerun && local) actions.push('Not re-run: with `paths` the run is still active.')
  else if (settings.rerun)
    actions.push(
      await (
        await import('../github/publish/rerun.ts')
      ).rerun(await connect(), evidence.run, report, settings.maxAttempts)
    )

  core.info(renderTerminal(report, painter(!process.env.NO_COLOR)) + actions.map(inert).join('\n'))
  addToSummary(renderSummary(report, { maxBytes: SUMMARY_BYTES, actions }))
  setOutputs(report)
  try {
    writeReportFile(settings.reportFile, report)
  } finally {
    await publish(triage, settings, connect, upload, actions)
  }
}

/** The head may have moved on while the run was read. If it cannot be read, the result is published. */
async function isSuperseded({ report, evidence: { run } }: Triage, connect: Connect): Promise<boolean> {
  if (report.run.superseded) return true
  const { pull: number } = run
  if (number === undefined) return false
  const pull = await connect()
    .then(repository => repository.pull(number))
    .catch(() => undefined)
  return pull !== undefined && pull.head.sha !== run.sha
}

/** Returns sentences on what did not work. The check goes first, because an overwritten comment is restored from it. */
async function publishCheckAndComment(
  triage: Triage,
  settings: ActionSettings,
  connect: Connect,
  actions: string[]
): Promise<string[]> {
  const { report } = triage
  const { pull } = triage.evidence.run
  const superseded = isSuperseded(triage, connect)
  const identity = await identityOf(triage, settings, connect)
  const check = async (): Promise<string[]> =>
    (await import('./annotate.ts')).annotate(await connect(), report, identity, actions, superseded)
  const problems = settings.check && !report.run.superseded ? await guarded('The check', check) : []
  if (await superseded) {
    core.info(SUPERSEDED)
    addToSummary(`\n> ${SUPERSEDED}\n`)
    return []
  }
  if (!settings.comment || pull === undefined) return problems
  const options = { ...identity, pull, actions, hasCheck: settings.check }
  const comment = async (): Promise<void> => (await import('./comment.ts')).comment(await connect(), report, options)
  return [...problems, ...(await guarded('The comment', comment, ' It needs the permission `pull-requests: write`.'))]
}

/** Publishes the check and the comment side by side with the artifacts, and says what did not work. */
async function publish(
  triage: Triage,
  settings: ActionSettings,
  connect: Connect,
  upload: Upload,
  actions: string[]
): Promise<void> {
  const results = await Promise.all([
    settings.check || settings.comment
      ? guarded('The result', () => publishCheckAndComment(triage, settings, connect, actions))
      : [],
    upload()
  ])
  const problems = results.flat()
  for (const problem of problems) core.warning(oneLine(problem))
  if (problems.length > 0) addToSummary(`\n${problems.map(problem => `> ${sentence(problem)}`).join('\n>\n')}\n`)
}
