// The config's `harnesses`. The harness and its output are made up.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse, stringify } from 'yaml'
import { readLog } from '../../src/read/logs/read-log.ts'
import { parseConfig } from '../../src/read/settings/config.ts'
import { folder, runCli } from '../support/cli.js'
import { failing, history, host, on, run, text } from '../support/simulate.js'
import { triageTextWith, triageWhole, verdicts } from '../support/triage.js'
import { jobLog } from './scenes.js'

const [KILN] = parse(readFileSync(join(import.meta.dirname, '../../examples/flake-triage.yml'), 'utf8')).harnesses
const yamlOf = (changes, rest) => stringify({ harnesses: [{ ...KILN, ...changes }], ...rest })
const configOf = changes => parseConfig(Buffer.from(yamlOf(changes)), 'triage.yml')
const line = (pattern, example) => ({ pattern, example })

const good = name => `firing ${name}\ngood: ${name}`
const bad = (name, why = 'kiln.c:7: the heat is 95, and should be 90') => `firing ${name}\n${why}\nbad: ${name}`
const log = (parts, exitCode, script = './kiln-tests') => jobLog(parts.join('\n'), exitCode, script)
const PASSING = [good('heats'), good('cools'), good('rests'), '3 fired, 0 bad']
const FAILING = [good('heats'), bad('cools'), good('rests'), '3 fired, 1 bad']

const triage = (changes, ...logs) => triageTextWith(configOf(changes), ...logs)
const messages = ({ findings }) => findings.map(({ subjects, message }) => `${subjects[0].test}: ${message}`).sort()

async function outcomeOnBase(base, change, changes) {
  const cwd = folder({ 'base.log': base, 'change.log': change, 'config.yml': yamlOf(changes) })
  return (await runCli(['--json', '--config', 'config.yml', '--base', 'base.log', 'change.log'], { cwd })).json.outcome
}

describe('the config', () => {
  test.each([
    [{ name: 'a b' }, 'at harnesses.0.name'],
    [{ fail: undefined }, 'harnesses.0.fail is missing'],
    [{ fail: { pattern: '^bad: (.+)' } }, 'harnesses.0.fail.example is missing'],
    [{ fail: line('(', 'x') }, 'at harnesses.0.fail.pattern'],
    [{ pass: line('(.*)', 'x') }, 'harnesses.0.pass.pattern matches every line'],
    [{ pass: line('^good: (.+)', 'fine: a') }, 'harnesses.0.pass.pattern does not match its example'],
    [{ start: undefined, pass: line('^good', 'good') }, 'harnesses.0.pass.pattern needs a group'],
    [{ start: line('^firing', 'firing a') }, 'harnesses.0.start.pattern needs a group'],
    [{ pass: line('^good:( *)', 'good: a') }, 'harnesses.0.pass.pattern finds no name'],
    [{ pass: line('^\\w+: (.+)', 'good: a') }, 'harnesses.0.pass.pattern also matches the example of harnesses.0.fail'],
    [{ end: line('^(?<all>\\d+) fired', '2 fired') }, 'neither total nor failed'],
    [{ end: line('^(?<total>\\w+) fired', 'two fired') }, 'finds no number for total']
  ])('%j is refused', (changes, message) => {
    expect(() => configOf(changes)).toThrow(message)
  })

  test('two harnesses need two names', () => {
    const other = { name: KILN.name, pass: line('^yes (.+)', 'yes a'), fail: line('^no (.+)', 'no a') }
    expect(() => parseConfig(Buffer.from(stringify({ harnesses: [KILN, other] })), 'triage.yml')).toThrow(
      'harnesses.1.name is that of an earlier harness'
    )
  })
})

describe('results', () => {
  test('they are counted, and a failure has its name, message and harness', async () => {
    const report = await triage({}, log([good('heats'), bad('cools'), 'left out: rests', '3 fired, 1 bad'], 1))
    expect(report.totals).toEqual({ passed: 1, failed: 1, skipped: 1 })
    expect(messages(report)).toEqual(['cools: kiln.c:7: the heat is 95, and should be 90'])
    expect(report.findings[0].subjects[0].harness).toBe('config:kiln')
  })

  test.each([
    ['above', ['good: heats', 'too hot', 'bad: cools', 'too short', 'bad: rests']],
    ['below', ['good: heats', 'bad: cools', 'too hot', 'bad: rests', 'too short']],
    ['beside', ['bad: cools - too hot', 'bad: rests: too short']]
  ])('the details may stand %s the result', async (_, lines) => {
    const report = await triage({ start: undefined, fail: line('^bad: (\\w+)', 'bad: a') }, log(lines, 1))
    expect(messages(report)).toEqual(['cools: too hot', 'rests: too short'])
  })

  test('a result with no name is that of the test that started last', async () => {
    const nameless = { pass: line('^OK$', 'OK'), fail: line('^BAD$', 'BAD') }
    const report = await triage(nameless, log(['firing heats', 'OK', 'firing cools', 'BAD', '2 fired, 1 bad'], 1))
    expect([verdicts(report), report.totals.passed]).toEqual([['unconfirmed cools'], 1])
  })

  test('a closing list of the failures adds none', async () => {
    const again = log([...FAILING, 'bad: cools'], 1)
    expect([(await triage({}, again)).totals.failed, await outcomeOnBase(again, again)]).toEqual([1, 'excused'])
  })

  test('a pass in the next attempt makes a flake, and a skip does not', async () => {
    expect(verdicts(await triage({}, log(FAILING, 1), log(PASSING, 0)))).toEqual(['flaky cools (passes now)'])
    const skipping = [good('heats'), 'left out: cools', good('rests'), '3 fired, 0 bad']
    expect((await triage({}, log(FAILING, 1), log(skipping, 0))).outcome).toBe('blocking')
  })

  test('the test in flight is named for a hang and a crash', async () => {
    const stuck = [good('heats'), 'firing cools']
    expect(verdicts(await triage({}, log(stuck, 124)))).toEqual(['hang cools'])
    expect((await triage({}, log([...stuck, 'Segmentation fault'], 139))).findings).toMatchObject([
      { kind: 'crash', subjects: [{ test: 'cools' }] }
    ])
  })

  test('they are read inside an entry', async () => {
    const head = ['Test project /w', '    Start 1: all', '1/1 Test #1: all ......***Failed    0.01 sec']
    const foot = ['', '0% tests passed, 1 tests failed out of 1']
    const { findings } = await triage({}, log([...head, ...FAILING, ...foot], 8, 'ctest --output-on-failure'))
    expect(findings).toMatchObject([{ subjects: [{ test: 'cools', entry: 'all' }] }])
  })

  test("what another tool's test prints is no result", async () => {
    const printed = ['[ RUN      ] Kiln.Prints', 'bad: cools', '[       OK ] Kiln.Prints (0 ms)']
    const { sections } = await readLog([Buffer.from(log(printed, 0))], configOf())
    expect(sections[0].testAttempts.map(({ name }) => name)).toEqual(['Kiln.Prints'])
  })

  test('no line is skipped in a long log', async () => {
    const lines = [...Array(600).fill('[1/2] Building CXX object a.o\nloading'), '[1/2] Building heats: good']
    const config = configOf({ pass: line('Building (\\w+): good', 'Building a: good') })
    const { sections } = await readLog([Buffer.from(log(lines, 0))], { ...config, longLogLines: 0 })
    expect(sections[0].testAttempts.map(({ name }) => name)).toEqual(['heats'])
  })
})

describe('a green job', () => {
  test.each([
    ['reaches the closing line', {}, PASSING, 'passed'],
    ['lacks the closing line', {}, PASSING.slice(0, -1), 'blocking'],
    ['has fewer results than it counts', {}, [good('heats'), '3 fired, 0 bad'], 'blocking'],
    ['needs no closing line', { end: undefined }, PASSING, 'passed'],
    ['needs none, and ends inside a test', { end: undefined }, [good('heats'), 'firing cools'], 'blocking']
  ])('that %s is %#', async (_, changes, lines, outcome) => {
    expect((await triage(changes, log(lines, 0))).outcome).toBe(outcome)
  })

  test('a closing line alone shows no pass', async () => {
    expect((await triage({}, '0 fired, 0 bad\n')).outcome).toBe('blocking')
  })
})

describe('an old failure', () => {
  const base = log(FAILING, 1)
  const withCools = (...lines) => log([good('heats'), ...lines, good('rests'), '3 fired, 1 bad'], 1)

  test('is excused', async () => {
    expect(await outcomeOnBase(base, base)).toBe('excused')
  })

  test.each([
    ['has another value', withCools(bad('cools', 'kiln.c:7: the heat is 99, and should be 90'))],
    ['has a new line on its other side', withCools(bad('cools'), 'the door is open')],
    ['ends the harness', log(FAILING.slice(0, 2), 1)],
    ['leaves a test out', log([...FAILING.slice(0, 2), '3 fired, 1 bad'], 1)],
    ['hides a failure that is only counted', log([...FAILING.slice(0, 3), 'cracked: dries', '4 fired, 2 bad'], 1)],
    ['hides a test with no result', log([...FAILING.slice(0, 3), 'firing dries', '4 fired, 1 bad'], 1)],
    ['is followed by a new line', log([...FAILING, 'licences differ'], 1)]
  ])('blocks if it %s', async (_, change) => {
    expect(await outcomeOnBase(base, change)).toBe('blocking')
  })

  test.each([
    ['the harness has no `end`', base, { end: undefined }],
    ['it printed nothing', withCools('firing cools', 'bad: cools'), {}],
    ['a script may have had more to do', log(FAILING, 1, './ci.sh'), {}],
    ['a later command was skipped', log(FAILING, 1, './kiln-tests\npytest'), {}]
  ])('blocks if %s', async (_, both, changes) => {
    expect(await outcomeOnBase(both, both, changes)).toBe('blocking')
  })

  test('blocks if a count that the config does not read has grown', async () => {
    const end = line('^\\d+ fired', '3 fired')
    const counting = failed => log([...FAILING.slice(0, 3), `3 fired, ${failed} failed`], 1)
    expect(await outcomeOnBase(counting(1), counting(1), { end })).toBe('excused')
    expect(await outcomeOnBase(counting(1), counting(2), { end })).toBe('blocking')
  })
})

describe('beside an old failure, a program', () => {
  const SCRIPT = './glaze-tests || status=1\n./kiln-tests || status=1\nexit $status'
  const GLAZE = [good('dries'), good('shines'), '2 fired, 0 bad']
  const jobs = (parts, stream = failing) => ({
    Linux: [on(host('lab-1'), null, { steps: [['Test', SCRIPT, stream(parts.join('\n'))]] })]
  })

  test.each([
    ['that passes', GLAZE, 'excused'],
    ['that ends before its first line', [], 'blocking'],
    ['that ends after its first test', [good('dries')], 'blocking']
  ])('%s is %s', async (_, glaze, outcome) => {
    const base = history(3, age => (age < 2 ? jobs([...GLAZE, ...FAILING]) : jobs([...GLAZE, ...PASSING], text)))
    const { report } = await triageWhole({ config: yamlOf({}), run: run(jobs([...glaze, ...FAILING])), base })
    expect(report.outcome).toBe(outcome)
  })

  test('that only red base runs show is missed too, and the finding says so', async () => {
    const base = history(2, () => jobs([...GLAZE, ...FAILING]))
    const { report } = await triageWhole({ config: yamlOf({}), run: run(jobs(FAILING)), base })
    expect(report.outcome).toBe('blocking')
    expect(report.findings[0].reason).toMatch(/a test program that the base runs.*The log lacks its results/i)
  })
})

test('a green job blocks if a program without a closing line is followed by a whole one', async () => {
  expect((await triage({}, log([good('dries'), ...PASSING], 0))).outcome).toBe('blocking')
})

test('export has a row for each result', async () => {
  const cwd = folder({ 'job.log': log(FAILING, 1), 'config.yml': yamlOf() })
  const { stdout } = await runCli(['export', '--config', 'config.yml', 'job.log'], { cwd })
  expect(stdout.match(/config:kiln/g)).toHaveLength(3)
})
