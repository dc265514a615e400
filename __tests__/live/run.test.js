// `flake-triage run` and its action, on commands that need only Node.js and a shell.
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parse } from 'yaml'
import { CLI, ROOT } from '../support/cli.js'
import { findings, Workshop } from './workshop.js'

const onLinux = process.platform === 'linux' ? test : test.skip

test('bytes, standard input and the exit code pass through', () => {
  const input = Buffer.concat([Buffer.from('[flake-triage] ended code=0\r\n'), randomBytes(300_000)])
  const { status, stdout } = spawnSync(process.execPath, [CLI, 'run', '--', 'sh', '-c', 'cat; exit 7'], { input })
  expect([status, stdout.equals(input)]).toEqual([7, true])
})

onLinux('the command can open /dev/stderr, and a signal gives the exit code that a shell gives', async () => {
  const result = await new Workshop().cli('run', '--', 'sh', '-ec', 'echo hot >/dev/stderr; kill -TERM $$')
  expect(result).toMatchObject({ code: 143, stdout: '', stderr: 'hot\n' })
})

describe('--filtered', () => {
  const codeOf = (script, ...args) =>
    spawnSync(process.execPath, [CLI, 'run', '--filtered', '--', 'sh', '-c', script, ...args]).status
  const codeAfter = recording => codeOf('cat "$0"', join(ROOT, '__tests__/fixtures/consoles', `${recording}.log`))

  test.each(['dotnet', 'nextest', 'node-test', 'surefire', 'vitest'])("passes on %s's recorded passes", tool => {
    expect(codeAfter(`${tool}/pass`)).toBe(0)
  })

  test('fails if the output shows no pass, and keeps the code of a command that failed', () => {
    expect([codeAfter('go/filter'), codeOf('true'), codeOf('exit 7')]).toEqual([5, 5, 7])
  })
})

test('a report that cannot be written and a broken config file do not change the result', async () => {
  const shop = new Workshop({}, { '.github/flake-triage.yml': 'known-issues: 5', file: '' })
  const { code, stderr } = await shop.cli('run', '--report', 'file/report.json', '--', 'sh', '-c', 'exit 5')
  expect([code, stderr]).toEqual([5, expect.stringMatching(/without the config file.*could not be written/s)])
})

test.each([
  [['run', '--stall', '5', '--', 'true'], '--stall must be a time with its unit'],
  [['run', '--', './missing'], './missing could not be started'],
  [['isolate', '--test', 'A.b', '--', './missing'], './missing could not be started'],
  [['isolate', '--test', 'A.b', '--', 'true'], 'no test named A.b'],
  [['stress', './missing', 'true'], 'did not start: ./missing']
])('%j is refused', async (args, message) => {
  expect(await new Workshop().cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})

test('the action runs its command in a shell, stops a stall, and ends its step as a run step would', async () => {
  const { inputs, runs } = parse(readFileSync(join(ROOT, 'run/action.yml'), 'utf8'))
  const shop = new Workshop({
    INPUT_RETRIES: inputs.retries.default,
    INPUT_COMMAND: 'printf "token:$ACTIONS_RUNTIME_TOKEN."\nsleep 60',
    INPUT_STALL: '500ms',
    INPUT_REPORT: 'out/report.json',
    ACTIONS_RUNTIME_TOKEN: 'for-actions-only'
  })
  const { code, stdout } = await shop.start([process.execPath, join(dirname(CLI), basename(runs.main))])
  expect([code, stdout]).toEqual([
    124,
    expect.stringMatching(/^token:\.\n.*\n::error::Process completed with exit code 124\.\n$/s)
  ])
  expect(findings(JSON.parse(shop.read('out/report.json')))).toEqual(['hang null'])
})

test('the action fails on a failure inside a pipe', async () => {
  expect((await new Workshop().action({ command: '(exit 3) | tee log' })).code).toBe(3)
})

test('the action runs its command in the working directory, which must exist', async () => {
  const shop = new Workshop({}, { 'kiln/fuel': 'wood' })
  const inFolder = folder => shop.action({ command: 'cat fuel', 'working-directory': folder })
  expect(await inFolder('kiln')).toMatchObject({ code: 0, stdout: 'wood' })
  expect(await inFolder('oven')).toMatchObject({ code: 2, stdout: expect.stringContaining('a folder that exists') })
})

onLinux('the command keeps the limit on open files, which Node.js raises for itself', async () => {
  const script = 'ulimit -Sn 333; "$0" "$1" run -- sh -c "ulimit -Sn"; exit'
  expect((await new Workshop().start(['sh', '-c', script, process.execPath, CLI])).stdout).toBe('333\n')
})

test('a hang before any output is a hang, though its command names a cache', async () => {
  const shop = new Workshop()
  const { code, output } = await shop.cli('run', '--stall', '500ms', '--', 'sleep', '60')
  expect(findings(await shop.triage(output, code, 'flake-triage run -- install/cache'))).toEqual(['hang null'])
})
