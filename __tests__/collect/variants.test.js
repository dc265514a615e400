// Jobs of one name that are built in different ways.
import { readDigest, writeDigest } from '../../src/collect/digests/digest.ts'
import { inSameVariant } from '../../src/judge/compare/lanes/variant.ts'
import { variantsOfStep } from '../../src/read/logs/build-variant.ts'
import { job, OLD_FAILURE, testsWithOld } from '../support/broken-base.js'
import { folder, runCli } from '../support/cli.js'
import { failing, gtest, history, reseed, run, text } from '../support/simulate.js'
import { sourceOf, triage, triageWhole, verdicts } from '../support/triage.js'

let tests
beforeEach(() => {
  reseed(8)
  tests = testsWithOld()
})

const built = (options, result = OLD_FAILURE) => ({
  Linux: [job(['Build', `cmake -B build ${options}`, text('done')], ['Unit', './unit', gtest(tests, result)])]
})
const worldOf = (here, onBase) => ({ run: run(built(here)), base: history(2, () => built(onBase)) })

test.each([
  ['env:\n  BUILD_VARIANT: host-asan', ['asan']],
  ['env:\n  BUILD_VARIANT: hardened', ['hardened']],
  ['cmake -DCMAKE_BUILD_TYPE:STRING="Debug" -DENABLE_TSAN=ON -DUSE_ASAN=OFF', ['debug', 'tsan']],
  ['env:\n  CXXFLAGS: -O1 -fsanitize=address,undefined', ['asan', 'ubsan']],
  ['meson setup -Db_sanitize=thread --buildtype=debug', ['tsan', 'debug']],
  ['cmake --preset linux-asan && ctest --build-config=Debug', ['asan', 'debug']],
  ['with:\n  build-type: Debug\nenv:\n  MODE: tsan', ['debug', 'tsan']],
  ['env:\n  LOG_LEVEL: debug\n  DEBUG: 1\n  HEAD_REF: asan\n  NOTE: fix-asan-leak', []],
  ['env:\n  SANITIZER: none\n  ASAN_OPTIONS: 1\n  RAPIDS_BUILD_TYPE: pull-request', []]
])('the step %j asks for %j', (header, variants) => {
  expect(variantsOfStep(header)).toEqual(variants)
})

test.each([
  ['-DCMAKE_BUILD_TYPE=Debug', '-DCMAKE_BUILD_TYPE=Debug', 'excused'],
  ['-DCMAKE_BUILD_TYPE=Release', '', 'excused'],
  ['-DCMAKE_BUILD_TYPE=Release', '-DCMAKE_BUILD_TYPE=Debug', 'blocking'],
  ['', '-DSANITIZER=address', 'blocking'],
  ['-DSANITIZER=address', '', 'blocking']
])('a failure with %j that the base has with %j is %s', async (here, onBase, outcome) => {
  expect((await triage(worldOf(here, onBase))).outcome).toBe(outcome)
})

test('a job that stopped before the step that names the variant is still in its lane', async () => {
  const jobs = build => ({ Linux: [job(['Build', 'make', build], ['Unit', 'SANITIZER=address ./unit', gtest(tests)])] })
  const broken = failing(
    "src/a.cpp:4:9: error: use of undeclared identifier 'x'\nninja: build stopped: subcommand failed."
  )
  expect(verdicts(await triage({ run: run(jobs(broken)), base: history(2, () => jobs(text('done'))) }))).toEqual([
    'regression job'
  ])
})

test.each([
  ['schedule', 'Nightly', 'Nightly ASAN', 'blocking'],
  ['push', 'Test Artifacts (gfx94X, release)', 'Test Artifacts (gfx94X, asan)', 'blocking'],
  ['push', 'Test Artifacts (gfx94X, dev, asan)', 'Test Artifacts (gfx94X, nightly, asan)', 'excused'],
  ['push', 'Add a debug flag', 'Mend a leak (asan)', 'excused']
])('on %s, the run %j beside the base run %j is %s', async (event, title, baseTitle, outcome) => {
  const world = worldOf('', '')
  const plain = sourceOf(world)
  const source = {
    ...plain,
    target: { ...plain.target, event, title },
    baseRuns: async () => (await plain.baseRuns()).map(baseRun => ({ ...baseRun, event, title: baseTitle }))
  }
  expect((await triageWhole(world, {}, { source })).report.outcome).toBe(outcome)
})

test('a digest keeps the variant, and one that lacks it shows no failure to excuse with', async () => {
  const evidenceOf = async options => (await triageWhole({ run: run(built(options)) })).evidence
  const [debug, release] = [
    await evidenceOf('-DCMAKE_BUILD_TYPE=Debug'),
    await evidenceOf('-DCMAKE_BUILD_TYPE=Release')
  ]
  const digest = readDigest(writeDigest(debug))
  expect([inSameVariant(digest, debug), inSameVariant(digest, release)]).toEqual([digest.executions, []])
  const old = { ...digest, executions: digest.executions.map(execution => ({ ...execution, variants: undefined })) }
  expect(inSameVariant(old, release)).toMatchObject([{ green: false, logRead: false, testAttempts: [] }])
})

test('a local base of another variant excuses nothing', async () => {
  const logOf = options => run(built(options)).jobs[0].log
  const cwd = folder({ 'job.log': logOf(''), 'same.log': logOf(''), 'asan.log': logOf('-DUSE_ASAN=1') })
  const outcomeWith = async base => (await runCli(['--json', '--base', base, 'job.log'], { cwd })).json.outcome
  expect([await outcomeWith('same.log'), await outcomeWith('asan.log')]).toEqual(['excused', 'blocking'])
})
