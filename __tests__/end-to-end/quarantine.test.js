import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { folder, runCli } from '../support/cli.js'
import { withGithub } from '../support/github.js'
import { bump } from '../support/scenes.js'
import { reseed } from '../support/simulate.js'

const CATEGORIES = `# The tests of a library.
shared: &shared
  - "*Slow*"   # 20 min

test_categories:
  quick:
    test_patterns: ["Smoke/*"]
    exclude:
    exclude: ["*DISABLED*"]
  standard:
    test_patterns: ["*"]

exclude_gpu:
  exclude_gpu_gfx110X:
    test_patterns: *shared
    labels: [quick, standard, ex_gpu_gfx110X]
  exclude_gpu_gfx120X_linux:
    test_patterns: *shared
    labels: [quick, standard, ex_gpu_gfx120X]
`
const report = body => `<testsuite name="s"><testcase classname="Kiln" name="Heats">${body}</testcase></testsuite>`
const FLAKE = { '1.xml': report('<failure message="too cold: 17"/>'), '2.xml': report('') }
const read = (cwd, path) => readFileSync(join(cwd, path), 'utf8')

describe('a run with a regression, a hang and a flake', () => {
  const saved = join(folder(), 'saved')
  reseed(1)
  const { run, baseOf, names } = bump({ size: 10, greenJobs: 0 })
  const [, hang, flake] = names
  const quarantine = (cwd, ...args) => runCli(['quarantine', saved, '--file', ...args], { cwd })
  beforeAll(() =>
    withGithub({ run, base: baseOf(2) }, github =>
      runCli([`https://github.com/acme/libs/actions/runs/${run.id}`, '--save', saved], { github })
    )
  )

  test('is shown first, then written beside the shared list, and only once', async () => {
    const cwd = folder({ 'c.yaml': CATEGORIES })
    expect((await quarantine(cwd, 'c.yaml')).stdout).toContain(`\n+      - "${hang}"\n`)
    expect(read(cwd, 'c.yaml')).toBe(CATEGORIES)
    const edited = CATEGORIES.replace(
      /(?<=_linux:\n {4}test_patterns:).*/,
      `\n      - *shared\n      - "${hang}"\n      - "${flake}"`
    )
    await quarantine(cwd, 'c.yaml', '--write')
    expect(await quarantine(cwd, 'c.yaml', '--write')).toMatchObject({ code: 0, stdout: '' })
    expect([read(cwd, 'c.yaml'), readdirSync(cwd)]).toEqual([edited, ['c.yaml']])
  })

  test('gets a new key with every category, unless the key for both systems has the test', async () => {
    const cwd = folder({ 'c.yaml': CATEGORIES.replaceAll('gfx120X_linux', 'gfx120X').replace('*Slow*', '*Lstm*') })
    await quarantine(cwd, 'c.yaml', '--write')
    expect(parse(read(cwd, 'c.yaml'), { uniqueKeys: false }).exclude_gpu.exclude_gpu_gfx120X_linux).toEqual({
      test_patterns: [hang],
      labels: ['quick', 'standard', 'ex_gpu_gfx120X']
    })
  })

  test('says why the other findings are left alone, and offers the siblings of the hang', async () => {
    const { json } = await quarantine(folder({ 'c.yaml': CATEGORIES }), 'c.yaml', '--json')
    expect(json.leftAlone.map(({ why }) => why)).toEqual([
      expect.stringContaining('it is a regression'),
      expect.stringContaining('its runner was slow'),
      expect.stringContaining('a service refused')
    ])
    expect(json.siblings).toMatchObject([{ test: hang, pattern: 'GPU_Softmax_FP16.*' }])
  })

  test("leaves another project's file alone", async () => {
    const path = 'projects/rocblas/test_categories.yaml'
    expect(await quarantine(folder({ [path]: CATEGORIES }), path)).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('belongs in the test_categories.yaml of miopen')
    })
  })

  test('as known issues, still blocks on the regression', async () => {
    const cwd = folder()
    await quarantine(cwd, 'new/known.yml', '--ticket', '7', '--write')
    const { json } = await runCli([saved, '--config', 'new/known.yml', '--json'], { cwd })
    const testsOf = wanted =>
      json.findings.filter(({ verdict }) => verdict === wanted).flatMap(({ subjects }) => subjects.map(s => s.test))
    expect([testsOf('regression'), testsOf('known-issue').sort()]).toEqual([[names[0]], [hang, flake]])
  })
})

test('the passes of a lone log or report are known by name, so that a pattern can fit them', async () => {
  const passes = ['Heats', 'Cools'].flatMap(name => [`[ RUN      ] Kiln.${name}`, `[       OK ] Kiln.${name} (1 ms)`])
  const log = [
    '[==========] Running 2 tests from 1 test suite.',
    ...passes,
    '[==========] 2 tests from 1 test suite ran.'
  ]
  const cwd = folder({ 'c.yaml': CATEGORIES, 'job.log': log.join('\n'), 'r.xml': report('').replace('Heats', 'Cools') })
  for (const file of ['job.log', 'r.xml']) {
    const { stderr } = await runCli(['quarantine', file, ...'--file c.yaml --test Kiln.Co* --ticket 7'.split(' ')], {
      cwd
    })
    expect(stderr).toMatch(/^Not quarantined, because .*: Kiln\.Co\*$/m)
  }
})

test('a local log that names no system goes to the key whose label its runner picked', async () => {
  const log = [
    '# Using GPU suite label: ex_gpu_gfx120X',
    '    Start 1: kiln_quick_gfx120X_suite',
    '1: [ RUN      ] Smoke/A.b/0',
    '1/1 Test #1: kiln_quick_gfx120X_suite ....***Timeout 600.00 sec'
  ].join('\n')
  const cwd = folder({ 'c.yaml': CATEGORIES, 'job.log': log })
  expect((await runCli(['quarantine', 'job.log', '--file', 'c.yaml'], { cwd })).stdout).toContain(
    '+      - *shared\n+      - "Smoke/A.b/0"\n'
  )
})

test.each([
  ['UTF-8 with a mark and CRLF', text => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16 and CR', text => Buffer.from(`\ufeff${text.replaceAll('\n', '\r')}`, 'utf16le')]
])('a config file in %s stays so, a second go changes nothing, and a lift undoes the first', async (_, encode) => {
  const before =
    '# Café\nknown-issues:\n  - { test: Old, ticket: 1, expiry: 2020-01-01 } # stale\nignored-jobs: [docs]\n'
  const entry =
    '  - test: "Kiln.Heats"\n    failures:\n      - message: "too cold: 17"\n    ticket: "7"\n    expiry: "2999-01-01"\n'
  const cwd = folder({ ...FLAKE, 'k.yml': encode(before) })
  for (const ticket of ['7', '8'])
    await runCli(`quarantine 1.xml 2.xml --file k.yml --write --expiry 2999-01-01 --ticket ${ticket}`.split(' '), {
      cwd
    })
  expect(readFileSync(join(cwd, 'k.yml'))).toEqual(encode(before.replace('ignored', `${entry}ignored`)))
  await runCli('quarantine --file k.yml --lift 7 --write'.split(' '), { cwd })
  expect(readFileSync(join(cwd, 'k.yml'))).toEqual(encode(before))
})

test.each([
  ['', '', 'Give quarantine the file to edit'],
  ['--file missing.yaml', '', 'There is no file missing.yaml'],
  ['--file test_categories.yaml --ticket 7', '', 'is missing, or has no test_categories'],
  ['--file .', '', 'it is a folder'],
  ['--file f.yml', 'a: [', 'f.yml is not valid YAML'],
  ['--file f.yml', 'jobs: {}', 'jobs is not a known key'],
  ['--file f.yml', 'test_categories: { quick: { test_patterns: ["^a.*$"] } }', 'another schema'],
  ['--file f.yml', 'test_categories: { quick: { test_patterns: [kiln_test] } }', 'another schema'],
  ['--file f.yml', Buffer.from('# caf\xe9', 'latin1'), 'Save it as UTF-8'],
  ['--file f.yml --write', '', 'needs a ticket'],
  ['--file f.yml --test Kiln.Heats', '', '--test needs a ticket'],
  ['--file f.yml --test Kiln.Cools --ticket 7', '', 'No failed case in the logs fits'],
  ['--file f.yml --test Kiln.Cools --ticket 7', CATEGORIES, 'No test in the logs fits'],
  ['--file f.yml --test * --ticket 7', CATEGORIES, 'fits every test'],
  ['--file f.yml --test Kiln.* --ticket 7 --gpu navi', CATEGORIES, '--gpu must be a GPU family'],
  ['--file f.yml --test Kiln.* --ticket 7 --os macos', CATEGORIES, '--os must be linux or windows'],
  ['--file f.yml --gpu gfx94X', CATEGORIES, 'add --test'],
  ['--file f.yml --ticket a\nb', CATEGORIES, 'on one line'],
  ['--file f.yml --lift 20', CATEGORIES, 'No entry of f.yml has the ticket 20'],
  ['--file f.yml --lift 7 --test A.b', CATEGORIES, '--test does not apply to --lift'],
  ['--file f.yml --probe', CATEGORIES, 'reads only the file'],
  ['--file f.yml', `${CATEGORIES}  exclude_gpu_gfx950: [A.b]`, 'exclude_gpu_gfx950 must be a mapping'],
  ['--file f.yml --expiry 2999-02-30', '', '--expiry must be']
])('quarantine %s on %s is an error', async (args, content, message) => {
  const cwd = folder({ ...FLAKE, 'f.yml': content })
  expect(await runCli(`quarantine 1.xml 2.xml ${args}`.trim().split(' '), { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message)
  })
})
