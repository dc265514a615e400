// Times whole processes by turns, so that a busy moment of the machine falls on all alike.
import { spawn } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const USAGE = new URL('usage.cjs', import.meta.url).pathname

/** What `usage.cjs` has written. */
export function readUsage(path) {
  const [kibibytes, microseconds] = readFileSync(path, 'utf8').split(' ').map(Number)
  return { mebibytes: kibibytes / 1024, cpuSeconds: microseconds / 1e6 }
}

/** Runs a Node.js script in `dir`, and gives its wall time, processor time, peak memory and output. */
export async function runNode(args, dir, env = {}) {
  const files = {
    USAGE_FILE: join(dir, '.usage'),
    GITHUB_STEP_SUMMARY: join(dir, '.summary'),
    GITHUB_OUTPUT: join(dir, '.output')
  }
  for (const path of Object.values(files)) writeFileSync(path, '')
  const started = performance.now()
  const child = spawn(process.execPath, ['--require', USAGE, ...args], {
    cwd: dir,
    env: { PATH: process.env.PATH, ...files, ...env }
  })
  const chunks = []
  child.stdout.on('data', chunk => chunks.push(chunk))
  child.stderr.resume()
  await new Promise(done => child.on('close', done))
  const seconds = (performance.now() - started) / 1000
  const outputs = Object.fromEntries(
    [...readFileSync(files.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)/gm)].map(match => match.slice(1))
  )
  const usage = readUsage(files.USAGE_FILE)
  for (const path of Object.values(files)) rmSync(path)
  return { seconds, ...usage, stdout: Buffer.concat(chunks).toString(), outputs }
}

const median = values => values.toSorted((a, b) => a - b)[values.length >> 1]

/** `runners` maps a name to a function that gives { seconds, cpuSeconds, mebibytes, counts }. Counts that differ are marked. */
export async function byTurns(runners, expected, rounds) {
  const results = Object.fromEntries(Object.keys(runners).map(name => [name, []]))
  const isExpected = ([key, count]) => !expected || count === expected[key]
  for (let round = 0; round < rounds; round++)
    for (const [name, run] of Object.entries(runners)) results[name].push(await run())
  return Object.entries(results).map(([name, runs]) => ({
    name,
    seconds: median(runs.map(run => run.seconds)),
    cpuSeconds: median(runs.map(run => run.cpuSeconds)),
    mebibytes: median(runs.map(run => run.mebibytes)),
    requests: runs[0].requests,
    right: runs.every(({ counts }) => counts && Object.entries(counts).every(isExpected))
  }))
}
