// Each `till` recording has one old failure. All but `till-old` have some further trouble beside it.
import { readdirSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { KeptResults, Output } from '../../src/read/console/output.ts'
import { IN_STEPS } from '../../src/read/tools/consoles.ts'
import { countsIn } from '../../src/read/tools/patterns/counts.ts'
import { folder, runCli } from '../support/cli.js'
import { somePod } from '../support/scenes.js'
import { failing, on, run, text } from '../support/simulate.js'
import { sourceOf, triageText, triageWhole, verdicts } from '../support/triage.js'
import { outcomeOnBase } from './on-base.js'
import { failedNames, failuresOf, fixture, FIXTURES, jobLog, recording, scene, stepOf } from './scenes.js'

const scenes = readdirSync(FIXTURES, { recursive: true })
  .filter(path => /till-.*\.log$/.test(path))
  .map(path => path.slice(0, -'.log'.length).replaceAll('\\', '/'))
const oldOf = path => path.replace(/-(?:exit|stray|bail|global|set-up|tear-down|risky|warning|noise)$/, '-old')
const SCRIPTS = {
  ...{
    jest: 'npx jest',
    vitest: 'npx vitest run',
    mocha: 'npx mocha',
    jasmine: 'npx jasmine',
    'node-test': 'node --test'
  },
  ...{
    playwright: 'npx playwright test',
    unittest: 'python3 -m unittest',
    minitest: 'ruby till_test.rb',
    tap: 'bats till.bats'
  },
  ...{ rspec: 'rspec', phpunit: 'phpunit', prove: 'prove', surefire: 'mvn test', gradle: './gradlew test --continue' }
}
const scriptOf = path => SCRIPTS[path.split('/')[0]]
/** The step fails even where the tool exits with 0, as when a wrapper has seen the old failure. */
const red = (path, edit = text => text) => jobLog(edit(recording(path).output), 1, scriptOf(path))

/** In these, the output shows nothing but what the old failure prints. */
const UNSEEN = ['mocha/till-stray', 'rspec/till-bail', 'jasmine/till-bail']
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
  const isLeft = line => !output.read(line.trimEnd(), '') && line.trim() !== '' && output.sessions[0]?.finished
  expect(lines.filter(isLeft)).toEqual([])
  expect(isLeft('the schema is out of date')).toBe(true)
})

test.each([
  [
    'rspec/till-bail',
    '......\n\nFinished in 0.1 seconds (files took 0.2 seconds to load)\n6 examples, 0 failures',
    'blocking'
  ],
  ['jasmine/till-bail', 'Started\n......\n\n6 specs, 0 failures', 'blocking'],
  ['unittest/till-set-up', '....\nRan 4 tests in 0.1s\n\nOK', 'blocking'],
  ['unittest/till-set-up', '...\nRan 3 tests in 0.1s\n\nOK', 'excused'],
  ['unittest/till-old', '....\nRan 4 tests in 0.1s\n\nOK', 'excused']
])('%s may have stopped at its failure, and after a green base of %j is %s', async (path, green, outcome) => {
  const log = red(path)
  const cwd = folder({ 'green.log': jobLog(green, 0, scriptOf(path)), 'base.log': log, 'change.log': log })
  const { json } = await runCli(['--json', '--base', 'green.log', '--base', 'base.log', 'change.log'], { cwd })
  expect(json.outcome).toBe(outcome)
})

test('what a passing file prints between the files of one run is no further failure', async () => {
  const noisy = red('jest/fail', output => output.replace(/^.*PASS.*label/m, 'warming the cache\n$&'))
  expect(noisy).toContain('warming the cache')
  expect(await outcomeOnBase(red('jest/fail'), noisy)).toBe('excused')
})

test('a new line between a summary and the closing lines blocks', async () => {
  const noisy = red('jasmine/till-old', output => output.replace(/^Finished in/m, 'two handles stay open\n$&'))
  expect(await outcomeOnBase(red('jasmine/till-old'), noisy)).toBe('blocking')
})

test.each([
  ['assumeFalse', 'unconfirmed CartTest.appliesTheDiscount'],
  ['assertFalse', 'flaky CartTest.appliesTheDiscount (passes now)']
])("after a bare pass of Gradle's, a test that calls %s is %s", async (call, verdict) => {
  const attempts = [failing(recording('gradle/fail').output), text(recording('gradle/pass').output)]
  const world = { run: run({ Linux: attempts.map(attempt => on(somePod(), attempt)) }) }
  const path = 'src/test/java/shop/CartTest.java'
  const repository = {
    repositoryPaths: async () => ({ 'CartTest.java': path }),
    file: async () => fixture(`gradle/project/${path}`).replaceAll('assumeFalse', call)
  }
  const { report } = await triageWhole(world, {}, { source: { ...sourceOf(world), ...repository } })
  expect(verdicts(report)).toContain(verdict)
})

describe('Microsoft.Testing.Platform', () => {
  // Written anew, in the form that the platform prints.
  const printed = (verdict, ...lines) =>
    [...lines, '', `Test run summary: ${verdict}`, '  total: 3', '  failed: 1', '  succeeded: 2', '  skipped: 0'].join(
      '\n'
    )

  test('names a test that it cancelled', async () => {
    const output = printed(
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
    const log = jobLog(printed(verdict, 'failed Shop.Till.Rounds (2ms)', '  got 95, want 90'), 2, 'dotnet test')
    expect(await outcomeOnBase(log, log)).toBe(outcome)
  })
})
