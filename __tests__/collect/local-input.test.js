import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { createTar } from 'nanotar'
import { Gaps } from '../../src/collect/gaps.ts'
import { addPackedReports } from '../../src/collect/files/report-files.ts'
import { triageFiles } from '../../src/pipeline.ts'
import { filesAt } from '../../src/collect/files/local-files.ts'
import { CLI, folder } from '../support/cli.js'
import { zip } from '../support/github.js'
import { failedStep } from '../support/triage.js'

const report = body => `<testsuite name="s"><testcase classname="Kiln" name="Vents">${body}</testcase></testsuite>`
const [PASSING, FAILING] = [report(''), report('<failure message="shut"/>')]
const gtest = result =>
  `[==========] Running 1 test from 1 test suite.\n[ RUN      ] Kiln.Heats\n[${result}] Kiln.Heats (1 ms)\n[==========] 1 test from 1 test suite ran.`
const RED = failedStep(gtest('  FAILED  '))
const GREEN = failedStep(gtest('       OK ')).replace(/.*##\[error\].*\n/, '')
const tar = files => Buffer.from(createTar(Object.entries(files).map(([name, data]) => ({ name, data }))))
const listed = (job, log) => log.replace(/^(?=.)/gm, `${job}\tUNKNOWN STEP\t`)

/** Each argument is the files of one attempt, which are given as a folder. */
async function triageFolders(...folders) {
  const attempts = await Promise.all(folders.map(files => filesAt(folder(files))))
  return (await triageFiles({ job: 'the job', attempts, base: [] }, { path: '', read: async () => undefined })).report
}

const failing = ({ findings }) =>
  findings.flatMap(({ subjects }) =>
    subjects.filter(({ stillFailing }) => stillFailing).map(({ job, test }) => `${job}: ${test}`)
  )

test.each([
  ['job.log.gz', gzipSync(RED)],
  ['job.log', gzipSync(RED)],
  ['job.log.1', RED],
  ['stdout', RED],
  ['logs.zip', zip({ 'deep/job.txt': RED })],
  ['logs.tgz', gzipSync(tar({ 'job.log.gz': gzipSync(RED) }))],
  ['job.log', `<stdin>:1:1: warning: odd\n${RED}`],
  ['job.log', `{"level":"info"}\n${RED}`]
])('a log in %s beside a passing report is read', async (name, content) => {
  const triage = await triageFolders({ 'junit.xml': PASSING, [name]: content })
  expect([failing(triage), triage.gaps]).toEqual([['the job: Kiln.Heats'], []])
})

test.each([
  ['job.log.gz', gzipSync(GREEN).subarray(0, -9), 'unexpected end'],
  ['job.log.xz', Buffer.from('fd377a585a000004', 'hex'), 'compressed with xz'],
  ['logs.zip', 'no archive', 'zip'],
  ['logs.tar', tar({ 'a.xml': PASSING, 'b.xml': FAILING }).subarray(0, 1024), 'cut short'],
  ['job.log.gz', [1, 2, 3, 4, 5].reduce(bytes => gzipSync(bytes), GREEN), 'levels deep'],
  ['results.json', '{"stats":{"tests":1,"failures":0}}', 'is not read'],
  ['ctrf.json', '{"reportFormat":"CTRF","results":{"tes', 'JSON cannot be read'],
  ['output.xml', '<robot/>', 'is not read'],
  ['results.trx', '', 'it is empty'],
  ['job.log', GREEN.replace(/.*Cleaning up.*/, ''), 'stops before the end'],
  ['suite.out', 'checked 9 kilns, 2 failed', 'does not say how it ended']
])('an unread %s beside a passing report is a gap, and no pass', async (name, content, why) => {
  expect(await triageFolders({ 'junit.xml': PASSING, [name]: content })).toMatchObject({
    outcome: 'blocking',
    gaps: [{ what: expect.stringContaining(name), why: expect.stringContaining(why) }]
  })
})

test('files that are plainly no test results are passed over', async () => {
  const others = {
    'package.json': '{"scripts":{"test":"jest"}}',
    'coverage.xml': '<coverage/>',
    'server.log': 'ERROR the client went away',
    'source.tar.gz': gzipSync(tar({ 'kiln.c': 'int main;', 'notes.txt': 'none' })),
    'run.sh': gtest('  FAILED  ')
  }
  expect(await triageFolders({ 'junit.xml': PASSING, ...others })).toMatchObject({ outcome: 'passed', gaps: [] })
})

describe('several jobs in one input', () => {
  const ARCHIVE = {
    '0_linux.txt': RED,
    '1_mac.txt': GREEN,
    'linux/3_Run tests.txt': RED,
    'linux/system.txt': 'Waiting'
  }

  test.each([
    ["a run's log archive", { 'logs.zip': zip(ARCHIVE) }],
    ['that archive unpacked', ARCHIVE],
    ['the output of gh', { 'run.log': listed('linux', RED) + listed('mac', GREEN) }],
    ["a folder of runners' logs", { 'linux.log': RED, 'mac.log': GREEN }]
  ])("in %s, one job's pass is no retry of another's failure", async (_, files) => {
    const triage = await triageFolders(files)
    expect(failing(triage)).toEqual(['linux: Kiln.Heats'])
    expect(triage).toMatchObject({ gaps: [], run: { jobs: 2 }, totals: { passed: 1, failed: 1 } })
  })

  test('jobs are matched by name across attempts', async () => {
    const first = { 'logs.zip': zip(ARCHIVE) }
    expect((await triageFolders(first, { 'logs.zip': zip({ '4_linux.txt': GREEN }) })).outcome).toBe('passed')
    expect((await triageFolders(first, { 'run.log': listed('mac', GREEN) })).outcome).toBe('blocking')
  })

  test('a log that names no job is an attempt of the only job that is named', async () => {
    expect((await triageFolders({ 'a.log': listed('linux', RED) }, { 'b.log': GREEN })).outcome).toBe('passed')
  })
})

test.each([
  ['a log', RED, 'Kiln.Heats'],
  ['a compressed report', gzipSync(FAILING), 'Kiln.Vents']
])('%s is read from standard input', (_, input, test) => {
  const { stdout } = spawnSync(process.execPath, [CLI, '-', '--json'], { input, cwd: folder(), encoding: 'utf8' })
  expect(failing(JSON.parse(stdout))).toEqual([`the job: ${test}`])
})

test('an empty file that is named is no pass', async () => {
  const dir = folder({ 'a.xml': PASSING, 'job.log': '' })
  const files = [...(await filesAt(join(dir, 'a.xml'))), ...(await filesAt(join(dir, 'job.log')))]
  const { report } = await triageFiles({ job: 'j', attempts: [files], base: [] }, { read: async () => undefined })
  expect(report.outcome).toBe('blocking')
})

test.each([
  ['reports at any depth', zip({ 'a.xml.gz': gzipSync(FAILING), 'b.zip': zip({ 'b.xml': PASSING }) }), 2, false],
  ['a bare CTRF file', Buffer.from('{"reportFormat":"CTRF","results":{"tests":[]}}'), 1, false],
  ['logs, which are left', zip({ 'job.log': RED }), 0, false],
  ['other JSON with no failure', zip({ 'a.json': '{"tests":1,"failures":0}' }), 0, false],
  ['other JSON with a failure', zip({ 'a.json': '{"tests":1,"failures":1}' }), 0, true],
  ['bare text', Buffer.from('some words'), 0, true]
])('an artifact may hold %s', async (_, bytes, reports, lostReports) => {
  const found = { reports: [], lostReports: false }
  await addPackedReports(found, bytes, 'results', 'the artifact', new Gaps())
  expect([found.reports.length, found.lostReports]).toEqual([reports, lostReports])
})

test('a packed saved run is refused, and is a gap where it is only found', async () => {
  const saved = { 'saved/run.json': '{"format":1}', 'saved/logs/7.log': RED }
  const files = { 'saved.tgz': gzipSync(tar(saved)), 'saved.zip': zip(saved) }
  for (const name of Object.keys(files)) {
    const attempts = [await filesAt(join(folder(files), name))]
    const triage = triageFiles({ job: 'the job', attempts, base: [] }, { path: '', read: async () => undefined })
    await expect(triage).rejects.toThrow('holds a saved run. Unpack it first')
  }
  const { gaps } = await triageFolders({ 'junit.xml': PASSING, ...files })
  expect(gaps.map(({ why }) => why)).toEqual(Array(2).fill(expect.stringContaining('holds a saved run')))
})

test('a step that failed after its tests passed still blocks if its closing line has no-break spaces', async () => {
  const log = failedStep(gtest('       OK ')).replace(/.*##\[error\].*/, line => line.replaceAll(' ', '\u00a0'))
  expect(log).toMatch(/Z\u00a0##\[error\]/)
  expect((await triageFolders({ 'job.log': log })).outcome).toBe('blocking')
})
