// Writes examples/submodule-bump: a simulated run, served on loopback and saved by the built command.
import { execFile } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { REPO, serve } from '../__tests__/support/github.js'
import { bump } from '../__tests__/support/scenes.js'
import { reseed } from '../__tests__/support/simulate.js'

const folder = 'examples/submodule-bump'
reseed(2)
const { run, baseOf } = bump({ size: 30 })
const github = await serve({ run, base: baseOf(2) })
rmSync(folder, { recursive: true, force: true })
await promisify(execFile)(process.execPath, ['dist/cli.js', github.workflowRun.html_url, '--save', folder], {
  env: { GH_TOKEN: 'simulated', GITHUB_API_URL: github.url }
})
github.close()
const manifest = JSON.parse(
  readFileSync(`${folder}/run.json`, 'utf8').replaceAll('http://gh.localhost', 'https://github.example')
)
const note = `This run of ${REPO} is simulated: its jobs, hosts, tests and logs are made up.`
writeFileSync(`${folder}/run.json`, `${JSON.stringify({ note, ...manifest })}\n`)
