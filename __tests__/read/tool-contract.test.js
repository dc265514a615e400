// What the accounting needs of every reader, checked on every recording.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { KeptResults, Output } from '../../src/read/console/output.ts'
import { IN_STEPS } from '../../src/read/tools/consoles.ts'
import { TOOLS } from '../../src/read/tools/index.ts'
import { failedNames, fixture, FIXTURES, jobLog, recording, scene, stepOf } from './scenes.js'

const scenes = readdirSync(FIXTURES, { recursive: true })
  .filter(path => path.endsWith('.log') && !path.startsWith('endings'))
  .map(path => path.slice(0, -'.log'.length).replaceAll('\\', '/'))
const failing = scenes.filter(path => path.endsWith('/fail'))
const harnessOf = path => (path.startsWith('node-test/tap') ? 'tap' : path.split('/')[0])
const newOutput = () => new Output({ origin: 'log', source: 'step' }, new KeptResults(), IN_STEPS)

const OTHER_PROGRAMS = [
  'Jest: "global" coverage threshold for lines (90%) not met: 57%',
  '/home/runner/app/src/label.js',
  "  3:7  error  'unused' is assigned a value but never used  no-unused-vars",
  'shop/label.py:12: error: Incompatible return value type',
  '    Error: the schema is out of date',
  '[ERROR] Failed to execute goal org.jacoco:jacoco-maven-plugin:0.8.12:check (check) on project shop: Coverage checks have not been met.'
]

test.each(scenes)('%s is read by its own tool alone', async path => {
  // Without its summary, only the command tells Mocha's and Jasmine's lines from those of any program.
  const { sessions } = await stepOf(scene(path, /^(?:mocha|jasmine)/.test(path) ? `npx ${harnessOf(path)}` : undefined))
  expect(new Set(sessions.map(({ harness }) => harness))).toEqual(new Set([harnessOf(path)]))
})

test('no reader opens a run in the recordings of the other tools', async () => {
  const patterned = new Set(scenes.map(harnessOf))
  for (const file of readdirSync(join(FIXTURES, '../recorded')).filter(name => name.endsWith('.log'))) {
    const { sessions } = await stepOf(jobLog(fixture(`../recorded/${file}`), 1))
    const foreign = sessions.filter(({ harness }) => patterned.has(harness) && !file.startsWith(harness))
    expect([file, foreign]).toEqual([file, []])
  }
})

test.each(failing)('%s claims nothing that another program prints after it', path => {
  for (const other of OTHER_PROGRAMS) {
    const output = newOutput()
    for (const line of recording(path).output.split('\n')) output.read(line.trimEnd(), '')
    expect([other, output.read(other, '')]).toEqual([other, false])
  }
})

test('every tool names the same failures after any other has run in the step', async () => {
  const alone = await Promise.all(failing.map(async path => failedNames(await stepOf(scene(path)))))
  for (const [first, before] of failing.entries())
    for (const [second, after] of failing.entries()) {
      const step = await stepOf(jobLog(recording(before).output + recording(after).output, 1))
      expect([before, after, failedNames(step)]).toEqual([
        before,
        after,
        [...new Set([...alone[first], ...alone[second]])].sort()
      ])
    }
})

test.each(failing)('%s, cut at any line, never looks complete while it lacks a failure', async path => {
  const lines = recording(path).output.split('\n')
  const all = failedNames(await stepOf(scene(path)))
  for (let length = 1; length < lines.length; length++) {
    const step = await stepOf(jobLog(lines.slice(0, length).join('\n'), 1))
    const named = failedNames(step)
    const looksComplete = step.sessions.every(session => session.finished && !session.unnamedFailures)
    if (looksComplete && named.length > 0) expect([length, named.length]).toEqual([length, all.length])
  }
})

test.each([
  ['go/verbose', '=== RUN   TestDrainsTheQueue', 'TestDrainsTheQueue'],
  ['go/json', '"Output":"=== RUN   TestDrainsTheQueue', 'TestDrainsTheQueue'],
  ['cargo/hang', 'drains_the_queue', 'tests::drains_the_queue'],
  ['nextest/hang', 'SLOW', 'shop tests::drains_the_queue'],
  ['playwright/line', '[7/14]', '[narrow] › cart.spec.cjs › Cart › drains the queue'],
  ['surefire/fail', 'Running shop', 'shop.CartTest'],
  ['gradle/verbose', 'drainsTheQueue STARTED', 'CartTest.drainsTheQueue'],
  ['boost-test/verbose', 'Entering test case "drains', 'cart/drains_the_queue'],
  ['meson/verbose', '4/4', 'shop / drains_the_queue'],
  ['unittest/hang', 'test_drains', 'test_cart.CartTest.test_drains_the_queue']
])('%s says which test is in flight', (path, mark, name) => {
  const output = newOutput()
  for (const line of recording(path).output.split('\n')) {
    output.read(line.trimEnd(), '')
    if (line.includes(mark)) break
  }
  expect(output.inFlight().map(test => test.name)).toEqual([name])
})

test('docs/tools.md has a row for every tool', () => {
  const page = fixture('../../../docs/tools.md')
  expect(TOOLS.map(({ name }) => name).filter(name => !page.includes(`| \`${name}\` |`))).toEqual([])
})
