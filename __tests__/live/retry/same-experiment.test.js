// A retry counts only if it repeats the seed, the order and the settings with which a test failed.
import { chmodSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { differenceOf } from '../../../src/live/retry/same-experiment.ts'
import { LISTED, SETTINGS } from '../../../src/read/tools/pytest/launch-plugin.ts'
import { folder } from '../../support/cli.js'
import { ctest, failuresOf, gtest, seeded, standInGtest, watched } from '../../support/watched.js'

const SEED = 'it does not show the seed with which Kiln.B failed'
const ORDER = 'it does not show the order in which Kiln.B failed'
const SETTING = 'Kiln.B was given other options or variables'
const [FAILED, PASSED] = [gtest('A B! C'), gtest('A B C')]

const listing = (settings, test = 'a') => `#!/bin/sh\necho '${LISTED}'\\"${test}\\"\necho '${SETTINGS}${settings}'\n`
const programs = {
  kiln: standInGtest(),
  'steady/pytest': listing('{}'),
  'cached/pytest': listing('{"reorders":"by-cache"}'),
  'seeded/pytest': listing('{"reorders":"by-seed"}'),
  'shuffled/pytest': listing('{}', '$$')
}
const cwd = folder({ ...programs, 'order.sh': './unit --lf' })
for (const name of Object.keys(programs)) chmodSync(join(cwd, name), 0o755)

/** `session` and `later` are facts of the sessions of both runs, and of the retry's alone. */
function difference(first, second, { session, later, retry, isScript = true, wasResumed = false, ...facts } = {}) {
  const part = watched(first, { cwd, command: './ci', ...facts })
  const again = watched(second, { cwd, exitCode: 0, ...retry })
  for (const each of part.watcher.output.sessions) Object.assign(each, session)
  for (const each of again.watcher.output.sessions) Object.assign(each, session, later)
  return differenceOf({ attempt: failuresOf(part)[0], part, wasResumed }, again, isScript, new AbortController().signal)
}

const QUIET = { namesPasses: false }

test.each([
  ['no seed', FAILED, PASSED, undefined],
  ['the same seed', seeded(7, FAILED), [...gtest('D'), ...seeded(7, PASSED)], undefined],
  ['another seed', seeded(7, FAILED), seeded(8, PASSED), SEED],
  ['the seed in another entry', seeded(7, FAILED), ctest(['oven', 'Passed', seeded(7, PASSED)]), SEED],
  ["the tests' own seeds", ['seed=1', 'seed=2', ...FAILED], ['seed=2', 'seed=1', ...PASSED], undefined],
  ['only some of them', ['seed=1', 'seed=2', ...FAILED], ['seed=1', 'seed=3', ...PASSED], SEED]
])('a retry with %s', async (_, first, second, expected) => expect(await difference(first, second)).toBe(expected))

describe('the order of entries', () => {
  const entries = (names, kiln) =>
    ctest(...names.split(' ').map(name => [name, ...(name === 'kiln' ? kiln : ['Passed'])]))

  test.each([
    ['oven door kiln', undefined],
    ['door oven shelf kiln', undefined],
    ['oven kiln door', ORDER],
    ['oven door shelf', ORDER]
  ])('%s', async (names, expected) => {
    const first = entries('oven door kiln shelf', ['Failed', FAILED])
    expect(await difference(first, entries(names, ['Passed', PASSED]))).toBe(expected)
  })

  test('counts for an entry that has no cases', async () => {
    const first = entries('oven kiln', ['Failed'])
    expect(await difference(first, entries('kiln oven', ['Passed']), { session: { harness: 'go' } })).toContain('order')
  })
})

describe('the order of tests', () => {
  const SHUFFLED = { command: './ci --shuffle' }

  test.each([
    ['differs only after the test', FAILED, gtest('A B D'), {}, undefined],
    ['differs before it', FAILED, gtest('C B A'), {}, ORDER],
    ['has more before it', FAILED, gtest('C A B'), {}, ORDER],
    ['has more before a resumed test', FAILED, gtest('C D E A B'), { wasResumed: true }, undefined],
    ['differs before a resumed test', FAILED, gtest('A C B'), { wasResumed: true }, ORDER],
    ['differs in another program', [...gtest('D E'), ...FAILED], [...gtest('E D'), ...PASSED], {}, undefined],
    ['is shuffled across programs', [...gtest('D E'), ...FAILED], [...gtest('E D'), ...PASSED], SHUFFLED, ORDER],
    ['is shuffled, and came out alike', FAILED, PASSED, SHUFFLED, undefined],
    ['is alike only in another entry', FAILED, [...ctest(['oven', 'Passed', PASSED]), ...gtest('C B')], {}, ORDER],
    ['is left to chance by the tool', FAILED, gtest('C B'), { session: { harness: 'go' } }, undefined],
    ['is not shown, and fixed', FAILED, gtest('C B'), { session: QUIET }, undefined],
    ['is not shown by the retry', FAILED, gtest('C B'), { later: QUIET }, undefined],
    ['is not shown at first', FAILED, gtest('C B'), { session: QUIET, later: { namesPasses: true } }, undefined],
    ['is not shown, and not known to be fixed', FAILED, PASSED, { session: { ...QUIET, harness: 'jest' } }, ORDER],
    [
      'is not shown, and follows a seed',
      seeded(7, FAILED),
      seeded(7, PASSED),
      { ...SHUFFLED, session: QUIET },
      undefined
    ]
  ])('%s', async (_, first, second, facts, expected) => expect(await difference(first, second, facts)).toBe(expected))

  test.each([
    ...['-n', '-n4', '-n16', '-nauto', '--numprocesses=4'].map(option => [option, undefined]),
    ...['-no', '--n', '-n4x', 'x--numprocesses'].map(option => [option, ORDER])
  ])('may differ with the option %s: %s', async (option, expected) => {
    expect(await difference(FAILED, gtest('C B'), { command: `./ci ${option}` })).toBe(expected)
  })

  const inQuietRun = facts => difference(FAILED, PASSED, { session: QUIET, ...facts })
  const REORDERING = '--shuffle -shuffle=on --gtest_shuffle --random-order -Dsurefire.runOrder=random GTEST_SHUFFLE=1'
  const CACHING = '--ff --lf --sw --failed-first --last-failed --only-failures --onlyFailures --order-by=defects'

  test.each([
    ...`${REORDERING} ${CACHING}`.split(' ').map(option => [option, ORDER]),
    ...'test-random --urandom a/b_SHUFFLE=1 a--lf --lfs'.split(' ').map(option => [option, undefined])
  ])('that is not shown, with the word %s: %s', async (option, expected) => {
    expect(await inQuietRun({ command: `./ci ${option}` })).toBe(expected)
  })

  const withVariable = (name, value) => ({ command: { argv: './ci', env: { [name]: value } } })

  test.each([
    ['a process', { processes: ['./ci', ['./unit --lf']] }, ORDER],
    ['a script', { command: ['sh', '-c', './unit "--lf"'] }, ORDER],
    ['a file behind the options of a shell', { command: ['bash', '-e', '-o', 'pipefail', 'order.sh'] }, ORDER],
    ['the command that a runner printed', { session: { ...QUIET, invocation: { command: 'unit --lf' } } }, ORDER],
    ...['PYTEST_ADDOPTS', 'GOFLAGS', 'MAVEN_OPTS'].map(name => [name, withVariable(name, '-v --lf'), ORDER]),
    ['the name of a variable', withVariable('GTEST_SHUFFLE', '1'), ORDER],
    ...['OLD_GOFLAGS', 'GOFLAGS_OLD', 'A_ADDOPTS_OLD', 'A_OPTS_OLD', 'A_SHUFFLE_OLD'].map(name => [
      name,
      withVariable(name, '--lf'),
      undefined
    ])
  ])('that is not shown, with an option in %s', async (_, facts, expected) => {
    expect(await inQuietRun(facts)).toBe(expected)
  })

  test.each([
    ['steady', QUIET, undefined],
    ['cached', {}, ORDER],
    ['seeded', QUIET, ORDER],
    ['seeded', { ...QUIET, seed: 7 }, undefined],
    ['shuffled', { ...QUIET, seed: 7 }, ORDER]
  ])('of a tool whose listing is %s, in the session %j', async (name, session, expected) => {
    const facts = { command: `${name}/pytest`, session: { ...session, harness: 'pytest' } }
    expect(await difference(FAILED, PASSED, facts)).toBe(expected)
  })
})

describe("a script's test program", () => {
  const starting = (...commands) => ({ processes: ['./ci', ...commands.map(command => [command])] })
  const withVariables = env => ({ argv: './kiln', env })
  const report = path => `./kiln --gtest_output=xml:${tmpdir()}${path}`

  test.each([
    ['the same options', ['./kiln -a'], ['./kiln -a'], undefined],
    ['other options', ['./kiln -a'], ['./kiln -b'], SETTING],
    ['options that are split otherwise', ['./kiln -a b'], ['./kiln -ab'], SETTING],
    ['other options in one of two starts', ['./kiln -a', './kiln -b'], ['./kiln -a', './kiln -c'], SETTING],
    ['a start that only the first run showed', ['./kiln -a', './kiln -b'], ['./kiln -a'], undefined],
    ['a start that only the retry showed', ['./kiln -a'], ['./kiln -a', './kiln -b'], undefined],
    ['other options for another tool', ['./kiln', 'pytest -a'], ['./kiln', 'pytest -b'], undefined],
    ['another variable', [withVariables({ HEAT: '1' })], [withVariables({ HEAT: '2' })], SETTING],
    ['variables in another order', [withVariables({ A: '1', B: '2' })], [withVariables({ B: '2', A: '1' })], undefined],
    [
      "the shell's and the seed's variables",
      ['./kiln'],
      [withVariables({ _: 'a', GTEST_RANDOM_SEED: '7' })],
      undefined
    ],
    ['another temporary folder', [report('/ab/k.xml')], [report('/cde/k.xml')], undefined],
    ['another file in such a folder', [report('/ab/k.xml')], [report('/ab/l.xml')], SETTING],
    ['another folder that only starts like one', [report('s/ab')], [report('s/cd')], SETTING],
    ['another path', ['./kiln /ab'], ['./kiln /cd'], SETTING]
  ])('with %s', async (_, first, second, expected) => {
    expect(await difference(FAILED, PASSED, { ...starting(...first), retry: starting(...second) })).toBe(expected)
  })

  const CHANGED = { ...starting('./kiln -a'), retry: starting('./kiln -b') }

  test.each([
    ['is not compared if it is the command', { isScript: false }],
    ['is not compared if it was resumed', { wasResumed: true }],
    ['may have been missed at first, if the script has its command', { command: ['sh', '-c', './kiln -a; ./kiln -b'] }]
  ])('%s', async (_, facts) => expect(await difference(FAILED, PASSED, { ...CHANGED, ...facts })).toBeUndefined())
})
