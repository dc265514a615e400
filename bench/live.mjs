// node bench/live.mjs [start] [suite] [output] [isolate] [stress]: the figures of docs/run.md and docs/fix.md.
// `suite` needs g++ and GoogleTest, and takes 8 minutes. The last two are seeded simulations.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { readUsage, USAGE } from './measure.mjs'
import { range } from './parts.mjs'

const pathOf = relative => fileURLToPath(new URL(relative, import.meta.url))
const RUN = [process.execPath, '--require', USAGE, pathOf('../dist/cli.js'), 'run']
const ROUNDS = Number(process.env.ROUNDS ?? 3)
const SUITE = `#include <gtest/gtest.h>
#include <unistd.h>
class Kiln : public testing::TestWithParam<int> {};
TEST_P(Kiln, Fires) { usleep(1000); }
INSTANTIATE_TEST_SUITE_P(All, Kiln, testing::Range(0, 70000));
`

const dir = mkdtempSync(join(tmpdir(), 'flake-triage-bench-'))
const median = values => values.toSorted((a, b) => a - b)[values.length >> 1]
const percent = share => `${(share * 100).toFixed(1)}%`
const table = (heading, rows) =>
  console.log(`\n${[heading, heading.map(() => '---'), ...rows].map(row => `| ${row.join(' | ')} |`).join('\n')}`)

/** Runs a command into a pipe, as a CI runner does. `pauseMs` after each chunk makes the reader slow. */
async function measure([program, ...args], pauseMs = 0) {
  const USAGE_FILE = join(dir, 'usage')
  writeFileSync(USAGE_FILE, '')
  const started = performance.now()
  const child = spawn(program, args, {
    cwd: dir,
    env: { ...process.env, USAGE_FILE },
    stdio: ['ignore', 'pipe', 'ignore']
  })
  child.stdout.on('data', () => pauseMs && (child.stdout.pause(), setTimeout(() => child.stdout.resume(), pauseMs)))
  const [code] = await once(child, 'close')
  if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code}`)
  return { seconds: (performance.now() - started) / 1000, ...readUsage(USAGE_FILE) }
}

async function overhead(name, command, rounds) {
  const [bare, wrapped] = [[], []]
  for (let round = 0; round < rounds; round++) {
    bare.push(await measure(command))
    wrapped.push(await measure([...RUN, '--stall', '10m', '--', ...command]))
  }
  const [before, after] = [bare, wrapped].map(runs => median(runs.map(({ seconds }) => seconds)))
  const added = `${(after - before).toFixed(2)} s${before > 1 ? ` (${percent(after / before - 1)})` : ''}`
  return [name, before.toFixed(2), after.toFixed(2), added, wrapped[0].mebibytes.toFixed(0)]
}

async function memory(megabytes, pauseMs) {
  const script = `echo '[ RUN      ] Kiln.Fires'; yes 'the kiln is at 1200 degrees, and all of its 14 sensors agree' | head -c ${megabytes}000000`
  const { seconds, mebibytes } = await measure([...RUN, '--', 'sh', '-c', script], pauseMs)
  const name = `${megabytes.toLocaleString('en-US')} MB of output${pauseMs ? ', slow reader' : ''}`
  return [name, '', seconds.toFixed(2), '', mebibytes.toFixed(0)]
}

const COST = ['Command', 'Seconds alone', 'Seconds under `run`', 'Added', 'Peak MiB']

const start = async () => table(COST, [await overhead('`true`', ['true'], 21)])

async function suite() {
  writeFileSync(join(dir, 'suite.cpp'), SUITE)
  execFileSync('g++', ['suite.cpp', '-lgtest', '-lgtest_main', '-pthread', '-o', 'suite'], { cwd: dir })
  table(COST, [await overhead('70,000 cases of 1 ms', ['./suite'], ROUNDS)])
}

const output = async () => table(COST, [await memory(200), await memory(2000), await memory(200, 5)])

async function simulation() {
  const outfile = join(dir, 'simulation.mjs')
  const entryPoints = [pathOf('../__tests__/live/simulation.js')]
  await build({ entryPoints, bundle: true, format: 'esm', platform: 'node', mainFields: ['module', 'main'], outfile })
  return import(pathToFileURL(outfile))
}

async function isolate() {
  const { isolated, pollutedBy, seeded } = await simulation()
  const random = seeded(1)
  const among = count => Math.floor(random() * count)
  const row = async (name, count, cases, suspected) => {
    const launches = []
    for (const polluters of cases) {
      const found = await isolated(count, pollutedBy(...polluters), suspected ? polluters : [])
      if (found.polluters.join() !== polluters.join()) throw new Error(`It missed ${polluters}.`)
      launches.push(found.launches)
    }
    return [name, Math.min(...launches), median(launches), Math.max(...launches)]
  }
  const each = range(255).map(polluter => [polluter])
  const pairs = range(2000)
    .map(() => 1 + among(254))
    .map(later => [among(later), later])
  table(
    ['Polluters', 'Fewest launches', 'Median', 'Most'],
    [
      await row('One of 256, given as `--suspect`', 255, each, true),
      await row('One of 256, the test just before', 255, each.slice(-1)),
      await row('One of 256, among the 16 before', 255, each.slice(-16)),
      await row('One of 256, anywhere', 255, each),
      await row('A pair of 256, anywhere', 255, pairs),
      await row(
        'One of 20,000, anywhere',
        19_999,
        range(50).map(() => [among(19_999)])
      )
    ]
  )
  const rows = []
  for (const rate of [0.1, 0.25, 0.5, 0.75]) {
    let named = 0
    for (let trial = 0; trial < 10_000; trial++)
      named += Number((await isolated(255, () => random() < rate)).polluters.length > 0)
    rows.push([percent(rate), percent(named / 10_000)])
  }
  table(['Rate of a flake with no polluter', 'Searches that name a polluter'], rows)
}

async function stress() {
  const { contested, family, measured, seeded } = await simulation()
  const random = seeded(1)
  const shareOf = (results, holds) => percent(results.filter(holds).length / results.length)
  const shapes = {
    'One test': rate => ({ thenFails: rate }),
    '12 tests, each by itself': rate => ({ size: 12, thenFails: rate }),
    '12 tests, half at once': rate => ({ size: 12, badRounds: 2 * rate, thenFails: 0.5 }),
    '12 tests, all at once': rate => ({ size: 12, badRounds: rate })
  }
  const rows = Object.entries(shapes).map(([name, shapeAt]) => {
    const sideAt = rate => family(shapeAt(rate), random)
    const contests = (before, after, trials) => range(trials).map(() => contested(sideAt(before), sideAt(after)))
    const [alike, fixed, worse] = [contests(0.1, 0.1, 2000), contests(0.1, 0, 500), contests(0.05, 0.25, 500)]
    const rates = range(2000).flatMap(() => measured(sideAt(0.1)).tests)
    const is =
      wanted =>
      ({ verdict }) =>
        verdict === wanted
    const found = (results, verdict) =>
      `${shareOf(results, is(verdict))}, ${median(results.map(({ rounds }) => rounds))} rounds`
    const missed = shareOf(rates, ({ low, high }) => low > 0.1 || high < 0.1)
    return [
      name,
      shareOf(alike, is('fixed')),
      shareOf(alike, is('worse')),
      missed,
      found(fixed, 'fixed'),
      found(worse, 'worse')
    ]
  })
  table(
    ['What fails', 'False `fixed`', 'False `worse`', 'Interval misses', '10% to 0: `fixed`', '5% to 25%: `worse`'],
    rows
  )
}

const wanted = process.argv.slice(2)
console.log(`Node.js ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`)
try {
  for (const [name, part] of Object.entries({ start, suite, output, isolate, stress }))
    if (wanted.length === 0 || wanted.includes(name)) await part()
} finally {
  rmSync(dir, { recursive: true })
}
