// The package as users get it, installed outside the checkout with no network.
import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { folder, ROOT } from '../support/cli.js'

const run = (command, args, cwd) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] })

const packed = () => {
  const destination = folder()
  return join(destination, run('npm', ['pack', '--silent', '--pack-destination', destination], ROOT).trim())
}

const committed = () => {
  const copy = folder()
  for (const part of ['package.json', 'package-lock.json', 'dist', 'examples'])
    cpSync(join(ROOT, part), join(copy, part), { recursive: true })
  for (const args of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy']
  ])
    run('git', args, copy)
  return `git+file://${copy}`
}

test.each([
  ['npm pack', packed],
  ['a git URL', committed]
])('installed from %s, it triages the example', (_, source) => {
  const project = folder({ 'package.json': '{}' })
  run('npm', ['install', '--offline', '--no-audit', '--no-fund', source()], project)
  const output = run(
    join(project, 'node_modules/.bin/flake-triage'),
    ['node_modules/flake-triage/examples/submodule-bump'],
    project
  )
  expect(output).toMatch(/^Blocking: fix 1 regression and 1 hang/)
})
