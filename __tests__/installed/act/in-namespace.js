// Runs one workflow under act against the stand-in for GitHub, and prints what happened as JSON.
// It is started in a network namespace of its own, so that neither can reach anything but loopback.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { dirname, join } from 'node:path'
import { json, text } from 'node:stream/consumers'
import { runtimeToken, TOKEN } from '../../support/action.js'
import { REPO, withGithub } from '../../support/github.js'

// `actions` stand in for those of other repositories: the text of an action.yml, by what `uses` calls it.
const { folder, world, workflow, event = 'pull_request', files = {}, actions = {} } = await json(process.stdin)

if (Object.keys(networkInterfaces()).length > 0) throw new Error('Start this with `unshare --net`.')
execFileSync('ip', ['link', 'set', 'lo', 'up'])

function write(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), content)
  return join(folder, path)
}

for (const part of ['action.yml', 'dist', 'run']) {
  const path = join(import.meta.dirname, '../../..', part)
  if (existsSync(path)) cpSync(path, join(folder, 'action', part), { recursive: true })
}
for (const [path, content] of Object.entries(files)) write(`project/${path}`, content)
write('project/.github/workflows/ci.yml', workflow)

const result = await withGithub({ ...world, checkSchema: true }, async github => {
  const { pull, repository, url, seen, artifacts } = github
  const variables = {
    GITHUB_API_URL: url,
    GITHUB_GRAPHQL_URL: `${url}/graphql`,
    GITHUB_SERVER_URL: 'http://gh.localhost',
    GITHUB_REPOSITORY: REPO,
    GITHUB_RUN_ID: world.run.id,
    // act's own artifact server refuses a field that the current client sends.
    ACTIONS_RESULTS_URL: url,
    ACTIONS_RUNTIME_TOKEN: runtimeToken(world.run.id)
  }
  const options = [
    ['--eventpath', write('event.json', JSON.stringify({ number: pull.number, pull_request: pull, repository }))],
    ['--platform', 'ubuntu-24.04=-self-hosted'],
    ['--local-repository', `OWNER/flake-triage@v1=${join(folder, 'action')}`],
    ...Object.entries(actions).map(([name, action], index) => [
      '--local-repository',
      `${name}=${dirname(write(`stand-ins/${index}/action.yml`, action))}`
    ]),
    ['--env', `ACTION_FOLDER=${join(folder, 'action')}`],
    ['--secret', `GITHUB_TOKEN=${TOKEN}`],
    ['--container-daemon-socket', '-'],
    ['--artifact-server-addr', '127.0.0.1'],
    ['--cache-server-addr', '127.0.0.1'],
    ['--no-cache-server', '--json'],
    ...Object.entries(variables).map(([name, value]) => ['--env', `${name}=${value}`])
  ]
  // Host mode uses no Docker. The address keeps act from looking for the machine's.
  const env = { PATH: process.env.PATH, HOME: folder, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: 'tcp://127.0.0.1:9' }
  const act = spawn('act', [event, ...options.flat()], { cwd: join(folder, 'project'), env })
  const [output, errors, [code]] = await Promise.all([text(act.stdout), text(act.stderr), once(act, 'close')])
  const lines = `${output}\n${errors}`.split('\n').filter(line => line.startsWith('{'))
  return {
    code,
    errors,
    log: lines.map(line => JSON.parse(line)),
    checks: seen.checks,
    issues: world.issues,
    artifacts: [...artifacts.values()].map(({ name }) => name)
  }
})
console.log(JSON.stringify(result))
