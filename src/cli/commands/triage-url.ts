import { join } from 'node:path'
import { runsOfPull } from '../../github/target.ts'
import { UserError } from '../../text/errors.ts'
import { severity } from '../../model/report.ts'
import { today, triageRun, type Triage } from '../../pipeline.ts'
import { DEFAULT_CONFIG_PATH } from '../../read/settings/settings.ts'
import { GithubSource } from '../../collect/sources/github-source.ts'
import { Recorder } from '../../collect/sources/recorder.ts'
import type { Source } from '../../collect/sources/source.ts'
import { refuseFlags, type Arguments } from '../arguments.ts'
import { localConfig } from './config.ts'
import { connect } from '../connect.ts'
import { progressBar, tell } from '../console.ts'

const ADDRESS = /^https?:\/\/([^/]+)\/([\w.-]+\/[\w.-]+)\/(?:actions\/runs\/(\d+)|pull\/(\d+))(?:[/?#]|$)/i

/** Triages a run, or each red run of a pull request; the worst is the answer. */
export async function triageUrl(url: string, args: Arguments): Promise<Triage> {
  const { flags, settings } = args
  const [, host, name, runId, pull] = ADDRESS.exec(url) ?? []
  if (!name)
    throw new UserError(`${url} is not the address of a run (…/actions/runs/123) or of a pull request (…/pull/77).`)
  refuseFlags(flags, ['base'], 'a URL, whose base is found on GitHub')
  const repository = connect(name, args, host?.toLowerCase())
  const ids = runId ? [Number(runId)] : (await runsOfPull(repository, Number(pull))).map(({ id }) => id)

  const triageById = async (id: number): Promise<Triage> => {
    const options = {
      configPath: DEFAULT_CONFIG_PATH,
      configRequired: false,
      progress: progressBar(),
      baseRepository: settings.scope.baselineRepository
    }
    const github: Source = await GithubSource.open(repository, id, {}, options)
    if (settings.config) github.config = localConfig(settings).read
    const [date, folder] = [today(), flags.save && (ids.length > 1 ? join(flags.save, String(id)) : flags.save)]
    const recorder = folder ? await Recorder.open(github, folder, settings.scope, date) : undefined
    const source = recorder ?? github
    const config = {
      path: settings.config || DEFAULT_CONFIG_PATH,
      read: (): ReturnType<Source['config']> => source.config()
    }
    const triage = await triageRun(source, { scope: settings.scope, config, date })
    recorder?.close()
    if (ids.length > 1) tell(`${triage.report.run.workflow}: ${triage.report.outcome} (${triage.report.run.url})`)
    return triage
  }

  let worst = await triageById(ids[0] ?? 0)
  for (const id of ids.slice(1)) {
    const next = await triageById(id)
    if (severity(next.report.outcome) > severity(worst.report.outcome)) worst = next
  }
  return worst
}
