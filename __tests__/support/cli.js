// Starts the built command, and makes the files that it reads.
import { spawn } from 'node:child_process'
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { afterAll } from '@jest/globals'
import { TOKEN } from './action.js'

export const ROOT = join(import.meta.dirname, '../..')
export const CLI = resolve(ROOT, process.env.DIST ?? 'dist', 'cli.js')

const scratch = mkdtempSync(join(tmpdir(), 'flake-triage-test-'))
afterAll(() => rmSync(scratch, { recursive: true, force: true }))

/** A new folder that holds the files, given as an object of path to content. */
export function folder(files = {}) {
  const dir = mkdtempSync(join(scratch, 'case-'))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), content)
  }
  return dir
}

/** A PATH on which a shell finds the built command, for the lines that a user pastes. */
export function pathWithCli() {
  const bin = folder({ 'flake-triage': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` })
  chmodSync(join(bin, 'flake-triage'), 0o755)
  return bin + delimiter + process.env.PATH
}

/** With `github`, the command talks to that stand-in. Without, its API is a closed port on loopback. */
export async function runCli(args, { github, env, cwd = scratch, node = [] } = {}) {
  const api = { GITHUB_API_URL: github?.url ?? 'http://127.0.0.1:1', ...(github && { GH_TOKEN: TOKEN }) }
  const child = spawn(process.execPath, [...node, CLI, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...api, ...env }
  })
  const result = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', text => (result[name] += text))
  result.code = await new Promise(done => child.on('close', done))
  return { ...result, json: args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined }
}
