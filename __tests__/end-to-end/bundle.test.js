// Large packages have files that load on first use. These runs reach those that most runs leave unread.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { folder, runCli } from '../support/cli.js'

const VENDOR = join(import.meta.dirname, '../../dist/vendor')
const LIST_FILES = "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')))"

/** Triages one file, and gives its finding and the bundle's files that were loaded. */
async function triage(name, content) {
  const dir = folder({ [name]: content, 'list.cjs': LIST_FILES })
  const { json, stderr } = await runCli([join(dir, name), '--json'], { node: ['--require', join(dir, 'list.cjs')] })
  return { finding: json.findings[0], loaded: stderr.split('\n').map(path => path.split(/[\\/]/).at(-1)) }
}

const report = message =>
  `<testsuite name="kiln"><testcase name="heats"><failure message="${message}"/></testcase></testsuite>`

test('a report is read without the large packages', async () => {
  const { finding, loaded } = await triage('report.xml', report('too cold'))
  expect(finding.message).toBe('too cold')
  expect(readdirSync(VENDOR).filter(file => loaded.includes(file))).toEqual([])
})

test('the shapes of tokens are loaded only for text that may hold one', async () => {
  const hasShapes = ({ loaded }) => loaded.some(file => file.startsWith('secretlint'))
  const token = `npm_${'aB3'.repeat(12)}`
  const green = `<testsuite name="kiln"><testcase name="heats"><system-out>${token}</system-out></testcase></testsuite>`
  expect(hasShapes(await triage('report.xml', green))).toBe(false)
  expect(hasShapes(await triage('report.xml', report('test_heats_the_kiln_to_900_degrees failed')))).toBe(false)
  const red = await triage('report.xml', report(`refused ${token}`))
  expect([hasShapes(red), red.finding.message]).toEqual([true, 'refused ***'])
})

test('a report in Shift_JIS is decoded', async () => {
  const xml = `<?xml version="1.0" encoding="Shift_JIS"?>${report('\x8e\xb8\x94\x73')}`
  expect((await triage('report.xml', Buffer.from(xml, 'latin1'))).finding.message).toBe('失敗')
})

test('a report that declares an entity is read, and the entity is not expanded', async () => {
  const xml = `<!DOCTYPE testsuite [<!ENTITY cold "frozen">]>${report('&cold;')}`
  expect((await triage('report.xml', xml)).finding.message).toBe('&cold;')
})
