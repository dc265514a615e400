// Files that are empty, cut or corrupt never pass, and files that are written never replace a whole one with less.
import { spawnSync } from 'node:child_process'
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { collectFiles } from '../../src/collect/files/from-files.ts'
import { Gaps } from '../../src/collect/gaps.ts'
import { addPackedReports } from '../../src/collect/files/report-files.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { filesAt } from '../../src/collect/files/local-files.ts'
import { Recorder } from '../../src/collect/sources/recorder.ts'
import { replaceFile } from '../../src/collect/files/replace-file.ts'
import { SavedRun } from '../../src/collect/sources/saved-run.ts'
import { judge } from '../../src/judge/judge.ts'
import { CLI, folder } from '../support/cli.js'
import { zip } from '../support/github.js'
import { SCOPE, TODAY } from '../support/triage.js'

const GREEN = '<testsuite><testcase classname="Kiln" name="heats"/></testsuite>'
const CTRF = '{"reportFormat":"CTRF","results":{"tool":{"name":"any"},"tests":[{"name":"a","status":"failed"}]}}'

async function triageBesideGreen(files) {
  const attempts = [await filesAt(folder({ 'green.xml': GREEN, ...files }))]
  return judge(
    await collectFiles({ job: 'job', attempts, base: [] }, DEFAULT_CONFIG, new Gaps()),
    DEFAULT_CONFIG,
    TODAY
  )
}

async function losesReportsInArtifact(files) {
  const found = { reports: [], lostReports: false }
  await addPackedReports(found, zip({ 'green.xml': GREEN, ...files }), 'results', 'results', new Gaps())
  return found.lostReports || found.reports.some(({ cut }) => cut)
}

function withWrongChecksum(archive) {
  const at = archive.lastIndexOf('PK\u0001\u0002') + 16
  archive[at] ^= 1
  return archive
}

test.each([
  ['ctrf.json', CTRF.slice(0, 18), 'cut short or damaged'],
  ['ctrf.json', '{"results":{"tool":{"name":"any"}', 'cut short or damaged'],
  ['ctrf.json', 'Internal Server Error', 'cut short or damaged'],
  ['ctrf.json', Buffer.alloc(64), 'cut short or damaged'],
  ['junit.xml', '<!DOCTYPE html><html><body>Not Found</body></html>', 'web page'],
  ['xunit.xml', '<assembly name="Pot.dll" run-date="2026', 'cut short'],
  ['junit.xml.gz', '', 'it is empty'],
  ['junit.xml.gz', Buffer.from([0x1f]), 'cut short or damaged'],
  ['junit.xml.gz', gzipSync(GREEN).subarray(0, -4), 'unexpected end'],
  ['shard-2.gz', '', 'it is empty'],
  ['junit.xml.zst', '', 'it is empty'],
  ['results.tgz', '', 'it is empty'],
  ['results.tgz', gzipSync(''), 'it is empty'],
  ['results.tar', '', 'it is empty'],
  ['results.tar', 'junit.xml\0\0\0', 'cut short'],
  ['results.7z', '', 'it is empty'],
  ['results.zip', withWrongChecksum(zip({ 'junit.xml': GREEN })), 'checksum']
])('a damaged %s beside a green report is a gap, in a folder and in an artifact (%#)', async (name, content, why) => {
  const report = await triageBesideGreen({ [name]: content })
  expect([report.outcome, report.gaps]).toEqual([
    'blocking',
    [expect.objectContaining({ why: expect.stringContaining(why) })]
  ])
  expect(await losesReportsInArtifact({ [name]: content })).toBe(true)
})

test('a compressed report with no other extension is read', async () => {
  expect(await triageBesideGreen({ 'shard-2.gz': gzipSync(CTRF) })).toMatchObject({ totals: { failed: 1 }, gaps: [] })
})

test('an empty compressed log is a gap', async () => {
  expect((await triageBesideGreen({ 'job.log.gz': '' })).outcome).toBe('blocking')
})

test('a CTRF report is a gap wherever it is cut', async () => {
  for (let length = 0; length < CTRF.length; length++)
    expect([length, await losesReportsInArtifact({ 'ctrf.json': CTRF.slice(0, length) })]).toEqual([length, true])
})

test.each([
  ['tsconfig.json', '// Settings\n{ "a": "}\\"", /* [ */ "b": [1,], }\n'],
  ['seed.json', '42\n'],
  ['events.json', '{"at":1}\n{"at":2}\n'],
  ['stderr.txt', ''],
  ['unpacked.xml.gz', GREEN],
  ['weights.gz', gzipSync(Buffer.alloc(4096, 7))]
])('a sound %s beside a green report is no gap', async (name, content) => {
  expect(await triageBesideGreen({ [name]: content })).toMatchObject({ outcome: 'passed', gaps: [] })
  expect(await losesReportsInArtifact({ [name]: content })).toBe(false)
})

describe('an interrupted --save', () => {
  async function interrupted() {
    const parent = folder()
    const source = { target: {}, log: (_job, read) => read([Buffer.from('1 passed\n')]) }
    const recorder = await Recorder.open(source, join(parent, '7'), SCOPE, TODAY)
    await recorder.log({ id: 1 }, async chunks => {
      for await (const chunk of chunks) expect(chunk).toHaveLength(9)
    })
    return parent
  }

  test('is refused as a saved run, and inside another folder', async () => {
    const parent = await interrupted()
    await expect(SavedRun.open(join(parent, '7'))).rejects.toThrow('--save did not finish')
    await expect(filesAt(parent)).rejects.toThrow('holds a saved run')
  })

  test('is known by its layout if it has no run.json', async () => {
    await expect(filesAt(folder({ 'logs/1.log': 'a', 'artifacts/2.zip': 'b' }))).rejects.toThrow('did not finish')
    expect(await filesAt(folder({ 'logs/1.log': 'a', 'logs/2.log': 'b' }))).toHaveLength(2)
  })
})

describe('replacing a file', () => {
  test('--html leaves the old page when the new one fits only in part', () => {
    const cwd = folder({ 'junit.xml': GREEN, 'page.html': 'the old page' })
    // A limit on the size of files stops a write partway, as a full disk does.
    const command = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, CLI, 'junit.xml', '--html', 'page.html']
    const { status, stderr } = spawnSync('sh', command, { cwd, encoding: 'utf8' })
    expect([status, stderr]).toEqual([2, expect.stringContaining('page.html cannot be written')])
    expect(readFileSync(join(cwd, 'page.html'), 'utf8')).toBe('the old page')
    expect(readdirSync(cwd).sort()).toEqual(['junit.xml', 'page.html'])
  })

  test('keeps a link and the permissions', () => {
    const cwd = folder({ 'page.html': 'old' })
    const [page, link] = [join(cwd, 'page.html'), join(cwd, 'latest.html')]
    chmodSync(page, 0o664)
    symlinkSync(page, link)
    replaceFile(link, ['n', 'ew'])
    expect([readFileSync(page, 'utf8'), statSync(page).mode & 0o777]).toEqual(['new', 0o664])
    expect(lstatSync(link).isSymbolicLink()).toBe(true)
  })
})
