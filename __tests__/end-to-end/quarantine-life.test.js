// A test is set aside, watched and lifted. The logs are simulated.
import { spawn } from 'node:child_process'
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { TOKEN } from '../support/action.js'
import { runnerLog, selected } from '../support/categories.js'
import { CLI, folder, runCli } from '../support/cli.js'
import { REPO, withGithub } from '../support/github.js'
import { branch, historyOf } from '../support/histories.js'
import { A, fails, navi, ran } from '../support/scenes.js'
import { cases, gtest, on, run } from '../support/simulate.js'

const T = 'Smoke/Gemm.Runs/2'
const PLAIN = `test_categories:
  standard:
    test_patterns: ["*"]
    exclude: ["Full/*"] # too slow for this tier
    labels: [standard]
  full:
    test_patterns: ["*"]
    exclude: ["*DISABLED*"]
    labels: [full]
`
const withKey = (gpu, item = '"*/Conv.*" # OLD-1', categories = 'standard, full') => `${PLAIN}exclude_gpu:
  exclude_gpu_${gpu}:
    test_patterns:
      - ${item}
    labels: [${categories}, ex_gpu_${gpu}]
`

/** A folder with the file `c.yaml`, and the logs of a job in which `T` is flaky. `others` share its ctest folder. */
function project(text, { gpu = 'gfx94X', others = {}, change = entries => entries, ...job } = {}) {
  const entries = change(selected({ lib: text, ...others }, { gpu, os: 'linux', category: 'standard' }))
  const logs = {
    '1.log': runnerLog(entries, { gpu, fails: [T], ...job }),
    '2.log': runnerLog(entries, { gpu, ...job })
  }
  const cwd = folder({ 'c.yaml': text, ...logs })
  return {
    cwd,
    text: () => readFileSync(join(cwd, 'c.yaml'), 'utf8'),
    quarantine: words => runCli(['quarantine', '--file', 'c.yaml', ...words.split(' ')], { cwd })
  }
}

const ONLY_CONV = PLAIN.replaceAll('["*"]', '["*/Conv.*"]')

describe('an exclusion', () => {
  test('shows what it stops, is probed, and is lifted', async () => {
    const { text, quarantine } = project(PLAIN)
    const { stderr } = await quarantine(`1.log --test Smoke/Gemm.Runs/1* --test ${T} --ticket T-5 --write`)
    expect(stderr).toContain('Stops 3 tests on gfx94X, linux, in standard and full:\n  Smoke/Gemm.Runs/1\n')
    expect(text()).toContain(`- "${T}" # T-5\n`)
    expect((await quarantine('--probe --gpu gfx942 --os Linux')).stdout).toBe(`Smoke/Gemm.Runs/1*:${T}\n`)
    expect(await quarantine('--probe --gpu gfx94X --os windows')).toMatchObject({ code: 0, stdout: '' })
    const { json } = await quarantine('--lift T-5 --write --json')
    expect(json.effects[0]).toEqual({
      gpu: 'gfx94X',
      os: 'linux',
      category: 'standard',
      stopped: [],
      started: ['Smoke/Gemm.Runs/1*', T]
    })
    expect(text()).toBe(PLAIN)
  })

  test("goes to the family's own key, and spares the others of a wider label", async () => {
    const { json } = await project(withKey('gfx115X'), { gpu: 'gfx1151' }).quarantine('1.log 2.log --json')
    expect(json.effects.map(({ gpu, os, category, stopped }) => `${gpu} ${os} ${category} ${stopped}`)).toEqual([
      `gfx1151 linux standard ${T}`,
      `gfx1151 linux full ${T}`
    ])
  })

  test('extends a key beside the entries of another file', async () => {
    const others = { other: withKey('gfx94X', '"*/Gemm.*"') }
    const { json } = await project(withKey('gfx94X'), { others }).quarantine('1.log 2.log --json')
    expect([json.leftAlone, json.effects[0].stopped]).toEqual([[], [T]])
  })

  const driven = ([entry]) => [{ ...entry, command: '/usr/bin/python3 "../lib_rtest.py"' }]
  test.each([
    ["would drop another file's entries", PLAIN, { others: { other: ONLY_CONV } }, 'drop the entries of other files'],
    ['would replace a driver', PLAIN, { change: driven }, 'a driver picks'],
    ["may drop the entries of the job's other shards", PLAIN, { shard: '2,,4' }, '--logs all reads them'],
    ['would put the patterns of an idle key in force', withKey('gfx9X'), {}, 'would also stop */Conv.*'],
    ['is in the wrong file', PLAIN, { change: ([entry]) => [{ ...entry, wanted: ['Smoke/*'] }] }, 'from another file'],
    [
      'has no category in the file',
      PLAIN,
      { change: ([entry]) => [{ ...entry, name: 'lib_big_suite' }] },
      'makes no entry'
    ]
  ])('that %s is refused, with a known issue in its place', async (_, before, job, why) => {
    const { cwd, text, quarantine } = project(before, job)
    const { code, json } = await quarantine(`1.log --test ${T} --ticket T-5 --write --json`)
    expect([code, json.effects, text()]).toEqual([2, [], before])
    expect(json.leftAlone).toEqual([{ test: T, why: expect.stringContaining(why) }])
    writeFileSync(join(cwd, 'known.yml'), json.instead)
    expect((await runCli(['1.log', '--config', 'known.yml', '--json'], { cwd })).json.findings[0].verdict).toBe(
      'known-issue'
    )
  })

  test('of a hang that stopped ctest needs a base run, which shows the entries after it', async () => {
    const { cwd, quarantine } = project(PLAIN, { hangs: T })
    const started = readFileSync(join(cwd, '1.log'), 'utf8').split('1/1 Test')[0]
    writeFileSync(join(cwd, '1.log'), `${started}##[error]The action 'Test' has timed out after 60 minutes.\n`)
    writeFileSync(
      join(cwd, 'main.log'),
      runnerLog(selected({ lib: PLAIN }, { category: 'standard', gpu: 'gfx94X' }), { gpu: 'gfx94X' })
    )
    const words = `1.log --test ${T} --ticket T-5 --json`
    expect((await quarantine(words)).json.leftAlone[0].why).toContain('did not get to its end')
    expect((await quarantine(`${words} --base main.log`)).json.effects[0].stopped).toEqual([T])
  })

  test('warns if it leaves a job no test', async () => {
    const { json } = await project(PLAIN).quarantine('1.log --test Smoke/* --ticket T-5 --json')
    expect(json.notes[0]).toContain('No test that the logs name is left in the category standard on gfx94X')
  })

  test('offers the siblings of a hung case', async () => {
    const { stderr } = await project(PLAIN, { hangs: T }).quarantine('1.log')
    expect(stderr).toContain("give --test 'Smoke/Gemm.Runs/*'. The logs name Smoke/Gemm.Runs/1.")
  })
})

describe('a lift', () => {
  test("takes a person's entries out of categories and shared lists, and leaves other tickets and what is run", async () => {
    const file = cited => `shared: &shared
  - "A.slow" # T-50
${cited('  - "A.racy" # T-5 hangs\n')}test_categories:
  standard:
    test_patterns:
      - "*" # since T-5
${cited('    exclude_linux: ["B.a", "B.b"] # t-5\n')}    labels: [standard]
exclude_gpu:
  exclude_gpu_gfx950: { test_patterns: *shared, labels: [standard, ex_gpu_gfx950] }
`
    const { text, quarantine } = project(file(line => line))
    await quarantine('--lift T-5 --write')
    expect(text()).toBe(file(() => ''))
  })

  test('shows what starts on the families that no key or log names', async () => {
    const { quarantine } = project(PLAIN.replace('["*DISABLED*"]', '["A.racy"] # T-5'))
    expect((await quarantine('--lift T-5 --json')).json.effects).toEqual(
      ['linux', 'windows'].map(os => ({
        gpu: 'GPUs without a key',
        os,
        category: 'full',
        stopped: [],
        started: ['A.racy']
      }))
    )
  })

  test("is refused if another file would keep the family's label", async () => {
    const before = withKey('gfx94X')
    const others = { other: withKey('gfx94X', '"*/Gemm.*"') }
    const { text, quarantine } = project(before, { others })
    const { code, stderr } = await quarantine('2.log --lift OLD-1 --write')
    expect([code, text(), stderr]).toEqual([
      2,
      before,
      expect.stringContaining("stop all of the file's tests on gfx94X")
    ])
  })

  test.each([
    ['', 'nothing'],
    ['known-issues: []\n', 'an empty list'],
    ['known-issues: # ask the owners first\n', 'a key with a comment'],
    ['# ours\nignored-jobs: [docs]', 'other keys'],
    ['known-issues:\n- test: A.b # racy\n  ticket: 70\n  expiry: 2999-01-01\n', "a person's entry"]
  ])('restores a config file that held %j, which is %s', async before => {
    const { cwd } = project(PLAIN)
    writeFileSync(join(cwd, 'k.yml'), before)
    const quarantine = words => runCli(`quarantine --file k.yml --write --json ${words}`.split(' '), { cwd })
    expect((await quarantine(`1.log --test ${T} --ticket 7`)).json.excused).toEqual([T])
    expect((await quarantine('--lift 7')).json.noLongerExcused).toEqual([T])
    expect(readFileSync(join(cwd, 'k.yml'), 'utf8')).toBe(before)
  })
})

describe('a known issue', () => {
  const add = (cwd, test) =>
    runCli(`quarantine 1.log --file k.yml --ticket 7 --write --test ${test}`.split(' '), { cwd })

  test('is written through a link whose file is yet to be made', async () => {
    const { cwd } = project(PLAIN)
    symlinkSync('shared.yml', join(cwd, 'k.yml'))
    await add(cwd, T)
    expect(readFileSync(join(cwd, 'shared.yml'), 'utf8')).toContain(T)
  })

  test('is refused with the reason, for a failed test whose name would act as a pattern', async () => {
    const log = runnerLog([{ name: 'lib_standard_suite', wanted: ['*'], tests: [T] }], { gpu: 'gfx94X', fails: [T] })
    const { code, stderr } = await add(folder({ '1.log': log.replaceAll(T, 'Glob.Fits/*a') }), 'Glob.*')
    expect([code, stderr]).toEqual([2, expect.stringContaining('Glob.Fits/*a gets no entry, because')])
  })
})

describe('history', () => {
  const list = [...cases(5, 1), { name: T, ms: 500 }]
  async function stateWith(probeJob, where, flags = []) {
    const jobsOf = n =>
      n === 0
        ? { [A]: [ran(list, fails(T))] }
        : {
            [A]: [ran(list.slice(0, -1))],
            [probeJob]: [where ? on(where, gtest(list.slice(-1))) : ran(list.slice(-1))]
          }
    const cwd = folder({ 'c.yaml': withKey('gfx94X', `"${T}" # T-5`), 'list.txt': T })
    const files = ['--quarantine', 'c.yaml', '--quarantine', 'list.txt']
    return (await historyOf(branch(21, jobsOf), [...files, ...flags], { cwd })).quarantines.map(({ state }) => state)
  }

  test('reads the probe, and releases a test that never runs again where it failed', async () => {
    expect(await stateWith('Quarantine probe (gfx94X, linux)')).toEqual(['release', 'release'])
  })

  test('counts a job of any name that took the test over', async () => {
    expect(await stateWith('Nightly', undefined, ['--logs', 'all'])).toEqual(['release', 'release'])
  })

  test('does not count a probe on another GPU', async () => {
    expect(await stateWith('Quarantine probe', navi(1))).toEqual(['failing', 'failing'])
  })
})

describe('the run action, with excuse-known', () => {
  const CONFIG = '.github/flake-triage.yml'
  const entry = lane => `known-issues: [{ test: a_test.py::test_a, ${lane} ticket: T-1, expiry: 2999-01-01 }]`
  const OUTPUT = `============================= test session starts ==============================
collected 1 item

a_test.py::test_a FAILED                                                 [100%]

=========================== short test summary info ============================
FAILED a_test.py::test_a - assert 95 == 90
============================== 1 failed in 0.01s ===============================
`
  const PULL = { pull_request: { number: 7, head: { sha: 'a' }, base: { ref: 'develop' } } }

  function step({ onBase, inCheckout, event = PULL, env }) {
    const world = { run: run({ Linux: [ran(cases(1, 1))] }), files: onBase && { [CONFIG]: onBase } }
    const cwd = folder({
      'event.json': JSON.stringify(event),
      out: OUTPUT,
      ...(inCheckout && { [CONFIG]: inCheckout })
    })
    // A program, since `run` cannot tell that a script got to its end.
    writeFileSync(
      join(cwd, 'pytest'),
      `#!${process.execPath}\nconsole.log(require('fs').readFileSync('out', 'utf8'), process.env.INPUT_TOKEN ?? '')\nprocess.exitCode = 1`,
      { mode: 0o755 }
    )
    return withGithub(world, async github => {
      const child = spawn(process.execPath, [join(dirname(CLI), 'run.js')], {
        cwd,
        env: {
          PATH: `${cwd}:${process.env.PATH}`,
          GITHUB_API_URL: github.url,
          GITHUB_REPOSITORY: REPO,
          GITHUB_RUN_ID: world.run.id,
          GITHUB_EVENT_PATH: 'event.json',
          INPUT_COMMAND: 'pytest -v',
          INPUT_TOKEN: TOKEN,
          'INPUT_EXCUSE-KNOWN': 'true',
          'INPUT_CHECK-RUN-ID': world.run.jobs[0].record.id,
          ...env
        }
      })
      let output = ''
      child.stdout.on('data', text => (output += text))
      const code = await new Promise(done => child.on('close', done))
      expect(output).not.toContain(TOKEN)
      return code
    })
  }

  const pushTo = name => ({
    event: { repository: { default_branch: 'develop' } },
    env: { GITHUB_EVENT_NAME: 'push', GITHUB_REF: `refs/heads/${name}` }
  })
  test.each([
    ['the base branch has the entry', 0, { onBase: entry('') }],
    ['only the pull request has it', 1, { inCheckout: entry('') }],
    ['only a pushed branch has it', 1, { inCheckout: entry(''), ...pushTo('mine') }],
    ['a push to the default branch has it', 0, { inCheckout: entry(''), ...pushTo('develop') }],
    ["the entry names the job's lane", 0, { onBase: entry('lane: Linux,') }],
    ['the entry names another lane', 1, { onBase: entry('lane: Windows,') }]
  ])('if %s, exits %i', async (_, code, world) => {
    expect(await step(world)).toBe(code)
  })
})
