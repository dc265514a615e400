// npm run bench:growth -- [--rounds N] [part of a row's name]...: each feature at its usual size and at ten times that.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { reseed } from '../__tests__/support/simulate.js'
import * as files from './feature-files.mjs'
import * as runs from './feature-runs.mjs'
import { byTurns, runNode } from './measure.mjs'
import { DIST, ownAction, ownCommand } from './runners.mjs'
import { throughAction, throughCommand } from './runs.mjs'

const { values, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' } }
})
const MOST_REQUESTS = '900'

const subjectsWith = verdict => report => ({
  subjects: report.findings.filter(finding => finding.verdict === verdict).flatMap(({ subjects }) => subjects).length
})

// Both programs also write the HTML page.
const served = make => (dir, size) => {
  const { world, verdict, subjects } = make(size)
  const argsOf = url => [url, '--max-requests', MOST_REQUESTS, '--html', 'page.html']
  const action = throughAction(world, dir, { 'max-requests': MOST_REQUESTS, html: 'true' }, subjectsWith(verdict))
  return { subjects, runners: { action, command: throughCommand(world, dir, argsOf, subjectsWith(verdict)) } }
}
const local = make => (dir, size) => {
  const { verdict, subjects } = make(dir, size)
  const action = ownAction('*.{xml,log,txt}', subjectsWith(verdict))(dir)
  return { subjects, runners: { action, command: ownCommand(['.'], subjectsWith(verdict))(dir) } }
}

const besideBase = make => (dir, size) => {
  const { verdict, subjects } = make(dir, size)
  return { subjects, runners: { command: ownCommand(['job.log', '--base', 'base.log'], subjectsWith(verdict))(dir) } }
}

/** The action writes the tickets, and the command only plans them. */
function past(dir, size) {
  const branch = runs.flakyBranch(size)
  const countsOf = ({ flakes }) => ({ subjects: flakes.filter(({ members }) => members === 1).length })
  const inputs = { mode: 'history', 'history-runs': '20', tickets: 'true' }
  const action = () => throughAction({ ...branch, issues: [] }, dir, inputs, countsOf)()
  const args = ['history', 'acme/libs', '--history-runs', '20', '--tickets']
  const command = throughCommand({ ...branch, issues: [] }, dir, () => args, countsOf)
  return { subjects: size, runners: { action, command } }
}

function compared(dir, size) {
  files.beforeAndAfter(dir, size, 10)
  const countsOf = ({ tests }) => ({ subjects: tests.filter(({ members }) => !members).length })
  return { subjects: size, runners: { command: ownCommand(['compare', 'before.log', 'after.log'], countsOf)(dir) } }
}

function quarantined(dir, size) {
  files.beforeAndAfter(dir, size, 1)
  writeFileSync(join(dir, 'config.yml'), '')
  const args = ['quarantine', 'before.log', 'after.log', '--file', 'config.yml', '--ticket', '1']
  const command = async () => {
    const result = await runNode([join(DIST, 'cli.js'), ...args], dir)
    return { ...result, counts: { subjects: result.stdout.split('- test:').length - 1 } }
  }
  return { subjects: size, runners: { command } }
}

function excluded(dir, size) {
  const tests = files.categories(dir, size).map(name => `--test=${name}`)
  const args = ['quarantine', 'job.log', '--file', 'test_categories.yaml', '--ticket', '1', ...tests]
  const countsOf = ({ effects }) => ({
    subjects: effects.find(({ category }) => category === 'standard').stopped.length
  })
  return { subjects: tests.length, runners: { command: ownCommand(args, countsOf)(dir) } }
}

const FEATURES = {
  'failures that the base has too': [500, served(runs.brokenBase)],
  'flakes in a shuffled suite': [200, served(runs.flakes)],
  'failing cases of one parameterised test': [200, served(runs.family)],
  'failures after a GPU fault': [1000, served(runs.knockOns)],
  'known issues': [200, served(runs.knownIssues)],
  'jobs that fail in an unknown tool': [10, served(runs.unknownTools)],
  'jobs with other names on the base': [110, served(runs.renamedLanes)],
  'hosts, a fifth of them sick': [20, served(runs.sickHosts)],
  'ctest entries of one case': [5000, served(runs.entries)],
  'failures of one repeated test': [500, served(runs.repeatedFailure)],
  'lines in each of 20 old failures': [100, served(runs.longMessages)],
  'commands after an old failure': [30, served(runs.plannedWork)],
  'suspect commits': [300, served(runs.suspects)],
  'failed test steps, with a base': [900, besideBase(files.failedSteps)],
  'failed build steps, with a base': [900, besideBase(files.failedBuilds)],
  'Surefire reports': [500, local(files.surefireReports)],
  'pytest tracebacks': [300, local(files.pytestTracebacks)],
  'failing Go packages': [300, local(files.goPackages)],
  'lint errors': [5000, local(files.lintErrors)],
  'steps of one job': [100, local(files.manySteps)],
  'job logs in a folder': [110, local(files.jobLogs)],
  'entries in a ctest report': [5000, local(files.ctestReport)],
  'flakes in a history of 20 runs, with tickets': [100, past],
  'failing tests in `compare`': [200, compared],
  'flakes in `quarantine`': [100, quarantined],
  'tests whose exclusion `quarantine` works out': [7000, excluded]
}

async function measure(prepare, size) {
  const dir = mkdtempSync(join(tmpdir(), 'flake-triage-bench-'))
  try {
    reseed(size)
    const { runners, subjects } = prepare(dir, size)
    return await byTurns(runners, { subjects }, Number(values.rounds))
  } finally {
    rmSync(dir, { recursive: true })
  }
}

const cell = ({ seconds, cpuSeconds, mebibytes, right }) =>
  `${seconds.toFixed(2)} s (CPU ${cpuSeconds.toFixed(2)}), ${mebibytes.toFixed(0)} MiB${right ? '' : ' (WRONG COUNTS)'}`

console.log(`Node.js ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, median of ${values.rounds}\n`)
console.log('| Usual size | Action | Command | Action, 10× | Command, 10× |\n|---|---|---|---|---|')
for (const [feature, [size, prepare]] of Object.entries(FEATURES)) {
  if (wanted.length > 0 && !wanted.some(part => feature.includes(part))) continue
  const sizes = [await measure(prepare, size), await measure(prepare, size * 10)]
  const cells = sizes.flatMap(rows => ['action', 'command'].map(program => rows.find(({ name }) => name === program)))
  console.log(
    `| ${size.toLocaleString('en-US')} ${feature} | ${cells.map(row => (row ? cell(row) : '')).join(' | ')} |`
  )
  if (sizes.flat().some(({ right }) => !right)) process.exitCode = 1
}
