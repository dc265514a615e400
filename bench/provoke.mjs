// node bench/provoke.mjs SECONDS COMMAND: the failing rounds a minute of a plain loop, and of what --provoke prints.
// The search gets that many seconds. Then each gets as many afresh, in turns, so that a lucky search counts for nothing.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

const TURNS = 3
const CLI = join(import.meta.dirname, '../dist/cli.js')
const [seconds, command] = [Number(process.argv[2]), process.argv[3]]
if (!(seconds > 0) || !command) throw new Error('Usage: node bench/provoke.mjs SECONDS COMMAND')

const shell = script => spawnSync('bash', ['-c', script], { stdio: ['ignore', 'pipe', 'ignore'], maxBuffer: 2 ** 30 })

/** Runs a printed line of `flake-triage stress` for at most this long. */
function stress(line, budget) {
  const options = `--json --rounds 1000000 --budget ${Math.ceil(budget * 1000)}ms`
  return JSON.parse(shell(`${line.replace('flake-triage', `node '${CLI}'`)} ${options}`).stdout)
}

/** Each way runs for at most the seconds that it is given, and returns how many of its rounds failed. */
function failuresOf(ways) {
  const totals = ways.map(() => ({ failures: 0, seconds: 0 }))
  const now = () => performance.now() / 1000
  for (let turn = 1; turn <= TURNS; turn++)
    for (const [index, way] of ways.entries()) {
      const total = totals[index]
      while (total.seconds < (seconds * turn) / TURNS) {
        const startedAt = now()
        total.failures += way((seconds * turn) / TURNS - total.seconds)
        total.seconds += now() - startedAt
      }
    }
  return totals.map(total => `${total.failures} (${((total.failures * 60) / total.seconds).toFixed(1)} a minute)`)
}

const found = stress(`flake-triage stress --provoke '${command.replaceAll("'", `'\\''`)}'`, seconds)
const plain = () => Number(shell(command).status !== 0)
// Where several tests fail in different rounds, this counts too few.
const provoked = budget => Math.max(0, ...stress(found.command, budget).tests.map(test => test.failingRounds))
const [plainFailures, provokedFailures = 'none found'] = failuresOf(found.command ? [plain, provoked] : [plain])
console.log(`Plain loop: ${plainFailures}. Provoked: ${provokedFailures}.\n${found.command ?? ''}`)
