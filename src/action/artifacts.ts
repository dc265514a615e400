import { setTimeout as sleep } from 'node:timers/promises'
import type { Evidence } from '../model/execution.ts'
import type { History } from '../model/history.ts'
import type { Report } from '../model/report.ts'
import { awaitsApproval, digestName, isProposal } from '../model/run.ts'
import type { Uploader } from '../github/publish/upload.ts'
import type { ActionSettings } from './settings.ts'
import { guarded } from './guarded.ts'

/** All uploads together may take this long, or `max-minutes` if that is less. The client would retry for minutes. */
const UPLOAD_MS = 30_000
/** Packing a digest keeps this thread busy for some time, so the next requests go out before it. */
const HEAD_START_MS = 20

const wantsDigest = ({ mode, scope, paths, repository }: ActionSettings): boolean =>
  mode === 'triage' && scope.digests && paths.length === 0 && repository === process.env.GITHUB_REPOSITORY

/** Undefined if the settings ask for no artifact. */
export async function openUploader(settings: ActionSettings): Promise<Uploader | undefined> {
  if (!settings.html && !wantsDigest(settings)) return undefined
  const { Uploader } = await import('../github/publish/upload.ts')
  return new Uploader(settings.here.temp, Math.min(UPLOAD_MS, settings.maxMs))
}

const pageName = (kind: string, { here }: ActionSettings): string =>
  `flake-triage-${kind}-${here.job}-${Date.now().toString(36)}`

/** Uploads the digest, if it is asked for. Returns sentences on what did not work. */
export async function uploadDigest(
  evidence: Evidence,
  settings: ActionSettings,
  uploader: Uploader | undefined
): Promise<string[]> {
  const { run } = evidence
  if (!uploader || !wantsDigest(settings) || awaitsApproval(run)) return []
  await sleep(HEAD_START_MS)
  return guarded('The digest', async () => {
    const { DIGEST_FILE, writeDigest } = await import('../collect/digests/digest.ts')
    const name = digestName(run.workflowId, isProposal(run) ? undefined : run.branch)
    await uploader.upload(name, DIGEST_FILE, writeDigest(evidence))
  })
}

export async function uploadPage(
  report: Report,
  settings: ActionSettings,
  uploader: Uploader | undefined
): Promise<string[]> {
  if (!uploader || !settings.html) return []
  return guarded('The HTML page', async () => {
    const { renderReportPage } = await import('../render/html/page.ts')
    await uploader.upload(pageName('report', settings), 'flake-triage.html', renderReportPage(report))
  })
}

export function uploadHistory(history: History, settings: ActionSettings, uploader: Uploader): Promise<string[]> {
  return guarded('The HTML page', async () => {
    const { renderHistoryPage } = await import('../render/html/history-page.ts')
    await uploader.upload(pageName('history', settings), 'flake-triage-history.html', renderHistoryPage(history))
  })
}
