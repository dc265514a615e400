// How each program is started, and how its counts are read.
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parse } from 'yaml'
import { runNode } from './measure.mjs'

const ROOT = join(import.meta.dirname, '..')
export const DIST = resolve(ROOT, process.env.DIST ?? 'dist')
/** Nothing listens here, so no program can reach an API. */
const CLOSED_PORT = 'http://127.0.0.1:1'

/** Starts an action with the defaults of its action.yml, as a runner does. */
function action(folder, inputs, countsOf, main) {
  const manifest = parse(readFileSync(join(folder, 'action.yml'), 'utf8'))
  const defaults = Object.entries(manifest.inputs).map(([name, input]) => [
    name,
    String(input.default ?? '').replace(/\$\{\{.*\}\}/, 'simulated')
  ])
  const given = Object.entries({ ...Object.fromEntries(defaults), ...inputs }).map(([name, value]) => [
    `INPUT_${name.toUpperCase()}`,
    value
  ])
  return dir => async () => {
    writeFileSync(join(dir, '.event'), '{"after":"a1"}')
    const result = await runNode([main ?? join(folder, manifest.runs.main)], dir, {
      ...Object.fromEntries(given),
      ...{
        GITHUB_WORKSPACE: dir,
        RUNNER_TEMP: dir,
        GITHUB_EVENT_PATH: join(dir, '.event'),
        GITHUB_EVENT_NAME: 'push',
        GITHUB_JOB: 'test'
      },
      ...{
        GITHUB_REPOSITORY: 'acme/libs',
        GITHUB_SHA: 'a1',
        GITHUB_RUN_ID: '1',
        GITHUB_API_URL: CLOSED_PORT,
        GITHUB_SERVER_URL: CLOSED_PORT
      }
    })
    return { ...result, counts: countsOf(result.outputs) }
  }
}

const fromOutputs = ({ passed, failed }) => ({ passed: Number(passed), failed: Number(failed) })
const fromReport = ({ totals: { passed, failed } }) => ({ passed, failed })

export const ownAction = (paths, countsOf = fromReport) =>
  action(
    ROOT,
    // The report has no ending, so that the command does not take it for an input.
    { paths, check: 'false', 'report-file': '.report' },
    outputs => countsOf(JSON.parse(readFileSync(outputs['report-file'], 'utf8'))),
    join(DIST, 'main.js')
  )

export const ownCommand =
  (args, countsOf = fromReport) =>
  dir =>
  async () => {
    const result = await runNode([join(DIST, 'cli.js'), ...args, '--json'], dir, { GITHUB_API_URL: CLOSED_PORT })
    return { ...result, counts: countsOf(JSON.parse(result.stdout)) }
  }

export const ownExport = dir => async () => {
  const result = await runNode([join(DIST, 'cli.js'), 'export', 'before.log'], dir, { GITHUB_API_URL: CLOSED_PORT })
  return { ...result, counts: { rows: result.stdout.split('\n').length - 1 } }
}

export const readline = dir => async () => {
  const result = await runNode([join(import.meta.dirname, 'readline.mjs'), 'job.log'], dir)
  return { ...result, counts: { failed: Number(result.stdout) } }
}

/** By the flag that gives the folder of the peer's built action. */
export const PEERS = {
  mikepenz: folder => action(folder, { report_paths: '*.xml', annotate_only: 'true' }, fromOutputs),
  dorny: folder =>
    action(folder, { name: 'Tests', path: '*.xml', reporter: 'java-junit', 'working-directory': '.' }, fromOutputs),
  'test-summary': folder => action(folder, { paths: '*.xml' }, fromOutputs)
}
