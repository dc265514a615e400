import { readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { folder, ROOT, runCli } from '../support/cli.js'
import { withGithub, zip } from '../support/github.js'
import { bump } from '../support/scenes.js'
import { reseed } from '../support/simulate.js'
import { recorded, verdicts } from '../support/triage.js'

const EXAMPLE = join(ROOT, 'examples/submodule-bump')
const report = body => `<testsuite name="s"><testcase classname="Kiln" name="Heats">${body}</testcase></testsuite>`
const FILES = { 'bad.xml': report('<failure message="too cold"/>'), 'good.xml': report('') }

test('the example is triaged with no token or network, and says that it is simulated', async () => {
  const { code, json } = await runCli([EXAMPLE, '--json'])
  expect([code, json.findings.map(({ verdict }) => verdict)]).toEqual([
    0,
    ['regression', 'hang', 'flaky', 'slow-runner', 'rate-limit']
  ])
  expect(json.notes[0]).toContain('simulated')
})

test('colour is for a terminal, and NO_COLOR turns it off', async () => {
  const [plain, coloured, refused] = await Promise.all(
    [{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(env => runCli([EXAMPLE], { env }))
  )
  expect(plain.stdout).toMatch(/^Blocking: fix 1 regression and 1 hang\n/)
  expect(coloured.stdout).not.toBe(plain.stdout)
  expect([stripVTControlCharacters(coloured.stdout), refused.stdout]).toEqual([plain.stdout, plain.stdout])
})

test.each([
  [['bad.xml'], 'unconfirmed Kiln.Heats', 1],
  [['bad.xml', 'bad.xml'], 'regression Kiln.Heats', 1],
  [['bad.xml', 'good.xml'], 'flaky Kiln.Heats (passes now)', 0],
  [['bad.xml', '--base', 'good.xml'], 'regression Kiln.Heats', 1],
  [['bad.xml', '--base', 'good.xml', '--base', 'bad.xml'], 'preexisting Kiln.Heats', 0],
  [['bad.zip'], 'unconfirmed Kiln.Heats', 1],
  [['bad.xml', '--config', 'known.yml'], 'known-issue Kiln.Heats', 0]
])('%j gives %s', async (args, verdict, code) => {
  const cwd = folder({
    ...FILES,
    'bad.zip': zip({ 'a.xml': FILES['bad.xml'] }),
    'known.yml': 'known-issues: [{ message: cold, ticket: 7, expiry: 2999-01-01 }]'
  })
  const result = await runCli([...args, '--json', '--fail-on', 'blocking'], { cwd })
  expect([verdicts(result.json), result.code]).toEqual([[verdict], code])
})

test('in a folder, files that are no results are passed over', async () => {
  const cwd = folder({
    'a/JUNIT.XML': recorded('pytest.xml'),
    'coverage.xml': '<coverage/>',
    'CMakeLists.txt': 'project(kiln)'
  })
  expect((await runCli([cwd, '--json'])).json).toMatchObject({ gaps: [], totals: { passed: 2, failed: 4 } })
})

test.each(['actions/runs/ID/job/5', 'pull/77/checks'])(
  'a URL of the form %s is triaged, and its saved run gives the same report',
  async path => {
    reseed(1)
    const { run, baseOf } = bump({ size: 10 })
    run.jobs[1].log = null
    const saved = join(folder(), 'saved')
    const url = `https://github.com/acme/libs/${path.replace('ID', run.id)}`
    const online = await withGithub({ run, base: baseOf(2) }, github =>
      runCli([url, '--json', '--save', saved], { github })
    )
    expect(online.json).toMatchObject({
      outcome: 'blocking',
      run: { baseRuns: 2 },
      gaps: [{ why: expect.stringContaining('404') }]
    })
    expect((await runCli([saved, '--json'])).json).toEqual(online.json)
  }
)

test.each([
  [[], 'Give a URL'],
  [['--nope'], "Unknown option '--nope'"],
  [['bad.xml', '--jsno'], 'Did you mean --json?'],
  [['histroy', 'acme/libs'], 'Did you mean history?'],
  [['bad.xml', '--html', '--no-digests'], 'Give --html a value'],
  [['bad.xml', '--html', '.'], '--html needs a file name, and . is a folder'],
  [['bad.xml', '--html', 'bad.xml/page.html'], 'a part of its path is a file'],
  [['bad.xml', '--config', '.'], 'The config file . cannot be read: it is a folder'],
  [['--branch', 'main', 'compare', 'a', 'b'], '--branch does not apply to compare'],
  [['--html', 'bad.xml', 'good.xml'], '--html would overwrite bad.xml'],
  [['compare', '-', '-'], 'Standard input can be read only once'],
  [['run', 'true', '-l'], 'Put -- before the test command'],
  [['run', 'true', '--config', 'x'], 'Put -- before the test command'],
  [['missing.log'], 'There is no file or folder missing.log'],
  [['bad.xml', '--fail-on', 'red'], '--fail-on must be one of'],
  [['bad.xml', '--save', 'x'], '--save does not apply'],
  [['bad.xml', '--config', 'bad.xml'], 'The config file bad.xml is invalid'],
  [['https://github.com/acme/libs'], 'is not the address of a run'],
  [['https://github.com/acme/libs/pull/1'], 'Set GH_TOKEN or GITHUB_TOKEN']
])('%j is a usage error', async (args, message) => {
  expect(await runCli(args, { cwd: folder(FILES) })).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message)
  })
})

test("a URL's host alone never gets the token", async () => {
  const result = await runCli(['http://127.0.0.1:1/acme/libs/pull/1'], {
    env: { GITHUB_API_URL: '', GH_TOKEN: 'simulated' }
  })
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('--api-url') })
})

test.each([
  ['{"format":2}', 'newer than this flake-triage'],
  ['{"format":1}', 'is not a saved run'],
  ['{"form', 'cannot be read as JSON']
])('the saved run %s is refused', async (manifest, message) => {
  expect(await runCli([folder({ 'run.json': manifest })])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message)
  })
})

test('many large reports, which threads share, give the same report as when they are compared with a base', async () => {
  const large = recorded('gtest.xml')
    .toString()
    .replace('</testsuite>', `<system-out>${'x'.repeat(9e6)}</system-out></testsuite>`)
  const cwd = folder({
    'a/1.xml': large,
    'a/2.xml': large,
    'a/3.xml': large.slice(0, -40),
    'a/4.xml': recorded('ctest4-junit.xml'),
    'base.xml': report('')
  })
  const [lone, compared] = await Promise.all(
    [[], ['--base', 'base.xml']].map(async more => (await runCli(['a', '--json', ...more], { cwd })).json)
  )
  expect(lone.totals).toEqual({ passed: 10, failed: 19, skipped: 11 })
  expect([lone.totals, lone.gaps, verdicts(lone)]).toEqual([compared.totals, compared.gaps, verdicts(compared)])
})

test('millions of elements are a gap, under a small heap', async () => {
  const cwd = folder({ 'a.xml': `<testsuite>${'<a/>'.repeat(2e7)}</testsuite>` })
  expect((await runCli(['a.xml', '--json'], { cwd, node: ['--max-old-space-size=512'] })).json.gaps).toMatchObject([
    { why: expect.stringContaining('3,000,000 elements') }
  ])
})

test('a gigabyte with no newline is a gap, under a small heap', async () => {
  const path = join(folder(), 'huge.log')
  writeFileSync(path, '')
  truncateSync(path, 2 ** 30)
  const { json } = await runCli([path, '--json'], { node: ['--max-old-space-size=64'] })
  expect(json).toMatchObject({
    outcome: 'blocking',
    gaps: [{ why: expect.stringContaining('line longer than the limit') }]
  })
})

test('--version and --help answer', async () => {
  expect((await runCli(['--version'])).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version
  )
  expect(await runCli(['--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Examples') })
})

test('each command has its own help, which lists only its flags', async () => {
  const { code, stdout } = await runCli(['compare', '--help'])
  expect([code, stdout.match(/--[a-z-]+/g)]).toEqual([0, ['--json', '--config', '--help']])
})

test('a file whose name is close to a command is triaged', async () => {
  const cwd = folder({ exports: FILES['bad.xml'] })
  expect((await runCli(['exports', '--json'], { cwd })).json.outcome).toBe('blocking')
})

test('a folder named run is triaged, unless a command follows', async () => {
  const cwd = folder({ 'run/a.xml': FILES['bad.xml'] })
  expect((await runCli(['--json', 'run'], { cwd })).json.outcome).toBe('blocking')
  expect((await runCli(['run', process.execPath, '--', '-p', '6 * 7'], { cwd })).stderr).toContain('Put -- before')
  expect((await runCli(['run', '--', process.execPath, '-p', '6 * 7'], { cwd })).stdout).toContain('42')
})
