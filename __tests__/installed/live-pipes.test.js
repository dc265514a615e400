// `flake-triage run` with a reader or a process that does not behave. These take seconds, and need Linux.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { jest } from '@jest/globals'
import { Log } from '../../src/live/log.ts'
import { linuxTable } from '../../src/live/processes/linux.ts'
import { run } from '../../src/live/run.ts'
import { Supervisor } from '../../src/live/supervisor.ts'
import { isAlive, until, Workshop } from '../live/workshop.js'
import { CLI } from '../support/cli.js'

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

test('a reader that leaves ends the command, and that is no pass', async () => {
  const shop = new Workshop()
  const running = shop.cli('run', '--', 'sh', '-c', 'echo $$ > pid; trap "" PIPE; while :; do echo more; done')
  running.child.stdout.once('data', () => running.child.stdout.destroy())
  expect((await running).code).toBe(141)
  await until(() => !isAlive(Number(shop.read('pid'))))
})

test('a process that cannot be killed is reported and left, and nothing more is started', async () => {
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

test('a server that the command leaves behind is not waited for, and not ended', async () => {
  const shop = new Workshop()
  expect((await shop.cli('run', '--', 'sh', '-c', 'sleep 50 & echo $! > server')).code).toBe(0)
  const server = Number(shop.read('server'))
  expect(isAlive(server)).toBe(true)
  process.kill(server)
})
