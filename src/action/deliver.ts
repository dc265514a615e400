import * as core from '@actions/core'
import { messageOf } from '../model/errors.ts'
import { quote } from '../model/phrases.ts'
import { awaitsApproval, digestName, isProposal } from '../model/run.ts'
import { redact } from '../model/secrets.ts'
import type { Triage } from '../pipeline.ts'
import { BRIEF_BYTES, renderSummary, SUMMARY_BYTES, titleLine } from '../render/markdown/summary.ts'
import { link, sentence } from '../render/markdown/text.ts'
import { inert, oneLine } from '../model/plain-text.ts'
import { painter } from '../render/terminal-text.ts'
import { renderTerminal } from '../render/terminal.ts'
import type { ActionSettings } from '../settings/action-settings.ts'
import { identityOf, type Identity } from './identity.ts'
import { addToSummary, setOutputs, writeReportFile } from './outputs.ts'
import type { Connect } from './triage.ts'

const AWAITING_APPROVAL = 'The run awaits approval and has not started, so nothing was published.'

/** Publishes one thing. If that fails, it returns a sentence that says so, and the rest is still published. */
export async function guarded(what: string, work: () => Promise<string[] | void>, advice = ''): Promise<string[]> {
  try {
    return (await work()) ?? []
  } catch (error) {
    return [
      `${what} could not be published (${quote(redact(messageOf(error)))}).${(error as { status?: number }).status === 403 ? advice : ''}`
    ]
  }
}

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

async function uploadDigest({ evidence }: Triage, { here }: ActionSettings): Promise<void> {
  const [{ DIGEST_FILE, writeDigest }, { upload }] = await Promise.all([
    import('../digests/digest.ts'),
    import('../publish/upload.ts')
  ])
  const { run } = evidence
  await upload(
    digestName(run.workflowId, isProposal(run) ? undefined : run.branch),
    DIGEST_FILE,
    writeDigest(evidence),
    here.temp
  )
}

async function uploadPage({ report }: Triage, { here }: ActionSettings): Promise<void> {
  const [{ renderReportPage }, { upload }] = await Promise.all([
    import('../render/html/page.ts'),
    import('../publish/upload.ts')
  ])
  await upload(
    `flake-triage-report-${here.job}-${Date.now().toString(36)}`,
    'flake-triage.html',
    renderReportPage(report),
    here.temp
  )
}

/** Returns sentences on what did not work. */
async function uploadArtifacts(triage: Triage, settings: ActionSettings): Promise<string[]> {
  const { scope, paths, repository, html } = settings
  const wantsDigest = scope.digests && paths.length === 0 && repository === process.env.GITHUB_REPOSITORY
  return [
    ...(wantsDigest ? await guarded('The digest', () => uploadDigest(triage, settings)) : []),
    ...(html ? await guarded('The HTML page', () => uploadPage(triage, settings)) : [])
  ]
}

/** Puts the result everywhere that is asked for. The summary and the report come first, so that nothing can lose them. */
export async function deliver(triage: Triage, settings: ActionSettings, connect: Connect): Promise<void> {
  const { report, evidence } = triage
  if (awaitsApproval(evidence.run)) {
    core.info(AWAITING_APPROVAL)
    await addToSummary(`${AWAITING_APPROVAL}\n`)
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
  await addToSummary(renderSummary(report, { maxBytes: SUMMARY_BYTES, actions }))
  setOutputs(report)
  const written = writeReportFile(settings.reportFile, report)
  await written.catch(() => undefined)

  const uploads = uploadArtifacts(triage, settings)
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
  if (problems.length > 0) await addToSummary(`\n${problems.map(problem => `> ${sentence(problem)}`).join('\n>\n')}\n`)
  await written
}
