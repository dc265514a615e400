// `flake-triage run` and its action, on commands that need only Node.js and a shell.
import { spawn, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { jest } from '@jest/globals'
import { parse } from 'yaml'
import { Log } from '../../src/live/log.ts'
import { linuxTable } from '../../src/live/processes/linux.ts'
import { run } from '../../src/live/run.ts'
import { Supervisor } from '../../src/live/supervisor.ts'
import { CLI, ROOT } from '../support/cli.js'
import { findings, isAlive, until, Workshop } from './workshop.js'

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

test('a slow reader holds the command back, and that is no stall', async () => {
  const shop = new Workshop()
  const script = 'yes a line of output | head -c 20000000; echo > done'
  const child = spawn(process.execPath, [CLI, 'run', '--stall', '1s', '--', 'sh', '-c', script], { cwd: shop.dir })
  await once(child.stdout, 'readable')
  await new Promise(done => setTimeout(done, 1800))
  expect(shop.read('done')).toBe('')
  let bytes = 0
  child.stdout.on('data', chunk => (bytes += chunk.length))
  expect([(await once(child, 'close'))[0], bytes]).toEqual([0, 20_000_000])
})

onLinux('a reader that leaves ends the command, and that is no pass', async () => {
  const shop = new Workshop()
  const running = shop.cli('run', '--', 'sh', '-c', 'echo $$ > pid; trap "" PIPE; while :; do echo more; done')
  running.child.stdout.once('data', () => running.child.stdout.destroy())
  expect((await running).code).toBe(141)
  await until(() => !isAlive(Number(shop.read('pid'))))
})

onLinux('a process that cannot be killed is reported and left, and nothing more is started', async () => {
  const shop = new Workshop()
  const said = jest.spyOn(process.stderr, 'write').mockReturnValue(true)
  // No signal reaches the command, as with a process that is stuck in a driver.
  const supervisor = new Supervisor(new Log(false), { dumpAfterMs: 1e6, stallMs: 200 }, { ...linuxTable, signal() {} })
  supervisor.patience = { graceMs: 50, killMs: 50 }
  const program = { argv: ['sh', '-c', 'echo $$ >> pids; exec sleep 30'], cwd: shop.dir, env: shop.env }
  const code = await run(program, 2, supervisor)
  const text = said.mock.calls.join('')
  said.mockRestore()
  const pids = shop.read('pids').trim().split('\n').map(Number)
  expect([code, pids.map(isAlive)]).toEqual([124, [true]])
  process.kill(pids[0], 'SIGKILL')
  expect(text).toMatch(/\(sleep 30\) cannot be killed.*no more tests are started/)
})

test('the action runs its command in a shell, stops a stall, and ends its step as a run step would', async () => {
  const { inputs, runs } = parse(readFileSync(join(ROOT, 'run/action.yml'), 'utf8'))
  const shop = new Workshop({
    'INPUT_DUMP-AFTER': inputs['dump-after'].default,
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
