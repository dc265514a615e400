import * as core from '@actions/core'
import { awaitsApproval } from '../model/run.ts'
import type { Triage } from '../pipeline.ts'
import type { Uploader } from '../publish/upload.ts'
import { BRIEF_BYTES, renderSummary, SUMMARY_BYTES, titleLine } from '../render/markdown/summary.ts'
import { link, sentence } from '../render/markdown/text.ts'
import { inert, oneLine } from '../model/plain-text.ts'
import { painter } from '../render/terminal-text.ts'
import { renderTerminal } from '../render/terminal.ts'
import type { ActionSettings } from '../settings/action-settings.ts'
import { uploadTriage } from './artifacts.ts'
import { guarded } from './guarded.ts'
import { identityOf, type Identity } from './identity.ts'
import { addToSummary, setOutputs, writeReportFile } from './outputs.ts'
import type { Connect } from './triage.ts'

const AWAITING_APPROVAL = 'The run awaits approval and has not started, so nothing was published.'

async function comment(
  { report, evidence: { run } }: Triage,
  { commentKey: key, sharedId }: Identity,
  connect: Connect,
  actions: string[]
): Promise<void> {
  if (run.pull === undefined) return
  const { publishComment } = await import('../publish/comment.ts')
  const green = report.outcome === 'passed'
  const body = green ? link(titleLine(report), run.url) : renderSummary(report, { maxBytes: BRIEF_BYTES, actions })
  // Another job that shares the comment may have failed in this attempt.
  if (green && sharedId && run.attempt === 1) return
  const wasRed = !green || report.executions.some(execution => !execution.green)
  await publishComment(await connect(), { pull: run.pull, sha: run.sha, key, body, worthStarting: wasRed })
}

/** Puts the result everywhere that is asked for. The summary and the report come first, so that nothing can lose them. */
export async function deliver(
  triage: Triage,
  settings: ActionSettings,
  connect: Connect,
  uploader: Uploader | undefined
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
      await (await import('../publish/rerun.ts')).rerun(await connect(), evidence.run, report, settings.maxAttempts)
    )

  core.info(renderTerminal(report, painter(!process.env.NO_COLOR)) + actions.map(inert).join('\n'))
  addToSummary(renderSummary(report, { maxBytes: SUMMARY_BYTES, actions }))
  setOutputs(report)
  try {
    writeReportFile(settings.reportFile, report)
  } finally {
    await publish(triage, settings, connect, uploader, actions)
  }
}

/** Publishes the check, the comment and the artifacts side by side, and says what did not work. */
async function publish(
  triage: Triage,
  settings: ActionSettings,
  connect: Connect,
  uploader: Uploader | undefined,
  actions: string[]
): Promise<void> {
  const { report, evidence } = triage
  const uploads = uploader ? uploadTriage(triage, settings, uploader) : []
  const identity = await identityOf(evidence.run, settings, connect)
  const check = { ...identity, actions }
  const results = await Promise.all([
    settings.check
      ? guarded('The check', async () => (await import('./annotate.ts')).annotate(await connect(), report, check))
      : [],
    settings.comment
      ? guarded(
          'The comment',
          () => comment(triage, identity, connect, actions),
          ' It needs the permission `pull-requests: write`.'
        )
      : [],
    uploads
  ])
  const problems = results.flat()
  for (const problem of problems) core.warning(oneLine(problem))
  if (problems.length > 0) addToSummary(`\n${problems.map(problem => `> ${sentence(problem)}`).join('\n>\n')}\n`)
}
