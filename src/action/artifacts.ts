import type { History } from '../model/history.ts'
import { digestName, isProposal } from '../model/run.ts'
import type { Triage } from '../pipeline.ts'
import type { Uploader } from '../github/publish/upload.ts'
import type { ActionSettings } from './settings.ts'
import { guarded } from './guarded.ts'

/** All uploads together may take this long, or `max-minutes` if that is less. The client would retry for minutes. */
const UPLOAD_MS = 30_000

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

/** Uploads the digest and the page, if asked for. Returns sentences on what did not work. */
export async function uploadTriage(
  { evidence, report }: Triage,
  settings: ActionSettings,
  uploader: Uploader
): Promise<string[]> {
  const uploadDigest = async (): Promise<void> => {
    const { DIGEST_FILE, writeDigest } = await import('../collect/digests/digest.ts')
    const { run } = evidence
    const name = digestName(run.workflowId, isProposal(run) ? undefined : run.branch)
    await uploader.upload(name, DIGEST_FILE, writeDigest(evidence))
  }
  const uploadPage = async (): Promise<void> => {
    const { renderReportPage } = await import('../render/html/page.ts')
    await uploader.upload(pageName('report', settings), 'flake-triage.html', renderReportPage(report))
  }
  return [
    ...(wantsDigest(settings) ? await guarded('The digest', uploadDigest) : []),
    ...(settings.html ? await guarded('The HTML page', uploadPage) : [])
  ]
}

export function uploadHistory(history: History, settings: ActionSettings, uploader: Uploader): Promise<string[]> {
  return guarded('The HTML page', async () => {
    const { renderHistoryPage } = await import('../render/html/history-page.ts')
    await uploader.upload(pageName('history', settings), 'flake-triage-history.html', renderHistoryPage(history))
  })
}
