import * as core from '@actions/core'
import type { Repository } from '../github/repository.ts'
import { messageOf, UserError } from '../text/errors.ts'
import { redact } from '../text/redact.ts'
import type { Uploader } from '../github/publish/upload.ts'
import { headline } from '../render/headline.ts'
import { oneLine } from '../text/plain-text.ts'
import { readActionSettings } from './settings.ts'
import { shouldFail } from '../read/settings/settings.ts'
import { openUploader, uploadDigest, uploadPage } from './artifacts.ts'
import { deliver } from './deliver.ts'
import { triagePaths, triageThroughApi } from './triage.ts'

/**
 * Other triages recognise this job by the prefix of its error. With `paths`, the job also ran tests, so it gets no
 * prefix and its failure counts.
 */
const fail = (message: string): void =>
  core.setFailed(`${core.getInput('paths') ? '' : 'flake-triage: '}${oneLine(redact(message))}`)

export async function run(): Promise<void> {
  let uploader: Uploader | undefined
  try {
    const settings = readActionSettings(core.getInput, process.env)
    if (settings.token) core.setSecret(settings.token)
    let repository: Promise<Repository> | undefined
    const connect = (): Promise<Repository> =>
      (repository ??= import('../github/repository.ts').then(
        ({ Repository }) => new Repository(settings, settings.repository)
      ))
    uploader = await openUploader(settings)
    if (settings.mode === 'history') return await (await import('./history.ts')).runHistory(settings, connect, uploader)
    // The digest takes longest to publish and needs only the evidence, so it starts first.
    let digest: Promise<string[]> = Promise.resolve([])
    const triage = await (settings.paths.length > 0
      ? triagePaths(settings, connect)
      : triageThroughApi(settings, connect, evidence => void (digest = uploadDigest(evidence, settings, uploader))))
    const upload = async (): Promise<string[]> => [
      ...(await digest),
      ...(await uploadPage(triage.report, settings, uploader))
    ]
    await deliver(triage, settings, connect, upload)
    const isUnfinished = settings.failOn !== 'none' && triage.report.run.pendingJobs > 0
    if (!isUnfinished && !shouldFail(triage.report.outcome, settings.failOn)) return
    fail(headline(triage.report))
  } catch (error) {
    if (!(error instanceof UserError) && error instanceof Error) core.debug(redact(error.stack ?? ''))
    fail(messageOf(error))
  } finally {
    await uploader?.close()
  }
}
