// npm run bench -- [--mikepenz DIR] [--dorny DIR] [--test-summary DIR] [--log FILE] [--rounds N] [part of a row's name]...
import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import * as inputs from './inputs.mjs'
import { byTurns } from './measure.mjs'
import { ownAction, ownCommand, ownExport, PEERS, readline } from './runners.mjs'
import { branch, throughAction, throughCommand, world } from './runs.mjs'

const { values, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    log: { type: 'string' },
    rounds: { type: 'string', default: '5' },
    ...Object.fromEntries(Object.keys(PEERS).map(name => [name, { type: 'string' }]))
  }
})
const peers = Object.entries(PEERS)
  .filter(([name]) => values[name])
  .map(([name, start]) => [name, start(resolve(values[name]))])

const reports = (make, options) => dir => {
  const expected = make(dir, options)
  // One of the peers lists the files that git tracks.
  execFileSync('git', ['init', '--quiet'], { cwd: dir })
  return {
    expected,
    runners: {
      action: ownAction('*.xml')(dir),
      command: ownCommand(['.'])(dir),
      ...Object.fromEntries(peers.map(([name, start]) => [name, start(dir)]))
    }
  }
}
const log = (make, options) => dir => ({
  expected: make(dir, options),
  runners: { action: ownAction('job.log')(dir), command: ownCommand(['job.log'])(dir), readline: readline(dir) }
})
const page = options => dir => ({
  expected: inputs.gtestReports(dir, options),
  runners: { command: ownCommand(['report-0.xml', '--html', 'page.html'])(dir) }
})
const workflow = options => dir => {
  const served = world(options)
  return {
    expected: { findings: options.green ? 0 : 5 },
    runners: { action: throughAction(served, dir), command: throughCommand(served, dir) }
  }
}
const past = runs => dir => {
  const [served, inputs] = [branch(runs), { 'history-runs': String(runs), 'max-requests': '900', logs: 'all' }]
  const flags = Object.entries(inputs).map(([name, value]) => `--${name}=${value}`)
  return {
    expected: { findings: 1 },
    runners: {
      action: throughAction(served, dir, { ...inputs, mode: 'history' }),
      command: throughCommand(served, dir, () => ['history', 'acme/libs', ...flags])
    }
  }
}
const repeated = (executions, start) => dir => ({
  expected: inputs.repeatedLogs(dir, { executions }),
  runners: { command: start(dir) }
})
const compare = ownCommand(['compare', 'before.log', 'after.log'], ({ verdict }) => ({ verdict }))

const WORK = {
  '20 cases': reports(inputs.gtestReports, { count: 20, every: 10 }),
  '70,000 cases in 1 file': reports(inputs.gtestReports, { count: 70_000 }),
  '70,000 cases in 8 files': reports(inputs.gtestReports, { count: 70_000, files: 8 }),
  '700,000 cases in 80 files': reports(inputs.gtestReports, { count: 700_000, files: 80 }),
  '2,000 failures of 4,000': reports(inputs.gtestReports, { count: 4000, every: 2, causes: 200 }),
  '20,000 failures of 40,000': reports(inputs.gtestReports, { count: 40_000, every: 2, causes: 2000 }),
  '200,000 failures of 400,000': reports(inputs.gtestReports, { count: 400_000, files: 8, every: 2, causes: 2000 }),
  '5,000 cases with 77 MB of output': reports(inputs.chattyReport, { count: 5000, lines: 200 }),
  'ctest log, 200 MB': log(inputs.ctestLog, { megabytes: 200 }),
  'ctest log, 2 GB': log(inputs.ctestLog, { megabytes: 2000 }),
  'ctest log of bare results, 200 MB': log(inputs.ctestLog, { megabytes: 200, chatter: 0 }),
  'pytest log, 100 MB': log(inputs.pytestLog, { megabytes: 100 }),
  'lit log, 100 MB': log(inputs.litLog, { megabytes: 100 }),
  'jest log, 100 MB': log(inputs.jestLog, { megabytes: 100 }),
  'go log, 100 MB': log(inputs.goLog, { megabytes: 100 }),
  'cargo log, 100 MB': log(inputs.cargoLog, { megabytes: 100 }),
  'Maven log, 100 MB': log(inputs.mavenLog, { megabytes: 100 }),
  'TAP log, 100 MB': log(inputs.tapLog, { megabytes: 100 }),
  'build log, 200 MB': log(inputs.buildLog, { megabytes: 200 }),
  'compiler log with warnings, 100 MB': log(inputs.compilerLog, { megabytes: 100 }),
  'log of 5 MB lines, 200 MB': log(inputs.longLineLog, { megabytes: 200 }),
  // Nothing was planted in it, so its counts are not checked.
  ...(values.log && { 'the given log': log(dir => copyFileSync(values.log, join(dir, 'job.log'))) }),
  'HTML page, 2,000 failures': page({ count: 4000, every: 2, causes: 2000 }),
  'run of 110 jobs, 4 attempts': workflow({ jobs: 110 }),
  'run of 110 jobs, 5 base runs': workflow({ jobs: 110, baseRuns: 5 }),
  'run of 110 jobs, all green': workflow({ jobs: 110, green: true }),
  'run of 1,100 jobs, 4 attempts': workflow({ jobs: 1100 }),
  'history of 50 runs': past(50),
  'history of 200 runs': past(200),
  'compare, 26,000 executions a side': repeated(26_000, compare),
  'compare, 1,000,000 executions a side': repeated(1_000_000, compare),
  'export, 1,000,000 rows': repeated(1_000_000, ownExport)
}

console.log(`Node.js ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, median of ${values.rounds}\n`)
console.log(
  '| Work | Program | Seconds | CPU seconds | Peak MiB | Requests | Fastest other ÷ this |\n|---|---|---|---|---|---|---|'
)
for (const [work, prepare] of Object.entries(WORK)) {
  if (wanted.length > 0 && !wanted.some(part => work.includes(part))) continue
  const dir = mkdtempSync(join(tmpdir(), 'flake-triage-bench-'))
  try {
    const { runners, expected } = prepare(dir)
    const rows = await byTurns(runners, expected, Number(values.rounds))
    const isOwn = ({ name }) => name === 'action' || name === 'command'
    const fastest = Math.min(...rows.filter(row => !isOwn(row) && row.right).map(({ seconds }) => seconds))
    for (const row of rows) {
      const ratio = isOwn(row) && fastest < Infinity ? `${(fastest / row.seconds).toFixed(2)}×` : ''
      console.log(
        `| ${work} | ${row.name}${row.right ? '' : ' (WRONG COUNTS)'} | ${row.seconds.toFixed(3)} | ${row.cpuSeconds.toFixed(3)} | ${row.mebibytes.toFixed(0)} | ${row.requests ?? ''} | ${ratio} |`
      )
      if (isOwn(row) && !row.right) process.exitCode = 1
    }
  } finally {
    rmSync(dir, { recursive: true })
  }
}
