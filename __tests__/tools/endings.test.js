// Each `till` recording has one old failure. All but `till-old` have some further trouble beside it.
import { readdirSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { KeptResults, Output } from '../../src/output/output.ts'
import { IN_STEPS } from '../../src/tools/consoles.ts'
import { countsIn } from '../../src/tools/patterns/counts.ts'
import { triageText } from '../support/triage.js'
import { outcomeOnBase } from './on-base.js'
import { failedNames, failuresOf, FIXTURES, jobLog, recording, scene, stepOf } from './scenes.js'

const scenes = readdirSync(FIXTURES, { recursive: true })
  .filter(path => /till-.*\.log$/.test(path))
  .map(path => path.slice(0, -'.log'.length).replaceAll('\\', '/'))
const oldOf = path => path.replace(/-(?:exit|stray|bail|global|set-up|tear-down|risky|warning|noise)$/, '-old')
const SCRIPTS = { gradle: './gradlew test --continue', mocha: 'npx mocha', jasmine: 'npx jasmine --fail-fast' }
const scriptOf = path =>
  path.startsWith('jasmine/') && !path.endsWith('bail') ? undefined : SCRIPTS[path.split('/')[0]]
/** The step fails even where the tool exits with 0, as when a wrapper has seen the old failure. */
const red = (path, edit = text => text) => jobLog(edit(recording(path).output), 1, scriptOf(path))

/** In these, the output shows nothing but what the old failure prints. */
const UNSEEN = ['mocha/till-stray', 'rspec/till-bail']
const HARMLESS = ['rspec/till-noise', ...scenes.filter(path => path.endsWith('-old'))]

test.each(scenes.filter(path => !HARMLESS.includes(path) && !UNSEEN.includes(path)))(
  '%s is not excused by the old failure',
  async path => expect(await outcomeOnBase(red(oldOf(path)), red(path))).toBe('blocking')
)

test.each(HARMLESS)('%s is excused, whatever its times are', async path => {
  const slower = text => text.replace(/\d(?=\d*(?:\.\d+)? ?(?:m?s|seconds)\b)/g, '7')
  expect(await outcomeOnBase(red(oldOf(path)), red(path, slower))).toBe('excused')
})

test.each(['mocha', 'rspec', 'unittest', 'tap'])('%s: an old error in a last hook left no test out', async tool => {
  const log = red(`${tool}/till-tear-down`)
  expect(await outcomeOnBase(log, log)).toBe('excused')
})

test.each([
  ['vitest/till-stray', 'nobody waits for this'],
  ['playwright/till-global', 'the shop stays open'],
  ['gradle/till-global', 'two licences are unclear'],
  ['phpunit/till-risky', 'testCounts']
])('%s: an error outside the tests must be the same on the base', async (path, words) => {
  const other = red(path, text => text.replaceAll(words, 'unheard'))
  expect(await outcomeOnBase(red(path), red(path))).toBe('excused')
  expect(await outcomeOnBase(red(path), other)).toBe('blocking')
})

test.each([
  'node-test/midway',
  'node-test/tap-midway',
  'jest/till-exit',
  'mocha/till-exit',
  'phpunit/till-exit',
  'rspec/till-exit',
  'rspec/till-verbose-exit'
])('%s exits with 0 in a test, and does not pass', async path => {
  expect(recording(path).exitCode).toBe(0)
  expect((await triageText(scene(path, scriptOf(path)))).outcome).toBe('blocking')
})

test.each(['minitest/till-bail', 'prove/till-bail', 'prove/till-exit', 'gradle/till-exit', 'surefire/till-exit'])(
  '%s left tests out, even if the base does so too',
  async path => expect(await outcomeOnBase(red(path), red(path))).toBe('blocking')
)

test.each(['mocha', 'unittest', 'minitest', 'surefire'])('%s says which failure is in a set-up', async tool => {
  const failures = failuresOf(await stepOf(scene(`${tool}/till-set-up`)))
  expect(failures.filter(({ failure }) => failure.inSetUp).map(({ failure }) => failure.message)).toEqual([
    expect.stringContaining('the drawer is stuck')
  ])
})

test.each([
  ['jest/pass', /^Tests: +/m, '$&1 lost, '],
  ['vitest/pass', /(?<=Tests.*)\d+ passed/, '1 lost | $&'],
  ['unittest/pass', /^OK \(/m, '$&lost=1, '],
  ['rspec/pass', /0 failures/, '$&, 1 lost'],
  ['minitest/pass', /0 skips/, '$&, 1 lost'],
  ['phpunit/skip', /Skipped: 1/, '$&, Lost: 1'],
  ['dotnet/pass', /Total: /, 'Lost: 1, $&'],
  ['gradle/fail', /2 failed/, '$&, 1 lost'],
  ['jasmine/pass', /0 failures/, '$&, 1 lost'],
  ['cucumber/pass', /scenarios \(/, '$&1 lost, '],
  ['deno/pass', /0 failed/, '$& | 1 lost']
])('%s: a count with an unknown word is a failure that is not named', async (path, place, count) => {
  const { sessions } = await stepOf(jobLog(recording(path).output.replace(place, count), 1))
  expect(sessions.flatMap(({ unnamedFailures }) => unnamedFailures ?? [])).toEqual([1])
})

test('a total that the counts do not reach is announced', () => {
  expect(countsIn('2 passed, 5 total', { passed: 'passed', total: 'total' })).toMatchObject({ passed: 2, announced: 5 })
})

test.each(
  ['jest', 'vitest', 'mocha', 'node-test', 'jasmine', 'playwright', 'rspec', 'unittest', 'minitest', 'phpunit', 'prove']
    .concat('surefire', 'gradle')
    .flatMap(tool => [`${tool}/till-old`, `${tool}/pass`])
    .concat('jest/hang', 'playwright/github', 'cucumber/fail', 'dotnet/verbose', 'minitest/skip')
)('%s claims its closing lines', path => {
  const output = new Output({ origin: 'log', source: 'step' }, new KeptResults(), IN_STEPS)
  const lines = stripVTControlCharacters(recording(path).output).split('\n')
  const isLeft = line => !output.read(line.trimEnd(), '') && line.trim() !== '' && output.sessions.at(-1)?.finished
  expect(lines.filter(isLeft)).toEqual([])
  expect(isLeft('the schema is out of date')).toBe(true)
})

describe('Microsoft.Testing.Platform', () => {
  // Written anew, in the form that the platform prints.
  const run = (verdict, ...lines) =>
    [...lines, '', `Test run summary: ${verdict}`, '  total: 3', '  failed: 1', '  succeeded: 2', '  skipped: 0'].join(
      '\n'
    )

  test('names a test that it cancelled', async () => {
    const output = run(
      'Failed!',
      'failed (canceled) Shop.Till.Rounds (1s 002ms)',
      "  Test 'Rounds' timed out after 1000ms"
    )
    const step = await stepOf(jobLog(output, 2))
    expect([failedNames(step), failuresOf(step)[0].failure.kind]).toEqual([['Shop.Till.Rounds'], 'timeout'])
  })

  test.each([
    ['Failed!', 'excused'],
    ['Aborted!', 'blocking']
  ])('an old failure under the verdict %s is %s', async (verdict, outcome) => {
    const log = jobLog(run(verdict, 'failed Shop.Till.Rounds (2ms)', '  got 95, want 90'), 2)
    expect(await outcomeOnBase(log, log)).toBe(outcome)
  })
})
