// Starts the built action the way the Actions runner does.
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { REPO } from './github.js'

export const TOKEN = 'ghs_standInToken0123456789'
export const runtimeToken = runId =>
  ['{}', `{"scp":"Actions.Results:${runId}:2"}`, 'x'].map(part => Buffer.from(part).toString('base64url')).join('.')

function readManifest(root) {
  const yaml = readFileSync(join(root, 'action.yml'), 'utf8'),
    defaults = {}
  const unquote = value => value.trim().replace(/^(['"])(.*)\1$/, '$2')
  let input
  for (const line of yaml.match(/^inputs:\n((?:(?: .*)?\n)*)/m)?.[1].split('\n') ?? []) {
    input = line.match(/^ {2}([\w-]+):/)?.[1] ?? input
    const value = line.match(/^ {4}default:(.*)/)?.[1]
    if (value !== undefined) defaults[input] = unquote(value).replace(/\$\{\{ *github\.token *\}\}/, TOKEN)
  }
  return { defaults, main: resolve(root, process.env.DIST ?? 'dist', 'main.js') }
}

/** Runs the action of the project at `root` against a stand-in. `files` fill the workspace; `wrapper` is a command prefix such as GNU time. */
export async function runAction(
  github,
  {
    root = join(import.meta.dirname, '../..'),
    env: more = {},
    inputs = {},
    event = 'pull_request',
    workflowRun = github.workflowRun,
    workspace,
    files = {},
    wrapper = [],
    timeout = 120_000
  } = {}
) {
  const { defaults, main } = readManifest(root),
    dir = mkdtempSync(join(tmpdir(), 'flake-triage-test-'))
  const file = (name, content = '') => {
    mkdirSync(dirname(join(dir, name)), { recursive: true })
    writeFileSync(join(dir, name), content)
    return join(dir, name)
  }
  for (const [name, content] of Object.entries(files)) file(name, content)
  const own = event !== 'workflow_run',
    isPull = event === 'pull_request',
    { pull, repository } = github,
    runId = own ? workflowRun.id : 5
  const payload = {
    pull_request: { number: pull.number, pull_request: pull },
    push: { ref: 'refs/heads/develop', after: workflowRun.head_sha },
    workflow_run: { action: 'completed', workflow_run: workflowRun }
  }[event]
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    RUNNER_TEMP: dir,
    GITHUB_WORKSPACE: workspace ?? dir,
    GITHUB_API_URL: github.url,
    GITHUB_GRAPHQL_URL: `${github.url}/graphql`,
    GITHUB_SERVER_URL: 'http://gh.localhost',
    ACTIONS_RESULTS_URL: github.url,
    ACTIONS_RUNTIME_TOKEN: runtimeToken(runId),
    GITHUB_REPOSITORY: REPO,
    GITHUB_JOB: 'triage',
    GITHUB_WORKFLOW: own ? 'CI' : 'Triage',
    GITHUB_EVENT_NAME: event,
    GITHUB_SHA: event === 'push' ? workflowRun.head_sha : 'e'.repeat(40),
    GITHUB_RUN_ID: runId,
    GITHUB_RUN_ATTEMPT: own ? workflowRun.run_attempt : 1,
    GITHUB_REF: isPull ? `refs/pull/${pull.number}/merge` : 'refs/heads/develop',
    GITHUB_BASE_REF: isPull ? 'develop' : '',
    GITHUB_HEAD_REF: isPull ? 'feature' : '',
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify({ ...payload, repository })),
    GITHUB_STEP_SUMMARY: file('summary.md'),
    GITHUB_OUTPUT: file('output'),
    ...more
  }
  for (const [name, value] of Object.entries({ ...defaults, 'report-file': join(dir, 'report.json'), ...inputs }))
    env[`INPUT_${name.toUpperCase()}`] = value
  const [command, ...args] = [...wrapper, process.execPath, main],
    started = performance.now()
  const child = spawn(command, args, { env, cwd: env.GITHUB_WORKSPACE, timeout })
  let output = ''
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', chunk => {
      output += chunk
    })
  const code = await new Promise(done => child.on('close', done)),
    seconds = (performance.now() - started) / 1000
  const read = name => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), 'utf8') : '')
  const result = {
    code,
    seconds,
    output,
    outputs: read('output'),
    summary: read('summary.md'),
    report: JSON.parse(read('report.json') || 'null')
  }
  rmSync(dir, { recursive: true })
  return result
}
